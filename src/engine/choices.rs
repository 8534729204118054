//! The legal moves of a position, most of them still as sets of squares.

use super::{Engine, Move, MoveList};
use crate::board::{Position, Square, Word};
use crate::rng::Rng;

/// The simple moves of a position. Its other moves are appended to a [`MoveList`].
///
/// Counting moves, or picking one, then needs no list at all in most positions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choices<W> {
    /// For each direction, the squares where a move ends. The mover is the nearest piece behind.
    pub targets: [W; 4],
    /// Whether these moves are single jumps over the square before the target.
    pub jumping: bool,
    /// The pieces that any of these moves leaves open to a huff.
    pub marks: W,
}

impl<W: Word> Choices<W> {
    pub const NONE: Self = Self::steps([W::EMPTY; 4]);

    #[inline(always)]
    pub const fn steps(targets: [W; 4]) -> Self {
        Self { targets, jumping: false, marks: W::EMPTY }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        let [a, b, c, d] = self.targets;
        (a.count() + b.count() + c.count() + d.count()) as usize
    }
}

impl<W: Word> Engine<W> {
    /// Appends every legal move. There are none once the game is won.
    #[inline(always)]
    pub fn generate(&self, position: &Position<W>, list: &mut MoveList<W>) {
        let choices = self.choices(position, list);
        self.spell_out(position, &choices, list);
    }

    /// How many moves [`Self::generate`] gives. `scratch` is left as it was.
    #[inline(always)]
    pub fn count(&self, position: &Position<W>, scratch: &mut MoveList<W>) -> usize {
        let start = scratch.len();
        let count = self.choices(position, scratch).count() + scratch.len() - start;
        scratch.truncate(start);
        count
    }

    /// One of the legal moves, each as likely as the others. `scratch` is left as it was.
    #[inline(always)]
    pub fn pick(&self, position: &Position<W>, rng: &mut Rng, scratch: &mut MoveList<W>) -> Option<Move<W>> {
        let start = scratch.len();
        let choices = self.choices(position, scratch);
        let (simple, listed) = (choices.count(), scratch.len() - start);
        let index = rng.below(simple + listed);
        let picked = match index.checked_sub(simple) {
            None => Some(self.nth_choice(position, &choices, index as u32)),
            Some(index) => scratch.get(start + index).copied(),
        };
        scratch.truncate(start);
        picked
    }

    #[inline(always)]
    fn nth_choice(&self, position: &Position<W>, choices: &Choices<W>, index: u32) -> Move<W> {
        let (mut direction, mut passed, mut total) = (0, 0, 0);
        for targets in &choices.targets[..3] {
            total += targets.count();
            direction += usize::from(index >= total);
            passed = if index >= total { total } else { passed };
        }
        let targets = (passed..index).fold(choices.targets[direction], |rest, _| rest.without_lowest());
        self.choice(position, choices, direction, targets.lowest())
    }

    #[inline(always)]
    pub(super) fn spell_out(&self, position: &Position<W>, choices: &Choices<W>, list: &mut MoveList<W>) {
        for direction in 0..4 {
            for to in choices.targets[direction].squares() {
                list.push(self.choice(position, choices, direction, to));
            }
        }
    }

    #[inline(always)]
    fn choice(&self, position: &Position<W>, choices: &Choices<W>, direction: usize, to: Square) -> Move<W> {
        let from = self.nearest(to, direction ^ 1, position.own);
        let taken = if choices.jumping { W::bit(from.midpoint(to)) } else { W::EMPTY };
        Move { marks: choices.marks, ..Move::new(from, to, taken) }
    }
}
