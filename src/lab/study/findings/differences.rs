//! Each subject less the baseline, with verdicts that hold together.

use super::cells::Cells;
use crate::lab::study::design::Metric;
use crate::support::stats::Estimate;
use crate::support::stats::verdict::{Judgement, Verdict, judge};

#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub level: u64,
    pub metric: Metric,
    pub baseline: Estimate,
    pub subject: Estimate,
    pub estimate: Estimate,
    pub margin: f64,
    pub judgement: Judgement,
    /// The further games for each variant and level that would probably settle it.
    pub games_needed: u64,
}

impl Difference {
    pub fn is_sure(&self) -> bool {
        self.judgement.verdict.sign() != 0.0
    }
}

/// A metric that differs in opposite directions at two levels: surely at one, and by its own 95%
/// interval at the other.
#[derive(Clone, Copy, Debug)]
pub struct Reversal {
    pub weak: Difference,
    pub strong: Difference,
}

/// For each of `subjects`, its differences by level and then metric.
pub fn differences(cells: &Cells, baseline: &str, subjects: &[&str]) -> Vec<Vec<Difference>> {
    let shared = |subject: &str| {
        let figures =
            cells.of(subject).flat_map(|(level, cell)| cell.metrics.iter().map(move |figure| (level, cell, figure)));
        let with_baseline = figures.filter_map(|(level, cell, (&metric, &value))| {
            Some((level, metric, cells.estimate(baseline, level, metric)?, value, cell.games_behind(metric)))
        });
        with_baseline.collect::<Vec<_>>()
    };
    let figures: Vec<_> = subjects.iter().map(|subject| shared(subject)).collect();
    // Four fifths of the allowance for error goes to the main metrics, and the rest share a fifth.
    let count = |main: bool| figures.iter().flatten().filter(|(_, metric, ..)| metric.is_main() == main).count();
    let (main_family, other_family) = ((5 * count(true)).div_ceil(4), 5 * count(false));
    let difference = |(level, metric, baseline, subject, games): (u64, Metric, Estimate, Estimate, u64)| {
        let (estimate, margin) = (Estimate::sum([(-1.0, baseline), (1.0, subject)]), metric.margin(baseline.value));
        let judgement = judge(estimate, margin, if metric.is_main() { main_family } else { other_family });
        let games_needed = rounded_up((judgement.growth - 1.0) * games as f64);
        Difference { level, metric, baseline, subject, estimate, margin, judgement, games_needed }
    };
    figures.into_iter().map(|figures| figures.into_iter().map(difference).collect()).collect()
}

pub fn reversal(differences: &[Difference], metric: Metric) -> Option<Reversal> {
    let levels = || differences.iter().copied().filter(|difference| difference.metric == metric);
    let opposes = |sure: &Difference, other: &Difference| match sure.judgement.verdict {
        Verdict::Higher => other.estimate.high < 0.0,
        Verdict::Lower => other.estimate.low > 0.0,
        Verdict::Same | Verdict::Unclear => false,
    };
    let pairs = levels().flat_map(|weak| levels().map(move |strong| Reversal { weak, strong }));
    pairs
        .rev()
        .find(|Reversal { weak, strong }| weak.level < strong.level && (opposes(weak, strong) || opposes(strong, weak)))
}

/// An even number with two significant digits, since the forecast is no better than that.
fn rounded_up(games: f64) -> u64 {
    let step = 10f64.powf(games.max(1.0).log10().floor() - 1.0).max(2.0);
    ((games / step).ceil() * step) as u64
}

#[cfg(test)]
mod tests {
    use super::super::cells::Cell;
    use super::*;

    #[test]
    fn a_finding_that_turns_round_with_strength_is_flagged() {
        let reverses = |rates: [f64; 2]| {
            let cell = |rate| Cell {
                metrics: [(Metric::DrawRate, Estimate::new(rate, 0.01, 500.0))].into(),
                ..Cell::default()
            };
            let levels = |[weak, strong]: [f64; 2]| [(100, cell(weak)), (1000, cell(strong))].into();
            let cells = Cells([("a".into(), levels([0.3, 0.3])), ("b".into(), levels(rates))].into());
            reversal(&differences(&cells, "a", &["b"])[0], Metric::DrawRate).is_some()
        };
        assert_eq!([[0.4, 0.2], [0.4, 0.29], [0.4, 0.5]].map(reverses), [true, false, false]);
    }
}
