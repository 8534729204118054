//! Alpha-beta search by iterative deepening, within a budget of depth, nodes or time.

mod ordering;
mod search;
mod table;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Clock, Evaluator, Fault, Player, Timer};
use crate::game::board::Word;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::History;
use crate::players::endgame::Tables;
use crate::support::error::Result;
use crate::support::rng::Rng;
use ordering::Ordering;
use search::{Search, WON};
use table::Table;

/// When a search stops: at the first of these that is set and reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub move_ms: Option<u64>,
    pub clock: Option<Clock>,
}

impl Limits {
    pub const MAX_DEPTH: u32 = 64;
    pub const MAX_NODES: u64 = 1_000_000_000_000;

    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    fn move_time(&self, timer: Option<Timer>) -> Option<Duration> {
        self.move_ms.map(Duration::from_millis).or(timer.map(|timer| timer.budget()))
    }

    /// Roughly how many nodes a move will take, so that a short search gets a small table.
    fn expected_nodes(&self) -> u64 {
        let by_depth = self.depth.map(|depth| 16u64.saturating_mul(3u64.saturating_pow(depth)));
        [self.nodes, by_depth, self.move_time(self.clock.map(Timer::new)).map(|time| time.as_micros() as u64 * 10)]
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
    pub nodes: u64,
}

pub struct AlphaBeta<W> {
    evaluator: Evaluator<W>,
    limits: Limits,
    timer: Option<Timer>,
    tables: Option<Arc<Tables>>,
    rng: Rng,
    table: Table,
    ordering: Ordering,
    moves: MoveList<W>,
}

impl<W: Word> AlphaBeta<W> {
    pub fn new(evaluator: Evaluator<W>, limits: Limits, rng: Rng) -> Self {
        let table = Table::new(limits.expected_nodes());
        Self {
            evaluator,
            limits,
            timer: limits.clock.map(Timer::new),
            tables: None,
            rng,
            table,
            ordering: Ordering::new(),
            moves: MoveList::default(),
        }
    }

    pub fn with_tables(self, tables: Option<Arc<Tables>>) -> Self {
        Self { tables, ..self }
    }

    /// Searches `moves`, which is not empty.
    pub fn analyse(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<Finding> {
        /// A search expects the last score give or take this, and starts over if it is wrong.
        const ASPIRATION: i32 = 30;
        // The first of equal moves is kept, so the shuffle is the tie-break.
        let mut order: Vec<usize> = (0..moves.len()).collect();
        self.rng.shuffle(&mut order);
        let (mut score, depth_limit) = (0, self.limits.depth.unwrap_or(Limits::MAX_DEPTH) as i32);
        let deadline = self.limits.move_time(self.timer).map(|time| Instant::now() + time);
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
        self.moves.check().map(|()| Finding { best: order[0], score, nodes })
    }
}

impl<W: Word> Player<W> for AlphaBeta<W> {
    fn choose(
        &mut self,
        engine: &Engine<W>,
        history: &mut History<W>,
        moves: &[Move<W>],
    ) -> std::result::Result<usize, Fault> {
        let began = self.timer.map(|_| Instant::now());
        let best = if moves.len() == 1 { 0 } else { self.analyse(engine, history, moves)?.best };
        self.timer.iter_mut().zip(began).for_each(|(timer, began)| timer.spend(began.elapsed()));
        Ok(best)
    }

    fn set_limits(&mut self, limits: Limits) {
        self.table.grow_for(limits.expected_nodes());
        (self.limits, self.timer) = (limits, limits.clock.map(Timer::new));
    }
}
