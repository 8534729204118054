//! Calls the result of a comparison's game by its material. A call may be wrong, and comparisons correct for that
//! from the games that they play out, so these rules decide only how much time is saved.

use crate::game::board::{Position, Side, Word};
use crate::game::history::{History, Outcome, Termination, winner_on_material};
use crate::game::rules::{Goal, Rules};

/// A side with a king wins once it has stayed this many pieces ahead for that many plies.
const WINNING_LEAD: u32 = 4;
const WINNING_PLIES: usize = 4;
/// With a king on each side, a game is drawn once it has had so few pieces for that many plies.
const BARE_PIECES: u32 = 3;
const BARE_PLIES: usize = 8;
/// It is also drawn once only kings have moved, taking nothing, for this many plies.
const IDLE_PLIES: usize = 24;

pub fn adjudicate<W: Word>(rules: &Rules, history: &History<W>) -> Option<Outcome> {
    let now = history.position();
    let has_king = |side| (now.pieces(side) & now.kings).any();
    let ago = |plies: usize| history.plies().checked_sub(plies).map(|ply| history.position_at(ply));
    let leads = |position: &Position<W>, side: Side| {
        position.pieces(side).count() >= position.pieces(!side).count() + WINNING_LEAD
    };
    let is_winning = |&side: &Side| {
        has_king(side) && (0..=WINNING_PLIES).all(|plies| ago(plies).is_some_and(|then| leads(then, side)))
    };
    if let Some(side) = Side::BOTH.into_iter().find(is_winning) {
        return (rules.win.goal == Goal::LastMove).then(|| Outcome::won(side, Termination::Adjudicated));
    }
    let men_and_kings = |position: &Position<W>| (position.occupied() & !position.kings, position.kings.count());
    let is_bare = ago(BARE_PLIES).is_some_and(|then| then.occupied().count() <= BARE_PIECES);
    let is_idle = ago(IDLE_PLIES).is_some_and(|then| men_and_kings(then) == men_and_kings(now));
    // A short king loses to one extra piece, but a flying king can often hold the draw.
    let can_hold = rules.kings.flying || now.own.count() == now.enemy.count();
    (Side::BOTH.into_iter().all(has_king) && can_hold && (is_bare || is_idle)).then(|| {
        match winner_on_material(rules, now) {
            Some(side) => Outcome::won(side, Termination::Adjudicated),
            None => Outcome::drawn(Termination::Adjudicated),
        }
    })
}
