//! What a comparison measures. `docs/laboratory.md` defines each metric.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::support::stats::exchange_rate;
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
        // The ways of ending stand together, from here to `PlyCapRate`.
        DrawRepetition = "draw_repetition",
        DrawEndgame = "draw_endgame",
        DrawKingMoves = "draw_king_moves",
        DrawNoCapture = "draw_no_capture",
        DrawStalemate = "draw_stalemate",
        WonOnMaterial = "won_on_material",
        PlyCapRate = "ply_cap_rate",
        DecisiveRate = "decisive_rate",
        WonPlies = "won_plies",
        DrawnPlies = "drawn_plies",
        Minutes = "minutes",
        FinishRate = "finish_rate",
        OpeningVariety = "opening_variety",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// From 0 to 1.
    Share,
    Plies,
    Minutes,
    Elo,
    Moves,
    Men,
    Pieces,
    PerGame,
}

impl Metric {
    /// What a comparison is asked: more decisive, fairer, shorter, more skilful?
    pub const QUESTIONS: [Self; 4] = [Self::DecisiveRate, Self::FirstScore, Self::Plies, Self::Skill];
    /// The metrics that a report leads with.
    pub const MAIN: [Self; 7] = [
        Self::DrawRate,
        Self::DecisiveRate,
        Self::FirstScore,
        Self::Plies,
        Self::Skill,
        Self::Branching,
        Self::KingValue,
    ];
    /// Those that need only a game's result, so that an adjudicated game counts.
    pub const RESULTS: [Self; 3] = [Self::DrawRate, Self::DecisiveRate, Self::FirstScore];

    pub fn is_main(self) -> bool {
        Self::MAIN.contains(&self)
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::Plies | Self::FirstKingPly | Self::EndgamePlies | Self::WonPlies | Self::DrawnPlies => Unit::Plies,
            Self::Minutes => Unit::Minutes,
            Self::Skill => Unit::Elo,
            Self::Branching | Self::OpeningVariety => Unit::Moves,
            Self::KingValue => Unit::Men,
            Self::LeadChanges => Unit::PerGame,
            Self::PiecesAt40 | Self::PiecesAt80 => Unit::Pieces,
            Self::DrawRate | Self::DecisiveRate | Self::FirstScore | Self::FinishRate => Unit::Share,
            Self::ForcedShare | Self::ComebackRate | Self::WonOnMaterial | Self::PlyCapRate => Unit::Share,
            Self::DrawRepetition | Self::DrawEndgame | Self::DrawKingMoves => Unit::Share,
            Self::DrawNoCapture | Self::DrawStalemate => Unit::Share,
        }
    }

    /// The least and the most that it can be, whatever the rules.
    pub fn range(self) -> [f64; 2] {
        /// A lead of this much scores 99%, and no comparison has the games to measure more.
        const MOST_ELO: f64 = 800.0;
        match self.unit() {
            Unit::Share => [0.0, 1.0],
            Unit::Elo => [-MOST_ELO, MOST_ELO],
            Unit::Men => [0.0, exchange_rate::LIMIT],
            Unit::Moves => [1.0, f64::MAX],
            _ => [0.0, f64::MAX],
        }
    }

    /// A difference smaller than this, from a `baseline` value, is too small to care about.
    pub fn margin(self, baseline: f64) -> f64 {
        match (self, self.unit()) {
            (Self::ForcedShare, _) => 0.02,
            (_, Unit::Share) => 0.05,
            (_, Unit::Plies) => (0.05 * baseline).max(3.0),
            (_, Unit::Moves | Unit::Minutes) => 0.05 * baseline,
            (_, Unit::Elo) => 25.0,
            (_, Unit::Men | Unit::PerGame) => 0.25,
            (_, Unit::Pieces) => 1.0,
        }
    }

    /// Whether it counts one way of ending, and so is left out of a comparison where no game ended so.
    pub fn is_cause(self) -> bool {
        self >= Self::DrawRepetition && self <= Self::PlyCapRate
    }
}

/// How plies become minutes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pace {
    pub seconds_a_ply: f64,
    /// `finish_rate` is the share of games that end within this many minutes.
    pub within_minutes: f64,
}

impl Pace {
    pub const RANGE: RangeInclusive<f64> = 0.01..=100_000.0;
}

impl Default for Pace {
    fn default() -> Self {
        Self { seconds_a_ply: 5.0, within_minutes: 15.0 }
    }
}
