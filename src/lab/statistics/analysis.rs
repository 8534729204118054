//! Differences between variants, with verdicts. The 5% family-wise error rate is split across all the verdicts of
//! a comparison and all its interim analyses.

use itertools::Itertools;

use super::forecast::{self, Effort, Need};
use crate::game::rules::play_alike;
use crate::lab::aggregate::{Aggregator, Cells, as_published, looks, own_standard};
use crate::lab::cost::Costs;
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Pairing, Plan, Sizing, Stage};
use crate::lab::spec::Player;
use crate::players::agents::Rank;
use crate::support::stats::verdict::{Judgement, Looks, Standard, Verdict, judge};
use crate::support::stats::{ALPHA, Estimate};
use crate::support::text::Named;

/// The parts of that rate for the four questions of the headline players, for the other main figures, and for the rest.
const QUESTIONS: f64 = 0.8;
const MAIN: f64 = 0.1;
const REST: f64 = 0.1;
/// Of a slow player's part for the questions, this much is for the draws, which are what strong play changes most.
const SLOW_DRAWS: f64 = 0.6;
/// A player whose first games were planned spends this part on the one look after those, and the rest on all others.
const PLANNED_LOOK: f64 = 0.85;
/// A sure difference is sharp enough once its interval reaches no further than the margin, or this part of its size.
const SHARP: f64 = 0.25;

/// A player's share of the error rate. More goes to one whose games cost more, since that saves the most time.
fn weight(player: &Player) -> f64 {
    match player.rank() {
        _ if player.is_slow() => 14.0,
        Some(Rank::Child | Rank::Casual) => 1.0,
        _ => 2.0,
    }
}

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
    /// What would probably show its size, if it answers a question surely but vaguely.
    pub to_sharpen: Option<Need>,
}

impl Difference {
    pub fn is_sure(&self) -> bool {
        self.judgement.verdict.sign() != 0.0
    }

    /// Whether it is surely not zero, and yet may well lie within the margin. It must clear the margin by some way,
    /// so that a difference which one run finds too small to matter is not called large by the next.
    pub fn is_slight(&self) -> bool {
        let Estimate { value, low, high, error, .. } = self.judgement.joint;
        (low > 0.0 || high < 0.0) && value.abs() < self.margin + (2.0 * error).min(self.margin / 2.0)
    }

    /// Whether it is surely small, even if it may exceed the margin.
    pub fn hardly_matters(&self) -> bool {
        const MOST_MARGINS: f64 = 2.0;
        let Judgement { joint, is_bounded, .. } = self.judgement;
        is_bounded && joint.low.abs().max(joint.high.abs()) <= MOST_MARGINS * self.margin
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
    stage: Stage,
    /// The games so far, if this is a look that may be a planned one.
    statistics: Option<&'a Aggregator>,
}

impl<'a> Analysis<'a> {
    /// By the standards that hold at any look.
    pub fn new(plan: &'a Plan, stage: Stage, cells: &'a Cells) -> Self {
        Self { plan, cells, stage, statistics: None }
    }

    /// By the more lenient standards of the planned look, for each player who has exactly its planned games.
    pub fn at_this_look(self, statistics: &'a Aggregator) -> Self {
        Self { statistics: Some(statistics), ..self }
    }

    /// For one figure of `player` alone.
    pub fn alone(self, player: usize) -> Standard {
        own_standard(self.plan.is_adaptive(self.stage, player), &self.plan.spec.players[player])
    }

    pub fn published(self, player: usize, estimate: Estimate) -> Estimate {
        as_published(self.plan.is_adaptive(self.stage, player), &self.plan.spec.players[player], estimate)
    }

