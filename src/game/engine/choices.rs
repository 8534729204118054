//! The legal moves of a position, most of them still as sets of squares, and how to list, count or pick them.
//! A search takes them in stages: it lists the captures, and names a plain step only if it needs to.

use std::hint::select_unpredictable;

use super::ways::Ways;
use super::{Engine, Mode, Move, MoveList, beyond, each_way, fast};
use crate::game::board::{Position, Square, Word};
use crate::support::cpu::Cpu;
use crate::support::rng::Rng;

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

    /// Appends every legal move. There are none once the game is won.
    pub fn generate(&self, position: &Position<W>, list: &mut MoveList<W>) {
        fast!(self, W, |mode| self.generate_in(mode, position, list));
    }

    /// [`Self::generate`], for code that is inside [`fast!`] already.
    #[inline(always)]
    pub fn generate_in<M: Mode>(&self, mode: M, position: &Position<W>, list: &mut MoveList<W>) {
        let choices = self.choices(mode, position, list);
        self.spell_out(mode, position, &choices, list);
    }

    /// Calls `visit` with each of the moves that [`Self::generate`] gives, listing them only if it must.
    /// `visit` may use the rest of `scratch`.
    #[inline(always)]
    pub(super) fn each_move<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        scratch: &mut MoveList<W>,
        mut visit: impl FnMut(&Move<W>, &mut MoveList<W>),
    ) {
        let start = scratch.len();
        if const { M::PLAIN } {
            let choices = self.choices(mode, position, scratch);
            if !choices.are_steps() {
                for (way, to) in choices.ends() {
                    visit(&self.jump(mode, position, &choices, way, to), scratch);
                }
            } else {
                let may_fly = self.may_fly(position);
                for (way, targets) in choices.targets.sets().into_iter().enumerate() {
                    for to in targets.squares() {
                        visit(&self.step(may_fly, position, &choices, way, to), scratch);
                    }
                }
            }
        } else {
            self.generate(position, scratch);
        }
        for index in start..scratch.len() {
            visit(&{ scratch[index] }, scratch);
        }
        scratch.truncate(start);
    }

    /// How many moves [`Self::generate`] gives. `scratch` is left as it was.
    #[inline(always)]
    pub fn count<M: Mode>(&self, mode: M, position: &Position<W>, scratch: &mut MoveList<W>) -> usize {
        let simple = self.simple_choices(mode, position);
        if let Some(steps) = simple.ok().filter(|choices| self.adds_steps_to(choices)) {
            return steps.count() + self.count_extra_steps(mode, &{ *position });
        }
        self.with_choices(
            mode,
            position,
            simple,
            scratch,
            #[inline(always)]
            |choices, listed| choices.count() + listed.len(),
        )
    }

    /// One of the legal moves, each as likely as the others. `scratch` is left as it was.
    #[inline(always)]
    pub fn pick<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        rng: &mut Rng,
        scratch: &mut MoveList<W>,
    ) -> Option<Move<W>> {
        let simple = self.simple_choices(mode, position);
        if let Some(steps) = simple.ok().filter(|choices| self.adds_steps_to(choices)) {
            return self.pick_any_step(mode, &{ *position }, steps.targets, rng);
        }
        self.with_choices(
            mode,
            position,
            simple,
            scratch,
            #[inline(always)]
            |choices, listed| {
                let simple = choices.count();
                let index = rng.below(simple + listed.len());
                if index >= simple {
                    return listed.get(index - simple).copied();
                }
                let (direction, to) = nth_member(choices.targets.sets(), index as u32, mode.cpu());
                Some(self.choice(mode, position, &choices, direction, to))
            },
        )
    }

    /// Hands `then` the simple moves and the others, without touching `scratch` if there are no others.
    #[inline(always)]
    fn with_choices<R, M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        simple: Result<Choices<W, M>, W>,
        scratch: &mut MoveList<W>,
        then: impl FnOnce(Choices<W, M>, &[Move<W>]) -> R,
    ) -> R {
        match simple {
            Ok(choices) => then(choices, &[]),
            Err(walkers) => {
                let start = scratch.len();
                let choices = self.other_choices(mode, position, walkers, scratch);
                let result = then(choices, &scratch[start..]);
                scratch.truncate(start);
                result
            }
        }
    }

    /// Appends `choices`.
    #[inline(always)]
    pub(super) fn spell_out<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        choices: &Choices<W, M>,
        list: &mut MoveList<W>,
    ) {
        self.in_place(
            mode,
            #[inline(always)]
            || {
                if !choices.are_steps() {
                    self.list_jumps(mode, position, choices, list);
                } else {
                    self.list_steps(position, &Steps::of(choices), list);
                }
            },
        );
    }
}
