//! The players. Each works under any rules, and decides in integers so that games replay exactly.

mod alphabeta;
mod evaluation;
mod mcts;
mod oversight;
mod playout;
mod simple;
mod spec;

pub use alphabeta::{AlphaBeta, Limits};
pub use evaluation::{Evaluator, MAN, Terms};
pub use playout::playout;
pub use spec::{AgentSpec, Kind, Strategy};

use crate::board::Word;
use crate::engine::{Engine, Move};
use crate::error::Result;
use crate::game::History;

/// Raised whenever a change makes an agent choose differently, so that a run never mixes the
/// games of two versions.
pub const AGENTS_VERSION: u32 = 1;

/// An agent at the board for one game.
pub trait Player<W: Word> {
    /// Picks one of `moves`, which is not empty, by its index. `history` is left as it was found.
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize>;
}
