//! Finds the steps and the first jumps of a position with shifts, for all pieces at once.

use super::choices::Choices;
use super::mobility::Mobility;
use super::ways::Ways;
use super::{ACROSS, ALONG, Engine, Mode, four};
use crate::game::board::{Position, Word};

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
}
