//! Tells move numbers, moves, results and prose apart, and gathers the moves of one game into its main line
//! and its variations.

use super::game::Variation;
use super::{MAX_TOKEN_BYTES, RawGame, Score, Step, StepKind};
use crate::game::history::MAX_PLIES;
use crate::game::notation::move_text::{CAPTURE_SIGNS, STEP_SIGNS};

const MAX_NESTING: usize = 1000;
const MAX_STEPS: usize = MAX_PLIES as usize;

#[derive(Default)]
pub struct Movetext {
    pub game: RawGame,
    /// The variations that are open, the outermost first. `None` stands for one that is not kept.
    open: Vec<Option<usize>>,
    /// Brackets that are open beyond the limit.
    too_deep: usize,
    /// The line on which the outermost open variation began.
    opened: usize,
    steps_in_variations: usize,
    /// Whether the next word may be a further part of the last move.
    may_join: bool,
}

impl Movetext {
    pub fn is_in_variation(&self) -> bool {
        !self.open.is_empty()
    }

    /// The steps of the line being read, unless it is not kept.
    fn steps(&mut self) -> Option<&mut Vec<Step>> {
        match self.open.last() {
            None => Some(&mut self.game.steps),
            Some(&index) => Some(&mut self.game.variations.get_mut(index?)?.steps),
        }
    }

    pub fn open_variation(&mut self, line: usize) {
        if self.open.len() == MAX_NESTING {
            self.too_deep += 1;
            return self.game.fail(format!("variations nest deeper than the limit of {MAX_NESTING}"), line);
        }
        if !self.is_in_variation() {
            self.opened = line;
        }
        let (parent, index) = (self.open.last().copied().flatten(), self.game.variations.len());
        let after = self.steps().map(|steps| steps.len()).filter(|_| self.has_room_in_variations(line));
        self.game.variations.extend(after.map(|after| Variation { parent, after, steps: Vec::new() }));
        self.open.push(after.map(|_| index));
        self.may_join = false;
    }

    pub fn close_variation(&mut self, line: usize) {
        if self.too_deep > 0 {
            self.too_deep -= 1;
        } else if self.open.pop().is_none() {
            self.game.fail("`)` closes nothing", line);
        }
        self.may_join = false;
    }

    fn has_room_in_variations(&mut self, line: usize) -> bool {
        self.steps_in_variations += 1;
        let has_room = self.steps_in_variations <= MAX_STEPS;
        if !has_room {
            self.game.warn(format!("variations are checked only up to the limit of {MAX_STEPS} plies"), line);
        }
        has_room
    }

    pub fn push(&mut self, kind: StepKind, text: &str, line: usize) {
        self.may_join = false;
        if !self.is_in_variation() && self.game.steps.len() > MAX_STEPS {
            return;
        }
        if !self.is_in_variation() || self.has_room_in_variations(line) {
            self.steps().into_iter().for_each(|steps| steps.push(Step { kind, text: text.to_owned(), line }));
            self.may_join = kind == StepKind::Move;
        }
    }

    /// Takes a word, which may be only part of a move. Returns whether the game has ended.
    pub fn word(&mut self, word: &str, line: usize) -> bool {
        let unnumbered = after_number(word).filter(|_| !is_result(word));
        self.may_join &= unnumbered.is_none();
        let word = unnumbered.unwrap_or(word);
        let word = if is_evaluation(word) { "" } else { word.trim_end_matches(['+', '#', '=', '.']) };
        if word.is_empty() {
            return false;
        }
        if !self.joins_last_move(word) {
            let is_dash = word.chars().all(|c| STEP_SIGNS.contains(&c));
            self.push(if is_dash { StepKind::Unrecorded } else { StepKind::Move }, word, line);
        }
        if !word.is_ascii() && word.contains(|c: char| is_separator(c) && !c.is_ascii()) {
            self.game.warn("a sign that looks like `-` or `x` is read as one", line);
        }
        let is_closing = |last: &mut Step| last.kind == StepKind::Move && is_result(&last.text);
        let Some(result) = self.steps().and_then(|steps| steps.pop_if(is_closing)) else { return false };
        self.may_join = false;
        !self.is_in_variation() && self.close(&result.text, result.line)
    }

    /// PDN lets spaces stand on either side of a separator.
    fn joins_last_move(&mut self, word: &str) -> bool {
        let may_join = self.may_join;
        let Some(Step { text: last, .. }) = self.steps().and_then(|steps| steps.last_mut()) else { return false };
        let is_unfinished = last.ends_with(is_separator) || last.ends_with('/');
        // After a whole move, a lone dash is the next move, which went unrecorded.
        let is_next_move = last.contains(is_separator) && word.chars().all(|c| STEP_SIGNS.contains(&c));
        let goes_on = (word.starts_with(is_separator) || word.starts_with('/')) && !is_next_move;
        let joins = may_join && (is_unfinished || goes_on) && last.len() < MAX_TOKEN_BYTES;
        if joins {
            last.push_str(word);
        }
        joins
    }

    /// Ends the game with `result`, unless there is no game yet.
    pub fn close(&mut self, result: &str, line: usize) -> bool {
        let is_game = !self.game.is_empty();
        self.game.closing = is_game.then(|| (result.to_owned(), line));
        is_game
    }

    /// Whether `rest`, the rest of a line, repeats a `Result` tag that is no single word, such as `1+ - 1-`.
    pub fn repeats_result_tag(&self, rest: &str) -> bool {
        let is_odd_score = |tag: &str| !looks_like_move(&tag.replace(' ', "")) && Score::parse(tag).is_some();
        let is_midway = self.may_join && self.game.steps.last().is_some_and(|last| last.text.ends_with(is_separator));
        !is_midway
            && !self.is_in_variation()
            && self.game.tag("Result").is_some_and(|(tag, _)| rest.trim_end() == tag && is_odd_score(tag))
    }

    pub fn finish(mut self) -> RawGame {
        if self.is_in_variation() {
            self.game.fail("a variation is never closed", self.opened);
        }
        let mut game = self.game;
        if game.closing.is_none() {
            // A result such as 4-6 looks like a move, and is known by the tag that it repeats.
            let tagged = game.tag("Result").and_then(|(text, _)| Score::parse(text));
            let is_closing = |last: &mut Step| {
                Score::parse(&last.text).is_some_and(|score| Some(score) == tagged || score.has_zero())
            };
            game.closing = game.steps.pop_if(is_closing).map(|result| (result.text, result.line));
        }
        if let Some(line) = game.steps.get(MAX_STEPS).map(|step| step.line) {
            game.steps.truncate(MAX_STEPS);
            game.fail(format!("the game is longer than the limit of {MAX_STEPS} plies"), line);
        }
        game
    }
}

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
