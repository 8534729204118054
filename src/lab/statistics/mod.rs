//! What the cells of a comparison or a sweep show: differences, verdicts, causes and rankings.

mod analysis;
pub mod atlas;
mod attribution;
pub mod endings;
mod examples;
mod forecast;
pub mod ranking;
mod subject;

pub use analysis::{Analysis, Difference};
pub use attribution::Split;
pub use endings::{CutShort, ExactEndings};
pub use examples::{Example, Solution};
pub use forecast::Need;
pub use ranking::{Confirmation, MainEffect, Point, Ranking};
pub use subject::{Answer, Assumption, Subject};

use std::cmp::Ordering;
use std::collections::BTreeMap;

use itertools::iproduct;

use super::aggregate::{Activity, Aggregator, Cell, Cells};
use super::metric::Metric;
use super::plan::{Plan, Stage};
use super::spec::{Player, Size, Task};
use crate::game::config::Variant;
use crate::game::rules;
use crate::players::solver::solve_quickly;
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::services::Services;
use crate::support::stats::Estimate;
use crate::support::text::Named;

/// Keyed by variants' ids, players' names, metrics and switches' keys.
#[derive(Clone, Debug)]
pub struct ComparisonFindings {
    pub baseline: Variant,
    pub subjects: Vec<Subject>,
    /// The players that have games, weakest first.
    pub levels: Vec<Player>,
    /// Those of them that the questions are answered for.
    pub headlines: Vec<Player>,
    pub cells: Cells,
    /// Those that were asked for and have no games, since the budget had no room for their training.
    pub unplayed: Vec<Player>,
    pub activity: Vec<Activity>,
    pub examples: Vec<Example>,
    pub cut_short: Vec<CutShort>,
    pub people: Vec<RealResult>,
    /// Those of a sweep, for the strongest player first.
    pub rankings: Vec<Ranking>,
    pub endings: Option<ExactEndings>,
    /// By variant, for the games that are small enough: the first player's result, and its plies if they are exact.
    pub perfect_play: BTreeMap<String, (Ordering, Option<u16>)>,
    /// Those of an atlas.
    pub places: Vec<atlas::Place>,
}

impl ComparisonFindings {
    pub fn new(plan: &Plan, statistics: &Aggregator, services: &Services) -> Result<Self> {
        let (spec, cells) = (&plan.spec, statistics.observed_cells(plan, Stage::Main, Metric::ALL));
        let analysis = Analysis::new(plan, Stage::Main, &cells).at_this_look(statistics);
        let compared = &spec.variants[..=spec.subjects()];
        let has_games = |player: &Player| compared.iter().any(|variant| cells.get(&variant.id, &player.name).is_some());
        let players = spec.by_strength().into_iter().map(|player| spec.players[player].clone());
        let (levels, mut unplayed): (Vec<Player>, Vec<Player>) =
            players.partition(|player| has_games(player) || !spec.needs_games(0));
        unplayed.retain(|_| spec.size == Size::Adaptive && !levels.is_empty());
        let activity = statistics.activity(plan);
        let (mut cut_short, mut people, mut endings) = (Vec::new(), Vec::new(), None);
        let mut perfect_play = BTreeMap::new();
        // A sweep has too many rule sets to solve endings for each.
        if let Task::Compare { endgames, atlas: false, .. } = spec.task {
            cut_short = endings::cut_short(spec, &cells, services)?;
            people = compared.iter().flat_map(real_results).collect();
            endings = (endgames > 0).then(|| ExactEndings::solve(compared, endgames, services)).transpose()?;
            for variant in compared {
                perfect_play
                    .extend(solve_quickly(&variant.rules, services)?.map(|solved| (variant.id.clone(), solved)));
            }
        }
        Ok(Self {
            baseline: compared[0].clone(),
            subjects: parallel::tabulate(spec.subjects(), |index| Ok(Subject::new(analysis, index + 1)))?,
            headlines: levels.iter().filter(|player| spec.is_headline(player)).cloned().collect(),
            places: if spec.is_atlas() { atlas::places(compared, &levels, &cells) } else { Vec::new() },
            levels,
            unplayed,
            examples: examples::find(spec, &activity, services)?,
            activity,
            rankings: ranking::rankings(analysis, statistics),
            cut_short,
            people,
            endings,
            perfect_play,
            cells,
        })
    }

