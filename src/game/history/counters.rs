//! The counts behind the draw rules.

use std::hint::select_unpredictable;

use super::Termination;
use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move};
use crate::game::rules::{MAX_ENDGAME_RULES, Rules};

/// The plies left under a rule that is off or not counting: more than any game has.
const NEVER: u16 = u16::MAX;
const IDLE: [u16; MAX_ENDGAME_RULES] = [NEVER; MAX_ENDGAME_RULES];

/// Each rule counts down the plies until it draws the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Counters {
    pub(super) endgames: [u16; MAX_ENDGAME_RULES],
    /// The least of all the counts.
    least: u16,
    king_moves: u16,
    no_capture: u16,
    /// How many plies back the position may have stood before: since a capture or a man's advance.
    /// The pool can undo either, but it never adds to the men, so there only the loss of one counts.
    pub(super) repetition_span: u16,
}

impl Counters {
    pub(super) fn new<W: Word>(engine: &Engine<W>, position: &Position<W>) -> Self {
        let [king_moves, no_capture] = engine.rules().allowances();
        let least = king_moves.min(no_capture);
        let mut counters = Self { endgames: IDLE, least, king_moves, no_capture, repetition_span: 0 };
        counters.count_endgames(&IDLE, engine, position, false);
        counters
    }

    /// The counters after `mv`, but for those of the endgame rules, which are left idle.
    #[inline(always)]
    pub(super) fn after<W: Word>(&self, engine: &Engine<W>, before: &Position<W>, mv: &Move<W>) -> Self {
        let (quiet, by_king) = (mv.taken.is_empty(), before.kings.has(mv.from));
        let reversible = match engine.rules().crowning.pool {
            true => (mv.taken & !before.kings).is_empty(),
            false => quiet & (by_king | engine.is_sideways(mv)),
        };
        let [king_moves, no_capture] = engine.rules().allowances();
        let king_moves = select_unpredictable(quiet & by_king, self.king_moves.saturating_sub(1), king_moves);
        let no_capture = select_unpredictable(quiet, self.no_capture.saturating_sub(1), no_capture);
        let repetition_span = select_unpredictable(reversible, self.repetition_span.saturating_add(1), 0);
        Self { endgames: IDLE, least: king_moves.min(no_capture), king_moves, no_capture, repetition_span }
    }

    /// Sets the counts of the endgame rules that `position` fits, which stood at `last` a ply before.
    #[inline(always)]
    pub(super) fn count_endgames<W: Word>(
        &mut self,
        last: &[u16; MAX_ENDGAME_RULES],
        engine: &Engine<W>,
        position: &Position<W>,
        material_changed: bool,
    ) {
        let mut restarts_king_moves = false;
        for ((left, &before), rule) in self.endgames.iter_mut().zip(last).zip(&engine.rules().draw.endgames) {
            let diagonals = engine.long_diagonals();
            if rule.fits(position, diagonals) && (before != NEVER || rule.may_start(position, diagonals)) {
                let starts = before == NEVER || (rule.restart && material_changed);
                *left = if starts { 2 * rule.moves as u16 } else { before.saturating_sub(1) };
                self.least = self.least.min(*left);
                restarts_king_moves |= starts & rule.restarts_king_moves;
            }
        }
        if restarts_king_moves {
            self.restart_king_moves(engine.rules());
        }
    }

    #[cold]
    fn restart_king_moves(&mut self, rules: &Rules) {
        [self.king_moves, _] = rules.allowances();
        self.least = self.endgames.into_iter().fold(self.king_moves.min(self.no_capture), u16::min);
    }

    /// The first counting rule, in order of precedence, that has run out.
    #[inline(always)]
    pub fn expired(&self) -> Option<Termination> {
        match self.least {
            1.. => None,
            0 if self.endgames.contains(&0) => Some(Termination::Endgame),
            0 if self.king_moves == 0 => Some(Termination::KingMoves),
            0 => Some(Termination::NoCapture),
        }
    }

    /// The most plies that any counting rule of `rules` allows, if it has one.
    pub fn longest_allowance(rules: &Rules) -> Option<u32> {
        let endgames = rules.draw.endgames.iter().map(|rule| rule.moves);
        let most = endgames.chain([rules.draw.king_moves, rules.draw.no_capture_moves]).max()?;
        (most > 0).then_some(2 * most)
    }

    /// The fewest plies that a count of `rules` can start from.
    pub fn shortest_allowance(rules: &Rules) -> u32 {
        let endgames = rules.draw.endgames.iter().map(|rule| 2 * rule.moves);
        endgames.chain(rules.allowances().map(u32::from)).fold(u32::MAX, u32::min)
    }

    /// Plies until a counting rule draws the game, if nothing resets it.
    #[inline(always)]
    pub fn plies_left(&self) -> u32 {
        self.least.into()
    }
}
