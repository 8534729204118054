//! Alpha-beta search by iterative deepening, within a budget of depth, nodes or time.

mod countdown;
mod ordering;
mod search;
mod selectivity;
mod state;
mod table;

pub use state::AlphaBeta;

use super::clock::Timer;
use super::limits::Limits;
use super::player::{Agent, Fault};
use crate::game::board::Word;
use crate::game::engine::{Engine, Move};
use crate::game::history::History;
use crate::support::error::Result;
use search::{DECIDED, Search, WON};

/// What a search found.
#[derive(Clone, Copy, Debug)]
pub struct SearchResult {
    /// The best move's index.
    pub best: usize,
    /// For the side to move, in hundredths of a man.
    pub score: i32,
    pub nodes: u64,
}

impl SearchResult {
    /// Whether the search has proved a win for either side.
    pub fn is_proof(self) -> bool {
        self.score.abs() >= DECIDED
    }
}

impl<W: Word> AlphaBeta<W> {
    /// Searches `moves`, which is not empty.
    pub fn analyse(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<SearchResult> {
        /// Half the width of the aspiration window around the last score.
        const ASPIRATION: i32 = 30;
        // The first of equal moves is kept, so the shuffle is the tie-break.
        let mut order: Vec<usize> = (0..moves.len()).collect();
        self.rng.shuffle(&mut order);
        let (mut score, depth_limit) = (0, self.limits.depth.unwrap_or(Limits::MAX_DEPTH) as i32);
        let deadline = self.limits.move_time(self.timer).map(|time| self.services.now() + time);
        let mut search = Search::new(self, engine, history, deadline);
        for depth in 1..=depth_limit {
            let (low, high) = (score - ASPIRATION, score + ASPIRATION);
            let expected = (depth >= 4)
                .then(|| search.root(moves, &mut order, depth, low, high))
                .flatten()
                .filter(|&found| found < high);
            score = expected.or_else(|| search.root(moves, &mut order, depth, -WON - 1, WON + 1)).unwrap_or(score);
            if search.stopped() || score.abs() + depth >= WON {
                break;
            }
        }
        let nodes = search.nodes();
        self.moves.check().map(|()| SearchResult { best: order[0], score, nodes })
    }
}

impl<W: Word> Agent<W> for AlphaBeta<W> {
    fn choose(
        &mut self,
        engine: &Engine<W>,
        history: &mut History<W>,
        moves: &[Move<W>],
    ) -> std::result::Result<usize, Fault> {
        let began = self.timer.map(|_| self.services.now());
        let best = if moves.len() == 1 { 0 } else { self.analyse(engine, history, moves)?.best };
        self.timer.iter_mut().zip(began).for_each(|(timer, began)| timer.spend(self.services.now() - began));
        Ok(best)
    }

    fn set_limits(&mut self, limits: Limits) {
        self.table.grow_for(limits.expected_nodes());
        (self.limits, self.timer) = (limits, limits.clock.map(Timer::new));
    }
}
