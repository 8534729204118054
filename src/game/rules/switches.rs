//! Every rule switch, declared once: its type, default, values and meaning. Parsing, the schema, words,
//! relevance, identity and the reasons for an illegal move all follow from this. A new switch's
//! default must be the behaviour without it. `docs/rules.md` is the reference.

use super::choices::{Goal, Landing, MidChain, Preference, Removal};
use super::declaration::{
    Declaration, Meaning, Mixtures, Role, Stated, Values, choice, choices, count, endgames, flag, occurrences,
    position, size, switches,
};
use super::endgame::EndgameRule;
use super::value::{Setting, Value};
use crate::game::board::{Geometry, Grid, LongDiagonal, Side};
use crate::support::text::counted;

pub const MAX_DRAW_MOVES: u32 = 10_000;

switches! {
    board: Board {
        size: [u32; 2] = [10, 10], size(), Meaning {
            question: "How large is the board?",
            words: |s| format!("the board is {}×{}", s.board.size[0], s.board.size[1]),
            role: Role::Board,
            inert: never,
            stated: Stated::UnlessInert,
        };
        rows: Option<u32> = None, count(1..=16).or_else(|s| Value::Count(s.default_rows())), Meaning {
            question: "How many rows of men does each side have?",
            words: |s| format!("each side has {} of men", counted(s.rows().into(), "row")),
            role: Role::Start,
            inert: with_a_set_position,
            stated: Stated::UnlessInert,
        };
        empty_back_rows: u32 = 0, count(0..=6), Meaning {
            question: "How many rows stay empty behind the men?",
            words: |s| match s.board.empty_back_rows {
                0 => "the men start from the back row".into(),
                rows => format!("each side starts with {} empty behind its men", counted(rows.into(), "row")),
            },
            role: Role::Start,
            inert: with_a_set_position,
            stated: Stated::IfChanged,
        };
        long_diagonal: LongDiagonal = LongDiagonal::Left, choice(), Meaning {
            question: "On which side of White does the long diagonal start?",
            words: |s| format!("the long diagonal starts on White's {}", s.board.long_diagonal),
            role: Role::Board,
            inert: |sets| match sets.all(is_orthogonal) {
                true => Some("every square is played on"),
                false => sets.all(has_rows_of_men).then_some("a mirror image plays the same game"),
            },
            stated: Stated::If(|s| !is_orthogonal(s)),
        };
        first: Side = Side::White, choice(), Meaning {
            question: "Who moves first?",
            words: |s| format!("{} moves first", s.board.first.title()),
            role: Role::Start,
            inert: |sets| {
                // With an odd width and an even height, one side has corner squares and the other has none.
                let sides_alike = sets.all(is_orthogonal) || sets.all(|s| s.board.size.map(|side| side % 2) != [1, 0]);
                let only_colours = sides_alike && sets.all(has_rows_of_men);
                with_a_set_position(sets).or(only_colours.then_some("the two sides are alike, so it only swaps their colours"))
            },
            stated: Stated::If(has_rows_of_men),
        };
        start: Option<String> = None, position(), Meaning {
            question: "Does play start from a set position?",
            words: |s| format!("play starts from {}", s.board.start.as_deref().unwrap_or("full rows of men")),
            role: Role::Start,
            inert: never,
            stated: Stated::IfChanged,
        };
        grid: Grid = Grid::Diagonal, choice(), Meaning {
            question: "Is the game played on the diagonals, or on every square?",
            words: |s| either(is_orthogonal(s), "pieces move along rows and columns, on every square", "pieces move diagonally"),
            role: Role::Board,
            inert: never,
            stated: Stated::UnlessInert,
        };
    }
    men: Men {
        capture_backward: bool = true, flag(), Meaning {
            question: "Can men capture backward?",
            words: |s| either(s.men.capture_backward, "men can capture backward", "men cannot capture backward"),
            role: suspect(1),
            inert: never,
            stated: Stated::UnlessInert,
        };
        capture_kings: bool = true, flag(), Meaning {
            question: "Can men capture kings?",
            words: |s| either(s.men.capture_kings, "men can capture kings", "men cannot capture kings"),
            role: suspect(2),
            inert: without_kings,
            stated: Stated::IfChanged,
        };
    }
    kings: Kings {
        flying: bool = true, flag(), Meaning {
            question: "Do kings move any distance?",
            words: |s| either(s.kings.flying, "kings move and capture from any distance", "kings move one square at a time"),
            role: suspect(10),
            inert: never,
            stated: Stated::UnlessInert,
        };
        landing: Landing = Landing::Continuing, choice(), Meaning {
            question: "Where may a flying king land behind its victim?",
            words: |s| String::from(match s.kings.landing {
                Landing::Continuing => "a capturing king must land where it can go on capturing, if it can",
                Landing::Any => "a capturing king may land on any free square, even to end its chain",
                Landing::Adjacent => "a capturing king lands right behind its victim",
                Landing::AdjacentAfterKing => "a king whose last victim is a king stops right behind it",
            }),
            role: suspect(7),
            inert: with_short_kings,
            stated: Stated::UnlessInert,
        };
        max_run: u32 = 0, count(0..=250), Meaning {
            question: "How many quiet moves may one king make in a row?",
            words: |s| match s.kings.max_run {
                0 => "a king may move any number of times in a row".into(),
                moves => format!("one king may make at most {} in a row while its owner has men", counted(moves.into(), "quiet move")),
            },
            role: Role::Moves { suspect: Some(3), unsolvable: Some("a position's value depends on each king's run") },
            inert: without_kings,
            stated: Stated::IfChanged,
        };
    }
    capture: Capture {
        compulsory: bool = true, flag(), Meaning {
            question: "Must a player capture who can?",
            words: |s| either(s.capture.compulsory, "capturing is compulsory", "capturing is optional"),
            role: suspect(14),
            inert: never,
            stated: Stated::UnlessInert,
        };
        huffing: bool = false, flag(), Meaning {
            question: "May a piece that misses a capture be removed?",
            words: |s| either(s.capture.huffing, "a piece that misses a capture may be huffed", "there is no huffing"),
            role: Role::Moves { suspect: None, unsolvable: Some("a position's value depends on its marks") },
            inert: never,
            stated: Stated::IfChanged,
        };
        maximum: bool = true, flag(), Meaning {
            question: "Must a capture take the most pieces?",
            words: |s| either(s.capture.maximum, "a capture must take the most pieces", "a capture need not take the most pieces"),
            role: suspect(5),
            inert: never,
            stated: Stated::UnlessInert,
        };
        prefer: Vec<Preference> = Vec::new(), choices(), Meaning {
            question: "Do kings give a capture priority?",
            words: |s| match &s.capture.prefer.iter().map(|filter| filter.words()).collect::<Vec<_>>()[..] {
                [] => "kings give a capture no priority".into(),
                filters => format!("priority goes to the capture that {}", filters.join(", then that ")),
            },
            role: suspect(4),
            inert: never,
            stated: Stated::IfChanged,
        };
        removal: Removal = Removal::End, choice(), Meaning {
            question: "When do jumped pieces leave the board?",
            words: |s| String::from(match s.capture.removal {
                Removal::End => "jumped pieces stay in the way until the move is over",
                Removal::Immediate => "jumped pieces leave the board at once",
            }),
            role: suspect(8),
            inert: with_short_kings,
            stated: Stated::UnlessInert,
        };
        reverse: bool = false, flag(), Meaning {
            question: "May a chain of captures turn straight back?",
            words: |s| either(s.capture.reverse, "a chain may turn back on its own line", "a chain may not turn back on its own line"),
            role: suspect(9),
            inert: |sets| {
                let is_blocked = sets.all(|s| s.capture.removal == Removal::End);
                with_short_kings(sets).or(is_blocked.then_some("the jumped piece blocks the way back"))
            },
            stated: Stated::IfChanged,
        };
        orthogonal: bool = false, flag(), Meaning {
            question: "Do captures also run along rows and columns?",
            words: |s| either(s.capture.orthogonal, "captures also run along rows and columns", "captures follow the lines that moves do"),
            role: suspect(11),
            inert: |sets| sets.all(is_orthogonal).then_some("the grid is orthogonal already"),
            stated: Stated::IfChanged,
        };
    }
    crowning: Crowning {
        mid_chain: MidChain = MidChain::Pass, choice(), Meaning {
            question: "What becomes of a man that reaches the far row in a capture?",
            words: |s| String::from(match s.crowning.mid_chain {
                MidChain::Pass => "a man is crowned only if its capture ends on the far row",
                MidChain::Stop => "a man that reaches the far row in a capture is crowned and stops",
                MidChain::Continue => "a man that reaches the far row in a capture goes on as a king",
            }),
            role: suspect(6),
            inert: never,
            stated: Stated::UnlessInert,
        };
        pool: bool = false, flag(), Meaning {
            question: "Does a crowning give the opponent a captured man back?",
            words: |s| either(s.crowning.pool, "each crowning gives the opponent a captured man back", "captured pieces never return"),
            role: Role::Moves { suspect: Some(12), unsolvable: Some("returned men lead to positions with more pieces") },
            inert: never,
            stated: Stated::IfChanged,
        };
    }
    draw: Draw {
        king_moves: u32 = 25, count(0..=MAX_DRAW_MOVES), Meaning {
            question: "After how many moves each by kings alone is a game drawn?",
            words: |s| match s.draw.king_moves {
                0 => "king moves are not counted towards a draw".into(),
                moves => format!("a game is drawn after {} each by kings alone with no capture", counted(moves.into(), "move")),
            },
            role: Role::Draws,
            inert: without_kings,
            stated: Stated::UnlessInert,
        };
        no_capture_moves: u32 = 0, count(0..=MAX_DRAW_MOVES), Meaning {
            question: "After how many moves each with no capture is a game drawn?",
            words: |s| match s.draw.no_capture_moves {
                0 => "moves without a capture are not counted towards a draw".into(),
                moves => format!("a game is drawn after {} each with no capture", counted(moves.into(), "move")),
            },
            role: Role::Draws,
            inert: never,
            stated: Stated::IfChanged,
        };
        repetitions: u32 = 3, occurrences(100), Meaning {
            question: "How many times must a position stand to draw the game?",
            words: |s| match s.draw.repetitions {
                0 => "repetition is not a draw".into(),
                times => format!("the same position {times} times is a draw"),
            },
            role: Role::Draws,
            inert: never,
            stated: Stated::UnlessInert,
        };
        endgames: Vec<EndgameRule> = vec![EndgameRule::lone_king(3, 16), EndgameRule::lone_king(2, 5)], endgames(), Meaning {
            question: "Which endings are drawn for their material?",
            words: |s| match &s.draw.endgames[..] {
                [] => "no ending is drawn for its material".into(),
                rules => rules.iter().map(EndgameRule::words).collect::<Vec<_>>().join("; "),
            },
            role: Role::Draws,
            inert: never,
            stated: Stated::UnlessInert,
        };
    }
    win: Win {
        goal: Goal = Goal::LastMove, choice(), Meaning {
            question: "What wins the game?",
            words: |s| String::from(match s.win.goal {
                Goal::LastMove => "a player with no move loses",
                Goal::Giveaway => "a player with no move wins",
                Goal::FirstKing => "the first to crown a man wins, and a player with no move loses",
            }),
            role: suspect(13),
            inert: never,
            stated: Stated::UnlessInert,
        };
    }
}

const fn suspect(turn: u8) -> Role {
    Role::Moves { suspect: Some(turn), unsolvable: None }
}

fn either(on: bool, yes: &str, no: &str) -> String {
    if on { yes } else { no }.to_owned()
}

fn is_orthogonal(switches: &Switches) -> bool {
    switches.board.grid == Grid::Orthogonal
}

fn has_rows_of_men(switches: &Switches) -> bool {
    switches.board.start.is_none()
}

fn never(_: Mixtures<Switches>) -> Option<&'static str> {
    None
}

fn with_a_set_position(sets: Mixtures<Switches>) -> Option<&'static str> {
    sets.all(|s| !has_rows_of_men(s)).then_some("board.start replaces it")
}

fn with_short_kings(sets: Mixtures<Switches>) -> Option<&'static str> {
    sets.all(|s| !s.kings.flying).then_some("it affects only flying kings")
}

fn without_kings(sets: Mixtures<Switches>) -> Option<&'static str> {
    sets.all(|s| s.win.goal == Goal::FirstKing).then_some("the first king ends the game")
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
