//! The reasons for which a switch can have no effect on play.

use super::choices::{Goal, Preference};
use super::declaration::Mixtures;
use super::directions::Line;
use super::switches::Switches;
use crate::game::board::Grid;

pub fn is_orthogonal(switches: &Switches) -> bool {
    switches.board.grid == Grid::Orthogonal
}

pub fn has_rows_of_men(switches: &Switches) -> bool {
    switches.board.start.is_none()
}

pub fn never(_: Mixtures<Switches>) -> Option<&'static str> {
    None
}

pub fn with_a_set_position(sets: Mixtures<Switches>) -> Option<&'static str> {
    sets.all(|s| !has_rows_of_men(s)).then_some("board.start replaces it")
}

pub fn with_short_kings(sets: Mixtures<Switches>) -> Option<&'static str> {
    sets.all(|s| !s.kings.flying).then_some("it affects only flying kings")
}

/// Under huffing a capture that priority forbids can still be played, so there it matters whether it may stop short.
pub fn with_priority_for_longer_chains(sets: Mixtures<Switches>) -> Option<&'static str> {
    let by_value = |s: &Switches| s.capture.prefer.contains(&Preference::MostValue);
    let prefers_longer = sets.all(|s| s.capture.maximum) || sets.all(by_value);
    (prefers_longer && sets.all(|s| !s.capture.huffing)).then_some("priority already demands the whole chain")
}

pub fn without_kings(sets: Mixtures<Switches>) -> Option<&'static str> {
    sets.all(|s| s.win.goal == Goal::FirstKing).then_some("the first king ends the game")
}

pub fn with_straight_captures(sets: Mixtures<Switches>) -> Option<&'static str> {
    let is_straight = |lines: &Option<Vec<Line>>| lines.as_ref().is_none_or(|lines| lines.contains(&Line::Straight));
    sets.all(|s| is_orthogonal(s) && is_straight(&s.men.captures) && is_straight(&s.kings.captures))
        .then_some("the grid is orthogonal already")
}

pub fn without_draw_rules(sets: Mixtures<Switches>) -> Option<&'static str> {
    let counts = |s: &Switches| [s.draw.king_moves, s.draw.no_capture_moves, s.draw.repetitions];
    sets.all(|s| counts(s) == [0; 3] && s.draw.endgames.is_empty()).then_some("no rule draws a game")
}
