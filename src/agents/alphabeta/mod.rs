//! Alpha-beta search by iterative deepening, within a budget of depth, nodes or time.

mod ordering;
mod search;
mod table;

use std::time::{Duration, Instant};

use super::{Evaluator, Player};
use crate::board::Word;
use crate::engine::{Engine, Move, MoveList};
use crate::error::Result;
use crate::game::History;
use crate::rng::Rng;
use ordering::Ordering;
use search::{Search, WON};
use table::Table;

/// When a search stops: at the first of these that is set and reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub move_ms: Option<u64>,
}

impl Limits {
    pub const MAX_DEPTH: u32 = 64;
    pub const MAX_NODES: u64 = 1_000_000_000_000;

    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// Roughly how many nodes a move will take, so that a short search gets a small table.
    fn expected_nodes(&self) -> u64 {
        let by_depth = self.depth.map(|depth| 16u64.saturating_mul(3u64.saturating_pow(depth)));
        [self.nodes, by_depth, self.move_ms.map(|ms| ms.saturating_mul(10_000))]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(u64::MAX)
    }
}

/// What a search found.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    /// The best move's index.
    pub best: usize,
    /// For the side to move, in hundredths of a man.
    pub score: i32,
    pub depth: u32,
    pub nodes: u64,
}

pub struct AlphaBeta<W> {
    evaluator: Evaluator<W>,
    limits: Limits,
    rng: Rng,
    table: Table,
    ordering: Ordering,
    moves: MoveList<W>,
}

impl<W: Word> AlphaBeta<W> {
    pub fn new(evaluator: Evaluator<W>, limits: Limits, rng: Rng) -> Self {
        let table = Table::new(limits.expected_nodes());
        Self { evaluator, limits, rng, table, ordering: Ordering::new(), moves: MoveList::default() }
    }

    /// Searches `moves`, which is not empty.
    pub fn analyse(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<Finding> {
        // The first of equal moves is kept, so the shuffle is the tie-break.
        let mut order: Vec<usize> = (0..moves.len()).collect();
        self.rng.shuffle(&mut order);
        let mut finding = Finding { best: order[0], score: 0, depth: 0, nodes: 0 };
        let limits = self.limits;
        let deadline = limits.move_ms.map(|ms| Instant::now() + Duration::from_millis(ms));
        let mut search = Search::new(self, engine, history, deadline);
        for depth in 1..=limits.depth.unwrap_or(Limits::MAX_DEPTH) {
            if let Some(score) = search.root(moves, &mut order, depth as i32) {
                finding = Finding { best: order[0], score, depth, nodes: 0 };
            }
            if search.stopped() || finding.score.abs() + depth as i32 >= WON {
                break;
            }
        }
        finding.nodes = search.nodes();
        self.moves.check().map(|()| finding)
    }
}

impl<W: Word> Player<W> for AlphaBeta<W> {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize> {
        if moves.len() == 1 { Ok(0) } else { Ok(self.analyse(engine, history, moves)?.best) }
    }
}
