//! The players. Each works under any rules, and decides in integers so that games replay exactly.

mod alphabeta;
mod clock;
mod custom;
mod entrant;
mod evaluation;
pub mod learned;
mod mcts;
pub mod outside;
mod oversight;
mod playout;
mod simple;
mod spec;

pub use alphabeta::{AlphaBeta, Limits};
pub use clock::{Clock, Timer};
pub use custom::Custom;
pub use entrant::Entrant;
pub use evaluation::{Evaluator, MAN, Terms};
pub use playout::playout;
pub use spec::{AgentSpec, Kind, Searcher, Strategy};

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::{History, Termination};
use crate::game::rules::Rules;
use crate::support::error::Error;

/// Raised whenever a change makes an agent choose differently, so that a run never mixes the
/// games of two versions.
pub const AGENTS_VERSION: u32 = 3;

/// The earliest version that plays under all these rules as this one does, so that the runs which a
/// change does not touch can still be extended.
pub fn agents_version<'a>(mut rules: impl Iterator<Item = &'a Rules>) -> u32 {
    // Version 3 left a king's run out of the table key while its limit is over six moves off.
    if rules.any(|rules| rules.kings.max_run > 7) { AGENTS_VERSION } else { 2 }
}

/// Why a player made no move.
#[derive(Debug)]
pub enum Fault {
    /// It loses this game, for the reason given.
    Forfeit(Termination, String),
    /// The work cannot go on.
    Error(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Fault {
    /// For callers with no game to forfeit.
    pub fn into_error(self) -> Error {
        match self {
            Self::Forfeit(_, reason) => Error::failure(format!("the agent failed: {reason}")),
            Self::Error(error) => error,
        }
    }
}

/// An agent at the board for one game.
pub trait Player<W: Word>: Send {
    /// Appends the legal moves that the player wants to choose among: one at least, if there are any.
    fn shortlist(&mut self, engine: &Engine<W>, position: &Position<W>, moves: &mut MoveList<W>) {
        engine.generate(position, moves);
    }

    /// Picks one of `moves`, which is not empty, by its index. `history` is left as it was found.
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault>;

    /// Replaces the limits of a player that has any.
    fn set_limits(&mut self, _limits: Limits) {}

    /// Hands over what the user should hear of, although it cost the player nothing.
    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }
}
