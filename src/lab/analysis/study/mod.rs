//! The findings of a comparison.

mod activity;
mod attribution;
mod collector;
mod ranking;

pub use activity::Activity;
pub use attribution::{Effect, Interaction};
pub use collector::{Collector, findings_of};
pub use ranking::{Confirmation, ranking};

use super::measures::Metrics;
use crate::lab::tournament::study::{Metric, Study};
use crate::support::stats::Estimate;
use crate::support::stats::verdict::{Judgement, Verdict, judge};

/// One variant at one level.
pub struct Cell {
    pub metrics: Metrics,
    /// The games of self-play, and those against half the budget.
    pub games: [u64; 2],
}

impl Cell {
    pub fn games_behind(&self, metric: Metric) -> u64 {
        self.games[usize::from(metric == Metric::Skill)]
    }
}

/// A subject less the baseline. `level` is an index.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub subject: usize,
    pub level: usize,
    pub metric: Metric,
    /// The baseline's value, then the subject's.
    pub values: [Estimate; 2],
    pub estimate: Estimate,
    pub margin: f64,
    pub judgement: Judgement,
    /// The further games for each variant and level that would probably settle it.
    pub games_needed: u64,
}

pub struct Findings {
    /// By variant, then level.
    pub cells: Vec<Vec<Cell>>,
    pub differences: Vec<Difference>,
    pub effects: Vec<Effect>,
    pub interactions: Vec<Interaction>,
    pub activity: Vec<Activity>,
}

impl Findings {
    fn new(study: &Study, cells: Vec<Vec<Cell>>, activity: Vec<Activity>) -> Self {
        let mut pairs = Vec::new();
        for (subject, level) in
            (1..=study.subjects).flat_map(|subject| (0..study.levels.len()).map(move |level| (subject, level)))
        {
            let with_baseline = |(&metric, &value): (&Metric, &Estimate)| {
                Some((subject, level, metric, [*cells[0][level].metrics.get(&metric)?, value]))
            };
            pairs.extend(cells[subject][level].metrics.iter().filter_map(with_baseline));
        }
        // Four fifths of the allowance for error goes to the main metrics, and the rest share a fifth.
        let main = pairs.iter().filter(|(_, _, metric, _)| Metric::MAIN.contains(metric)).count();
        let families = [5 * (pairs.len() - main), (5 * main).div_ceil(4)];
        let difference = |(subject, level, metric, values): (usize, usize, Metric, [Estimate; 2])| {
            let (estimate, margin) =
                (Estimate::sum([(-1.0, values[0]), (1.0, values[1])]), metric.margin(values[0].value));
            let judgement = judge(estimate, margin, families[usize::from(Metric::MAIN.contains(&metric))]);
            let games_needed = rounded_up((judgement.growth - 1.0) * cells[subject][level].games_behind(metric) as f64);
            Difference { subject, level, metric, values, estimate, margin, judgement, games_needed }
        };
        let differences: Vec<Difference> = pairs.into_iter().map(difference).collect();
        let (effects, interactions) = attribution::split(study, &cells, &differences);
        Self { cells, differences, effects, interactions, activity }
    }

    /// The differences in one metric, weakest level first.
    pub fn across_levels(&self, subject: usize, metric: Metric) -> Vec<&Difference> {
        self.differences
            .iter()
            .filter(|difference| difference.subject == subject && difference.metric == metric)
            .collect()
    }

    /// Two levels, the weaker first, at which a metric differs in opposite directions: surely at one,
    /// and by its own 95% interval at the other.
    pub fn reversal(&self, subject: usize, metric: Metric) -> Option<[&Difference; 2]> {
        let levels = self.across_levels(subject, metric);
        let opposes = |sure: &Difference, other: &Difference| match sure.judgement.verdict {
            Verdict::Higher => other.estimate.high < 0.0,
            Verdict::Lower => other.estimate.low > 0.0,
            Verdict::Same | Verdict::Unclear => false,
        };
        let pairs = levels.iter().flat_map(|&weak| levels.iter().map(move |&strong| [weak, strong]));
        pairs
            .filter(|[weak, strong]| weak.level < strong.level)
            .rfind(|[weak, strong]| opposes(weak, strong) || opposes(strong, weak))
    }
}

/// An even number with two significant digits, since the forecast is no better than that.
fn rounded_up(games: f64) -> u64 {
    let step = 10f64.powf(games.max(1.0).log10().floor() - 1.0).max(2.0);
    ((games / step).ceil() * step) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_that_turns_round_with_strength_is_flagged() {
        let reverses = |rates: [f64; 2]| {
            let cell = |rate| Cell {
                metrics: [(Metric::DrawRate, Estimate::new(rate, 0.01, 500.0))].into(),
                games: [1000; 2],
            };
            let study = Study { levels: vec![100, 1000], subjects: 1, ..Study::default() };
            Findings::new(&study, vec![[0.3, 0.3].map(cell).into(), rates.map(cell).into()], Vec::new())
                .reversal(1, Metric::DrawRate)
                .is_some()
        };
        assert_eq!([[0.4, 0.2], [0.4, 0.29], [0.4, 0.5]].map(reverses), [true, false, false]);
    }
}
