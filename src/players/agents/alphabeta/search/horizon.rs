//! Where a line ends: quiescence, evaluation, draws and the endgame tables.

use super::tree::{DECIDED, Node, Search, WON};
use crate::game::board::{Position, Word};
use crate::game::engine::{Mode, Move};
use crate::game::history::{Outcome, winner_on_material};

const MAX_PLY: i32 = 120;
/// The score of repeating a position with a lead that wins on material.
const WINNING_REPETITION: i32 = 2000;

impl<W: Word> Search<'_, W> {
    /// Past the horizon: plays out the captures and huffs, and evaluates once there are none.
    #[inline(always)]
    pub(super) fn quiesce<M: Mode>(&mut self, mode: M, node: &Node<W>, alpha: i32, beta: i32) -> i32 {
        if let Some(score) = self.known_score(node) {
            return score;
        }
        let (engine, position, start) = (self.engine, &node.position, self.agent.moves.len());
        let Some(choices) = engine.choices_unless_calm(mode, position, &mut self.agent.moves) else {
            return if self.is_drawn(node) { self.drawn_score(node) } else { self.evaluate(mode, position) };
        };
        let listed = start..self.agent.moves.len();
        if let Some(score) = self.final_score(mode, node, choices.any() || !listed.is_empty()) {
            self.agent.moves.truncate(start);
            return score;
        }
        let is_safe_step = |mv: &Move<W>| (mv.taken | mv.marks).is_empty();
        let may_stand_pat =
            !M::PLAIN && (choices.has_safe_step() || self.agent.moves[start..].iter().any(is_safe_step));
        let mut best = if may_stand_pat { self.evaluate_apart(mode, position) } else { -WON };
        for index in listed {
            let mv = self.agent.moves[index];
            if alpha.max(best) >= beta {
                break;
            } else if mv.taken.any() && mv.marks.is_empty() {
                best = best.max(self.try_move(mode, node, mv, 0, 0, [alpha.max(best), beta]));
            }
        }
        self.agent.moves.truncate(start);
        for (direction, to) in choices.captures(mode).ends() {
            if alpha.max(best) >= beta {
                break;
            }
            let mv = engine.jump(mode, position, &choices, direction, to);
            best = best.max(self.try_move(mode, node, mv, 0, 0, [alpha.max(best), beta]));
        }
        best
    }

    /// The score by the endgame tables, unless a draw rule might come first.
    #[inline(always)]
    pub(super) fn known_score(&self, node: &Node<W>) -> Option<i32> {
        let tables = self.agent.tables.as_ref().filter(|tables| node.position.occupied().count() <= tables.pieces)?;
        let value = tables.probe(self.engine.rules(), &node.position)?;
        let plies = node.ply + i32::from(value.plies());
        let is_in_reach = u32::from(value.plies()) <= self.history.counters().plies_left() && !self.is_drawn(node);
        is_in_reach.then(|| value.score().signum() * (WON - plies).max(DECIDED))
    }

    /// The score of a node whose moves have been generated, if its line ends there.
    #[inline(always)]
    pub(super) fn final_score<M: Mode>(&mut self, mode: M, node: &Node<W>, has_moves: bool) -> Option<i32> {
        if self.agent.moves.overflowed() {
            self.checkpoint = 0;
        }
        if !has_moves {
            let outcome = Outcome::without_moves(self.engine.rules(), &node.position);
            Some((WON - node.ply) * outcome.sign_for(node.position.turn))
        } else if self.is_drawn(node) {
            Some(self.drawn_score(node))
        } else if node.ply >= MAX_PLY {
            Some(self.evaluate_apart(mode, &node.position))
        } else {
            None
        }
    }

    /// Evaluates through a call, for the rarer call sites, where inlining is not worth the code size.
    #[inline(always)]
    fn evaluate_apart<M: Mode>(&mut self, mode: M, position: &Position<W>) -> i32 {
        mode.call(
            self,
            position,
            (),
            #[inline(always)]
            |search, position, ()| search.evaluate(mode, position),
        )
    }

    #[inline(always)]
    fn evaluate<M: Mode>(&mut self, mode: M, position: &Position<W>) -> i32 {
        let mut score = self.agent.evaluator.score(mode.cpu(), self.engine, position);
        if let Some(countdown) = self.countdown {
            score += countdown.bonus(self.engine.rules(), position, self.history.counters().plies_left());
        }
        score.clamp(1 - DECIDED, DECIDED - 1)
    }

    /// The score of a node that [`Self::is_drawn`], which a lead in material may win.
    #[inline(always)]
    fn drawn_score(&self, node: &Node<W>) -> i32 {
        let (rules, position) = (self.engine.rules(), &node.position);
        let Some(winner) = winner_on_material(rules, position) else { return 0 };
        let counters = self.history.counters();
        let is_ruled = counters.plies_left() == 0 || self.history.has_recurred(self.repetitions, usize::MAX);
        let repeating_ends = rules.draw.repetitions > 0 || self.countdown.is_some();
        // A repetition score depends on the path, so it must not count as a proven win (the graph-history problem).
        let score = if is_ruled { WON - node.ply } else { i32::from(repeating_ends) * WINNING_REPETITION };
        if winner == position.turn { score } else { -score }
    }

    /// Whether a rule draws the game here, or the search has repeated a position. Even where repetition
    /// is not a draw, a player can go on repeating until some other rule ends the game.
    #[inline(always)]
    fn is_drawn(&self, node: &Node<W>) -> bool {
        let has_recurred = || self.history.has_recurred(self.repetitions, self.root_plies);
        node.is_recorded && (self.history.counters().plies_left() == 0 || has_recurred())
    }
}
