//! How a recorded game ended.

use super::results::winner;
use super::{Entry, Reading, Recorded};
use crate::game::engine::MoveList;
use crate::game::history::{History, Outcome, Termination};
use crate::support::error::Result;

impl Entry {
    /// The result that the file gives, or else the one on the board. `None` for an illegal or unfinished game.
    pub fn outcome(&self) -> Result<Option<Outcome>> {
        let (Some(reading), Ok(game)) = (&self.reading, &self.checked) else { return Ok(None) };
        let on_the_board = if game.is_whole { last_position(reading, game)? } else { None };
        let Some(half_points) = self.raw.half_points() else { return Ok(on_the_board) };
        let winner = winner(&reading.variant.rules, half_points);
        let is_capped = self.raw.tag("Termination").is_some_and(|(name, _)| name == "ply-cap");
        let declared = match winner {
            Some(side) => Outcome::won(side, Termination::Resigned),
            None if is_capped => Outcome::drawn(Termination::PlyCap),
            None => Outcome::drawn(Termination::Agreed),
        };
        Ok(Some(on_the_board.filter(|outcome| outcome.winner() == winner).unwrap_or(declared)))
    }
}

/// What the rules say of the position after the last move.
fn last_position(Reading { engine, .. }: &Reading, game: &Recorded) -> Result<Option<Outcome>> {
    let mut history = History::new(engine, game.start);
    for mv in &game.moves {
        history.push(engine, mv);
    }
    history.options(engine, &mut MoveList::default())
}
