//! Splits each difference among the switches.

use super::{Cell, Difference};
use crate::lab::tournament::study::{Attribution, Metric, Study};
use crate::support::stats::shapley::{self, Coalition, Weights};
use crate::support::stats::verdict::judge;
use crate::support::stats::{Estimate, Sample};

/// One cause's part of a difference. `level` and `cause` are indices.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    pub subject: usize,
    pub level: usize,
    pub metric: Metric,
    pub cause: usize,
    pub estimate: Estimate,
    /// Whether it is surely not zero, allowing for the other causes of the same difference.
    pub is_clear: bool,
}

/// How much more two causes do together than apart.
#[derive(Clone, Copy, Debug)]
pub struct Interaction {
    pub subject: usize,
    pub level: usize,
    pub metric: Metric,
    pub causes: [usize; 2],
    pub estimate: Estimate,
    /// Whether it is surely not zero, allowing for every other interaction, and exceeds the margin.
    pub is_notable: bool,
}

pub fn split(study: &Study, cells: &[Vec<Cell>], differences: &[Difference]) -> (Vec<Effect>, Vec<Interaction>) {
    let (mut effects, mut candidates) = (Vec::new(), Vec::new());
    for (subject, design) in (1..).zip(&study.attributions) {
        let count = design.causes.len();
        let valid = |coalition| design.variant_of(coalition).is_some();
        let (weights, pairs): (Vec<Weights>, Vec<[usize; 2]>) = match design.orders[..] {
            [] => (
                shapley::exact(count, valid).unwrap_or_default(),
                (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b])).collect(),
            ),
            _ => ((0..count).map(|cause| shapley::along(&design.orders, cause)).collect(), Vec::new()),
        };
        for &Difference { level, metric, margin, .. } in
            differences.iter().filter(|difference| difference.subject == subject)
        {
            let total = |weights: &Weights| {
                let term = |(&coalition, &weight): (&Coalition, &f64)| {
                    Some((weight, *cells[design.variant_of(coalition)?][level].metrics.get(&metric)?))
                };
                weights
                    .iter()
                    .map(term)
                    .collect::<Option<Vec<_>>>()
                    .filter(|terms| !terms.is_empty())
                    .map(Estimate::sum)
            };
            let effect = |(cause, weights): (usize, &Weights)| {
                let estimate =
                    with_sampling_error(total(weights)?, design, |order| total(&shapley::along(order, cause)))?;
                Some(Effect {
                    subject,
                    level,
                    metric,
                    cause,
                    estimate,
                    is_clear: judge(estimate, 0.0, count).verdict.sign() != 0.0,
                })
            };
            // Some of the effects without the rest would not add up.
            effects.extend(weights.iter().enumerate().map(effect).collect::<Option<Vec<_>>>().unwrap_or_default());
            for &causes in &pairs {
                let interaction =
                    |estimate| (Interaction { subject, level, metric, causes, estimate, is_notable: false }, margin);
                candidates.extend(total(&shapley::interaction(count, causes, valid)).map(interaction));
            }
        }
    }
    let family = candidates.len();
    let judged = |(interaction, margin): (Interaction, f64)| {
        let is_sure = judge(interaction.estimate, margin, family).verdict.sign() != 0.0;
        Interaction { is_notable: is_sure && interaction.estimate.value.abs() > margin, ..interaction }
    };
    (effects, candidates.into_iter().map(judged).collect())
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
