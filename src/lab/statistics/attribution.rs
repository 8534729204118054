//! Splits each difference among the switches.

use itertools::Itertools;

use super::analysis::{Analysis, Difference};
use crate::lab::metric::Metric;
use crate::lab::spec::Attribution;
use crate::support::stats::shapley::{self, Weights};
use crate::support::stats::verdict::judge;
use crate::support::stats::{Estimate, Sample};

/// One subject's differences, split among their causes. A cause is named by its switches' keys, joined by `+`.
#[derive(Clone, Debug, Default)]
pub struct Split {
    pub causes: Vec<String>,
    /// How many orders of changing the switches were sampled. 0 if every order counts.
    pub sampled_orders: usize,
    /// Whether some orders do not count, since they pass through rules that are not valid.
    pub avoids_invalid_rules: bool,
    pub effects: Vec<Effect>,
    pub interactions: Vec<Interaction>,
}

/// One cause's part of a difference.
#[derive(Clone, Debug)]
pub struct Effect {
    pub level: String,
    pub metric: Metric,
    pub cause: String,
    /// The keys in `cause`.
    pub keys: Vec<String>,
    pub estimate: Estimate,
    /// The same with an interval that allows for the other causes of the same difference.
    pub joint: Estimate,
    /// Whether that excludes zero.
    pub is_clear: bool,
    /// Whether it exceeds the margin, and is surely not zero even allowing for every other effect.
    pub is_notable: bool,
}

/// How much more two causes do together than apart.
#[derive(Clone, Debug)]
pub struct Interaction {
    pub level: String,
    pub metric: Metric,
    pub causes: [String; 2],
    pub estimate: Estimate,
    /// Whether it is surely not zero, allowing for every other interaction, and exceeds the margin.
    pub is_notable: bool,
}

impl Split {
    pub fn effects_behind<'a>(&'a self, difference: &'a Difference) -> impl Iterator<Item = &'a Effect> {
        self.effects.iter().filter(|effect| effect.level == difference.level && effect.metric == difference.metric)
    }
}

/// Splits the `differences` of one subject.
pub fn split(analysis: Analysis, mixtures: &Attribution, differences: &[Difference]) -> Split {
    let (spec, cells) = (&analysis.plan.spec, analysis.cells);
    let (count, names) = (mixtures.causes.len(), mixtures.causes.iter().map(|keys| keys.join("+")).collect::<Vec<_>>());
    let valid = |coalition| mixtures.variant_of(coalition).is_some();
    let (weights, pairs): (Vec<Weights>, Vec<[usize; 2]>) = match mixtures.orders[..] {
        [] => (shapley::exact(count, valid).unwrap_or_default(), (0..count).array_combinations().collect()),
        _ => ((0..count).map(|cause| shapley::along(&mixtures.orders, cause)).collect(), Vec::new()),
    };
    let (mut effects, mut interactions) = (Vec::new(), Vec::new());
    let all_differences = differences.len() * spec.subjects();
    for &Difference { variants, player, ref level, metric, margin, .. } in differences {
        // No rule can change a figure by more than its whole range.
        let [lowest, highest] = spec.range(metric, variants[1]);
        let possible = |estimate: Estimate| estimate.within(lowest - highest, highest - lowest);
        let published = |estimate| analysis.published(player, estimate);
        let total = |weights: &Weights| {
            let terms =
                weights.iter().map(|(&set, &weight)| Some((spec.variants[mixtures.variant_of(set)?].id(), weight)));
            Some(cells.sum(terms.collect::<Option<Vec<_>>>()?, level, metric)?.estimate)
        };
        let stands_out = |estimate: Estimate, family: usize| {
            let verdict = judge(estimate, margin, analysis.among(family as f64, player)).verdict;
            verdict.sign() != 0.0 && estimate.value.abs() > margin
        };
        let effect = |(cause, weights): (usize, &Weights)| {
            let estimate =
                with_sampling_error(total(weights)?, mixtures, |order| total(&shapley::along(order, cause)))?;
            let judgement = judge(estimate, 0.0, analysis.among(count as f64, player));
            Some(Effect {
                level: level.clone(),
                metric,
                cause: names[cause].clone(),
                keys: mixtures.causes[cause].clone(),
                estimate: possible(published(estimate)),
                joint: possible(judgement.joint),
                is_clear: judgement.verdict.sign() != 0.0,
                is_notable: stands_out(estimate, count * all_differences),
            })
        };
        // Some of the effects without the rest would not add up.
        effects.extend(weights.iter().enumerate().map(effect).collect::<Option<Vec<_>>>().unwrap_or_default());
        for &pair in &pairs {
            let Some(estimate) = total(&shapley::interaction(count, pair, valid)) else { continue };
            interactions.push(Interaction {
                level: level.clone(),
                metric,
                causes: pair.map(|cause| names[cause].clone()),
                estimate: published(estimate).within(2.0 * (lowest - highest), 2.0 * (highest - lowest)),
                is_notable: stands_out(estimate, pairs.len() * all_differences),
            });
        }
    }
    let avoids_invalid_rules = count > 0 && mixtures.orders.is_empty() && mixtures.coalitions.len() < 1 << count;
    Split { causes: names, sampled_orders: mixtures.orders.len(), avoids_invalid_rules, effects, interactions }
}

/// Widens an effect by its spread between the sampled orders, if orders were sampled.
fn with_sampling_error(
    effect: Estimate,
    mixtures: &Attribution,
    along: impl Fn(&[Vec<usize>]) -> Option<Estimate>,
) -> Option<Estimate> {
    if mixtures.orders.len() < 2 {
        return Some(effect);
    }
    let mut by_order = Sample::default();
    for order in mixtures.orders.chunks(1) {
        by_order.add(along(order)?.value, 1.0, false);
    }
    let freedom = by_order.evidence() - 1.0;
    Some(Estimate::sum([(1.0, effect), (1.0, Estimate::new(0.0, (by_order.variance() / freedom).sqrt(), freedom))]))
}
