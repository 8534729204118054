//! The legal moves of a position, most of them still as sets of squares.

use std::hint::select_unpredictable;

use super::{Engine, Mode, Move, MoveList, each_way};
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
    fn made(&self, from: Square, to: Square) -> Move<W> {
        let taken = select_unpredictable(self.jumping, W::bit(from.midpoint(to)), W::EMPTY);
        Move { marks: self.marks, ..Move::new(from, to, taken) }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        let [a, b, c, d] = self.targets;
        (a.count() + b.count() + c.count() + d.count()) as usize
    }
}

impl<W: Word> Engine<W> {
    /// Appends every legal move. There are none once the game is won.
    pub fn generate(&self, position: &Position<W>, list: &mut MoveList<W>) {
        self.fast(
            #[inline(always)]
            move |mode| self.generate_in(mode, position, list),
        );
    }

    /// [`Self::generate`], for code that is inside [`Self::fast`] already.
    #[inline(always)]
    pub fn generate_in(&self, mode: Mode, position: &Position<W>, list: &mut MoveList<W>) {
        let choices = self.choices(mode, position, list);
        self.spell_out(position, &choices, list);
    }

    /// Calls `visit` with each of the moves that [`Self::generate`] gives, listing them only if it must.
    /// `visit` may use the rest of `scratch`.
    #[inline(always)]
    pub(super) fn each_move(
        &self,
        mode: Mode,
        position: &Position<W>,
        scratch: &mut MoveList<W>,
        mut visit: impl FnMut(&Move<W>, &mut MoveList<W>),
    ) {
        if mode.men_only
            && let Ok(Choices { targets, jumping: false, .. }) = self.simple_choices(mode, position)
        {
            each_way!(|way| for to in targets[way].squares() {
                visit(&Move::new(self.shifted(W::bit(to), way ^ 1).lowest(), to, W::EMPTY), scratch);
            });
            return;
        }
        let start = scratch.len();
        self.generate_in(mode, position, scratch);
        for index in start..scratch.len() {
            visit(&{ scratch[index] }, scratch);
        }
        scratch.truncate(start);
    }

    /// How many moves [`Self::generate`] gives. `scratch` is left as it was.
    #[inline(always)]
    pub fn count(&self, mode: Mode, position: &Position<W>, scratch: &mut MoveList<W>) -> usize {
        self.with_choices(
            mode,
            position,
            scratch,
            #[inline(always)]
            |choices, listed| choices.count() + listed.len(),
        )
    }

    /// One of the legal moves, each as likely as the others. `scratch` is left as it was.
    #[inline(always)]
    pub fn pick(
        &self,
        mode: Mode,
        position: &Position<W>,
        rng: &mut Rng,
        scratch: &mut MoveList<W>,
    ) -> Option<Move<W>> {
        self.with_choices(
            mode,
            position,
            scratch,
            #[inline(always)]
            |choices, listed| {
                let simple = choices.count();
                let index = rng.below(simple + listed.len());
                match index.checked_sub(simple) {
                    None => Some(self.nth_choice(mode, position, &choices, index as u32)),
                    Some(index) => listed.get(index).copied(),
                }
            },
        )
    }

    /// Hands `then` the simple moves and the others, without touching `scratch` if there are no others.
    #[inline(always)]
    fn with_choices<R>(
        &self,
        mode: Mode,
        position: &Position<W>,
        scratch: &mut MoveList<W>,
        then: impl FnOnce(Choices<W>, &[Move<W>]) -> R,
    ) -> R {
        match self.simple_choices(mode, position) {
            Ok(choices) => then(choices, &[]),
            Err(capturers) => {
                let start = scratch.len();
                let choices = self.other_choices(mode, position, capturers, scratch);
                let result = then(choices, &scratch[start..]);
                scratch.truncate(start);
                result
            }
        }
    }

    #[inline(always)]
    fn nth_choice(&self, mode: Mode, position: &Position<W>, choices: &Choices<W>, index: u32) -> Move<W> {
        let (mut direction, mut targets, mut passed, mut total) = (0, choices.targets[0], 0, 0);
        for way in 1..4 {
            total += choices.targets[way - 1].count();
            direction += usize::from(index >= total);
            targets = select_unpredictable(index >= total, choices.targets[way], targets);
            passed = select_unpredictable(index >= total, total, passed);
        }
        let to = targets.nth(index - passed, mode.cpu);
        let behind = self.rays[usize::from(to)][direction ^ 1] & position.own;
        choices.made(select_unpredictable(direction.is_multiple_of(2), behind.highest(), behind.lowest()), to)
    }

    #[inline(always)]
    pub(super) fn spell_out(&self, position: &Position<W>, choices: &Choices<W>, list: &mut MoveList<W>) {
        each_way!(|way| for to in choices.targets[way].squares() {
            list.push(choices.made(self.nearest(to, way ^ 1, position.own), to));
        });
    }
}
