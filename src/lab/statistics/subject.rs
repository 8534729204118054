//! One rule set against the baseline: its answers to the four questions, and the assumed rules that they rest on.

use std::collections::BTreeMap;

use super::analysis::{self, Analysis, Difference, Reversal};
use super::attribution::{self, Split};
use crate::game::config::Variant;
use crate::game::rules::{self, SWITCHES, Switch};
use crate::lab::aggregate::Cell;
use crate::lab::metric::Metric;
use crate::lab::spec::Player;
use crate::support::stats::verdict::{Verdict, judge};
use crate::support::text::{Named, named_enum};

named_enum! {
    /// Is it more decisive, fairer, shorter, more skilful?
    pub enum Answer {
        Yes = "yes",
        Slightly = "slightly",
        Opposite = "opposite",
        SlightlyOpposite = "slightly-opposite",
        Same = "same",
        /// There may be no difference, and there is surely no large one.
        HardlyMatters = "hardly-matters",
        /// The first player's score has moved, but perhaps only to the other side of a half.
        EdgeMoves = "edge-moves",
        Open = "unclear",
    }
}

#[derive(Clone, Debug)]
pub struct Subject {
    pub variant: Variant,
    pub changes: Vec<rules::Difference>,
    /// By level, weakest first, then by metric.
    pub differences: Vec<Difference>,
    /// By the level's name and the question's metric.
    answers: Vec<(String, Metric, Answer)>,
    /// By the level's name.
    assumptions: BTreeMap<String, Vec<Assumption>>,
    pub reversals: Vec<Reversal>,
    pub split: Option<Split>,
}

impl Subject {
    /// The variant at `index` in the plan.
    pub(super) fn new(analysis: Analysis, index: usize) -> Self {
        let (spec, differences) = (&analysis.plan.spec, analysis.differences(index));
        let (baseline, variant) = (&spec.variants[0], &spec.variants[index]);
        let answer = |found: &Difference| Some((found.level.clone(), found.metric, answer(analysis, found)?));
        let mixtures = spec.attributions().get(index - 1);
        let assumptions = |level: &Player| {
            let of = |(own, other): (&Variant, _)| assumption(own, analysis.cells.get(&own.id, &level.name)?, other);
            (level.name.clone(), [(baseline, variant), (variant, baseline)].into_iter().filter_map(of).collect())
        };
        Self {
            assumptions: spec.players.iter().map(assumptions).collect(),
            variant: variant.clone(),
            changes: rules::differences(&baseline.rules, &variant.rules),
            answers: differences.iter().filter_map(answer).collect(),
            reversals: Metric::ALL.iter().filter_map(|&metric| analysis::reversal(&differences, metric)).collect(),
            split: mixtures.map(|mixtures| attribution::split(analysis, mixtures, &differences)),
            differences,
        }
    }

    pub fn id(&self) -> &str {
        &self.variant.id
    }

    pub fn difference(&self, level: &str, metric: Metric) -> Option<&Difference> {
        self.differences.iter().find(|difference| difference.level == level && difference.metric == metric)
    }

    /// Whether no switch that differs can matter.
    pub fn is_same_game(&self) -> bool {
        self.real_changes().next().is_none()
    }

    pub fn real_changes(&self) -> impl Iterator<Item = &rules::Difference> {
        self.changes.iter().filter(|change| change.inert.is_none())
    }

    /// The assumed rules that the findings at `level` rest on.
    pub fn assumptions(&self, level: &str) -> &[Assumption] {
        self.assumptions.get(level).map_or(&[], Vec::as_slice)
    }

    /// Whether the verdicts at two levels go opposite ways.
    pub fn reverses(&self, metric: Metric) -> bool {
        self.reversals.iter().any(|reversal| reversal.weak.metric == metric && reversal.is_settled())
    }

    /// Whether a verdict at one level only seems to be contradicted at another.
    pub fn may_reverse(&self, metric: Metric) -> bool {
        self.reversals.iter().any(|reversal| reversal.weak.metric == metric && !reversal.is_settled())
    }

