//! What the cells of a comparison or a sweep show: differences, verdicts, causes and rankings.

mod analysis;
mod attribution;
pub mod endings;
mod forecast;
pub mod ranking;
mod subject;

pub use analysis::{Analysis, Difference};
pub use attribution::Split;
pub use endings::{CutShort, ExactEndings};
pub use ranking::{Confirmation, Point, Ranking};
pub use subject::{Answer, Assumption, Subject};

use std::collections::BTreeMap;

use itertools::iproduct;

use super::aggregate::{Activity, Aggregator, Cell, Cells};
use super::metric::Metric;
use super::plan::{Plan, Stage};
use super::spec::{Player, Task};
use crate::game::config::Variant;
use crate::game::rules;
use crate::support::error::Result;
use crate::support::services::Services;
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
    pub activity: Vec<Activity>,
    pub cut_short: Vec<CutShort>,
    pub people: Vec<RealResult>,
    /// Those of a sweep, for the strongest player first.
    pub rankings: Vec<Ranking>,
    pub endings: Option<ExactEndings>,
}

impl ComparisonFindings {
    pub fn new(plan: &Plan, statistics: &Aggregator, services: &Services) -> Result<Self> {
        let (spec, cells) = (&plan.spec, statistics.observed_cells(plan, Stage::Main, Metric::ALL));
        let analysis = Analysis::new(plan, Stage::Main, &cells).at_this_look(statistics);
        let compared = &spec.variants[..=spec.subjects()];
        let has_games = |player: &Player| compared.iter().any(|variant| cells.get(&variant.id, &player.name).is_some());
        let players = spec.by_strength().into_iter().map(|player| spec.players[player].clone());
        let levels: Vec<Player> = players.filter(has_games).collect();
        let (mut cut_short, mut people, mut endings) = (Vec::new(), Vec::new(), None);
        // A sweep has too many rule sets to solve endings for each.
        if let Task::Compare { endgames, .. } = spec.task {
            cut_short = endings::cut_short(spec, &cells, services)?;
            people = compared.iter().flat_map(real_results).collect();
            endings = (endgames > 0).then(|| ExactEndings::solve(compared, endgames, services)).transpose()?;
        }
        Ok(Self {
            baseline: compared[0].clone(),
            subjects: (1..compared.len()).map(|subject| Subject::new(analysis, subject)).collect(),
            headlines: levels.iter().filter(|player| spec.is_headline(player)).cloned().collect(),
            levels,
            activity: statistics.activity(plan),
            rankings: ranking::rankings(plan, &cells, statistics),
            cut_short,
            people,
            endings,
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
