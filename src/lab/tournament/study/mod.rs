//! The design of a comparison: which rule sets play, at which strengths.
//!
//! The plan's variants are the baseline, then the subjects, then any rule sets in between.

mod file;
mod metric;
mod mixtures;
mod sweep;

pub(super) use file::{read, write};
pub use metric::{Metric, Unit};
pub use mixtures::Attribution;
pub use sweep::{Best, Sweep};

use std::ops::RangeInclusive;

use super::{Length, Matchup, Plan, Schedule};
use crate::game::config::Variant;
use crate::players::agents::learned::Weights;
use crate::players::agents::{AgentSpec, Limits};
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

    /// A plan that compares each of `variants` with the first.
    pub fn plan(name: String, variants: Vec<Variant>, levels: &[u64], pairs: u64) -> Result<Plan> {
        let plan = Plan { opening_plies: Self::OPENING_PLIES, ..Plan::new(name, variants, Length::Pairs(pairs)) };
        Ok(Self::new(levels, plan.variants.len() - 1)?.install(plan))
    }

    fn new(levels: &[u64], subjects: usize) -> Result<Self> {
        let mut levels = levels.to_vec();
        levels.sort_unstable();
        levels.dedup();
        if !(1..=Self::MAX_LEVELS).contains(&levels.len()) {
            return Err(Error::input(format!("a comparison takes from 1 to {} levels", Self::MAX_LEVELS))
                .help("three is usual"));
        }
        if subjects == 0 {
            return Err(Error::input("a comparison needs a baseline and at least one more variant")
                .help("list the baseline first"));
        }
        Ok(Self { levels, subjects, ..Self::default() })
    }

    /// Makes `plan` this study's.
    pub fn install(self, plan: Plan) -> Plan {
        let agents = self
            .budgets()
            .into_iter()
            .map(|nodes| AgentSpec::searcher(format!("nodes-{nodes}"), nodes, &self.weights))
            .collect();
        Plan { agents, schedule: Schedule::SelfPlay, study: Some(self), ..plan }
    }

    /// The budget of each agent: every level, and half of it.
    fn budgets(&self) -> Vec<u64> {
        let mut budgets: Vec<u64> = self.levels.iter().flat_map(|&level| [level / 2, level]).collect();
        budgets.sort_unstable();
        budgets.dedup();
        budgets
    }

    /// The index in [`Self::matchups`] of the self-play of `variant` at the level with index `level`.
    /// The match against half the budget comes next.
    pub fn self_play(&self, variant: usize, level: usize) -> usize {
        2 * (variant * self.levels.len() + level)
    }

    pub(super) fn matchups(&self, variants: usize) -> Vec<Matchup> {
        let budgets = self.budgets();
        let agent = |nodes: u64| budgets.partition_point(|&budget| budget < nodes);
        // An effect averages over many mixtures, so each needs only a share of the games.
        let mixtures = (variants - 1 - self.subjects) / self.subjects;
        let mixture_stride = (mixtures as u64 / 2).clamp(1, 8).next_power_of_two();
        let mut matchups = Vec::new();
        for (variant, &level) in (0..variants).flat_map(|variant| self.levels.iter().map(move |level| (variant, level)))
        {
            let stride = if variant <= self.subjects { 1 } else { mixture_stride };
            matchups.extend([level, level / 2].map(|opponent| Matchup {
                variant,
                agents: [agent(level), agent(opponent)],
                stride,
            }));
        }
        matchups
    }
}
