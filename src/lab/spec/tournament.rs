//! The settings that only a tournament has.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::players::endgame::MAX_PIECES;
use crate::support::stats::sprt::Sprt;

pub const GAUNTLET: &str = "gauntlet";
/// The schedule in which no agent meets another.
pub const SELF_PLAY: &str = "self-play";
pub const SWISS: &str = "swiss";
pub const KNOCKOUT: &str = "knockout";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tournament {
    pub schedule: String,
    pub sprt: Option<Sprt>,
    /// How many of the first agents run a gauntlet, if not one.
    pub challengers: Option<usize>,
    /// Those of a Swiss tournament.
    pub rounds: Option<u32>,
    /// The most further pairs, or series, that a tied match of a knockout gets.
    pub tiebreaks: Option<u64>,
    pub anchor: Option<Anchor>,
    pub adjudication: Option<Adjudication>,
}

impl Tournament {
    /// Whether it is played in rounds, each of which the results so far pair.
    pub fn has_rounds(&self) -> bool {
        [SWISS, KNOCKOUT].contains(&self.schedule.as_str())
    }

    /// How many of the first agents are challengers. Only a gauntlet has any.
    pub fn challengers(&self) -> usize {
        if self.schedule == GAUNTLET { self.challengers.unwrap_or(1) } else { 0 }
    }
}

/// The agent whose rating is fixed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Anchor {
    pub agent: String,
    #[serde(default)]
    #[schemars(range(min = -Anchor::MAX_ELO, max = Anchor::MAX_ELO), example = 1500)]
    pub elo: f64,
}

impl Anchor {
    pub const MAX_ELO: f64 = 100_000.0;
}

/// When a game ends before the rules end it. Scores are in hundredths of a man.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Adjudication {
    pub resign: Option<ResignRule>,
    pub draw: Option<DrawRule>,
    /// The pieces of the endgame tables that give exact results.
    #[schemars(range(min = 2, max = MAX_PIECES), example = 4)]
    pub tables: Option<u32>,
}

/// An agent loses once it has reported that it is `score` or more behind, on so many `moves` in a row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ResignRule {
    #[schemars(range(min = 1, max = 1_000_000), example = 300)]
    pub score: i32,
    #[schemars(range(min = 1, max = 1000), example = 3)]
    pub moves: u32,
    /// Its opponent must have reported as large a lead for as long.
    pub two_sided: bool,
}

impl Default for ResignRule {
    fn default() -> Self {
        Self { score: 300, moves: 3, two_sided: false }
    }
}

/// A game is drawn once both agents have reported scores within `score` of zero on so many `moves` in a row, but
/// not before each side has made `after` moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct DrawRule {
    #[schemars(range(min = 0, max = 1_000_000), example = 10)]
    pub score: i32,
    #[schemars(range(min = 1, max = 1000), example = 8)]
    pub moves: u32,
    #[schemars(range(max = 25_000), example = 40)]
    pub after: u32,
}

impl Default for DrawRule {
    fn default() -> Self {
        Self { score: 10, moves: 8, after: 0 }
    }
}
