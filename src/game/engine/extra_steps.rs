//! The quiet moves that most rules lack: steps across the grid's own lines, and line moves.

use super::choices::{Choices, nth_member};
use super::ways::Ways;
use super::{ACROSS, ALONG, Engine, Mode, Move, MoveList, each_way, four};
use crate::game::board::{DIRECTIONS, Position, Square, Word};
use crate::support::cpu::Cpu;
use crate::support::rng::Rng;

struct ExtraSteps<V> {
    /// For each direction across, the squares where a step ends.
    targets: V,
    /// For the grid's own directions and for those across, the men that can pass over a line.
    passers: [V; 2],
}

impl<W: Word> Engine<W> {
    /// Whether the simple moves `choices` are steps, beside which there may be extra ones.
    #[inline(always)]
    pub(super) fn adds_steps_to<M: Mode>(&self, choices: &Choices<W, M>) -> bool {
        !M::USUAL && self.has_extra_steps && choices.are_steps()
    }

    #[inline(always)]
    fn extra_steps<M: Mode>(&self, mode: M, position: &Position<W>) -> ExtraSteps<M::Ways<W>> {
        let passers = match self.rules.men.line_moves {
            true => self.passers(mode, position),
            false => [mode.every_way(W::EMPTY); 2],
        };
        ExtraSteps { targets: self.steps_across(mode, position), passers }
    }

    #[inline(always)]
    fn steps_across<M: Mode>(&self, mode: M, position: &Position<W>) -> M::Ways<W> {
        let (men, mut kings, occupied) =
            (position.own & !position.kings, position.own & position.kings, position.occupied());
        if self.run_is_at_limit(position) {
            kings &= !W::bit(position.own_run.square);
        }
        let reached = match (kings & self.flying).any() {
            true => self.seen_by(mode, kings, ACROSS, occupied),
            false => mode.every_way(kings).shifted(self.one_step(ACROSS)),
        };
        let men_steps = four(mode, &self.men[position.turn as usize].steps, ACROSS);
        let by_men = mode.every_way(men).shifted(self.one_step(ACROSS)) & men_steps;
        (by_men | (reached & four(mode, &self.kings.steps, ACROSS))).without(mode.every_way(occupied))
    }

    /// The men that stand a step short of `squares`, along the grid's own lines and across them.
    #[inline(always)]
    fn men_behind<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        [along, across]: [M::Ways<W>; 2],
    ) -> [M::Ways<W>; 2] {
        let (men, steps) = (mode.every_way(position.own & !position.kings), &self.men[position.turn as usize].steps);
        [
            men & (along & four(mode, steps, ALONG)).shifted_back(self.one_step(ALONG)),
            men & (across & four(mode, steps, ACROSS)).shifted_back(self.one_step(ACROSS)),
        ]
    }

    /// Works back from the free squares, a man at a time. The man at the head of a line makes a plain step.
    #[inline(always)]
    fn passers<M: Mode>(&self, mode: M, position: &Position<W>) -> [M::Ways<W>; 2] {
        let heads = self.men_behind(mode, position, [mode.every_way(!position.occupied()); 2]);
        let mut rank = self.men_behind(mode, position, heads);
        let mut passers = rank;
        while (rank[0] | rank[1]).any() {
            rank = self.men_behind(mode, position, rank);
            passers = [passers[0] | rank[0], passers[1] | rank[1]];
        }
        passers
    }

    #[inline(always)]
    fn step_across(&self, position: &Position<W>, way: usize, to: Square) -> Move<W> {
        Move::new(self.mover(position, (ACROSS + way) % DIRECTIONS, to), to, W::EMPTY)
    }

    #[inline(always)]
    fn line_move(&self, position: &Position<W>, direction: usize, from: Square) -> Move<W> {
        let free = !position.occupied();
        Move::new(from, (self.sight(from, direction % DIRECTIONS, free) & free).lowest(), W::EMPTY)
    }

    /// Where there is a line move, the head of the line has a step too, so this need not look for one.
    pub(super) fn can_step_across<M: Mode>(&self, mode: M, position: &Position<W>) -> bool {
        mode.apart(
            #[inline(always)]
            move || self.steps_across(mode, position).any(),
        )
    }

    pub(super) fn count_extra_steps<M: Mode>(&self, mode: M, position: &Position<W>) -> usize {
        mode.apart(
            #[inline(always)]
            move || {
                let ExtraSteps { targets, passers: [own, across] } = self.extra_steps(mode, position);
                (targets.count() + own.count() + across.count()) as usize
            },
        )
    }

    /// Appends the extra steps, each leaving `marks` open to a huff.
    pub(super) fn list_extra_steps<M: Mode>(&self, mode: M, position: &Position<W>, marks: W, list: &mut MoveList<W>) {
        mode.apart(
            #[inline(always)]
            move || {
                let ExtraSteps { targets, passers } = self.extra_steps(mode, position);
                each_way!(|way| for to in targets.sets()[way].squares() {
                    list.push(Move { marks, ..self.step_across(position, way, to) });
                });
                if self.rules.men.line_moves {
                    for (direction, men) in [passers[0].sets(), passers[1].sets()].as_flattened().iter().enumerate() {
                        for from in men.squares() {
                            list.push(Move { marks, ..self.line_move(position, direction, from) });
                        }
                    }
                }
            },
        );
    }

    /// One of `steps`, which lie along the grid's own lines, or of the extra steps, each as likely as the others.
    pub(super) fn pick_any_step<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        steps: M::Ways<W>,
        rng: &mut Rng,
    ) -> Option<Move<W>> {
        mode.apart(
            #[inline(always)]
            move || {
                let ExtraSteps { targets, passers } = self.extra_steps(mode, position);
                let step_count = steps.count() + targets.count();
                let line_count = if self.rules.men.line_moves { passers[0].count() + passers[1].count() } else { 0 };
                let index = rng.below((step_count + line_count) as usize) as u32;
                if index < step_count {
                    let (direction, to) = nth_of_eight([steps, targets], index, mode.cpu());
                    return Some(Move::new(self.mover(position, direction % DIRECTIONS, to), to, W::EMPTY));
                }
                if line_count == 0 {
                    return None;
                }
                let (direction, from) = nth_of_eight(passers, index - step_count, mode.cpu());
                Some(self.line_move(position, direction, from))
            },
        )
    }
}

/// The direction and the square of member number `index`, given a set for each of the eight directions.
#[inline(always)]
fn nth_of_eight<W: Word>(sets: [impl Ways<W>; 2], index: u32, cpu: Cpu) -> (usize, Square) {
    let own = sets[0].count();
    let half = usize::from(index >= own);
    let (way, square) = nth_member(sets[half].sets(), index - own * half as u32, cpu);
    (ACROSS * half + way, square)
}