    pub fn answer(&self, level: &str, question: Metric) -> Option<Answer> {
        self.answers.iter().find(|(name, metric, _)| name == level && *metric == question).map(|&(.., answer)| answer)
    }
}

fn answer(analysis: Analysis, difference: &Difference) -> Option<Answer> {
    let Difference { variants, player, level, metric, judgement, .. } = difference;
    // The sign of a change that would be a yes.
    let wanted = match (metric, judgement.verdict) {
        _ if !Metric::QUESTIONS.contains(metric) => return None,
        (_, Verdict::Unclear) if difference.hardly_matters() => return Some(Answer::HardlyMatters),
        (_, Verdict::Unclear) => return Some(Answer::Open),
        (_, Verdict::Same) if !difference.is_slight() => return Some(Answer::Same),
        (Metric::Plies, _) => -1.0,
        (Metric::FirstScore, _) => {
            // Of two scores, the lower is nearer to a half exactly if their mean is above it.
            let halves = variants.map(|variant| (analysis.plan.spec.variants[variant].id(), 0.5));
            let mut mean = analysis.cells.sum(halves, level, *metric)?.estimate;
            mean.value -= 0.5;
            let standard = analysis.standard(*player, *metric, false);
            -judge(mean, 0.0, standard).verdict.sign()
        }
        _ => 1.0,
    };
    Some(match (wanted * judgement.joint.value.signum(), difference.is_slight()) {
        (0.0, _) if judgement.verdict == Verdict::Same => Answer::Same,
        (0.0, _) => Answer::EdgeMoves,
        (0.0.., false) => Answer::Yes,
        (0.0.., true) => Answer::Slightly,
        (_, false) => Answer::Opposite,
        (_, true) => Answer::SlightlyOpposite,
    })
}

/// Assumed draw rules matter once they end this share of the games.
const NOTABLE_SHARE: f64 = 0.01;

/// Each draw rule, and the metric that counts the games it ends.
const DRAW_RULES: [(&str, Metric); 6] = [
    ("draw.king_moves", Metric::DrawKingMoves),
    ("draw.no_capture_moves", Metric::DrawNoCapture),
    ("draw.repetitions", Metric::DrawRepetition),
    ("draw.endgames", Metric::DrawEndgame),
    ("draw.blocked", Metric::DrawStalemate),
    ("draw.material_lead", Metric::WonOnMaterial),
];

/// Switches that matter to a finding, and whose values the source of one variant does not state.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    pub variant: String,
    pub keys: Vec<&'static str>,
    /// The share of its games that those of them which are draw rules ended.
    pub games_ended: f64,
}

/// What the games in `cell`, played under `variant`, rest on when they are compared with those of `other`.
/// A rule of play always counts. A draw rule counts if it ended games, or is one of the differences.
fn assumption(variant: &Variant, cell: &Cell, other: &Variant) -> Option<Assumption> {
    let ended_by = |key: &str| {
        let (_, metric) = DRAW_RULES.iter().find(|(rule, _)| *rule == key)?;
        Some(cell.estimate(*metric)?.value).filter(|&share| share > 0.0)
    };
    let assumed: Vec<&Switch> = SWITCHES.iter().filter(|switch| variant.assumes(switch.key)).collect();
    let games_ended: f64 = assumed.iter().filter_map(|switch| ended_by(switch.key)).sum();
    let games_ended = if games_ended >= NOTABLE_SHARE { games_ended } else { 0.0 };
    let changes = rules::differences(&variant.rules, &other.rules);
    let differs = |key| changes.iter().any(|change| change.switch.key == key && change.inert.is_none());
    let matters = |switch: &&Switch| match DRAW_RULES.iter().any(|(rule, _)| *rule == switch.key) {
        true if games_ended > 0.0 => ended_by(switch.key).is_some(),
        true => differs(switch.key),
        false => true,
    };
    let keys: Vec<&str> = assumed.into_iter().filter(matters).map(|switch| switch.key).collect();
    (!keys.is_empty()).then(|| Assumption { variant: variant.id.clone(), keys, games_ended })
}
