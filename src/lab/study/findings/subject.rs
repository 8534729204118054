//! One rule set against the baseline, and its answers to the four questions.

use std::collections::BTreeMap;

use super::assumptions::{Assumption, assumption};
use super::attribution::{self, Split};
use super::differences::{self, Difference, Judge, Reversal};
use crate::game::config::Variant;
use crate::game::rules;
use crate::lab::study::design::{Level, Metric};
use crate::support::stats::verdict::{Verdict, judge};
use crate::support::text::{Named, named_enum};

named_enum! {
    /// Is it more decisive, fairer, shorter, more skilful?
    pub enum Answer {
        Yes = "yes",
        Opposite = "opposite",
        Same = "same",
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
    pub(super) fn new(judge: Judge, index: usize) -> Self {
        let (variant, differences) = (&judge.plan.variants[index], judge.differences(index));
        let answer = |difference: &Difference| {
            Some((difference.level.clone(), difference.metric, answer(judge, variant, difference)?))
        };
        let design = judge.standards.study.attributions.get(index - 1);
        let baseline = &judge.plan.variants[0];
        let assumptions = |level: &Level| {
            let of = |(own, other): (&Variant, _)| assumption(own, judge.cells.get(&own.id, &level.name)?, other);
            (level.name.clone(), [(baseline, variant), (variant, baseline)].into_iter().filter_map(of).collect())
        };
        Self {
            assumptions: judge.standards.study.levels.iter().map(assumptions).collect(),
            variant: variant.clone(),
            changes: rules::differences(&judge.plan.variants[0].rules, &variant.rules),
            answers: differences.iter().filter_map(answer).collect(),
            reversals: Metric::ALL.iter().filter_map(|&metric| differences::reversal(&differences, metric)).collect(),
            split: design.map(|design| attribution::split(judge, design, &differences)),
            differences,
        }
    }

    pub fn id(&self) -> &str {
        &self.variant.id
    }

    pub fn difference(&self, level: &str, metric: Metric) -> Option<&Difference> {
        self.differences.iter().find(|difference| difference.level == level && difference.metric == metric)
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

fn answer(Judge { plan, standards, cells }: Judge, variant: &Variant, difference: &Difference) -> Option<Answer> {
    let Difference { level, metric, judgement, .. } = difference;
    // The sign of a change that would be a yes.
    let wanted = match (metric, judgement.verdict) {
        _ if !Metric::QUESTIONS.contains(metric) => return None,
        (_, Verdict::Unclear) => return Some(Answer::Open),
        (_, Verdict::Same) => return Some(Answer::Same),
        (Metric::Plies, _) => -1.0,
        (Metric::FirstScore, _) => {
            // Of two scores, the lower is nearer to a half exactly if their mean is above it.
            let mut mean = cells.sum([(plan.variants[0].id(), 0.5), (variant.id(), 0.5)], level, *metric)?.estimate;
            mean.value -= 0.5;
            let standard = standards.of(standards.study.level_named(level)?, *metric, false);
            -judge(mean, 0.0, standard).verdict.sign()
        }
        _ => 1.0,
    };
    Some(match wanted * judgement.verdict.sign() {
        0.0 => Answer::EdgeMoves,
        0.0.. => Answer::Yes,
        _ => Answer::Opposite,
    })
}
