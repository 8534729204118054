//! The figures of each rule set at each level.

use std::collections::BTreeMap;

use crate::lab::analysis::Metrics;
use crate::lab::study::design::Metric;
use crate::support::stats::Estimate;

/// One variant at one level.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub metrics: Metrics,
    pub self_play_games: u64,
    /// The games against half the budget.
    pub skill_games: u64,
}

impl Cell {
    pub fn games_behind(&self, metric: Metric) -> u64 {
        if metric == Metric::Skill { self.skill_games } else { self.self_play_games }
    }
}

/// By the variant's id, then the level.
#[derive(Clone, Debug, Default)]
pub struct Cells(pub BTreeMap<String, BTreeMap<u64, Cell>>);

impl Cells {
    /// The cells of `variant`, weakest level first.
    pub fn of(&self, variant: &str) -> impl Iterator<Item = (u64, &Cell)> + use<'_> {
        self.0.get(variant).into_iter().flatten().map(|(&level, cell)| (level, cell))
    }

    pub fn get(&self, variant: &str, level: u64) -> Option<&Cell> {
        self.0.get(variant)?.get(&level)
    }

    pub fn estimate(&self, variant: &str, level: u64, metric: Metric) -> Option<Estimate> {
        self.get(variant, level)?.metrics.get(&metric).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = &Cell> {
        self.0.values().flat_map(BTreeMap::values)
    }
}
