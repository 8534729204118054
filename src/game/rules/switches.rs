//! Every rule switch, declared once: its type, default, values and meaning. Parsing, the schema, words,
//! relevance, identity and the reasons for an illegal move all follow from this. A new switch's
//! default must be the behaviour without it. `docs/rules.md` is the reference.

use itertools::Itertools;

use super::choices::{Goal, Landing, MidChain, Preference, Removal};
use super::declaration::{
    Declaration, Meaning, Mixtures, Role, Setting, Stated, Value, Values, choice, choices, count, endgames, flag,
    occurrences, position, set, size, switches,
};
use super::directions::{Line, Step};
use super::endgame::EndgameRule;
use crate::game::board::{Geometry, Grid, LongDiagonal, Side};
use crate::support::text::{Named, counted};

pub const MAX_DRAW_MOVES: u32 = 10_000;
const MAX_PIECES_A_SIDE: u32 = 128;

switches! {
    board: Board {
        size: [u32; 2] = [10, 10], size(), Meaning {
            question: "How large is the board?",
            words: |s| format!("the board is {}×{}", s.board.size[0], s.board.size[1]),
            role: Role::Board,
            inert: never,
            stated: Stated::UnlessInert,
        };
        rows: Option<u32> = None, count(1..=16, &[1, 2, 3, 4, 5]).or_else(|s| Value::Count(s.default_rows())), Meaning {
            question: "How many rows of men does each side have?",
            words: |s| format!("each side has {} of men", counted(s.rows().into(), "row")),
            role: Role::Start,
            inert: with_a_set_position,
            stated: Stated::UnlessInert,
        };
        empty_back_rows: u32 = 0, count(0..=6, &[0, 1]), Meaning {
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
            question: "Is the game played on the squares of one colour, or on every square?",
            words: |s| either(is_orthogonal(s), "every square is played on", "only the dark squares are played on"),
            role: Role::Board,
            inert: never,
            stated: Stated::UnlessInert,
        };
    }
    men: Men {
        steps: Option<Vec<Step>> = None, set().or_else(|s| names(&Step::usual(s.board.grid))), Meaning {
            question: "Which ways does a man step?",
            words: |s| format!("men step {}", Step::words(&s.directions().men_steps)),
            role: suspect(16),
            inert: never,
            stated: Stated::UnlessInert,
        };
        line_moves: bool = false, flag(), Meaning {
            question: "May a man pass over a line of its own men?",
            words: |s| either(
                s.men.line_moves,
                "a man may pass over an unbroken line of its own men (not kings), to the free square beyond",
                "a man cannot pass over its own men",
            ),
            role: suspect(17),
            inert: never,
            stated: Stated::IfChanged,
        };
        captures: Option<Vec<Line>> = None, set().or_else(lines_of_the_grid), Meaning {
            question: "Along which lines does a man capture?",
            words: |s| format!("men capture {}", Line::words(&s.directions().men_captures)),
            role: suspect(18),
            inert: never,
            stated: Stated::UnlessInert,
        };
        capture_backward: bool = true, flag(), Meaning {
            question: "Can men capture backward?",
            words: |s| either(s.men.capture_backward, "men can capture backward", "men cannot capture backward"),
            role: suspect(1),
            inert: never,
            stated: Stated::UnlessInert,
        };
        first_jump_backward: bool = true, flag(), Meaning {
            question: "May a man's first jump go backward?",
            words: |s| either(
                s.men.first_jump_backward,
                "a man's first jump may go any way that its later ones may",
                "a man's first jump may not go backward, though later ones may",
            ),
            role: suspect(15),
            inert: |sets| sets.all(|s| !s.men.capture_backward).then_some("men never capture backward"),
            stated: Stated::IfChanged,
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
        steps: Option<Vec<Line>> = None, set().or_else(lines_of_the_grid), Meaning {
            question: "Along which lines does a king move?",
            words: |s| format!("kings move {}", Line::words(&s.directions().king_steps)),
            role: suspect(19),
            inert: without_kings,
            stated: Stated::UnlessInert,
        };
        captures: Option<Vec<Line>> = None, set().or_else(lines_of_the_grid), Meaning {
            question: "Along which lines does a king capture?",
            words: |s| format!("kings capture {}", Line::words(&s.directions().king_captures)),
            role: suspect(20),
            inert: never,
            stated: Stated::UnlessInert,
        };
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
                Landing::AdjacentLast if !s.capture.must_continue => "a capturing king stops right behind its last victim",
                Landing::AdjacentLast => "a capturing king goes on if it can, and stops right behind its last victim",
            }),
            role: suspect(7),
            inert: with_short_kings,
            stated: Stated::UnlessInert,
        };
        max_run: u32 = 0, count(0..=250, &[0, 3]), Meaning {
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
        must_huff: bool = false, flag(), Meaning {
            question: "Must a player huff who can?",
            words: |s| either(s.capture.must_huff, "a huff that is on offer must be played", "no one has to huff"),
            role: suspect(0),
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
        must_continue: bool = true, flag(), Meaning {
            question: "Must a capture go on for as long as the piece can jump?",
            words: |s| either(
                s.capture.must_continue,
                "a piece must go on capturing for as long as it can",
                "a piece may stop after any jump of a chain",
            ),
            role: suspect(21),
            inert: with_priority_for_longer_chains,
            stated: Stated::IfChanged,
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
            words: |s| either(s.capture.orthogonal, "captures also run along rows and columns", "captures keep to their usual lines"),
            role: suspect(11),
            inert: with_straight_captures,
            // The words of `men.captures` and `kings.captures` take it in.
            stated: Stated::If(|_| false),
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
        king_moves: u32 = 25, count(0..=MAX_DRAW_MOVES, &[5, 10, 15, 25, 50]), Meaning {
            question: "After how many moves each by kings alone is a game drawn?",
            words: |s| match s.draw.king_moves {
                0 => "king moves are not counted towards a draw".into(),
                moves => format!("a game is drawn after {} each by kings alone with no capture", counted(moves.into(), "move")),
            },
            role: Role::Draws,
            inert: without_kings,
            stated: Stated::UnlessInert,
        };
        no_capture_moves: u32 = 0, count(0..=MAX_DRAW_MOVES, &[0, 15, 25, 40]), Meaning {
            question: "After how many moves each with no capture is a game drawn?",
            words: |s| match s.draw.no_capture_moves {
                0 => "moves without a capture are not counted towards a draw".into(),
                moves => format!("a game is drawn after {} each with no capture", counted(moves.into(), "move")),
            },
            role: Role::Draws,
            inert: never,
            stated: Stated::IfChanged,
        };
        repetitions: u32 = 3, occurrences(100, &[0, 2, 3]), Meaning {
            question: "How many times must a position stand to draw the game?",
            words: |s| match s.draw.repetitions {
                0 => "repetition is not a draw".into(),
                times => format!("the same position {times} times is a draw"),
            },
            role: Role::Draws,
            inert: never,
            stated: Stated::UnlessInert,
        };
        endgames: Vec<EndgameRule> = usual_endgames(), endgames(), Meaning {
            question: "Which endings are drawn for their material?",
            words: |s| match &s.draw.endgames[..] {
                [] => "no ending is drawn for its material".into(),
                rules => rules.iter().map(EndgameRule::words).join("; "),
            },
            role: Role::Draws,
            inert: never,
            stated: Stated::UnlessInert,
        };
        blocked: bool = false, flag(), Meaning {
            question: "Is it a draw when a player has pieces but no move?",
            words: |s| either(s.draw.blocked, "a player who has pieces but no move draws", "being blocked is no draw"),
            role: Role::Moves { suspect: None, unsolvable: None },
            inert: never,
            stated: Stated::IfChanged,
        };
        material_lead: u32 = 0, count(0..=MAX_PIECES_A_SIDE, &[0, 1, 2, 3]), Meaning {
            question: "What lead in men wins a game that a rule would draw?",
            words: |s| match s.draw.material_lead {
                0 => "a lead in material does not break a draw".into(),
                lead => format!(
                    "where repetition or a count of moves would draw, a side {lead} or more men {} wins, a king being two",
                    either(s.win.goal == Goal::Giveaway, "behind", "ahead")
                ),
            },
            role: Role::Moves { suspect: None, unsolvable: Some("a position's value depends on the draw counters") },
            inert: without_draw_rules,
            stated: Stated::IfChanged,
        };
    }
    win: Win {
        goal: Goal = Goal::LastMove, choice(), Meaning {
            question: "What wins the game?",
            words: |s| {
                let stuck = if s.draw.blocked { "a player with no pieces left" } else { "a player with no move" };
                match s.win.goal {
                    Goal::LastMove => format!("{stuck} loses"),
                    Goal::Giveaway => format!("{stuck} wins"),
                    Goal::FirstKing => format!("the first to crown a man wins, and {stuck} loses"),
                }
            },
            role: suspect(13),
            inert: never,
            stated: Stated::UnlessInert,
        };
        min_pieces: u32 = 1, count(1..=MAX_PIECES_A_SIDE, &[1, 2, 3, 4]), Meaning {
            question: "How many pieces does a player need to play on?",
            words: |s| match s.win.min_pieces {
                1 => "a player plays on to the last piece".into(),
                least => format!("a player with fewer than {least} pieces {}", either(s.win.goal == Goal::Giveaway, "wins", "loses")),
            },
            role: Role::Moves { suspect: None, unsolvable: None },
            inert: never,
            stated: Stated::IfChanged,
        };
    }
}

const fn suspect(turn: u8) -> Role {
    Role::Moves { suspect: Some(turn), unsolvable: None }
}

fn either(on: bool, yes: &str, no: &str) -> String {
    if on { yes } else { no }.to_owned()
}

fn names<T: Named>(items: &[T]) -> Value {
    Value::Choices(items.iter().map(|item| item.name()).collect())
}

/// Articles 6.3 and 6.4 of the FMJD's Annex 1.
fn usual_endgames() -> Vec<EndgameRule> {
    let on_the_long_diagonal = EndgameRule { min_pieces: 3, long_diagonal: true, ..EndgameRule::lone_king(3, 5) };
    vec![on_the_long_diagonal, EndgameRule::lone_king(3, 16), EndgameRule::lone_king(2, 5)]
}

fn lines_of_the_grid(switches: &Switches) -> Value {
    names(&Line::usual(switches.board.grid))
}

impl Switches {
    /// Fingerprints, weights and PDN `Rules` tags record only what differs from these switches. They are part of
    /// those formats, so they do not follow a change of the defaults.
    pub fn baseline() -> Self {
        let mut switches = Self::default();
        switches.draw.endgames = vec![EndgameRule::lone_king(3, 16), EndgameRule::lone_king(2, 5)];
        switches
    }

    /// The same switches with the draw rules of `other`.
    pub fn with_draws_of(&self, other: &Self) -> Self {
        self.with_role_of(Role::Draws, other)
    }

    /// The same switches, but for those that have this `role`, which are as in `other`.
    pub fn with_role_of(&self, role: Role, other: &Self) -> Self {
        let mut mixed = self.clone();
        SWITCHES.iter().filter(|switch| switch.role() == role).for_each(|switch| (switch.copy)(&mut mixed, other));
        mixed
    }

    /// The same switches with the long diagonal on the other side.
    pub fn mirrored(&self) -> Self {
        let mut mirrored = self.clone();
        mirrored.board.long_diagonal = match self.board.long_diagonal {
            LongDiagonal::Left => LongDiagonal::Right,
            LongDiagonal::Right => LongDiagonal::Left,
        };
        mirrored
    }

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

    /// Whether a player may pass over a capture, at a price or not.
    pub fn captures_can_be_missed(&self) -> bool {
        self.capture.huffing || !self.capture.compulsory
    }
}

// The reasons for which a switch can have no effect on play.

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
