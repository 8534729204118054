//! Finds the short chains of men and short kings with shifts, all at once, a jump at a time,
//! and the single jumps of flying kings.
//!
//! Within three jumps a chain can neither come back to its start nor meet a piece that it has
//! taken, except by turning straight round. So sets of squares describe such chains exactly,
//! as long as no two of them merge. Whatever else can happen is left to a walk.

use super::choices::Choices;
use super::generate::Survey;
use super::ways::Ways;
use super::{ALONG, Engine, Mode, MoveList};
use crate::game::board::{Position, Word};
use crate::game::rules::Landing;

impl<W: Word> Engine<W> {
    /// The legal captures of a position that has some, unless only a walk can tell.
    #[inline(always)]
    pub(super) fn hops<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        survey: &Survey<W, M>,
    ) -> Option<Choices<W, M>> {
        if !M::USUAL && !self.has_regular_captures {
            return None;
        }
        let found = self.in_place(
            mode,
            #[inline(always)]
            || self.shifted_captures(mode, position, survey),
        )?;
        debug_assert!(self.agrees_with_walk(mode, position, &found), "{}", position.fen(self.geometry()));
        Some(found)
    }

    /// Whether following every chain of every piece finds exactly these captures.
    #[inline(never)]
    fn agrees_with_walk<M: Mode>(&self, mode: M, position: &Position<W>, captures: &Choices<W, M>) -> bool {
        let mut moves = MoveList::default();
        moves.reserve(2 * captures.count());
        self.spell_out(mode, position, captures, &mut moves);
        let shifted = moves.len();
        self.list_captures(position, position.own, &self.priority, &mut moves);
        let (shifted, walked) = moves.split_at_mut(shifted);
        shifted.sort_unstable();
        walked.sort_unstable();
        shifted == walked
    }

    #[inline(always)]
    fn shifted_captures<M: Mode>(
        &self,
        mode: M,
        position: &Position<W>,
        survey: &Survey<W, M>,
    ) -> Option<Choices<W, M>> {
        if survey.for_walking.any() {
            return None;
        }
        let (mut first_victims, mut flights) = (survey.victims, mode.every_way(W::EMPTY));
        let mut jumpable = self.jumpable_by_men(mode, position, ALONG);
        let by_kings = (position.own & position.kings).any() && survey.kings_victims.any();
        if by_kings {
            if self.ranked_kings.any() {
                return None;
            } else if self.flying.any() {
                flights = self.single_flights(mode, position, survey.kings_victims)?;
            } else {
                first_victims = first_victims | survey.kings_victims;
                jumpable = self.jumpable_by_kings(mode, position, ALONG);
            }
        }
        let eventful = mode.every_way(self.eventful_landings[position.turn as usize] | survey.detours);
        let (ranked, step) = (mode.every_way(position.kings & self.ranked_kings), self.one_step(ALONG));

        let first = first_victims.shifted(step);
        let needs_walk = (first & eventful) | (first_victims & ranked);
        let victims = first.merged().shifted(step) & jumpable;
        if !(victims | needs_walk).any() {
            return Some(Choices::jumps(first | flights, 1, [first; 2]));
        }

        let (by_short_kings, by_flying_kings) = (by_kings && self.flying.is_empty(), by_kings && self.flying.any());
        // Men and kings cannot jump the same pieces.
        let by_both = by_short_kings && survey.victims.any();
        let second = victims.shifted(step);
        let needs_walk = needs_walk | first.shared() | second.shared() | (second & eventful) | (victims & ranked);
        if by_both
            || needs_walk.any()
            || (by_flying_kings && !self.priority.prefers_longer())
            || self.leaves_a_shorter_choice(first, victims)
        {
            return None;
        }
        let victims = second.merged().shifted(step) & jumpable.without(victims.reversed());
        if !victims.any() {
            return Some(Choices::jumps(second, 2, [first; 2]));
        }

        let third = victims.shifted(step);
        // A fourth jump may also land on the start, over what could have been the first victim.
        let fourth = third.merged().shifted(step) & (jumpable | first_victims.reversed()).without(victims.reversed());
        let needs_walk = fourth | third.shared() | (third & eventful) | (victims & ranked);
        let is_exact = !needs_walk.any() && !self.leaves_a_shorter_choice(second, victims);
        is_exact.then_some(Choices::jumps(third, 3, [first, second]))
    }

    /// For each direction, where the flying kings' jumps over `victims` end, if none of them can go on.
    #[inline(always)]
    fn single_flights<M: Mode>(&self, mode: M, position: &Position<W>, victims: M::Ways<W>) -> Option<M::Ways<W>> {
        let rule = self.rules.kings.landing;
        let lands_by_rank = rule == Landing::AdjacentAfterKing && (victims.union() & position.kings).any();
        if (!M::USUAL && self.eight_ways) || self.turning_back.any() || lands_by_rank {
            return None;
        }
        let (occupied, adjacent) = (position.occupied(), victims.shifted(self.one_step(ALONG)));
        let straight_on = self.seen_from(mode, victims, occupied);
        let landings = if rule == Landing::Adjacent { adjacent } else { straight_on.without(mode.every_way(occupied)) };
        let after_a_turn = self.seen_from(mode, (landings | landings.reversed()).turned(), occupied);
        let goes_on = ((straight_on | after_a_turn) & self.jumpable_by_kings(mode, position, ALONG)).any();
        (!goes_on).then_some(if rule == Landing::AdjacentLast { adjacent } else { landings })
    }

    /// Whether some capture may end on `landings`, although others go on over `victims`.
    #[inline(always)]
    fn leaves_a_shorter_choice<V: Ways<W>>(&self, landings: V, victims: V) -> bool {
        !self.priority.prefers_longer()
            && (self.may_stop_short || landings.without(victims.shifted_back(self.one_step(ALONG)).merged()).any())
    }

    /// The squares from which `victims` are jumped, each in its direction.
    #[inline(always)]
    pub(super) fn take_offs(&self, victims: impl Ways<W>) -> W {
        victims.shifted_back(self.one_step(ALONG)).union()
    }
}
