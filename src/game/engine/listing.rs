//! Lists the legal moves, or counts or picks them without a list where it can.

use super::choices::{Choices, nth_member};
use super::ways::Ways;
use super::{Engine, Mode, Move, MoveList, Steps, fast};
use crate::game::board::{Position, Word};
use crate::support::rng::Rng;

impl<W: Word> Engine<W> {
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
