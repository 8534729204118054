//! A searcher whose budget differs from move to move.
//!
//! A fixed budget ends most searches at one depth. At some depths a player finds combinations that its
//! equal could not see coming, and draws drop. A range of budgets mixes the depths.

use super::limits::Limits;
use super::player::{Agent, Fault};
use crate::game::board::Word;
use crate::game::engine::{Engine, Move};
use crate::game::history::History;
use crate::support::rng::Rng;

/// In hundredths of the usual budget: even steps of a fifth, over a factor of four.
const SHARES: [u64; 8] = [55, 65, 77, 92, 109, 130, 154, 183];

pub struct Varied<P> {
    pub player: P,
    pub nodes: u64,
    pub rng: Rng,
}

impl<W: Word, P: Agent<W>> Agent<W> for Varied<P> {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        self.player.set_limits(Limits::nodes(self.nodes * SHARES[self.rng.below(SHARES.len())] / 100));
        self.player.choose(engine, history, moves)
    }
}
