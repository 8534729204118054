//! The design of a comparison: which rule sets play, at which strengths.
//!
//! The plan's variants are the baseline, then the subjects, then any rule sets in between.

mod metric;
mod mixtures;
mod sweep;

pub use metric::{Metric, Unit};
pub use mixtures::{Attribution, mix};
pub use sweep::{Best, Sweep};

use std::ops::RangeInclusive;

use crate::players::agents::Limits;
use crate::players::agents::learned::Weights;
use crate::support::error::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Study {
    /// Budgets in nodes a move, rising.
    pub levels: Vec<u64>,
    /// How many variants are compared with the baseline.
    pub subjects: usize,
    /// One for each subject, or none.
    pub attributions: Vec<Attribution>,
    pub sweep: Option<Sweep>,
    /// Learned weights for every variant, or none for the default evaluation.
    pub weights: Vec<Weights>,
    /// The report compares exact endings of up to this many pieces. 0 for none.
    pub endgames: u32,
}

impl Study {
    pub const LEVELS: [u64; 3] = [200, 800, 3200];
    pub const LEVEL_RANGE: RangeInclusive<u64> = 2..=Limits::MAX_NODES;
    pub const MAX_LEVELS: usize = 12;
    /// Long enough to give thousands of distinct openings on 8×8.
    pub const OPENING_PLIES: u32 = 6;

    pub fn new(levels: &[u64], subjects: usize) -> Result<Self> {
        let mut levels = levels.to_vec();
        levels.sort_unstable();
        levels.dedup();
        if !(1..=Self::MAX_LEVELS).contains(&levels.len()) {
            return Err(Error::input(format!("a comparison takes from 1 to {} levels", Self::MAX_LEVELS))
                .help("three is usual"));
        }
        if let Some(level) = levels.iter().find(|level| !Self::LEVEL_RANGE.contains(level)) {
            return Err(
                Error::input(format!("{level} nodes a move is no level")).help("give from 2 to a million million")
            );
        }
        if subjects == 0 {
            return Err(Error::input("a comparison needs a baseline and at least one more variant")
                .help("list the baseline first"));
        }
        Ok(Self { levels, subjects, ..Self::default() })
    }

    /// The budget of each agent: every level, and half of it.
    pub fn budgets(&self) -> Vec<u64> {
        let mut budgets: Vec<u64> = self.levels.iter().flat_map(|&level| [level / 2, level]).collect();
        budgets.sort_unstable();
        budgets.dedup();
        budgets
    }

    /// The matches of a plan with this many `variants`, in the order of its matchups.
    pub fn matches(&self, variants: usize) -> Vec<Match> {
        // An effect averages over many mixtures, so each needs only a share of the games.
        let mixtures = (variants - 1 - self.subjects) / self.subjects;
        let mixture_stride = (mixtures as u64 / 2).clamp(1, 8).next_power_of_two();
        let mut matches = Vec::new();
        for variant in 0..variants {
            let stride = if variant <= self.subjects { 1 } else { mixture_stride };
            for &level in &self.levels {
                matches.extend([level, level / 2].map(|opponent| Match { variant, level, opponent, stride }));
            }
        }
        matches
    }
}

/// A level against itself, or against half its budget.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// An index into the plan.
    pub variant: usize,
    pub level: u64,
    pub opponent: u64,
    /// It plays in one round out of this many.
    pub stride: u64,
}
