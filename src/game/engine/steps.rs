//! Generation in stages: a search lists the captures, and names a plain step only if it needs to.

use super::choices::Choices;
use super::ways::Ways;
use super::{Engine, Mode, Move, MoveList, each_way};
use crate::game::board::{Position, Square, Word};

/// The plain steps of a position, as the squares where they end. They come last among its moves.
#[derive(Clone, Copy)]
pub struct Steps<W: Word, M: Mode> {
    targets: M::Ways<W>,
    /// The pieces that any of them leaves open to a huff.
    marks: W,
}

impl<W: Word, M: Mode> Steps<W, M> {
    /// `choices` are steps.
    #[inline(always)]
    pub(super) fn of(choices: &Choices<W, M>) -> Self {
        Self { targets: choices.targets, marks: choices.marks }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.targets.count() as usize
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        self.targets.any()
    }

    /// The one that goes between these squares.
    #[inline(always)]
    pub fn between(&self, from: Square, to: Square) -> Move<W> {
        Move { marks: self.marks, ..Move::new(from, to, W::EMPTY) }
    }
}

impl<W: Word> Engine<W> {
    /// Appends the moves that [`Self::generate`] gives, as far as the plain steps, and returns those.
    #[inline(always)]
    pub fn generate_up_to_steps<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        list: &mut MoveList<W>,
    ) -> Steps<W, M> {
        let mut choices = self.choices(mode, position, list);
        if !choices.are_steps() {
            self.list_jumps(mode, position, &choices, list);
            choices = Choices::none(mode);
        }
        Steps::of(&choices)
    }

    #[inline(always)]
    pub fn list_steps<M: Mode>(&self, position: &Position<W>, steps: &Steps<W, M>, list: &mut MoveList<W>) {
        self.each_step(
            position,
            steps,
            #[inline(always)]
            |from, to| list.push(steps.between(from, to)),
        );
    }

    /// Calls `visit` with the first and the last square of each, in order.
    #[inline(always)]
    pub fn each_step<M: Mode>(
        &self,
        position: &Position<W>,
        steps: &Steps<W, M>,
        mut visit: impl FnMut(Square, Square),
    ) {
        let targets = steps.targets.sets();
        if self.may_fly(position) {
            each_way!(|way| for to in targets[way].squares() {
                visit(self.mover(position, way, to), to);
            });
        } else {
            each_way!(|way| for to in targets[way].squares() {
                visit(to.wrapping_sub(self.strides[way]), to);
            });
        }
    }
}
