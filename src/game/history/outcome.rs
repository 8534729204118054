//! How a game ended.

use crate::game::board::{Position, Side, Word};
use crate::game::rules::{Goal, Switches};
use crate::support::text::named_enum;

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
        /// A player gave up before the end.
        Resigned = "resigned",
        /// A recorded game was drawn before any rule drew it.
        Agreed = "agreed",
        /// An outside engine played an illegal move.
        IllegalMove = "illegal-move",
        /// An outside engine exited, or dropped its connection.
        Crash = "crash",
        /// A player overstepped its clock, or hung.
        Time = "time",
        /// An outside engine wrote far more than any game needs.
        Flood = "flood",
        /// A comparison stopped the game once its result seemed plain.
        Adjudicated = "adjudicated",
    }
}

impl Termination {
    /// Whether it always leaves the game without a winner.
    pub(crate) fn is_draw(self) -> bool {
        matches!(
            self,
            Self::Repetition | Self::Endgame | Self::KingMoves | Self::NoCapture | Self::PlyCap | Self::Agreed
        )
    }

    /// Whether the loser broke down, rather than being outplayed.
    pub(crate) fn is_forfeit(self) -> bool {
        matches!(self, Self::IllegalMove | Self::Crash | Self::Time | Self::Flood)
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

    pub(crate) fn won(winner: Side, termination: Termination) -> Self {
        Self { winner: Some(winner), termination }
    }

    /// The outcome of a position in which the engine gives no move.
    #[inline(always)]
    pub(crate) fn without_moves<W: Word>(switches: &Switches, position: &Position<W>) -> Self {
        let stuck = if position.own.is_empty() { Termination::Captured } else { Termination::Blocked };
        let (winner, termination) = match switches.win.goal {
            Goal::FirstKing if (position.enemy & position.kings).any() => (!position.turn, Termination::FirstKing),
            Goal::FirstKing if position.kings.any() => (position.turn, Termination::FirstKing),
            Goal::Giveaway => (position.turn, stuck),
            _ => (!position.turn, stuck),
        };
        Self::won(winner, termination)
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.winner {
            Some(side) => write!(f, "{} wins ({})", side.title(), self.termination),
            None => write!(f, "a draw ({})", self.termination),
        }
    }
}
