//! Splits each difference among the switches.

use super::cells::Cells;
use super::differences::Difference;
use crate::lab::plan::Plan;
use crate::lab::study::design::{Attribution, Metric, Study};
use crate::support::stats::shapley::{self, Coalition, Weights};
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
    pub level: u64,
    pub metric: Metric,
    pub cause: String,
    /// The keys in `cause`.
    pub keys: Vec<String>,
    pub estimate: Estimate,
    /// Whether it is surely not zero, allowing for the other causes of the same difference.
    pub is_clear: bool,
}

/// How much more two causes do together than apart.
#[derive(Clone, Debug)]
pub struct Interaction {
    pub level: u64,
    pub metric: Metric,
    pub causes: [String; 2],
    pub estimate: Estimate,
    margin: f64,
    /// Whether it is surely not zero, allowing for every other interaction, and exceeds the margin.
    pub is_notable: bool,
}

impl Split {
    pub fn effects_behind(&self, difference: &Difference) -> impl Iterator<Item = &Effect> + use<'_> {
        let place = (difference.level, difference.metric);
        self.effects.iter().filter(move |effect| (effect.level, effect.metric) == place)
    }
}

/// A split for each subject, or for none.
pub fn split(plan: &Plan, study: &Study, cells: &Cells, differences: &[Vec<Difference>]) -> Vec<Split> {
    let one = |(design, differences): (&Attribution, &Vec<Difference>)| split_subject(plan, design, cells, differences);
    let mut splits: Vec<Split> = study.attributions.iter().zip(differences).map(one).collect();
    let family = splits.iter().map(|split| split.interactions.len()).sum();
    for pair in splits.iter_mut().flat_map(|split| &mut split.interactions) {
        let is_sure = judge(pair.estimate, pair.margin, family).verdict.sign() != 0.0;
        pair.is_notable = is_sure && pair.estimate.value.abs() > pair.margin;
    }
    splits
}

fn split_subject(plan: &Plan, design: &Attribution, cells: &Cells, differences: &[Difference]) -> Split {
    let (count, names) = (design.causes.len(), design.causes.iter().map(|keys| keys.join("+")).collect::<Vec<_>>());
    let valid = |coalition| design.variant_of(coalition).is_some();
    let (weights, pairs): (Vec<Weights>, Vec<[usize; 2]>) = match design.orders[..] {
        [] => (
            shapley::exact(count, valid).unwrap_or_default(),
            (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect(),
        ),
        _ => ((0..count).map(|cause| shapley::along(&design.orders, cause)).collect(), Vec::new()),
    };
    let (mut effects, mut interactions) = (Vec::new(), Vec::new());
    for &Difference { level, metric, margin, .. } in differences {
        let total = |weights: &Weights| {
            let term = |(&coalition, &weight): (&Coalition, &f64)| {
                Some((weight, cells.estimate(&plan.variants[design.variant_of(coalition)?].id, level, metric)?))
            };
            weights.iter().map(term).collect::<Option<Vec<_>>>().filter(|terms| !terms.is_empty()).map(Estimate::sum)
        };
        let effect = |(cause, weights): (usize, &Weights)| {
            let estimate = with_sampling_error(total(weights)?, design, |order| total(&shapley::along(order, cause)))?;
            let is_clear = judge(estimate, 0.0, count).verdict.sign() != 0.0;
            Some(Effect {
                level,
                metric,
                cause: names[cause].clone(),
                keys: design.causes[cause].clone(),
                estimate,
                is_clear,
            })
        };
        // Some of the effects without the rest would not add up.
        effects.extend(weights.iter().enumerate().map(effect).collect::<Option<Vec<_>>>().unwrap_or_default());
        for &pair in &pairs {
            let causes = pair.map(|cause| names[cause].clone());
            let interaction = |estimate| Interaction { level, metric, causes, estimate, margin, is_notable: false };
            interactions.extend(total(&shapley::interaction(count, pair, valid)).map(interaction));
        }
    }
    let avoids_invalid_rules = count > 0 && design.orders.is_empty() && design.coalitions.len() < 1 << count;
    Split { causes: names, sampled_orders: design.orders.len(), avoids_invalid_rules, effects, interactions }
}

/// Widens an effect by its spread between the sampled orders, if orders were sampled.
fn with_sampling_error(
    effect: Estimate,
    design: &Attribution,
    along: impl Fn(&[Vec<usize>]) -> Option<Estimate>,
) -> Option<Estimate> {
    if design.orders.len() < 2 {
        return Some(effect);
    }
    let mut by_order = Sample::default();
    for order in design.orders.chunks(1) {
        by_order.add(along(order)?.value, 1.0, false);
    }
    let freedom = by_order.evidence() - 1.0;
    Some(Estimate::sum([(1.0, effect), (1.0, Estimate::new(0.0, (by_order.variance() / freedom).sqrt(), freedom))]))
}
