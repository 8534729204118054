//! The legal moves of a position, most of them still as sets of squares.

use std::hint::select_unpredictable;

use super::ways::Ways;
use super::{Engine, Mode, Move, MoveList, beyond};
use crate::game::board::{Position, Square, Word};
use crate::support::cpu::Cpu;

/// The simple moves of a position. Its other moves are appended to a [`MoveList`].
///
/// Counting moves, or picking one, then needs no list at all in most positions.
#[derive(Clone, Copy)]
pub struct Choices<W: Word, M: Mode> {
    /// For each direction, the squares where a move ends.
    pub(super) targets: M::Ways<W>,
    /// How many pieces each of these moves takes, up to three.
    jumps: usize,
    /// For each jump before the last, where the chains landed.
    trail: [M::Ways<W>; 2],
    /// The pieces that any of these moves leaves open to a huff.
    pub(super) marks: W,
}

impl<W: Word, M: Mode> Choices<W, M> {
    #[inline(always)]
    pub fn none(mode: M) -> Self {
        Self::steps(mode.every_way(W::EMPTY))
    }

    #[inline(always)]
    pub fn steps(targets: M::Ways<W>) -> Self {
        Self::jumps(targets, 0, [targets; 2])
    }

    #[inline(always)]
    pub fn jumps(targets: M::Ways<W>, jumps: usize, trail: [M::Ways<W>; 2]) -> Self {
        Self { targets, jumps, trail, marks: W::EMPTY }
    }

    /// The direction and the last square of each move. It is one loop and not four, since the
    /// processor cannot foresee where a loop ends.
    #[inline(always)]
    pub fn ends(&self) -> impl Iterator<Item = (usize, Square)> + use<W, M> {
        let (mut targets, mut ways_left) = (self.targets.sets(), self.targets.in_use());
        std::iter::from_fn(
            #[inline(always)]
            move || {
                if ways_left == 0 {
                    return None;
                }
                let way = ways_left.trailing_zeros() as usize % 4;
                let to = targets[way].lowest();
                targets[way] = targets[way].without_lowest();
                ways_left &= ways_left - u32::from(targets[way].is_empty());
                Some((way, to))
            },
        )
    }

    #[inline(always)]
    pub fn are_steps(&self) -> bool {
        self.jumps == 0
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        self.targets.any()
    }

    /// Whether there is a step among them that invites no huff.
    #[inline(always)]
    pub fn has_safe_step(&self) -> bool {
        self.are_steps() && self.marks.is_empty() && self.any()
    }

    /// Those of them that are captures.
    #[inline(always)]
    pub fn captures(&self, mode: M) -> Self {
        if self.are_steps() { Self::none(mode) } else { *self }
    }

    #[inline(always)]
    pub fn only_to(&self, mode: M, squares: W) -> Self {
        Self { targets: self.targets & mode.every_way(squares), ..*self }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.targets.count() as usize
    }
}

/// Which of `sets` has member number `index` of them all, and that member.
#[inline(always)]
pub(super) fn nth_member<W: Word>(sets: [W; 4], index: u32, cpu: Cpu) -> (usize, Square) {
    let (mut place, mut set, mut passed, mut total) = (0, sets[0], 0, 0);
    for way in 1..4 {
        total += sets[way - 1].count();
        place += usize::from(index >= total);
        set = select_unpredictable(index >= total, sets[way], set);
        passed = select_unpredictable(index >= total, total, passed);
    }
    (place, set.nth(index - passed, cpu))
}

impl<W: Word> Engine<W> {
    /// The one of `choices` that ends on `to`, moving in `direction`.
    #[inline(always)]
    pub(super) fn choice<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        choices: &Choices<W, M>,
        direction: usize,
        to: Square,
    ) -> Move<W> {
        match choices.are_steps() {
            true => self.step(self.may_fly(position), position, choices, direction, to),
            false => self.jump(mode, position, choices, direction, to),
        }
    }

    /// As [`Self::choice`], where the choices are captures.
    #[inline(always)]
    pub fn jump<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        choices: &Choices<W, M>,
        direction: usize,
        to: Square,
    ) -> Move<W> {
        if choices.jumps == 1 && self.may_fly(position) {
            let from = self.mover(position, direction, to);
            let between = self.rays[usize::from(to)][direction ^ 1] & self.rays[usize::from(from)][direction];
            return Move::new(from, to, between & position.enemy);
        }
        self.traced_back(mode, choices, to, direction)
    }

    #[inline(always)]
    pub(super) fn may_fly(&self, position: &Position<W>) -> bool {
        (position.own & position.kings & self.flying).any()
    }

    /// The piece that makes a straight move in `direction` onto `to`.
    #[inline(always)]
    pub(super) fn mover(&self, position: &Position<W>, direction: usize, to: Square) -> Square {
        let behind = self.rays[usize::from(to)][direction ^ 1] & position.own;
        select_unpredictable(direction.is_multiple_of(2), behind.highest(), behind.lowest())
    }

    /// The quiet move in `direction` onto `to`.
    #[inline(always)]
    pub(super) fn step<M: Mode>(
        &self,
        may_fly: bool,
        position: &Position<W>,
        choices: &Choices<W, M>,
        direction: usize,
        to: Square,
    ) -> Move<W> {
        let from = if may_fly { self.mover(position, direction, to) } else { to.wrapping_sub(self.strides[direction]) };
        Move { marks: choices.marks, ..Move::new(from, to, W::EMPTY) }
    }

    /// The capture whose last jump is in `direction` onto `to`.
    #[inline(always)]
    fn traced_back<M: Mode>(&self, mode: M, choices: &Choices<W, M>, to: Square, direction: usize) -> Move<W> {
        let victim = to.wrapping_sub(self.strides[direction]);
        let mut capture = Move::new(beyond(to, victim), to, W::bit(victim));
        for jump in [1, 0] {
            if choices.jumps > jump + 1 {
                let victim = self.take_offs(choices.trail[jump] & mode.every_way(W::bit(capture.from)));
                (capture.from, capture.taken) = (beyond(capture.from, victim.lowest()), capture.taken | victim);
            }
        }
        capture
    }

    #[inline(always)]
    pub(super) fn list_jumps<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        jumps: &Choices<W, M>,
        list: &mut MoveList<W>,
    ) {
        for (way, to) in jumps.ends() {
            list.push(self.jump(mode, position, jumps, way, to));
        }
    }
}
