//! How a game ended.

use crate::board::{Position, Side, Word};
use crate::rules::{Goal, Switches};
use crate::text::named_enum;

named_enum! {
    /// What ended a game. It displays as in the `termination` column of `games.csv`.
    #[non_exhaustive]
    pub enum Termination {
        /// A player had no piece left.
        Captured = "captured",
        /// A player had pieces but no move.
        Blocked = "blocked",
        /// A player crowned a man under `win.goal = "first-king"`.
        FirstKing = "first-king",
        /// Drawn by `draw.repetitions`.
        Repetition = "repetition",
        /// Drawn by `draw.endgames`.
        Endgame = "endgame",
        /// Drawn by `draw.king_moves`.
        KingMoves = "king-moves",
        /// Drawn by `draw.no_capture_moves`.
        NoCapture = "no-capture",
        /// Stopped at a tournament's `max_plies`, and scored as a draw.
        PlyCap = "ply-cap",
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    winner: Option<Side>,
    termination: Termination,
}

impl Outcome {
    /// The side that won, or `None` for a draw.
    pub fn winner(&self) -> Option<Side> {
        self.winner
    }

    /// What ended the game.
    pub fn termination(&self) -> Termination {
        self.termination
    }

    pub(crate) fn drawn(termination: Termination) -> Self {
        Self { winner: None, termination }
    }

    /// The outcome of a position in which the engine gives no move.
    #[inline(always)]
    pub(crate) fn without_moves<W: Word>(switches: &Switches, position: &Position<W>) -> Self {
        let stuck = if position.own.is_empty() { Termination::Captured } else { Termination::Blocked };
        let (winner, termination) = match switches.goal {
            Goal::FirstKing if (position.enemy & position.kings).any() => (!position.turn, Termination::FirstKing),
            Goal::FirstKing if position.kings.any() => (position.turn, Termination::FirstKing),
            Goal::Giveaway => (position.turn, stuck),
            _ => (!position.turn, stuck),
        };
        Self { winner: Some(winner), termination }
    }
}
