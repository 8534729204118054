//! The findings of a comparison or a sweep, keyed by variants' ids, levels' names, metrics and switches' keys.

mod activity;
mod assumptions;
mod attribution;
mod cells;
mod collector;
mod cut_short;
mod differences;
mod endings;
mod forecast;
mod people;
mod planner;
mod ranking;
mod standards;
mod steering;
mod subject;
mod sums;

pub use activity::{Activity, Showing};
pub use assumptions::Assumption;
pub use attribution::Split;
pub use cells::{Cell, Cells, Failure, NO_GAMES};
pub use collector::Collector;
pub use cut_short::CutShort;
pub use differences::Difference;
pub use endings::ExactEndings;
pub use ranking::{Confirmation, FollowUp, Point, Ranking};
pub use subject::{Answer, Subject};
pub use {
    activity::{Impact, impacts},
    planner::{Allowance, FIRST_TRAININGS, Planner, Targets, Work},
    steering::Steering,
};

use std::collections::BTreeMap;

use super::design::{Method, Metric, Pace};
use crate::game::config::Variant;
use crate::game::rules;
use crate::lab::plan::Plan;
use crate::players::agents::AgentSpec;
use crate::support::error::Result;
use crate::support::services::Services;
use differences::Judge;
use people::{RealResult, real_results};
use standards::Standards;

#[derive(Clone, Debug)]
pub struct StudyFindings {
    pub baseline: Variant,
    pub subjects: Vec<Subject>,
    /// Those that have games, weakest first.
    pub levels: Vec<Strength>,
    pub method: Method,
    pub pace: Pace,
    pub cells: Cells,
    pub activity: Vec<Activity>,
    pub cut_short: Vec<CutShort>,
    pub people: Vec<RealResult>,
    /// Those of a sweep, for the strongest player first.
    pub rankings: Vec<Ranking>,
    pub follow_up: Option<FollowUp>,
    pub endings: Option<ExactEndings>,
}

/// A level, as a report speaks of it.
#[derive(Clone, Debug)]
pub struct Strength {
    pub name: String,
    /// The budget of a level that is given as a number.
    pub nodes: Option<u64>,
    pub agent: AgentSpec,
    /// Whether the questions are answered for it.
    pub is_headline: bool,
    /// Whether more of its games can be had from the command in hand.
    pub is_asked: bool,
}

impl StudyFindings {
    fn new(
        plan: &Plan,
        standards: Standards,
        cells: Cells,
        activity: Vec<Activity>,
        cut_short: Vec<CutShort>,
        services: &Services,
    ) -> Result<Self> {
        let (study, judge) = (standards.study, Judge { plan, standards, cells: &cells });
        let compared = &plan.variants[..=study.subjects];
        let strength = |level: usize| Strength {
            name: study.levels[level].name.clone(),
            nodes: study.levels[level].nodes,
            agent: study.player(level, 1),
            is_headline: study.is_headline(level),
            is_asked: study.levels[level].is_asked,
        };
        let has_games = |level: &Strength| compared.iter().any(|variant| cells.get(&variant.id, &level.name).is_some());
        let solve = || ExactEndings::solve(compared, study.endgames, services);
        let ranked = |sweep| ranking::ranked_levels(study).into_iter().map(move |level| (sweep, level));
        let rankings: Vec<Ranking> = study
            .sweep
            .iter()
            .flat_map(ranked)
            .map(|(sweep, level)| Ranking::new(plan, study, sweep, &cells, level))
            .collect();
        Ok(Self {
            baseline: compared[0].clone(),
            subjects: (1..=study.subjects).map(|subject| Subject::new(judge, subject)).collect(),
            levels: study.by_strength().into_iter().map(strength).filter(has_games).collect(),
            method: study.method,
            pace: study.pace,
            people: compared.iter().filter(|_| study.sweep.is_none()).flat_map(real_results).collect(),
            follow_up: ranking::follow_up(plan, study, &rankings),
            rankings,
            endings: (study.endgames > 0).then(solve).transpose()?,
            cells,
            activity,
            cut_short,
        })
    }

    /// The baseline, then the subjects.
    pub fn compared(&self) -> impl Iterator<Item = &Variant> + Clone {
        [&self.baseline].into_iter().chain(self.subjects.iter().map(|subject| &subject.variant))
    }

    /// The cells of the baseline and the subjects, each with its variant's id and its level's name.
    pub fn compared_cells(&self) -> impl Iterator<Item = (&str, &str, &Cell)> {
        let places =
            self.compared().flat_map(|variant| self.levels.iter().map(|level| (variant.id(), level.name.as_str())));
        places.filter_map(|(variant, level)| Some((variant, level, self.cells.get(variant, level)?)))
    }

    pub fn is_sweep(&self) -> bool {
        !self.rankings.is_empty()
    }

    /// The baseline and the subjects, by the games that are won at `level`, each with whether another has exactly
    /// the same figure. Of those, the smaller change comes first.
    pub fn most_decisive_first(&self, level: &str) -> Vec<(&Variant, bool)> {
        let won = |variant: &Variant| {
            self.cells.estimate(&variant.id, level, Metric::DecisiveRate).map_or(-1.0, |won| won.value)
        };
        let changes = |variant: &Variant| rules::differences(&self.baseline.rules, &variant.rules).len();
        let mut variants: Vec<&Variant> = self.compared().collect();
        variants.sort_by(|a, b| won(b).total_cmp(&won(a)).then_with(|| changes(a).cmp(&changes(b))));
        let ties = variants.chunk_by(|a, b| won(a) == won(b) && won(a) >= 0.0);
        ties.flat_map(|tie| tie.iter().map(|&variant| (variant, tie.len() > 1))).collect()
    }

    pub fn headlines(&self) -> impl DoubleEndedIterator<Item = &Strength> {
        self.levels.iter().filter(|level| level.is_headline)
    }

    /// The seconds of one core that would probably settle every open question of the `levels` that pass.
    pub fn seconds_to_settle(&self, passes: impl Fn(&Strength) -> bool) -> Option<f64> {
        // The games for one question serve the others too, but for skill, which has its own.
        let mut longest: BTreeMap<(&str, &str, bool), f64> = BTreeMap::new();
        for level in self.levels.iter().filter(|level| passes(level)) {
            for (subject, metric) in
                self.subjects.iter().flat_map(|subject| Metric::QUESTIONS.map(|metric| (subject, metric)))
            {
                if let Some(need) = subject.difference(&level.name, metric).and_then(|difference| difference.need) {
                    let seconds = longest.entry((subject.id(), &level.name, metric == Metric::Skill)).or_default();
                    *seconds = seconds.max(need.seconds);
                }
            }
        }
        (!longest.is_empty()).then(|| longest.into_values().sum())
    }
}