    /// For one of `family` claims about `player`, which share the whole error rate.
    pub fn among(self, family: f64, player: usize) -> Standard {
        let (any_look, mut sizings) =
            (looks(&self.plan.spec.players[player]), self.plan.sizings_of(self.stage, player));
        let is_complete = |statistics: &Aggregator| statistics.is_complete(self.plan, self.stage, player);
        let (part, looks) = if sizings.next() != Some(Sizing::Usual) {
            (1.0, any_look)
        } else if sizings.all(|sizing| sizing == Sizing::Usual) && self.statistics.is_some_and(is_complete) {
            (PLANNED_LOOK, Looks::One)
        } else {
            (1.0 - PLANNED_LOOK, any_look)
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
        let headlines = || spec.players.iter().filter(|player| spec.is_headline(player));
        let part = match metric {
            _ if Metric::QUESTIONS.contains(&metric) && spec.is_headline(&spec.players[player]) => {
                let of_player = weight(&spec.players[player]) / headlines().map(weight).sum::<f64>();
                let draws = if spec.players[player].is_slow() { SLOW_DRAWS } else { 0.25 };
                QUESTIONS * of_player * if metric == Metric::DecisiveRate { draws } else { (1.0 - draws) / 3.0 }
            }
            _ if metric.is_main() => {
                MAIN / (players * Metric::MAIN.len() - headlines().count() * Metric::QUESTIONS.len()) as f64
            }
            _ => REST / (players * (Metric::ALL.len() - Metric::MAIN.len())) as f64,
        };
        self.among(spec.subjects() as f64 / part, player)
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
        let [baseline, subject] = ids.map(|id| self.cells.estimate(id, name, metric));
        let usual = baseline.map_or(0.0, |baseline| baseline.value);
        let margin = match metric {
            Metric::Minutes => {
                Metric::Plies.margin(usual * 60.0 / spec.pace.seconds_a_ply) * spec.pace.seconds_a_ply / 60.0
            }
            _ => metric.margin(usual),
        };
        let zero = Estimate::exact(0.0);
        let none = Difference {
            variants,
            player,
            level: name.clone(),
            metric,
            baseline: baseline.unwrap_or(zero),
            subject: subject.or(baseline).unwrap_or(zero),
            estimate: zero,
            margin,
            judgement: Judgement { verdict: Verdict::Same, joint: zero, is_bounded: true },
            need: None,
            to_sharpen: None,
        };
        if play_alike(&spec.variants[variants[0]].rules, &spec.variants[variants[1]].rules) {
            let has_no_games = self.cells.get(ids[0], name).is_none();
            return (baseline.is_some() || (has_no_games && metric.is_main())).then_some(none);
        }
        let figure = self.cells.sum(ids.into_iter().zip([-1.0, 1.0]), name, metric)?;
        let mut judgement = judge(figure.estimate, margin, standard(self));
        let need = |clearance: f64| {
            let later = Self { statistics: None, ..self };
            Some(forecast::need(&figure, clearance, standard(later), self.effort(variants, player, metric)?))
        };
        let (size, reach) = (judgement.joint.value.abs(), judgement.joint.high - judgement.joint.value);
        let sharp = margin.max(SHARP * size);
        let (need, to_sharpen) = match judgement.verdict {
            Verdict::Unclear => (need(size.max(margin - size)), None),
            _ if reach > sharp && Metric::QUESTIONS.contains(&metric) => (None, need(sharp)),
            _ => (None, None),
        };
        // A change is read from the baseline's figure, and must not lead from there to an impossible one.
        let [lowest, highest] = spec.range(metric, variants[1]).map(|end| end - usual);
        let possible = |estimate: Estimate| estimate.within(lowest.min(0.0), highest.max(0.0));
        judgement.joint = possible(judgement.joint);
        let estimate = possible(self.published(player, figure.estimate));
        Some(Difference { estimate, judgement, need, to_sharpen, ..none })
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

    fn difference(change: f64) -> Difference {
        let estimate = Estimate::new(change, 0.014, 500.0);
        Difference {
            variants: [0, 1],
            player: 0,
            level: String::new(),
            metric: Metric::DrawRate,
            baseline: estimate,
            subject: estimate,
            estimate,
            margin: 0.05,
            judgement: judge(estimate, 0.05, Standard { alpha: 0.005, looks: Looks::One }),
            need: None,
            to_sharpen: None,
        }
    }

    #[test]
    fn a_sure_difference_is_slight_until_it_is_well_clear_of_the_margin() {
        let changes = [0.01, 0.045, -0.06, -0.08];
        assert_eq!(changes.map(|change| difference(change).is_slight()), [false, true, true, false]);
    }

    #[test]
    fn a_finding_that_turns_round_with_strength_is_flagged() {
        let reverses = |changes: [f64; 2]| reversal(&changes.map(difference), Metric::DrawRate).is_some();
        assert_eq!([[0.1, -0.1], [0.1, -0.01], [0.1, 0.2]].map(reverses), [true, false, false]);
        let settled = |changes: [f64; 2]| reversal(&changes.map(difference), Metric::DrawRate).unwrap().is_settled();
        assert_eq!([[0.1, -0.1], [0.1, -0.033], [-0.033, 0.1]].map(settled), [true, false, false]);
        let among_three = reversal(&[0.1, -0.1, 0.033].map(difference), Metric::DrawRate);
        assert!(among_three.is_some_and(|reversal| reversal.is_settled()));
    }
}
