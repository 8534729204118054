//! Ranks the points of a sweep, and checks the winner on fresh games.

use super::Findings;
use crate::lab::tournament::study::Sweep;
use crate::support::stats::Estimate;

/// Each point that has the sweep's metric at the strongest level, by its variant's index, best first.
pub fn ranking(sweep: &Sweep, findings: &Findings) -> Vec<(usize, Estimate)> {
    let value = |variant: usize| Some((variant, *findings.cells[variant].last()?.metrics.get(&sweep.metric)?));
    let mut ranking: Vec<(usize, Estimate)> = (1..=sweep.points.len()).filter_map(value).collect();
    ranking.sort_by(|a, b| sweep.best.cost(a.1.value).total_cmp(&sweep.best.cost(b.1.value)));
    ranking
}

/// The winner and the runner-up, measured again.
pub struct Confirmation {
    pub winner: Estimate,
    pub rival: Estimate,
    /// How much better the winner did.
    pub lead: Estimate,
}

impl Confirmation {
    /// From the findings of the plan that `Plan::confirmation` made.
    pub fn new(sweep: &Sweep, fresh: &Findings) -> Option<Self> {
        let [rival, winner] = fresh.across_levels(1, sweep.metric).first()?.values;
        let cost = |estimate: Estimate| Estimate { value: sweep.best.cost(estimate.value), ..estimate };
        Some(Self { winner, rival, lead: Estimate::sum([(1.0, cost(rival)), (-1.0, cost(winner))]) })
    }
}
