//! Differences between variants, with verdicts. The 5% family-wise error rate is split across all the verdicts of
//! a comparison and all its interim analyses.

use itertools::Itertools;

use super::forecast::{self, Effort, Need};
use crate::lab::aggregate::{Aggregator, Cells, as_published, looks, own_standard};
use crate::lab::cost::Costs;
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Pairing, Plan, Sizing, Stage};
use crate::support::stats::verdict::{Judgement, Looks, Standard, Verdict, judge};
use crate::support::stats::{ALPHA, Estimate};
use crate::support::text::Named;

/// The parts of that rate for the four questions of the headline players, for the other main figures, and for the rest.
const QUESTIONS: f64 = 0.6;
const MAIN: f64 = 0.25;
const REST: f64 = 0.15;
/// A comparison that began at the usual size spends this part on the one look at that size, and the rest on all others.
const USUAL_LOOK: f64 = 0.7;

#[derive(Clone, Debug)]
pub struct Difference {
    /// The indices of the two rule sets, and that of the player whom `level` names.
    pub variants: [usize; 2],
    pub player: usize,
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

/// The cells of one stage, and the standards that their differences must meet. Variants and players are given by
/// their indices.
#[derive(Clone, Copy)]
pub struct Analysis<'a> {
    pub plan: &'a Plan,
    pub cells: &'a Cells,
    is_adaptive: bool,
    began_at_usual_size: bool,
    is_usual_look: bool,
}

impl<'a> Analysis<'a> {
    /// By the standards that hold at any look.
    pub fn new(plan: &'a Plan, stage: Stage, cells: &'a Cells) -> Self {
        let began_at_usual_size = plan.sizings(stage).next() == Some(Sizing::Usual);
        Self { plan, cells, is_adaptive: plan.is_adaptive(stage), began_at_usual_size, is_usual_look: false }
    }

    /// By the more lenient standards of the planned look, if `statistics` has exactly the games of the usual size.
    pub fn at_this_look(self, statistics: &Aggregator) -> Self {
        let is_usual_size =
            self.began_at_usual_size && self.plan.sizings(Stage::Main).all(|sizing| sizing == Sizing::Usual);
        Self { is_usual_look: is_usual_size && statistics.is_complete(self.plan, Stage::Main), ..self }
    }

    /// For one figure of `player` alone.
    pub fn alone(self, player: usize) -> Standard {
        own_standard(self.is_adaptive, &self.plan.spec.players[player])
    }

    pub fn published(self, player: usize, estimate: Estimate) -> Estimate {
        as_published(self.is_adaptive, &self.plan.spec.players[player], estimate)
    }

    /// For one of `family` claims about `player`, which share the whole error rate.
    pub fn among(self, family: f64, player: usize) -> Standard {
        let any_look = looks(&self.plan.spec.players[player]);
        let (part, looks) = match (self.is_usual_look, self.began_at_usual_size) {
            (true, _) => (USUAL_LOOK, Looks::One),
            (false, true) => (1.0 - USUAL_LOOK, any_look),
            (false, false) => (1.0, any_look),
        };
        Standard { alpha: ALPHA * part / family.max(1.0), looks }
    }

    /// For a difference in `metric`. A figure that only restates another shares its verdict and its part of the
    /// rate: minutes restate plies, and draws restate won games unless some `are_capped`.
    pub fn standard(self, player: usize, metric: Metric, are_capped: bool) -> Standard {
        let metric = match metric {
            Metric::Minutes => Metric::Plies,
            Metric::DrawRate if !are_capped => Metric::DecisiveRate,
            other => other,
        };
        let (spec, players) = (&self.plan.spec, self.plan.spec.players.len());
        let questions = Metric::QUESTIONS.len() * spec.players.iter().filter(|player| spec.is_headline(player)).count();
        let (part, claims) = match metric {
            _ if Metric::QUESTIONS.contains(&metric) && spec.is_headline(&spec.players[player]) => {
                (QUESTIONS, questions)
            }
            _ if metric.is_main() => (MAIN, players * Metric::MAIN.len() - questions),
            _ => (REST, players * (Metric::ALL.len() - Metric::MAIN.len())),
        };
        self.among((claims * spec.subjects()) as f64 / part, player)
    }

