//! The figures of each rule set at each level.

use std::collections::BTreeMap;

use crate::lab::analysis::Outcomes;
use crate::lab::study::design::Metric;
use crate::support::stats::{Estimate, Figure};

/// Why a figure is missing, where nothing more is known.
pub const NO_GAMES: &str = "none of its games has been played to an end";

/// Why games did not reach their end. Long games fail more often, so those that are left are no fair sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    Forfeit,
    Unplayable,
}

impl Failure {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Forfeit => "the agent forfeited some games, and the rest are no fair sample",
            Self::Unplayable => "its games reach positions with too many captures to list",
        }
    }
}

/// One variant at one level.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub figures: BTreeMap<Metric, Figure>,
    /// The metrics that it has no figure for, each with the reason.
    pub omitted: BTreeMap<Metric, &'static str>,
    pub failure: Option<Failure>,
    /// Self-play to the last move.
    pub whole_games: u64,
    /// Those of them that were won.
    pub won_games: u64,
    pub adjudicated_games: u64,
    /// The games against a weaker form of the player.
    pub skill_games: u64,
    /// The independent trainings that played. 0 for a player that needs none.
    pub trainings: u32,
    /// How many adjudicated games to play for each whole one, where they would save time.
    pub adjudicated_ratio: Option<f64>,
    /// What its whole games look like, where a report shows that.
    pub outcomes: Option<Outcomes>,
}

impl Cell {
    pub fn games_behind(&self, metric: Metric) -> u64 {
        match metric {
            Metric::Skill => self.skill_games,
            Metric::WonPlies => self.won_games,
            Metric::DrawnPlies => self.whole_games - self.won_games,
            _ if Metric::RESULTS.contains(&metric) => self.whole_games + self.adjudicated_games,
            _ => self.whole_games,
        }
    }

    pub fn estimate(&self, metric: Metric) -> Option<Estimate> {
        self.figures.get(&metric).map(|figure| figure.estimate)
    }

    /// The share of games that were stopped at the cap on their length.
    pub fn capped(&self) -> f64 {
        self.estimate(Metric::PlyCapRate).map_or(0.0, |rate| rate.value)
    }
}

/// By the variant's id, then the level's name.
#[derive(Clone, Debug, Default)]
pub struct Cells(pub BTreeMap<String, BTreeMap<String, Cell>>);

impl Cells {
    pub fn get(&self, variant: &str, level: &str) -> Option<&Cell> {
        self.0.get(variant)?.get(level)
    }

    pub fn estimate(&self, variant: &str, level: &str, metric: Metric) -> Option<Estimate> {
        self.get(variant, level)?.estimate(metric)
    }

    pub fn all(&self) -> impl Iterator<Item = &Cell> {
        self.0.values().flat_map(BTreeMap::values)
    }

    /// A weighted sum over variants, if they all have the figure.
    pub fn sum<'a>(
        &self,
        terms: impl IntoIterator<Item = (&'a str, f64)>,
        level: &str,
        metric: Metric,
    ) -> Option<Figure> {
        let mut weights: BTreeMap<&str, f64> = BTreeMap::new();
        terms.into_iter().for_each(|(variant, weight)| *weights.entry(variant).or_default() += weight);
        let term = |(variant, weight)| Some((weight, self.get(variant, level)?.figures.get(&metric)?));
        let terms: Vec<(f64, &Figure)> = weights.into_iter().map(term).collect::<Option<_>>()?;
        (!terms.is_empty()).then(|| Figure::sum(&terms).independent())
    }
}
