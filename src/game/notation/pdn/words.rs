//! Tells the words of a game apart by their look: move numbers, moves, results and prose.

use super::Score;
use crate::game::notation::move_text::{CAPTURE_SIGNS, STEP_SIGNS};

pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

pub fn ends_word(c: char) -> bool {
    is_blank(c) || "{}()[]$%;,!?*".contains(c)
}

pub fn is_separator(c: char) -> bool {
    STEP_SIGNS.contains(&c) || CAPTURE_SIGNS.contains(&c)
}

/// `word` without the move number or ellipsis at its start, if it has one.
pub fn after_number(word: &str) -> Option<&str> {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.starts_with(['.', '…']).then(|| rest.trim_start_matches(['.', '…']))
}

/// Whether `text` starts with the number of a game's very first move.
pub fn starts_at_move_one(text: &str) -> bool {
    text.trim_start_matches('0').strip_prefix("1.").is_some_and(|rest| !rest.trim_start().starts_with(['.', '…']))
}

/// Whether `word` is a result that could not be a move.
pub fn is_result(word: &str) -> bool {
    let may_be_one = word.starts_with(['0', '1', '2', '½']) && word.len() <= 9 && word.contains(is_separator);
    let is_whole = |score: Score| score.is_standard() && !word.contains('.') || word == "0.5-0.5";
    // A king may capture its way round from square 1 to square 1.
    may_be_one && word != "1:1" && Score::parse(word).is_some_and(is_whole)
}

/// Whether `word` is a verdict on the position, such as `+-` or `=`.
pub fn is_evaluation(word: &str) -> bool {
    word.contains(['+', '=', '#', '±', '∓']) && word.chars().all(|c| "+-=#/±∓".contains(c))
}

/// The two squares of a move such as `c3d4`, without the `K` that PlayStrategy adds to a crowning.
pub fn joined_names(word: &str) -> Option<&str> {
    let names = word.strip_suffix('K').unwrap_or(word);
    matches!(names.as_bytes(), [b'a'..=b'p', b'1'..=b'9', b'a'..=b'p', b'1'..=b'9']).then_some(names)
}

pub fn looks_like_move(word: &str) -> bool {
    let is_square = |name: &str| {
        let digits = name.strip_prefix(char::is_alphabetic).unwrap_or(name);
        (1..=3).contains(&digits.len()) && digits.bytes().all(|b| b.is_ascii_digit())
    };
    let is_run_together = joined_names(word).is_some();
    let mut squares =
        word.trim_start_matches('^').split(|c| is_separator(c) || c == '@' || c == '/' && word.starts_with('^'));
    is_run_together || word.contains(|c| is_separator(c) || c == '^') && squares.all(is_square)
}

/// Whether a line between games is a title or the like. In doubt it is not, so that a bad game is reported.
pub fn is_prose(line: &str) -> bool {
    if line.starts_with(['{', '%', ';', '/', '[']) {
        return false;
    }
    let is_rule = line.starts_with("**");
    let words: Vec<&str> = line.split(ends_word).filter(|word| !word.is_empty()).collect();
    let Some(&first) = words.first() else { return is_rule };
    let is_move = |word: &str| looks_like_move(after_number(word).unwrap_or(word));
    let is_spaced_move =
        words.len() > 1 && is_move(&words[..2].concat()) || words.len() > 2 && is_move(&words[..3].concat());
    let is_numbered = |word: &str| word.starts_with(|c: char| c.is_ascii_digit()) && after_number(word).is_some();
    let has_numbered_move = words.iter().skip_while(|word| !is_numbered(word)).any(|word| is_move(word));
    // A title may be numbered too, but has no move 2 and no result.
    let goes_on = words.iter().any(|word| word.starts_with("2.") || is_result(word));
    let is_first_line = starts_at_move_one(line) && (goes_on || !line.contains(char::is_alphabetic));
    let starts_moves = is_move(first) || is_spaced_move || is_first_line;
    let ends_a_game = is_result(first) || line.trim_end().ends_with(" *") && !line.starts_with('*');
    let has_markup = line.contains('{') || line.contains("\"]");
    !(starts_moves || has_numbered_move || ends_a_game || has_markup)
}