    /// The differences of `subject` from the baseline, weakest player first and then by metric.
    pub fn differences(self, subject: usize) -> Vec<Difference> {
        let of = |player| Metric::ALL.iter().filter_map(move |&metric| self.difference(subject, player, metric));
        self.plan.spec.by_strength().into_iter().flat_map(of).collect()
    }

    pub fn difference(self, subject: usize, player: usize, metric: Metric) -> Option<Difference> {
        let is_capped =
            |variant| self.cells.at(&self.plan.spec, variant, player).is_some_and(|cell| cell.capped() > 0.0);
        let standard = |analysis: Self| analysis.standard(player, metric, is_capped(0) || is_capped(subject));
        self.between([0, subject], player, metric, standard)
    }

    /// The second of `variants` less the first, by a `standard` of the caller's.
    pub fn between(
        self,
        variants: [usize; 2],
        player: usize,
        metric: Metric,
        standard: impl Fn(Self) -> Standard,
    ) -> Option<Difference> {
        let spec = &self.plan.spec;
        let (ids, name) = (variants.map(|variant| spec.variants[variant].id()), &spec.players[player].name);
        let figure = self.cells.sum(ids.into_iter().zip([-1.0, 1.0]), name, metric)?;
        let [baseline, subject] = ids.map(|id| self.cells.estimate(id, name, metric));
        let (baseline, subject, [lowest, highest]) = (baseline?, subject?, metric.range());
        let possible = |estimate: Estimate| estimate.within(lowest - highest, highest - lowest);
        let margin = match metric {
            Metric::Minutes => {
                Metric::Plies.margin(baseline.value * 60.0 / spec.pace.seconds_a_ply) * spec.pace.seconds_a_ply / 60.0
            }
            _ => metric.margin(baseline.value),
        };
        let mut judgement = judge(figure.estimate, margin, standard(self));
        judgement.joint = possible(judgement.joint);
        let effort = self.effort(variants, player, metric).filter(|_| judgement.verdict == Verdict::Unclear);
        let later = Self { is_usual_look: false, ..self };
        let need = effort.map(|effort| forecast::need(&figure, margin, standard(later), effort));
        let estimate = possible(self.published(player, figure.estimate));
        let level = name.clone();
        Some(Difference { variants, player, level, metric, baseline, subject, estimate, margin, judgement, need })
    }

    fn effort(self, variants: [usize; 2], player: usize, metric: Metric) -> Option<Effort> {
        let costs = Costs { plan: self.plan, cells: self.cells };
        let opponent = if metric == Metric::Skill { Opponent::Weaker } else { Opponent::Itself };
        let mut effort = Effort { trainings: u32::MAX, games: 0, play_seconds: 0.0, training_seconds: 0.0 };
        for variant in variants {
            let cell = self.cells.at(&self.plan.spec, variant, player)?;
            let pair = costs.pair(Pairing::new(variant, player, opponent));
            effort.trainings = effort.trainings.min(cell.trainings);
            effort.games += cell.games_behind(metric);
            effort.play_seconds += pair * cell.games_behind(metric) as f64 / 2.0;
            effort.training_seconds += costs.training(variant, player);
        }
        Some(effort)
    }
}

/// `differences` come weakest level first.
pub fn reversal(differences: &[Difference], metric: Metric) -> Option<Reversal> {
    let levels = differences.iter().filter(|difference| difference.metric == metric);
    let opposes = |sure: &Difference, other: &Difference| match sure.judgement.verdict {
        _ if other.judgement.verdict == Verdict::Same => false,
        Verdict::Higher => other.estimate.high < 0.0,
        Verdict::Lower => other.estimate.low > 0.0,
        Verdict::Same | Verdict::Unclear => false,
    };
    let opposed = levels.tuple_combinations().filter(|(weak, strong)| opposes(weak, strong) || opposes(strong, weak));
    let reversals = opposed.map(|(weak, strong)| Reversal { weak: weak.clone(), strong: strong.clone() });
    reversals.max_by_key(Reversal::is_settled)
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
        let difference = |change: f64| {
            let estimate = Estimate::new(change, 0.014, 500.0);
            let judgement = judge(estimate, 0.05, Standard { alpha: 0.005, looks: Looks::One });
            let (level, metric) = (String::new(), Metric::DrawRate);
            Difference {
                variants: [0, 1],
                player: 0,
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
