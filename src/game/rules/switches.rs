//! Every rule switch and its default. `docs/rules.md` gives their meaning.

use super::EndgameRule;
use crate::game::board::{Geometry, Grid, LongDiagonal, Side};
use crate::support::text::named_enum;

named_enum! {
    /// Where a flying king lands behind its victim.
    pub enum Landing {
        Continuing = "continuing",
        Any = "any",
        Adjacent = "adjacent",
        AdjacentAfterKing = "adjacent-after-king",
    }
}

named_enum! {
    /// A filter on the captures that are legal.
    pub enum Preference {
        WithKing = "with-king",
        MostKings = "most-kings",
        EarliestKing = "earliest-king",
        MostValue = "most-value",
    }
}

named_enum! {
    /// When a jumped piece leaves the board.
    pub enum Removal {
        End = "end",
        Immediate = "immediate",
    }
}

named_enum! {
    /// What becomes of a man that reaches the far row during a capture.
    pub enum MidChain {
        Pass = "pass",
        Stop = "stop",
        Continue = "continue",
    }
}

named_enum! {
    /// What wins.
    pub enum Goal {
        LastMove = "last-move",
        Giveaway = "giveaway",
        FirstKing = "first-king",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Switches {
    pub board: Board,
    pub men: Men,
    pub kings: Kings,
    pub capture: Capture,
    pub crowning: Crowning,
    pub draw: Draw,
    pub goal: Goal,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// Width and height.
    pub size: [u32; 2],
    /// `None` follows the size.
    pub rows: Option<u32>,
    pub empty_back_rows: u32,
    pub long_diagonal: LongDiagonal,
    pub first: Side,
    pub start: Option<String>,
    pub grid: Grid,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Men {
    pub capture_backward: bool,
    pub capture_kings: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Kings {
    pub flying: bool,
    pub landing: Landing,
    pub max_run: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Capture {
    pub compulsory: bool,
    pub huffing: bool,
    pub maximum: bool,
    pub prefer: Vec<Preference>,
    pub removal: Removal,
    pub reverse: bool,
    pub orthogonal: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Crowning {
    pub mid_chain: MidChain,
    pub pool: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    pub king_moves: u32,
    pub no_capture_moves: u32,
    pub repetitions: u32,
    pub endgames: Vec<EndgameRule>,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            board: Board {
                size: [10, 10],
                rows: None,
                empty_back_rows: 0,
                long_diagonal: LongDiagonal::Left,
                first: Side::White,
                start: None,
                grid: Grid::Diagonal,
            },
            men: Men { capture_backward: true, capture_kings: true },
            kings: Kings { flying: true, landing: Landing::Continuing, max_run: 0 },
            capture: Capture {
                compulsory: true,
                huffing: false,
                maximum: true,
                prefer: Vec::new(),
                removal: Removal::End,
                reverse: false,
                orthogonal: false,
            },
            crowning: Crowning { mid_chain: MidChain::Pass, pool: false },
            draw: Draw {
                king_moves: 25,
                no_capture_moves: 0,
                repetitions: 3,
                endgames: vec![EndgameRule::lone_king(3, 16), EndgameRule::lone_king(2, 5)],
            },
            goal: Goal::LastMove,
        }
    }
}

impl Switches {
    pub fn geometry(&self) -> Geometry {
        Geometry::new(self.board.size, self.board.grid, self.board.long_diagonal)
    }

    /// Rows of men a side.
    pub fn rows(&self) -> u32 {
        self.board.rows.unwrap_or_else(|| self.default_rows())
    }

    pub fn default_rows(&self) -> u32 {
        ((self.board.size[1] - 2) / 2).saturating_sub(self.board.empty_back_rows).max(1)
    }

    /// Whether captures also run along the rows and columns of a diagonal grid.
    pub fn captures_eight_ways(&self) -> bool {
        self.capture.orthogonal && self.board.grid == Grid::Diagonal
    }

    /// Whether a player may pass over a capture, at a price or not.
    pub fn captures_can_be_missed(&self) -> bool {
        self.capture.huffing || !self.capture.compulsory
    }
}
