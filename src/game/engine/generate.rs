//! Move generation. A survey finds the steps and first jumps of all pieces at once with shifts, including what flying
//! kings see: the squares in a direction up to the first occupied one. The survey is then turned into the legal moves.

use super::choices::Choices;
use super::mobility::Mobility;
use super::ways::Ways;
use super::{ACROSS, ALONG, Engine, Mode, MoveList, each_way, fast, four};
use crate::game::board::{Position, Square, Word};

/// What the pieces of the side to move could do, before any rule of priority.
pub(super) struct Survey<W: Word, M: Mode> {
    /// For each of the grid's own directions, the squares where a quiet move ends.
    pub steps: M::Ways<W>,
    /// For each direction, the enemy pieces that a man can jump now.
    pub victims: M::Ways<W>,
    /// For each direction, the enemy pieces that a king can jump now, near or far.
    pub kings_victims: M::Ways<W>,
    /// The squares from which a piece could jump across the grid's own lines.
    pub detours: W,
    /// Not empty if some capture can be described only by a walk.
    pub for_walking: W,
}

impl<W: Word, M: Mode> Survey<W, M> {
    #[inline(always)]
    pub fn has_capture(&self) -> bool {
        (self.victims | self.kings_victims).any() | self.for_walking.any()
    }

    #[inline(always)]
    pub fn quiet_moves(&self) -> Choices<W, M> {
        Choices::steps(self.steps)
    }
}

impl<W: Word> Engine<W> {
    /// For the four directions from `first` on, those of `pieces` that a piece with this `mobility` could jump,
    /// if it stood before them.
    #[inline(always)]
    fn jumpable<M: Mode>(&self, mode: M, pieces: W, empty: W, mobility: &Mobility<W>, first: usize) -> M::Ways<W> {
        let with_room_behind = mode.every_way(empty).shifted_back(self.one_step(first));
        mode.every_way(pieces) & four(mode, &mobility.jumps, first) & with_room_behind
    }

    #[inline(always)]
    pub(super) fn jumpable_by_kings<M: Mode>(&self, mode: M, position: &Position<W>, first: usize) -> M::Ways<W> {
        self.jumpable(mode, position.enemy, !position.occupied(), &self.kings, first)
    }

    /// On a man's first jump.
    #[inline(always)]
    pub(super) fn jumpable_by_men<M: Mode>(&self, mode: M, position: &Position<W>, first: usize) -> M::Ways<W> {
        let (unshielded, men) = (position.enemy & !(position.kings & self.shielded), &self.men_setting_out);
        self.jumpable(mode, unshielded, !position.occupied(), &men[position.turn as usize], first)
    }

    #[inline(always)]
    pub(super) fn survey<M: Mode>(&self, mode: M, position: &Position<W>) -> Survey<W, M> {
        let (men, kings) = (position.own & !position.kings, position.own & position.kings);
        let (ahead, empty) = (mode.every_way(men).shifted(self.one_step(ALONG)), mode.every_way(!position.occupied()));
        let mut survey = Survey::<W, M> {
            steps: ahead & four(mode, &self.men_setting_out[position.turn as usize].steps, ALONG) & empty,
            victims: ahead & self.jumpable_by_men(mode, position, ALONG),
            kings_victims: mode.every_way(W::EMPTY),
            detours: W::EMPTY,
            for_walking: W::EMPTY,
        };
        if !M::USUAL && self.eight_ways {
            survey.detours = self.jumpable_by_men(mode, position, ACROSS).shifted_back(self.one_step(ACROSS)).union();
            survey.for_walking = survey.detours & men;
        }
        if kings.any() {
            self.in_place(
                mode,
                #[inline(always)]
                || self.survey_kings(mode, position, kings, &mut survey),
            );
        }
        survey
    }

    #[inline(always)]
    fn survey_kings<M: Mode>(&self, mode: M, position: &Position<W>, kings: W, survey: &mut Survey<W, M>) {
        let (occupied, eight_ways) = (position.occupied(), !M::USUAL && self.eight_ways);
        let reached = match self.flying.any() {
            true => self.seen_by(mode, kings, ALONG, occupied),
            false => mode.every_way(kings).shifted(self.one_step(ALONG)),
        };
        survey.steps = survey.steps | (reached & four(mode, &self.kings.steps, ALONG) & mode.every_way(!occupied));
        survey.kings_victims = reached & self.jumpable_by_kings(mode, position, ALONG);
        if eight_ways {
            let jumpable = self.jumpable_by_kings(mode, position, ACROSS);
            if self.flying.any() {
                survey.for_walking |= (self.seen_by(mode, kings, ACROSS, occupied) & jumpable).union();
            } else {
                let detours = jumpable.shifted_back(self.one_step(ACROSS)).union();
                survey.detours |= detours;
                survey.for_walking |= detours & kings;
            }
        }
    }

    #[inline(always)]
    pub(super) fn sight(&self, from: Square, direction: usize, occupied: W) -> W {
        let ray = self.rays[usize::from(from)][direction];
        let blockers = ray & occupied;
        ray & if direction.is_multiple_of(2) { blockers.up_to_lowest() } else { blockers.down_to_highest() }
    }

    /// What `kings`, one at least, see in the four directions from `first` on.
    #[inline(always)]
    pub(super) fn seen_by<M: Mode>(&self, mode: M, kings: W, first: usize, occupied: W) -> M::Ways<W> {
        if const { M::Ways::<W>::IS_VECTOR } {
            return self.filled(mode, mode.every_way(kings), first, occupied);
        }
        let mut seen = each_way!(|way| self.sight(kings.lowest(), first + way, occupied));
        for king in kings.without_lowest().squares() {
            seen = each_way!(|way| seen[way] | self.sight(king, first + way, occupied));
        }
        mode.ways(seen)
    }

    /// For each of the grid's own directions, what is seen from its `squares`.
    #[inline(always)]
    pub(super) fn seen_from<M: Mode>(&self, mode: M, squares: M::Ways<W>, occupied: W) -> M::Ways<W> {
        if const { M::Ways::<W>::IS_VECTOR } {
            return self.filled(mode, squares, ALONG, occupied);
        }
        let (squares, mut seen) = (squares.sets(), [W::EMPTY; 4]);
        each_way!(|way| for from in squares[way].squares() {
            seen[way] |= self.sight(from, way, occupied);
        });
        mode.ways(seen)
    }

    /// A Kogge-Stone fill: each round doubles the distance covered, for any number of squares and with no branch.
    #[inline(always)]
    fn filled<M: Mode>(&self, mode: M, squares: M::Ways<W>, first: usize, occupied: W) -> M::Ways<W> {
        let arrivals = four(mode, &self.arrivals, first);
        let (mut reached, mut open) = (squares, arrivals.without(mode.every_way(occupied)));
        for steps in &self.shifts[first / 4] {
            reached = reached | (reached.shifted(steps) & open);
            open = open & open.shifted(steps);
        }
        reached.shifted(self.one_step(first)) & arrivals
    }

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
