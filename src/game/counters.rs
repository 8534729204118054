//! The counts behind the draw rules.

use std::hint::select_unpredictable;

use super::Termination;
use crate::board::{Position, Word};
use crate::engine::{Engine, Move};
use crate::rules::MAX_ENDGAME_RULES;

/// The plies left under a rule that is off or not counting: more than any game has.
const NEVER: u16 = u16::MAX;

/// Each rule counts down the plies until it draws the game.
#[derive(Clone, Copy, Debug)]
pub struct Counters {
    endgames: [u16; MAX_ENDGAME_RULES],
    /// The least of `endgames`.
    endgame: u16,
    king_moves: u16,
    no_capture: u16,
    /// How many plies back the position may have stood before: since a capture or a man's advance,
    /// or for ever once a man has come back from the pool.
    pub(super) repetition_span: u16,
}

#[inline(always)]
fn allowance(moves: u32) -> u16 {
    if moves == 0 { NEVER } else { 2 * moves as u16 }
}

impl Counters {
    pub(super) fn new<W: Word>(engine: &Engine<W>, position: &Position<W>) -> Self {
        let draw = &engine.rules().draw;
        let (king_moves, no_capture) = (allowance(draw.king_moves), allowance(draw.no_capture_moves));
        let idle =
            Self { endgames: [NEVER; MAX_ENDGAME_RULES], endgame: NEVER, king_moves, no_capture, repetition_span: 0 };
        idle.with_endgames(&idle, engine, position, false)
    }

    #[inline(always)]
    pub(super) fn after<W: Word>(
        &self,
        engine: &Engine<W>,
        before: &Position<W>,
        mv: &Move<W>,
        after: &Position<W>,
    ) -> Self {
        let draw = &engine.rules().draw;
        if after.kings.is_empty() && before.kings.is_empty() && engine.rules().men_cannot_draw() {
            return *self;
        }
        let (quiet, by_king) = (mv.taken.is_empty(), before.kings.has(mv.from));
        let reversible = quiet & (by_king | engine.is_sideways(mv));
        let span = select_unpredictable(reversible, self.repetition_span.saturating_add(1), 0);
        let next = Self {
            endgames: [NEVER; MAX_ENDGAME_RULES],
            endgame: NEVER,
            king_moves: select_unpredictable(
                quiet & by_king,
                self.king_moves.saturating_sub(1),
                allowance(draw.king_moves),
            ),
            no_capture: select_unpredictable(
                quiet,
                self.no_capture.saturating_sub(1),
                allowance(draw.no_capture_moves),
            ),
            repetition_span: if mv.returned.is_some() | (self.repetition_span == NEVER) { NEVER } else { span },
        };
        if engine.rules().endgames_may_fit(after) {
            next.with_endgames(self, engine, after, !quiet || engine.crowns(before, mv))
        } else {
            next
        }
    }

    #[inline(always)]
    fn with_endgames<W: Word>(
        mut self,
        last: &Self,
        engine: &Engine<W>,
        position: &Position<W>,
        material_changed: bool,
    ) -> Self {
        for ((left, &before), rule) in self.endgames.iter_mut().zip(&last.endgames).zip(&engine.rules().draw.endgames) {
            if rule.fits(position, engine.long_diagonals()) {
                *left = if before == NEVER || (rule.restart && material_changed) {
                    2 * rule.moves as u16
                } else {
                    before.saturating_sub(1)
                };
                self.endgame = self.endgame.min(*left);
            }
        }
        self
    }

    /// The first counting rule, in order of precedence, that has run out.
    #[inline(always)]
    pub fn expired(&self) -> Option<Termination> {
        match (self.plies_left(), self.endgame, self.king_moves) {
            (1.., ..) => None,
            (_, 0, _) => Some(Termination::Endgame),
            (.., 0) => Some(Termination::KingMoves),
            _ => Some(Termination::NoCapture),
        }
    }

    /// Plies until a counting rule draws the game, if nothing resets it.
    #[inline(always)]
    pub fn plies_left(&self) -> u32 {
        self.endgame.min(self.king_moves).min(self.no_capture).into()
    }
}
