//! The state of a search, its root, and the way from a node to its children.

use std::time::Duration;

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Mode, Move, fast};
use crate::game::history::History;
use crate::players::agents::alphabeta::countdown::Countdown;
use crate::players::agents::alphabeta::selectivity::Selectivity;
use crate::players::agents::alphabeta::state::AlphaBeta;

/// The score of a win on the board. A win in `n` plies scores `n` less.
pub const WON: i32 = 30_000;
/// No evaluation reaches this, and every known win does.
pub const DECIDED: i32 = WON - 1000;
const NODES_BETWEEN_CLOCK_CHECKS: u64 = 512;

/// A position in the tree, with its distance from the root.
pub(super) struct Node<W> {
    pub position: Position<W>,
    pub ply: i32,
    /// Whether it is the last position of the history. If not, no draw rule is counting.
    pub is_recorded: bool,
}

pub struct Search<'a, W> {
    pub(super) agent: &'a mut AlphaBeta<W>,
    pub(super) engine: &'a Engine<W>,
    pub(super) history: &'a mut History<W>,
    pub(super) root_plies: usize,
    /// How many occurrences of a position draw, or 0 if no position before the root is close to that number.
    pub(super) repetitions: u32,
    pub(super) selectivity: Selectivity,
    pub(super) countdown: Option<Countdown>,
    nodes: u64,
    /// The node count at which to look at the limits again.
    pub(super) checkpoint: u64,
    deadline: Option<Duration>,
    pub(super) stopped: bool,
}

impl<'a, W: Word> Search<'a, W> {
    pub fn new(
        agent: &'a mut AlphaBeta<W>,
        engine: &'a Engine<W>,
        history: &'a mut History<W>,
        deadline: Option<Duration>,
    ) -> Self {
        let selectivity = Selectivity::of(&agent.evaluator, &agent.limits);
        Self {
            agent,
            engine,
            selectivity,
            countdown: Countdown::of(engine.rules()),
            repetitions: Some(engine.rules().draw.repetitions)
                .filter(|&times| history.is_near_repetition(times))
                .unwrap_or(0),
            root_plies: history.plies(),
            history,
            nodes: 0,
            checkpoint: 0,
            deadline,
            stopped: false,
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn stopped(&self) -> bool {
        self.stopped
    }

    /// Searches `moves` in `order`, and moves the best to the front. Returns its score, unless no move
    /// beat `low` before the budget ran out. It stops at the first that reaches `high`.
    pub fn root(&mut self, moves: &[Move<W>], order: &mut [usize], depth: i32, low: i32, high: i32) -> Option<i32> {
        fast!(self.engine, W, |mode| {
            let (root, mut best) = (Node { position: *self.history.position(), ply: 0, is_recorded: true }, None);
            for tried in 0..order.len() {
                let alpha = best.unwrap_or(low);
                let score = self.try_move(mode, &root, moves[order[tried]], tried, depth, [alpha, high]);
                if self.stopped {
                    break;
                }
                if score > alpha {
                    best = Some(score);
                    order[..=tried].rotate_right(1);
                    if score >= high {
                        break;
                    }
                }
            }
            best
        })
    }

    /// The score of `mv` for the side that plays it, after `tried` others. A late move is expected to
    /// fail, so it gets a narrow window and less depth, and the full search only if it does not.
    #[inline(always)]
    pub(super) fn try_move<M: Mode>(
        &mut self,
        mode: M,
        parent: &Node<W>,
        mv: Move<W>,
        tried: usize,
        depth: i32,
        window: [i32; 2],
    ) -> i32 {
        let ([alpha, beta], plies) = (window, self.history.plies());
        let position = self.engine.play_in(mode, &parent.position, &mv);
        let is_recorded = self.history.explore(self.engine, &parent.position, &mv, position);
        let child = Node { position, ply: parent.ply + 1, is_recorded };
        let reduction = if mv.taken.is_empty() { self.selectivity.reduction(depth, tried) } else { 0 };
        let mut score = alpha + 1;
        if reduction > 0 {
            score = -self.score(mode, &child, depth - 1 - reduction, -alpha - 1, -alpha);
        }
        if score > alpha {
            score = -self.score(mode, &child, depth - 1, -beta, -alpha);
        }
        self.history.retreat(plies);
        score
    }

    /// The score of `node` for its side to move.
    #[inline(always)]
    pub(super) fn score<M: Mode>(&mut self, mode: M, node: &Node<W>, depth: i32, alpha: i32, beta: i32) -> i32 {
        if self.nodes >= self.checkpoint && self.must_stop() {
            return 0;
        }
        self.nodes += 1;
        if depth <= 0 {
            mode.call(
                self,
                node,
                (alpha, beta),
                #[inline(always)]
                |search, node, (alpha, beta)| search.quiesce(mode, node, alpha, beta),
            )
        } else {
            mode.call(
                self,
                node,
                (depth, alpha, beta),
                #[inline(always)]
                |search, node, (depth, alpha, beta)| search.visit(mode, node, depth, alpha, beta),
            )
        }
    }

    #[cold]
    fn must_stop(&mut self) -> bool {
        let budget = self.agent.limits.nodes.unwrap_or(u64::MAX);
        self.stopped = self.nodes >= budget
            || self.agent.moves.overflowed()
            || self.agent.services.cancel.is_requested()
            || self.deadline.is_some_and(|deadline| self.agent.services.now() >= deadline);
        if !self.stopped {
            self.checkpoint = budget.min(self.nodes + NODES_BETWEEN_CLOCK_CHECKS);
        }
        self.stopped
    }
}
