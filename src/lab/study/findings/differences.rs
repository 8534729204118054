//! Each subject less the baseline, with verdicts that hold together.

use super::cells::Cells;
use super::forecast::{self, Effort, Need};
use super::standards::{Standards, as_published};
use crate::lab::plan::Plan;
use crate::lab::plan::cost::Costs;
use crate::lab::study::design::{Match, Metric, Purpose};
use crate::support::stats::Estimate;
use crate::support::stats::verdict::{Judgement, Standard, Verdict, judge};
use crate::support::text::Named;

#[derive(Clone, Debug)]
pub struct Difference {
    pub level: String,
    pub metric: Metric,
    pub baseline: Estimate,
    pub subject: Estimate,
    pub estimate: Estimate,
    pub margin: f64,
    pub judgement: Judgement,
    /// What would probably settle it, if it is open.
    pub need: Option<Need>,
}

impl Difference {
    pub fn is_sure(&self) -> bool {
        self.judgement.verdict.sign() != 0.0
    }

    /// The further games for each of the two rule sets, at this level and for this metric alone.
    pub fn games_needed(&self) -> u64 {
        self.need.map_or(0, |need| rounded_up(need.more_games as f64 / 2.0))
    }
}

/// A metric that differs in opposite directions at two levels: surely at one, and by its own 95%
/// interval at the other, where it is not too small to matter.
#[derive(Clone, Debug)]
pub struct Reversal {
    pub weak: Difference,
    pub strong: Difference,
}

impl Reversal {
    /// Whether the verdicts at both levels bear it out.
    pub fn is_settled(&self) -> bool {
        [&self.weak, &self.strong].iter().all(|difference| difference.judgement.verdict != Verdict::Unclear)
    }
}

/// Sets rule sets against each other. They and the levels are given by their indices in the plan.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub plan: &'a Plan,
    pub standards: Standards<'a>,
    pub cells: &'a Cells,
}

impl Judge<'_> {
    /// The differences of `subject` from the baseline, weakest level first and then by metric.
    pub fn differences(self, subject: usize) -> Vec<Difference> {
        let at = |level| Metric::ALL.iter().filter_map(move |&metric| self.difference(subject, level, metric));
        self.standards.study.by_strength().into_iter().flat_map(at).collect()
    }

    pub fn difference(self, subject: usize, level: usize, metric: Metric) -> Option<Difference> {
        let name = &self.standards.study.levels[level].name;
        let is_capped = |variant: usize| {
            self.cells.get(&self.plan.variants[variant].id, name).is_some_and(|cell| cell.capped() > 0.0)
        };
        let standard = |standards: Standards| standards.of(level, metric, is_capped(0) || is_capped(subject));
        self.between([0, subject], level, metric, standard)
    }

    /// The second of `variants` less the first, by a `standard` of the caller's.
    pub fn between(
        self,
        variants: [usize; 2],
        level: usize,
        metric: Metric,
        standard: impl Fn(Standards) -> Standard,
    ) -> Option<Difference> {
        let (study, ids) = (self.standards.study, variants.map(|variant| self.plan.variants[variant].id()));
        let name = &study.levels[level].name;
        let figure = self.cells.sum(ids.into_iter().zip([-1.0, 1.0]), name, metric)?;
        let [baseline, subject] = ids.map(|id| self.cells.estimate(id, name, metric));
        let (baseline, subject, [lowest, highest]) = (baseline?, subject?, metric.range());
        let possible = |estimate: Estimate| estimate.within(lowest - highest, highest - lowest);
        let margin = match metric {
            Metric::Minutes => {
                Metric::Plies.margin(baseline.value * 60.0 / study.pace.seconds_a_ply) * study.pace.seconds_a_ply / 60.0
            }
            _ => metric.margin(baseline.value),
        };
        let mut judgement = judge(figure.estimate, margin, standard(self.standards));
        judgement.joint = possible(judgement.joint);
        let effort = self.effort(variants, level, metric).filter(|_| judgement.verdict == Verdict::Unclear);
        let need = effort.map(|effort| forecast::need(&figure, margin, standard(self.standards.later()), effort));
        let estimate = possible(as_published(study, level, figure.estimate));
        Some(Difference { level: name.clone(), metric, baseline, subject, estimate, margin, judgement, need })
    }

    fn effort(self, variants: [usize; 2], level: usize, metric: Metric) -> Option<Effort> {
        let costs = Costs { plan: self.plan, study: self.standards.study };
        let purpose = if metric == Metric::Skill { Purpose::Skill } else { Purpose::Whole };
        let mut effort = Effort { trainings: u32::MAX, games: 0, play_seconds: 0.0, training_seconds: 0.0 };
        for variant in variants {
            let cell = self.cells.get(&self.plan.variants[variant].id, &costs.study.levels[level].name)?;
            let plies = cell.estimate(Metric::Plies).map(|plies| plies.value);
            let pair = costs.pair(Match { variant, level, purpose, replicate: 0 }, plies);
            effort.trainings = effort.trainings.min(cell.trainings);
            effort.games += cell.games_behind(metric);
            effort.play_seconds += pair * cell.games_behind(metric) as f64 / 2.0;
            effort.training_seconds += costs.training(variant, level);
        }
        Some(effort)
    }
}

