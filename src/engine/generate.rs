//! Finds the moves of a position with shifts, for all pieces at once.

use std::hint::select_unpredictable;

use super::choices::Choices;
use super::{Engine, Mode, MoveList, each_way};
use crate::board::{Position, Side, Word};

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

impl<W: Word> Engine<W> {
    /// The simple legal moves. The rest are appended to `list`.
    #[inline(always)]
    pub(super) fn choices(&self, mode: Mode, position: &Position<W>, list: &mut MoveList<W>) -> Choices<W> {
        match self.simple_choices(mode, position) {
            Ok(choices) => choices,
            Err(capturers) => self.other_choices(mode, position, capturers, list),
        }
    }

    /// The legal moves if they are all simple, and otherwise the pieces whose chains must be walked.
    #[inline(always)]
    pub(super) fn simple_choices(&self, mode: Mode, position: &Position<W>) -> Result<Choices<W>, W> {
        if mode.men_only || (mode.plain && (position.own & position.kings).is_empty()) {
            return self.surveyed_choices(Mode { men_only: true, ..mode }, position);
        }
        self.surveyed_choices(mode, position)
    }

    #[inline(always)]
    fn surveyed_choices(&self, mode: Mode, position: &Position<W>) -> Result<Choices<W>, W> {
        let survey = self.survey(mode, position);
        if !mode.plain && self.has_side_rules && self.side_rules_apply(position, &survey) {
            return Err(W::EMPTY);
        }
        if survey.capturers().is_empty() {
            return Ok(Choices::steps(survey.steps));
        }
        Ok(Choices { targets: self.single_jumps(position, &survey)?, jumping: true, marks: W::EMPTY })
    }

    #[inline(always)]
    pub(super) fn other_choices(
        &self,
        mode: Mode,
        position: &Position<W>,
        capturers: W,
        list: &mut MoveList<W>,
    ) -> Choices<W> {
        // A copy lets the caller keep its own position in registers.
        let position = &{ *position };
        if !mode.plain && capturers.is_empty() {
            return self.choices_under_side_rules(position, list);
        }
        self.list_captures(position, capturers, &self.priority, list);
        Choices::NONE
    }

    /// Where the legal captures land, if each is one plain jump. Otherwise, the pieces to walk.
    #[inline(always)]
    pub(super) fn single_jumps(&self, position: &Position<W>, survey: &Survey<W>) -> Result<[W; 4], W> {
        let landings = each_way!(|way| self.shifted(self.shifted(survey.hoppers[way], way), way));
        let eventful = survey.springboards | self.eventful_landings[position.turn as usize];

        if ((union(landings) & eventful) | survey.walkers | (position.kings & self.ranked_kings)).is_empty() {
            return Ok(landings);
        }
        // Where the most pieces must be taken, a longer chain puts every single jump out of the running.
        let longer = union(each_way!(|way| self.shifted(self.shifted(landings[way] & eventful, way ^ 1), way ^ 1)));
        Err(if self.longer_chains_win && longer.any() && position.kings.is_empty() {
            longer | survey.walkers
        } else {
            survey.capturers()
        })
    }

    /// Whether the position is certain to have a legal move, and none that takes a piece.
    #[inline(always)]
    pub fn is_calm(&self, mode: Mode, position: &Position<W>) -> bool {
        let survey = self.survey(mode, position);
        let bitten = !mode.plain && self.has_side_rules && self.side_rules_bite(position);
        survey.capturers().is_empty() & union(survey.steps).any() & !bitten
    }

    /// How many quiet moves the side to move would have if no capture were due.
    pub fn mobility(&self, position: &Position<W>) -> u32 {
        self.native(
            #[inline(always)]
            move |_| Choices::steps(self.survey(Mode::GENERAL, position).steps).count() as u32,
        )
    }

    /// The squares from which a jump over one of `victims` would land on an empty square.
    /// Some are off the board or across its edge, and the caller masks them out.
    #[inline(always)]
    pub(super) fn take_offs(&self, victims: W, empty: W, direction: usize) -> W {
        self.shifted(self.shifted(empty, direction ^ 1) & victims, direction ^ 1)
    }

    #[inline(always)]
    pub(super) fn survey(&self, mode: Mode, position: &Position<W>) -> Survey<W> {
        let empty = self.board ^ position.occupied();
        let kings = if mode.men_only { W::EMPTY } else { position.own & position.kings };
        let men = position.own ^ kings;
        let mobility = &self.men[position.turn as usize];
        let prey = position.enemy & !(position.kings & self.shielded);
        let take_offs = each_way!(|way| self.take_offs(prey, empty, way) & mobility.jumps[way]);
        // On the diagonal grid, only the odd directions lead White's men forward, and only the even ones Black's.
        let is_backward = |way: usize| mode.plain && way.is_multiple_of(2) == (position.turn == Side::White);
        let mut survey = Survey {
            steps: each_way!(|way| if is_backward(way) {
                W::EMPTY
            } else {
                self.shifted(men & mobility.steps[way], way) & empty
            }),
            hoppers: each_way!(|way| take_offs[way] & men),
            springboards: union(take_offs),
            walkers: W::EMPTY,
        };
        let eight_ways = !mode.plain && self.eight_ways;
        if eight_ways {
            let take_offs = union(each_way!(|way| self.take_offs(prey, empty, way + 4) & mobility.jumps[way + 4]));
            survey.springboards |= take_offs;
            survey.walkers = take_offs & men;
        }
        if kings.any() {
            self.survey_kings(position, kings, empty, eight_ways, &mut survey);
        }
        survey
    }

    #[inline(always)]
    fn survey_kings(&self, position: &Position<W>, kings: W, empty: W, eight_ways: bool, survey: &mut Survey<W>) {
        let room = &self.short_kings;
        let take_offs = each_way!(|way| self.take_offs(position.enemy, empty, way) & room.jumps[way]);
        if self.flying.any() {
            for king in kings.squares() {
                let reach = each_way!(|way| self.reach(king, way, !empty));
                survey.steps = each_way!(|way| survey.steps[way] | reach[way]);
                let can_capture = union(each_way!(|way| (reach[way] | W::bit(king)) & take_offs[way])).any();
                survey.walkers |= select_unpredictable(can_capture, W::bit(king), W::EMPTY);
            }
        } else {
            survey.steps = each_way!(|way| survey.steps[way] | (self.shifted(kings & room.steps[way], way) & empty));
            survey.hoppers = each_way!(|way| survey.hoppers[way] | (take_offs[way] & kings));
            survey.springboards |= union(take_offs);
        }
        if eight_ways {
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