    /// The baseline, then the subjects.
    pub fn compared(&self) -> impl Iterator<Item = &Variant> + Clone {
        [&self.baseline].into_iter().chain(self.subjects.iter().map(|subject| &subject.variant))
    }

    /// The cells of the baseline and the subjects, each with its variant's id and its level's name.
    pub fn compared_cells(&self) -> impl Iterator<Item = (&str, &str, &Cell)> {
        let places = iproduct!(self.compared(), &self.levels).map(|(variant, level)| (variant.id(), &*level.name));
        places.filter_map(|(variant, level)| Some((variant, level, self.cells.get(variant, level)?)))
    }

    /// The baseline and the subjects, by the games that are won at `level`, each with whether another has exactly
    /// the same figure. Of those, the smaller change comes first. One that has no figure has no place.
    pub fn most_decisive_first(&self, level: &str) -> Vec<(&Variant, bool)> {
        let won = |variant: &Variant| self.figure(&variant.id, level, Metric::DecisiveRate).map(|won| won.value);
        let changes = |variant: &Variant| rules::differences(&self.baseline.rules, &variant.rules).len();
        let mut ranked: Vec<(&Variant, f64)> =
            self.compared().filter_map(|variant| Some((variant, won(variant)?))).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then_with(|| changes(a.0).cmp(&changes(b.0))));
        let ties = ranked.chunk_by(|a, b| a.1 == b.1);
        ties.flat_map(|tie| tie.iter().map(|&(variant, _)| (variant, tie.len() > 1))).collect()
    }

    /// A subject that did not play, being the same game as the baseline, has the baseline's figures.
    pub fn figure(&self, variant: &str, level: &str, metric: Metric) -> Option<Estimate> {
        let is_same_game = self.subjects.iter().any(|subject| subject.id() == variant && subject.is_same_game());
        let baseline = || self.cells.get(&self.baseline.id, level).filter(|_| is_same_game);
        self.cells.get(variant, level).or_else(baseline)?.estimate(metric)
    }

    pub fn is_headline(&self, player: &Player) -> bool {
        self.headlines.iter().any(|headline| headline.name == player.name)
    }

    /// The seconds of one core that would probably settle every open question of the `levels` that pass.
    pub fn seconds_to_settle(&self, passes: impl Fn(&Player) -> bool) -> Option<f64> {
        // The games for one question serve the others too, but for skill, which has its own.
        let mut longest: BTreeMap<(&str, &str, bool), f64> = BTreeMap::new();
        let levels = self.levels.iter().filter(|level| passes(level));
        for (level, subject, metric) in iproduct!(levels, &self.subjects, Metric::QUESTIONS) {
            if let Some(need) = subject.difference(&level.name, metric).and_then(|difference| difference.need) {
                let seconds = longest.entry((subject.id(), &level.name, metric == Metric::Skill)).or_default();
                *seconds = seconds.max(need.seconds);
            }
        }
        (!longest.is_empty()).then(|| longest.into_values().sum())
    }
}

/// How often people draw, under rules for which that is on record.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct RealResult {
    pub variant: String,
    pub players: String,
    pub games: u64,
    pub draw_rate: f64,
    pub source: String,
}

/// The records of games under the rules of `variant`, whatever it is called, each under its id.
fn real_results(variant: &Variant) -> Vec<RealResult> {
    /// Each row names its source.
    const RECORDS: &str = include_str!("people.csv");
    let matches = |record: &RealResult| {
        Variant::built_in(&record.variant).is_ok_and(|known| rules::play_alike(&known.rules, &variant.rules))
    };
    let records = csv::Reader::from_reader(RECORDS.as_bytes()).into_deserialize().flatten();
    records.filter(matches).map(|record| RealResult { variant: variant.id.clone(), ..record }).collect()
}