/// `differences` come weakest level first.
pub fn reversal(differences: &[Difference], metric: Metric) -> Option<Reversal> {
    let levels: Vec<&Difference> = differences.iter().filter(|difference| difference.metric == metric).collect();
    let opposes = |sure: &Difference, other: &Difference| match sure.judgement.verdict {
        _ if other.judgement.verdict == Verdict::Same => false,
        Verdict::Higher => other.estimate.high < 0.0,
        Verdict::Lower => other.estimate.low > 0.0,
        Verdict::Same | Verdict::Unclear => false,
    };
    let pairs = levels
        .iter()
        .enumerate()
        .flat_map(|(place, &weak)| levels[place + 1..].iter().map(move |&strong| (weak, strong)));
    let opposed = pairs.filter(|(weak, strong)| opposes(weak, strong) || opposes(strong, weak));
    opposed
        .map(|(weak, strong)| Reversal { weak: weak.clone(), strong: strong.clone() })
        .max_by_key(Reversal::is_settled)
}

/// An even number with two significant digits, since the forecast is no better than that.
fn rounded_up(games: f64) -> u64 {
    let step = 10f64.powf(games.max(1.0).log10().floor() - 1.0).max(2.0);
    ((games / step).ceil() * step) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::stats::verdict::Looks;

    #[test]
    fn a_finding_that_turns_round_with_strength_is_flagged() {
        let difference = |change: f64| {
            let estimate = Estimate::new(change, 0.014, 500.0);
            let judgement = judge(estimate, 0.05, Standard { alpha: 0.005, looks: Looks::One });
            let (level, metric) = (String::new(), Metric::DrawRate);
            Difference {
                level,
                metric,
                baseline: estimate,
                subject: estimate,
                estimate,
                margin: 0.05,
                judgement,
                need: None,
            }
        };
        let reverses = |changes: [f64; 2]| reversal(&changes.map(difference), Metric::DrawRate).is_some();
        assert_eq!([[0.1, -0.1], [0.1, -0.01], [0.1, 0.2]].map(reverses), [true, false, false]);
        let settled = |changes: [f64; 2]| reversal(&changes.map(difference), Metric::DrawRate).unwrap().is_settled();
        assert_eq!([[0.1, -0.1], [0.1, -0.033], [-0.033, 0.1]].map(settled), [true, false, false]);
        let among_three = reversal(&[0.1, -0.1, 0.033].map(difference), Metric::DrawRate);
        assert!(among_three.is_some_and(|reversal| reversal.is_settled()));
    }
}
