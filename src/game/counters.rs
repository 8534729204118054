//! The counts behind the draw rules.

use super::Termination;
use crate::board::{Position, Word};
use crate::engine::{Engine, Move};
use crate::rules::{MAX_ENDGAME_RULES, Material, Switches};

#[derive(Clone, Copy, Debug, Default)]
pub struct Counters {
    /// Plies in a row in which only kings moved and nothing was taken.
    king_plies: u16,
    /// Plies since something was taken.
    quiet_plies: u16,
    /// Plies since a capture or a man's advance.
    reversible_plies: u16,
    /// Whether a man has come back from the pool, after which any earlier position may recur.
    material_grew: bool,
    /// For each endgame rule, the positions in a row that have fitted it.
    endgame_positions: [u16; MAX_ENDGAME_RULES],
}

impl Counters {
    pub(super) fn new<W: Word>(engine: &Engine<W>, position: &Position<W>) -> Self {
        Self { endgame_positions: Self::default().endgames_after(engine, position, false), ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn after<W: Word>(
        &self,
        engine: &Engine<W>,
        before: &Position<W>,
        mv: &Move<W>,
        after: &Position<W>,
    ) -> Self {
        let count_if = |condition: bool, plies: u16| if condition { plies.saturating_add(1) } else { 0 };
        let quiet = mv.taken.is_empty();
        let by_king = before.kings.has(mv.from);
        let material_changed = !quiet || engine.crowns(before, mv);
        Self {
            king_plies: count_if(quiet & by_king, self.king_plies),
            quiet_plies: count_if(quiet, self.quiet_plies),
            reversible_plies: count_if(quiet & (by_king | engine.is_sideways(mv)), self.reversible_plies),
            material_grew: self.material_grew | mv.returned.is_some(),
            endgame_positions: self.endgames_after(engine, after, material_changed),
        }
    }

    #[inline(always)]
    fn endgames_after<W: Word>(
        &self,
        engine: &Engine<W>,
        position: &Position<W>,
        material_changed: bool,
    ) -> [u16; MAX_ENDGAME_RULES] {
        let mut counts = [0; MAX_ENDGAME_RULES];
        let rules = &engine.rules().draw.endgames;
        let both_have_kings = (position.own & position.kings).any() & (position.enemy & position.kings).any();
        if both_have_kings || rules.iter().any(|rule| rule.material == Material::Any) {
            for ((count, &so_far), rule) in counts.iter_mut().zip(&self.endgame_positions).zip(rules) {
                if rule.fits(position, engine.long_diagonals()) {
                    *count = if rule.restart && material_changed { 1 } else { so_far.saturating_add(1) };
                }
            }
        }
        counts
    }

    /// How many plies back, in a game of `plies`, the current position may have stood before.
    #[inline(always)]
    pub(super) fn repetition_span(&self, plies: usize) -> usize {
        if self.material_grew { plies } else { self.reversible_plies.into() }
    }

    /// The first counting rule, in order of precedence, that has run out.
    #[inline(always)]
    pub fn expired(&self, switches: &Switches) -> Option<Termination> {
        let draw = &switches.draw;
        let reached = |plies: u16, moves: u32| moves > 0 && u32::from(plies) >= 2 * moves;
        if self.endgame_plies_left(switches) == Some(0) {
            Some(Termination::Endgame)
        } else if reached(self.king_plies, draw.king_moves) {
            Some(Termination::KingMoves)
        } else if reached(self.quiet_plies, draw.no_capture_moves) {
            Some(Termination::NoCapture)
        } else {
            None
        }
    }

    #[inline(always)]
    fn endgame_plies_left(&self, switches: &Switches) -> Option<u32> {
        if self.endgame_positions == [0; MAX_ENDGAME_RULES] {
            return None;
        }
        let running = self.endgame_positions.iter().zip(&switches.draw.endgames).filter(|&(&count, _)| count > 0);
        running.map(|(&count, rule)| (2 * rule.moves + 1).saturating_sub(count.into())).min()
    }

    /// Plies until a counting rule draws the game if nothing resets it; `u32::MAX` if none would.
    #[inline(always)]
    pub fn plies_left(&self, switches: &Switches) -> u32 {
        let left = |plies: u16, moves: u32| if moves > 0 { (2 * moves).saturating_sub(plies.into()) } else { u32::MAX };
        left(self.king_plies, switches.draw.king_moves)
            .min(left(self.quiet_plies, switches.draw.no_capture_moves))
            .min(self.endgame_plies_left(switches).unwrap_or(u32::MAX))
    }
}
