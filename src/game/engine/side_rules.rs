//! Rules that add to the plain moves or take from them: huffing, optional capture, the pool,
//! the limit on a king's run, the fewest pieces to play on with, and the race to the first king.

use super::captures::Priority;
use super::choices::Choices;
use super::generate::Survey;
use super::ways::Ways;
use super::{Engine, Mode, Move, MoveList, each_way};
use crate::game::board::{Position, Word};
use crate::game::rules::Goal;

impl<W: Word> Engine<W> {
    #[inline(always)]
    pub(super) fn choices_under_side_rules<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        list: &mut MoveList<W>,
    ) -> Choices<W, M> {
        mode.apart(
            #[inline(always)]
            move || self.choices_with_huffs(mode, position, list),
        )
    }

    #[inline(always)]
    fn choices_with_huffs<M: Mode>(&self, mode: M, position: &Position<W>, list: &mut MoveList<W>) -> Choices<W, M> {
        // A lesser capture can take the last piece and still leave a mark, which nobody is left to huff.
        if position.own.is_empty() || (!M::USUAL && self.is_decided(position)) {
            return Choices::none(mode);
        }
        // Each huff gets a fresh survey, since patching one takes more instructions.
        let before_huffs = list.len();
        for square in position.marks.squares() {
            let (start, after_huff) = (list.len(), position.huffed(square));
            if self.rules.is_wiped_out(after_huff.enemy) {
                list.push(Move::new(square, square, W::EMPTY));
            } else {
                let choices = self.choices_after_huff(mode, &after_huff, list);
                self.spell_out(mode, &after_huff, &choices, list);
            }
            for mv in &mut list[start..] {
                mv.huffed = Some(square);
                mv.taken |= W::bit(square);
            }
        }
        if self.rules.capture.must_huff && list.len() > before_huffs {
            return Choices::none(mode);
        }
        self.choices_after_huff(mode, position, list)
    }

    /// Whether a missed capture or the pool may change the moves that `survey` has found.
    #[inline(always)]
    pub(super) fn side_rules_apply<M: Mode>(&self, mode: M, position: &Position<W>, survey: &Survey<W, M>) -> bool {
        if survey.has_capture() {
            return self.rules.captures_can_be_missed();
        }
        let crownings = survey.steps & mode.every_way(self.crowning_row(position.turn));
        self.rules.crowning.pool && ((!M::USUAL && self.has_extra_steps) || crownings.any())
    }

    /// Whether a side rule changes the moves of a position that has no capture, the pool apart.
    #[inline(always)]
    pub(super) fn side_rules_change_steps<M: Mode>(&self, _: M, position: &Position<W>) -> bool {
        position.marks.any() || (!M::USUAL && (self.run_is_at_limit(position) || self.is_decided(position)))
    }

    /// Whether the game is over although the pieces could move.
    #[inline(always)]
    fn is_decided(&self, position: &Position<W>) -> bool {
        let win = &self.rules.win;
        self.ends_early
            && ((win.goal == Goal::FirstKing && position.kings.any())
                || (win.min_pieces > 1 && position.own.count() < win.min_pieces))
    }

    #[inline(always)]
    pub(super) fn run_is_at_limit(&self, position: &Position<W>) -> bool {
        position.own_run.length > 0 && u32::from(position.own_run.length) >= self.rules.kings.max_run
    }

    /// The moves once the mover has huffed, or chosen not to.
    #[inline(always)]
    fn choices_after_huff<M: Mode>(&self, mode: M, position: &Position<W>, list: &mut MoveList<W>) -> Choices<W, M> {
        self.in_place(
            mode,
            #[inline(always)]
            move || self.choices_without_huffs(mode, position, list),
        )
    }

    #[inline(always)]
    fn choices_without_huffs<M: Mode>(&self, mode: M, position: &Position<W>, list: &mut MoveList<W>) -> Choices<W, M> {
        let start = list.len();
        let survey = self.survey(mode, position);
        let mut choices = survey.quiet_moves();
        self.bar_king_at_limit(mode, position, &mut choices);
        if survey.has_capture() {
            let captures = match self.hops(mode, position, &survey) {
                Some(captures) => captures,
                None => {
                    self.list_captures(position, self.walkers(position, &survey), &self.priority, list);
                    Choices::none(mode)
                }
            };
            if self.rules.captures_can_be_missed() {
                self.spell_out(mode, position, &captures, list);
                if self.rules.capture.huffing {
                    choices.marks = self.list_lesser_captures(position, &survey, start, list);
                }
            } else {
                choices = captures;
            }
        }
        if !M::USUAL && self.has_extra_steps && (self.rules.captures_can_be_missed() || !survey.has_capture()) {
            self.list_extra_steps(mode, position, choices.marks, list);
        }
        if self.rules.crowning.pool {
            self.return_men(mode, position, &mut choices, start, list);
        }
        choices
    }

    #[inline(always)]
    fn bar_king_at_limit<M: Mode>(&self, mode: M, position: &Position<W>, choices: &mut Choices<W, M>) {
        if !M::USUAL && self.run_is_at_limit(position) {
            let barred = each_way!(|way| self.sight(position.own_run.square, way, position.occupied()));
            choices.targets = choices.targets.without(mode.ways(barred));
        }
    }

    /// Adds the captures that priority forbids to the legal ones in `list[start..]`, with their
    /// marks. Returns the pieces that have a legal capture.
    #[inline(always)]
    fn list_lesser_captures<M: Mode>(
        &self,
        position: &Position<W>,
        survey: &Survey<W, M>,
        start: usize,
        list: &mut MoveList<W>,
    ) -> W {
        let marks = W::of(list[start..].iter().map(|mv| mv.from));
        if !self.priority.is_free_choice() {
            let end = list.len();
            list[start..].sort_unstable();
            self.list_captures(position, self.walkers(position, survey), &Priority::default(), list);
            let (legal, all) = list[start..].split_at_mut(end - start);
            for mv in all.iter_mut().filter(|mv| legal.binary_search(mv).is_err()) {
                mv.marks = marks;
            }
            list.drain(start..end);
        }
        marks
    }

    /// Splits each crowning move into one for every square where the enemy can get a man back.
    #[inline(always)]
    fn return_men<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        choices: &mut Choices<W, M>,
        start: usize,
        list: &mut MoveList<W>,
    ) {
        let row = self.crowning_row(position.turn);
        let to_far_row = choices.only_to(mode, row);
        if to_far_row.targets.any() {
            self.spell_out(mode, position, &to_far_row, list);
            *choices = choices.only_to(mode, !row);
        }
        for index in start..list.len() {
            let mv = list[index];
            if !self.crowns(position, &mv) {
                continue;
            }
            let enemy = position.enemy & !mv.taken;
            if !self.rules.is_wiped_out(enemy) && enemy.count() < self.full_strength[!position.turn as usize] {
                let own = position.own ^ W::bit(mv.from) ^ W::bit(mv.to);
                let mut vacant = (row & !(own | enemy)).squares();
                list[index].returned = vacant.next();
                list.extend(vacant.map(|square| Move { returned: Some(square), ..mv }));
            }
        }
    }
}
