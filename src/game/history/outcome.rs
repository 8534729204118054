//! How a game ended.

use crate::game::board::{Position, Side, Word};
use crate::game::rules::{Goal, Rules};
use crate::support::text::named_enum;

named_enum! {
    /// What ended a game. It displays as in the `termination` column of `games.csv`.
    #[non_exhaustive]
    pub enum Termination {
        /// A player had no piece left, or fewer than `win.min_pieces`.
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
        /// The players agreed a draw before any rule drew the game.
        Agreed = "agreed",
        /// An outside engine played an illegal move.
        IllegalMove = "illegal-move",
        /// An outside engine exited, or dropped its connection.
        Crash = "crash",
        /// A player overstepped its clock, or hung.
        Time = "time",
        /// An outside engine wrote far more than any game needs.
        Flood = "flood",
        /// A tournament's `[adjudication]` ended the game, or a comparison did once its result seemed plain.
        Adjudicated = "adjudicated",
        /// Drawn by `draw.blocked`: a player had pieces but no move.
        Stalemate = "stalemate",
        /// Won by `draw.material_lead`, where a rule would have drawn the game.
        Material = "material",
        /// A sweep or a design gave the game up, since a position had too many captures to list. It has no result.
        Unplayable = "unplayable",
    }
}

impl Termination {
    /// Whether it always leaves the game without a winner.
    pub(crate) fn is_draw(self) -> bool {
        matches!(
            self,
            Self::Repetition
                | Self::Endgame
                | Self::KingMoves
                | Self::NoCapture
                | Self::PlyCap
                | Self::Agreed
                | Self::Stalemate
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
    pub(crate) fn without_moves<W: Word>(rules: &Rules, position: &Position<W>) -> Self {
        let stuck = if rules.is_wiped_out(position.own) { Termination::Captured } else { Termination::Blocked };
        let (winner, termination) = match rules.win.goal {
            Goal::FirstKing if (position.enemy & position.kings).any() => (!position.turn, Termination::FirstKing),
            Goal::FirstKing if position.kings.any() => (position.turn, Termination::FirstKing),
            _ if rules.draw.blocked && stuck == Termination::Blocked => return Self::drawn(Termination::Stalemate),
            Goal::Giveaway => (position.turn, stuck),
            _ => (!position.turn, stuck),
        };
        Self::won(winner, termination)
    }

    /// The outcome of a position in which the draw rule `rule` ends the game.
    #[inline(always)]
    pub(crate) fn by_draw_rule<W: Word>(rules: &Rules, position: &Position<W>, rule: Termination) -> Self {
        winner_on_material(rules, position).map_or(Self::drawn(rule), |side| Self::won(side, Termination::Material))
    }

    /// The result and its cause, as a sentence with no full stop.
    pub(crate) fn in_words(&self, rules: &Rules) -> String {
        let Some(winner) = self.winner else {
            let cause = match self.termination {
                Termination::Repetition => "by repetition",
                Termination::Endgame => "by the rule for this ending",
                Termination::KingMoves => "after too many moves by kings alone",
                Termination::NoCapture => "after too many moves with no capture",
                Termination::Stalemate => "since the side to move has no move",
                Termination::PlyCap => "at the cap on a game's length",
                Termination::Adjudicated => "by adjudication",
                _ => "by agreement",
            };
            return format!("Drawn {cause}");
        };
        let (loser, stuck) =
            ((!winner).title(), if rules.win.goal == Goal::Giveaway { winner } else { !winner }.title());
        let cause = match self.termination {
            Termination::Captured if rules.win.min_pieces > 1 => format!("{stuck} has too few pieces left"),
            Termination::Captured => format!("{stuck} has no pieces left"),
            Termination::Blocked => format!("{stuck} has no move"),
            Termination::FirstKing => "it has the first king".into(),
            Termination::Material => "a rule has ended the game, and the material decides it".into(),
            Termination::Resigned => format!("{loser} resigned"),
            Termination::Time => format!("{loser} ran out of time"),
            Termination::Adjudicated => "the game was adjudicated".into(),
            other => format!("{loser} forfeited ({other})"),
        };
        format!("{} wins, since {cause}", winner.title())
    }

    /// 1 if `side` won, -1 if it lost, and 0 for a draw.
    #[inline(always)]
    pub(crate) fn sign_for(&self, side: Side) -> i32 {
        self.winner.map_or(0, |winner| if winner == side { 1 } else { -1 })
    }
}

/// The side that `draw.material_lead` would give the game to, if a draw rule ended it here.
#[inline(always)]
pub fn winner_on_material<W: Word>(rules: &Rules, position: &Position<W>) -> Option<Side> {
    if rules.draw.material_lead == 0 {
        return None;
    }
    let [own, enemy] = [position.own, position.enemy].map(|pieces| pieces.count() + (pieces & position.kings).count());
    let mover_wins = (own > enemy) != (rules.win.goal == Goal::Giveaway);
    (own.abs_diff(enemy) >= rules.draw.material_lead).then_some(if mover_wins { position.turn } else { !position.turn })
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.winner {
            Some(side) => write!(f, "{} wins ({})", side.title(), self.termination),
            None => write!(f, "a draw ({})", self.termination),
        }
    }
}
