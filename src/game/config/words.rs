//! Each switch in plain words.

use super::endgames;
use crate::game::board::{Grid, LongDiagonal};
use crate::game::rules::{Goal, Landing, MidChain, Preference, Removal, Switches};
use crate::support::text::counted;

pub fn describe(key: &str, switches: &Switches) -> String {
    let Switches { board, men, kings, capture, crowning, draw, goal } = switches;
    let either = |on: bool, yes: &str, no: &str| if on { yes } else { no }.to_owned();
    let unless_off =
        |count: u32, on: &dyn Fn(u64) -> String, off: &str| if count > 0 { on(count.into()) } else { off.to_owned() };
    match key {
        "board.size" => format!("the board is {}×{}", board.size[0], board.size[1]),
        "board.rows" => format!("each side has {} of men", counted(switches.rows().into(), "row")),
        "board.empty_back_rows" => unless_off(
            board.empty_back_rows,
            &|rows| format!("each side starts with {} empty behind its men", counted(rows, "row")),
            "the men start from the back row",
        ),
        "board.long_diagonal" => either(
            board.long_diagonal == LongDiagonal::Left,
            "the long diagonal starts on White's left",
            "the long diagonal starts on White's right",
        ),
        "board.first" => format!("{} moves first", board.first.title()),
        "board.start" => board
            .start
            .as_ref()
            .map_or("play starts from full rows of men".into(), |fen| format!("play starts from {fen}")),
        "board.grid" => either(
            board.grid == Grid::Diagonal,
            "pieces move diagonally",
            "pieces move along rows and columns, on every square",
        ),
        "men.capture_backward" => {
            either(men.capture_backward, "men can capture backward", "men cannot capture backward")
        }
        "men.capture_kings" => either(men.capture_kings, "men can capture kings", "men cannot capture kings"),
        "kings.flying" => {
            either(kings.flying, "kings move and capture from any distance", "kings move one square at a time")
        }
        "kings.landing" => match kings.landing {
            Landing::Continuing => "a capturing king must land where it can go on capturing, if it can",
            Landing::Any => "a capturing king may land on any free square, even to end its chain",
            Landing::Adjacent => "a capturing king lands right behind its victim",
            Landing::AdjacentAfterKing => "a king whose last victim is a king stops right behind it",
        }
        .into(),
        "kings.max_run" => unless_off(
            kings.max_run,
            &|moves| {
                format!("one king may make at most {} in a row while its owner has men", counted(moves, "quiet move"))
            },
            "a king may move any number of times in a row",
        ),
        "capture.compulsory" => either(capture.compulsory, "capturing is compulsory", "capturing is optional"),
        "capture.huffing" => {
            either(capture.huffing, "a piece that misses a capture may be huffed", "there is no huffing")
        }
        "capture.maximum" => {
            either(capture.maximum, "a capture must take the most pieces", "a capture need not take the most pieces")
        }
        "capture.prefer" if capture.prefer.is_empty() => "kings give a capture no priority".into(),
        "capture.prefer" => {
            let filters: Vec<&str> = capture.prefer.iter().map(|&filter| preference(filter)).collect();
            format!("priority goes to the capture that {}", filters.join(", then that "))
        }
        "capture.removal" => either(
            capture.removal == Removal::End,
            "jumped pieces stay in the way until the move is over",
            "jumped pieces leave the board at once",
        ),
        "capture.reverse" => either(
            capture.reverse,
            "a chain may turn back on its own line",
            "a chain may not turn back on its own line",
        ),
        "capture.orthogonal" => either(
            capture.orthogonal,
            "captures also run along rows and columns",
            "captures follow the lines that moves do",
        ),
        "crowning.mid_chain" => match crowning.mid_chain {
            MidChain::Pass => "a man is crowned only if its capture ends on the far row",
            MidChain::Stop => "a man that reaches the far row in a capture is crowned and stops",
            MidChain::Continue => "a man that reaches the far row in a capture goes on as a king",
        }
        .into(),
        "crowning.pool" => either(
            crowning.pool,
            "each crowning gives the opponent a captured man back",
            "captured pieces never return",
        ),
        "draw.king_moves" => unless_off(
            draw.king_moves,
            &|moves| format!("a game is drawn after {} each by kings alone with no capture", counted(moves, "move")),
            "king moves are not counted towards a draw",
        ),
        "draw.no_capture_moves" => unless_off(
            draw.no_capture_moves,
            &|moves| format!("a game is drawn after {} each with no capture", counted(moves, "move")),
            "moves without a capture are not counted towards a draw",
        ),
        "draw.repetitions" => unless_off(
            draw.repetitions,
            &|times| format!("the same position {times} times is a draw"),
            "repetition is not a draw",
        ),
        "draw.endgames" if draw.endgames.is_empty() => "no ending is drawn for its material".into(),
        "draw.endgames" => draw.endgames.iter().map(endgames::words).collect::<Vec<_>>().join("; "),
        _ => match goal {
            Goal::LastMove => "a player with no move loses",
            Goal::Giveaway => "a player with no move wins",
            Goal::FirstKing => "the first to crown a man wins, and a player with no move loses",
        }
        .into(),
    }
}

fn preference(filter: Preference) -> &'static str {
    match filter {
        Preference::WithKing => "is made by a king",
        Preference::MostKings => "takes the most kings",
        Preference::EarliestKing => "takes kings earliest",
        Preference::MostValue => "takes the most value (a king is just under two men)",
    }
}
