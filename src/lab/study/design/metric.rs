//! What a comparison measures. `docs/laboratory.md` defines each metric.

use crate::support::text::named_enum;

named_enum! {
    pub enum Metric {
        DrawRate = "draw_rate",
        FirstScore = "first_score",
        Plies = "plies",
        Skill = "skill",
        Branching = "branching",
        KingValue = "king_value",
        ForcedShare = "forced_share",
        LeadChanges = "lead_changes",
        ComebackRate = "comeback_rate",
        FirstKingPly = "first_king_ply",
        EndgamePlies = "endgame_plies",
        PiecesAt40 = "pieces_at_40",
        PiecesAt80 = "pieces_at_80",
        DrawRepetition = "draw_repetition",
        DrawEndgame = "draw_endgame",
        DrawKingMoves = "draw_king_moves",
        DrawNoCapture = "draw_no_capture",
        PlyCapRate = "ply_cap_rate",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// From 0 to 1.
    Share,
    Plies,
    Elo,
    Moves,
    Men,
    Pieces,
    PerGame,
}

impl Metric {
    /// The metrics that a report leads with.
    pub const MAIN: [Self; 6] =
        [Self::DrawRate, Self::FirstScore, Self::Plies, Self::Skill, Self::Branching, Self::KingValue];

    pub fn is_main(self) -> bool {
        Self::MAIN.contains(&self)
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::Plies | Self::FirstKingPly | Self::EndgamePlies => Unit::Plies,
            Self::Skill => Unit::Elo,
            Self::Branching => Unit::Moves,
            Self::KingValue => Unit::Men,
            Self::LeadChanges => Unit::PerGame,
            Self::PiecesAt40 | Self::PiecesAt80 => Unit::Pieces,
            _ => Unit::Share,
        }
    }

    /// A difference smaller than this, from a `baseline` value, is too small to care about.
    pub fn margin(self, baseline: f64) -> f64 {
        match (self, self.unit()) {
            (Self::ForcedShare, _) => 0.02,
            (_, Unit::Share) => 0.05,
            (_, Unit::Plies) => (0.05 * baseline).max(3.0),
            (_, Unit::Moves) => 0.05 * baseline,
            (_, Unit::Elo) => 25.0,
            (_, Unit::Men | Unit::PerGame) => 0.25,
            (_, Unit::Pieces) => 1.0,
        }
    }

    /// Whether it counts one way of ending, and so is left out of a study where no game ended so.
    pub fn is_cause(self) -> bool {
        self >= Self::DrawRepetition && self <= Self::PlyCapRate
    }
}
