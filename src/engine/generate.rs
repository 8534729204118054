//! Finds the moves of a position with shifts, for all pieces at once.

use super::choices::Choices;
use super::{Engine, MoveList};
use crate::board::{Position, Word};

/// What the pieces of the side to move could do, before any rule of priority.
pub(super) struct Survey<W> {
    /// For each direction, the squares where a quiet move ends.
    pub steps: [W; 4],
    /// For each direction, the pieces that move a square at a time and can jump.
    hoppers: [W; 4],
    /// The squares from which one of those pieces could jump again.
    springboards: W,
    /// Pieces that have a capture which only a walk can describe.
    walkers: W,
    /// Whether there is any capture.
    pub can_capture: bool,
}

impl<W: Word> Survey<W> {
    /// Every piece that has a capture.
    #[inline(always)]
    pub fn capturers(&self) -> W {
        union(self.hoppers) | self.walkers
    }
}

#[inline(always)]
fn union<W: Word>([a, b, c, d]: [W; 4]) -> W {
    a | b | c | d
}

/// `std::array::from_fn` for the four directions, certain to be unrolled.
macro_rules! each_way {
    (|$way:ident| $value:expr) => {
        [
            {
                let $way = 0;
                $value
            },
            {
                let $way = 1;
                $value
            },
            {
                let $way = 2;
                $value
            },
            {
                let $way = 3;
                $value
            },
        ]
    };
}

impl<W: Word> Engine<W> {
    /// The simple legal moves. The rest are appended to `list`.
    #[inline(always)]
    pub(super) fn choices(&self, position: &Position<W>, list: &mut MoveList<W>) -> Choices<W> {
        if self.has_side_rules {
            return self.choices_under_side_rules(position, list);
        }
        let survey = self.survey(position);
        if survey.can_capture { self.captures(position, &survey, list) } else { Choices::steps(survey.steps) }
    }

    /// Whether the position is certain to have a legal move, and none that takes a piece.
    #[inline(always)]
    pub fn is_calm(&self, position: &Position<W>) -> bool {
        let survey = self.survey(position);
        !survey.can_capture && union(survey.steps).any() && !(self.has_side_rules && self.side_rules_bite(position))
    }

    /// How many quiet moves the side to move would have if no capture were due.
    #[inline(always)]
    pub fn mobility(&self, position: &Position<W>) -> u32 {
        Choices::steps(self.survey(position).steps).count() as u32
    }

    /// The captures that the priority rules select.
    #[inline(always)]
    pub(super) fn captures(&self, position: &Position<W>, survey: &Survey<W>, list: &mut MoveList<W>) -> Choices<W> {
        let targets = each_way!(|way| self.shifted(self.shifted(survey.hoppers[way], way), way));
        let eventful = survey.springboards | self.eventful_landings[position.turn as usize];
        let unequal = self.priority.by_kings && position.kings.any();
        if ((union(targets) & eventful) | survey.walkers).is_empty() && !unequal {
            return Choices { targets, jumping: true, marks: W::EMPTY };
        }
        self.list_captures(position, survey.capturers(), &self.priority, list);
        Choices::NONE
    }

    /// The squares from which a jump over one of `victims` would land on an empty square.
    /// Some are off the board or across its edge, and the caller masks them out.
    #[inline(always)]
    fn take_offs(&self, victims: W, empty: W, direction: usize) -> W {
        self.shifted(self.shifted(empty, direction ^ 1) & victims, direction ^ 1)
    }

    #[inline(always)]
    pub(super) fn survey(&self, position: &Position<W>) -> Survey<W> {
        let empty = self.board ^ position.occupied();
        let (men, kings) = (position.own & !position.kings, position.own & position.kings);
        let mobility = &self.men[position.turn as usize];
        let prey = position.enemy & !(position.kings & self.shielded);
        let take_offs = each_way!(|way| self.take_offs(prey, empty, way) & mobility.jumps[way]);
        let mut survey = Survey {
            steps: each_way!(|way| self.shifted(men & mobility.steps[way], way) & empty),
            hoppers: each_way!(|way| take_offs[way] & men),
            springboards: union(take_offs),
            walkers: W::EMPTY,
            can_capture: false,
        };
        if self.eight_ways {
            let take_offs = union(each_way!(|way| self.take_offs(prey, empty, way + 4) & mobility.jumps[way + 4]));
            survey.springboards |= take_offs;
            survey.walkers = take_offs & men;
        }
        if kings.any() {
            self.survey_kings(position, kings, empty, &mut survey);
        }
        survey.can_capture = survey.capturers().any();
        survey
    }

    #[inline(always)]
    fn survey_kings(&self, position: &Position<W>, kings: W, empty: W, survey: &mut Survey<W>) {
        let room = &self.short_kings;
        let take_offs = each_way!(|way| self.take_offs(position.enemy, empty, way) & room.jumps[way]);
        if self.flying.any() {
            for king in kings.squares() {
                let reach = each_way!(|way| self.reach(king, way, !empty));
                survey.steps = each_way!(|way| survey.steps[way] | reach[way]);
                if union(each_way!(|way| (reach[way] | W::bit(king)) & take_offs[way])).any() {
                    survey.walkers |= W::bit(king);
                }
            }
        } else {
            survey.steps = each_way!(|way| survey.steps[way] | (self.shifted(kings & room.steps[way], way) & empty));
            survey.hoppers = each_way!(|way| survey.hoppers[way] | (take_offs[way] & kings));
            survey.springboards |= union(take_offs);
        }
        if self.eight_ways {
            let take_offs = each_way!(|way| self.take_offs(position.enemy, empty, way + 4) & room.jumps[way + 4]);
            survey.springboards |= union(take_offs) & !self.flying;
            for king in kings.squares() {
                let stands = each_way!(|way| (self.reach(king, way + 4, !empty) & self.flying) | W::bit(king));
                if union(each_way!(|way| stands[way] & take_offs[way])).any() {
                    survey.walkers |= W::bit(king);
                }
            }
        }
    }
}
