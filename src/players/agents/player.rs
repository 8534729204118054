//! What every agent does at the board.

use super::limits::Limits;
use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::{History, Outcome, Termination};
use crate::support::error::Error;
use crate::support::rng::Seed;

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
pub trait Agent<W: Word>: Send {
    /// Appends the legal moves that the player wants to choose among: one at least, if there are any.
    fn shortlist(&mut self, engine: &Engine<W>, position: &Position<W>, moves: &mut MoveList<W>) {
        engine.generate(position, moves);
    }

    /// Picks one of `moves`, which is not empty, by its index. `history` is left as it was found.
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault>;

    /// Replaces the limits of a player that has any.
    fn set_limits(&mut self, _limits: Limits) {}

    /// Called with the outcome when its game ends.
    fn finish(&mut self, _outcome: Outcome) {}

    /// Takes the warnings for the user about problems that did not forfeit the game.
    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// Makes a player for each game, from its seed.
pub(super) type Factory<W> = Box<dyn Fn(&Engine<W>, Seed) -> Box<dyn Agent<W>> + Send + Sync>;
