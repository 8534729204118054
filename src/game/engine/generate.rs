//! Turns a survey into the legal moves.

use super::choices::Choices;
use super::survey::Survey;
use super::ways::Ways;
use super::{Engine, Mode, MoveList, fast};
use crate::game::board::{Position, Word};

impl<W: Word> Engine<W> {
    /// The simple legal moves. The rest are appended to `list`.
    #[inline(always)]
    pub(super) fn choices<M: Mode>(&self, mode: M, position: &Position<W>, list: &mut MoveList<W>) -> Choices<W, M> {
        self.completed(mode, position, self.simple_choices(mode, position), list)
    }

    /// As [`Self::choices`], unless the position [`Self::is_calm`].
    #[inline(always)]
    pub fn choices_unless_calm<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        list: &mut MoveList<W>,
    ) -> Option<Choices<W, M>> {
        let simple = match self.unrestricted_survey(mode, position) {
            Some(survey) if self.shows_calm(mode, position, &survey) => return None,
            Some(survey) => self.surveyed_choices(mode, position, &survey),
            None => Err(W::EMPTY),
        };
        Some(self.completed(mode, position, simple, list))
    }

    #[inline(always)]
    fn completed<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        simple: Result<Choices<W, M>, W>,
        list: &mut MoveList<W>,
    ) -> Choices<W, M> {
        match simple {
            Ok(choices) => {
                if self.adds_steps_to(&choices) {
                    self.list_extra_steps(mode, &{ *position }, W::EMPTY, list);
                }
                choices
            }
            Err(walkers) => self.other_choices(mode, position, walkers, list),
        }
    }

    /// Returns `None` if a side rule changes the quiet moves too.
    #[inline(always)]
    fn unrestricted_survey<M: Mode>(&self, mode: M, position: &Position<W>) -> Option<Survey<W, M>> {
        if !M::PLAIN && self.side_rules_change_steps(mode, position) { None } else { Some(self.survey(mode, position)) }
    }

    /// The legal moves, less any extra steps, if they are all simple. Otherwise the pieces to walk, or none if a side rule applies.
    #[inline(always)]
    pub(super) fn simple_choices<M: Mode>(&self, mode: M, position: &Position<W>) -> Result<Choices<W, M>, W> {
        self.surveyed_choices(mode, position, &self.unrestricted_survey(mode, position).ok_or(W::EMPTY)?)
    }

    #[inline(always)]
    fn surveyed_choices<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        survey: &Survey<W, M>,
    ) -> Result<Choices<W, M>, W> {
        if !M::PLAIN && self.side_rules_apply(mode, position, survey) {
            return Err(W::EMPTY);
        }
        if !survey.has_capture() {
            debug_assert!(!self.walk_finds_a_capture(position), "{}", position.fen(self.geometry()));
            return Ok(survey.quiet_moves());
        }
        match self.hops(mode, position, survey) {
            Some(captures) => Ok(captures),
            None => Err(self.walkers(position, survey)),
        }
    }

    #[inline(always)]
    pub(super) fn other_choices<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        walkers: W,
        list: &mut MoveList<W>,
    ) -> Choices<W, M> {
        // A copy lets the caller keep its own position in registers.
        let position = &{ *position };
        if !M::PLAIN && (walkers.is_empty() || self.rules.crowning.pool) {
            return self.choices_under_side_rules(mode, position, list);
        }
        self.list_captures(position, walkers, &self.priority, list);
        Choices::none(mode)
    }

    /// Only one position in sixteen is walked, which keeps the tests quick.
    #[inline(never)]
    fn walk_finds_a_capture(&self, position: &Position<W>) -> bool {
        let mut captures = MoveList::default();
        if position.key().is_multiple_of(16) {
            self.list_captures(position, position.own, &self.priority, &mut captures);
        }
        !captures.is_empty()
    }

    /// Every piece that has a capture, and perhaps some kings that have none.
    #[inline(always)]
    pub(super) fn walkers<M: Mode>(&self, position: &Position<W>, survey: &Survey<W, M>) -> W {
        let kings = if survey.kings_victims.any() | survey.for_walking.any() { position.kings } else { W::EMPTY };
        self.take_offs(survey.victims) | (position.own & (kings | survey.detours))
    }

    /// Whether the position is certain to have a legal move, and none that takes a piece.
    #[inline(always)]
    pub fn is_calm<M: Mode>(&self, mode: M, position: &Position<W>) -> bool {
        match self.unrestricted_survey(mode, position) {
            Some(survey) => self.shows_calm(mode, position, &survey),
            None => false,
        }
    }

    #[inline(always)]
    fn shows_calm<M: Mode>(&self, mode: M, position: &Position<W>, survey: &Survey<W, M>) -> bool {
        !survey.has_capture()
            && (survey.steps.any() || (!M::USUAL && self.has_extra_steps && self.can_step_across(mode, &{ *position })))
    }

    /// How many quiet moves the side to move would have if no capture were due.
    pub fn mobility(&self, position: &Position<W>) -> u32 {
        fast!(self, W, |mode| {
            let extra_steps = if self.has_extra_steps { self.count_extra_steps(mode, position) } else { 0 };
            (self.survey(mode, position).quiet_moves().count() + extra_steps) as u32
        })
    }
}
