//! The players of a comparison, and the matches that each plays.

use std::ops::RangeInclusive;

use crate::players::agents::{AgentSpec, Limits, Rank, Strategy};
use crate::support::text::named_enum;

named_enum! {
    /// What the games of a match are for.
    pub enum Purpose {
        /// Self-play to the last move.
        Whole = "whole",
        /// Play against a weaker form of the same player.
        Skill = "skill",
        /// Self-play that stops once the result seems plain.
        Adjudicated = "adjudicated",
    }
}

/// The games of one rule set, player, purpose and training.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    /// An index into the plan's variants.
    pub variant: usize,
    /// An index into the study's levels.
    pub level: usize,
    pub purpose: Purpose,
    /// Which of the level's independent trainings, from 0.
    pub replicate: u32,
}

/// Each kind of match plays in one planned round out of this many. With 0 it has no part in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Strides {
    pub whole: u64,
    pub skill: u64,
}

impl Strides {
    pub const MAX: u64 = 64;
    /// A wide ratio of budgets measures skill in fewer games than self-play needs.
    pub const EVEN: Self = Self { whole: 1, skill: 2 };
}

/// One strength of play.
#[derive(Clone, Debug)]
pub struct Level {
    /// As in the `level` column.
    pub name: String,
    /// The budget of a level that is given as a number.
    pub nodes: Option<u64>,
    pub agent: AgentSpec,
    pub strides: Strides,
    /// Whether the command in hand names it. One that is only stored is reported, but plays no games.
    pub is_asked: bool,
}

impl Level {
    pub const NODES: RangeInclusive<u64> = 2..=Limits::MAX_NODES;

    pub fn of_nodes(nodes: u64) -> Self {
        Self { name: nodes.to_string(), nodes: Some(nodes), ..Self::of_agent(AgentSpec::searcher("", nodes, &[])) }
    }

    pub fn of_agent(agent: AgentSpec) -> Self {
        Self { name: agent.name.clone(), nodes: None, agent, strides: Strides::EVEN, is_asked: true }
    }

    /// Sorts the weaker first, as far as that is known. Other agents stand last.
    pub fn order(&self) -> (u8, u64) {
        match (&self.agent.strategy, self.nodes) {
            (Strategy::Named(Rank::Child), _) => (0, 0),
            (Strategy::Named(Rank::Casual), _) => (1, 0),
            (_, Some(nodes)) => (2, nodes),
            (Strategy::Named(Rank::Club), _) => (3, 0),
            (Strategy::Named(Rank::Master), _) => (4, 0),
            _ => (5, 0),
        }
    }
}
