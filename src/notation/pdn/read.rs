//! Splits a file into games, forgiving what people really save. It knows no rules.

use std::io::{self, Read};

use super::chars::Chars;
use crate::game::MAX_PLIES;

const MAX_NESTING: usize = 1000;
const MAX_TAGS: usize = 1000;
/// Longer than any FEN or any capture on the largest board.
const MAX_TOKEN_BYTES: usize = 1 << 14;
const SEPARATORS: [char; 6] = ['-', 'x', ':', '–', '×', '/'];

/// The main line of one game, as written.
#[derive(Clone, Debug, Default)]
pub struct RawGame {
    /// The line on which it starts.
    pub line: usize,
    /// Each tag's name, value and line.
    pub tags: Vec<(String, String, usize)>,
    /// Each move and its line.
    pub moves: Vec<(String, usize)>,
    result: Option<String>,
    /// The first thing that could not be read, with its line and the moves before it.
    pub fault: Option<(String, usize, usize)>,
}

impl RawGame {
    /// A tag's value and line, unless it is missing or empty.
    pub fn tag(&self, name: &str) -> Option<(&str, usize)> {
        let tag =
            self.tags.iter().find(|(found, value, _)| found.eq_ignore_ascii_case(name) && !value.trim().is_empty())?;
        Some((tag.1.trim(), tag.2))
    }

    /// The half points of the colour that starts a full game, if the game was finished.
    pub fn half_points(&self) -> Option<u64> {
        self.result.as_deref().and_then(half_points).or_else(|| half_points(self.tag("Result")?.0))
    }

    fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.moves.is_empty() && self.fault.is_none()
    }

    fn fail(&mut self, message: impl Into<String>, line: usize) {
        self.fault.get_or_insert((message.into(), line, self.moves.len()));
    }

    /// Takes a word of the main line, which may be only part of a move. Returns whether the game has ended.
    fn push(&mut self, word: &str, line: usize) -> bool {
        let word = match word.trim_start_matches(|c: char| c.is_ascii_digit()) {
            rest if rest.starts_with(['.', '…']) => rest.trim_start_matches(['.', '…']),
            _ => word,
        };
        let word = if word == "*" { word } else { word.trim_end_matches(['!', '?', '*', '+', '#', '=', '.', ',']) };
        let room = self.moves.len() < MAX_PLIES as usize;
        match self.moves.last_mut() {
            _ if word.is_empty() => return false,
            Some((last, _))
                if (last.ends_with(SEPARATORS) || word.starts_with(SEPARATORS)) && last.len() < MAX_TOKEN_BYTES =>
            {
                last.push_str(word)
            }
            _ if room || is_result(word) => self.moves.push((word.to_owned(), line)),
            _ => self.fail(format!("the game is longer than the limit of {MAX_PLIES} plies"), line),
        }
        self.result = self.moves.pop_if(|(last, _)| is_result(last)).map(|(result, _)| result);
        self.result.is_some()
    }
}

fn half_points(result: &str) -> Option<u64> {
    match result {
        "1-0" | "2-0" | "1:0" | "2:0" => Some(2),
        "1/2-1/2" | "½-½" | "1-1" | "0.5-0.5" | "1/2" => Some(1),
        "0-1" | "0-2" | "0:1" | "0:2" => Some(0),
        _ => None,
    }
}

fn is_result(word: &str) -> bool {
    word != "1/2" && (half_points(word).is_some() || matches!(word, "*" | "0-0"))
}

pub struct Reader(Chars);

impl Reader {
    pub fn new(input: impl Read + 'static) -> Self {
        Self(Chars::new(input))
    }

    fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> String {
        let mut text = String::new();
        while let Some(c) = self.0.next_if(&mut wanted) {
            text.extend((text.len() < MAX_TOKEN_BYTES).then_some(c));
        }
        text
    }

    /// The name of the tag that starts here, if one does.
    fn tag_ahead(&mut self) -> Option<String> {
        let rest = self.0.rest().strip_prefix('[')?.trim_start_matches(' ');
        let (name, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_')?);
        (!name.is_empty() && after.trim_start_matches([' ', '\t']).starts_with(['"', '“'])).then(|| name.to_owned())
    }

    /// Reads up to a quote that the closing bracket follows, since people leave inner quotes unescaped.
    fn tag_value(&mut self) -> String {
        self.take_while(|c| c != '"' && c != '“');
        self.0.bump();
        let mut value = String::new();
        while let Some(c) = self.0.next_if(|c| c != '\n') {
            let c = if c == '\\' {
                self.0.next_if(|c| c == '"' || c == '\\').unwrap_or(c)
            } else if matches!(c, '"' | '”') && self.0.rest().trim_start_matches(' ').starts_with(']') {
                self.take_while(|c| c == ' ');
                self.0.bump();
                break;
            } else {
                c
            };
            value.extend((value.len() < MAX_TOKEN_BYTES).then_some(c));
        }
        value
    }

    /// Skips a comment. One that runs into the next game's tags was never closed.
    fn skip_comment(&mut self) -> bool {
        while let Some(c) = self.0.bump() {
            if c == '}' {
                return true;
            }
            if c == '\n' && self.tag_ahead().is_some() {
                break;
            }
        }
        false
    }

    fn read_game(&mut self) -> RawGame {
        let mut game = RawGame::default();
        // The depth of variations, and the line on which the outermost began.
        let (mut depth, mut opened) = (0, 0);
        let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
        while let Some(c) = self.0.peek() {
            let line = self.0.line;
            if game.is_empty() {
                game.line = line;
            }
            if let Some(name) = self.tag_ahead() {
                let starts_another = !game.moves.is_empty()
                    || game.fault.is_some()
                    || game.tags.first().is_some_and(|(first, ..)| *first == name);
                if starts_another || depth > 0 {
                    break;
                }
                let value = self.tag_value();
                game.tags.extend((game.tags.len() < MAX_TAGS).then_some((name, value, line)));
                continue;
            }
            if !is_blank(c) && !"{}()[]$%;".contains(c) {
                let word = self.take_while(|c| !is_blank(c) && !"{}()[]$;".contains(c));
                if depth == 0 && game.push(&word, line) && !game.is_empty() {
                    break;
                }
                continue;
            }
            self.0.bump();
            match c {
                '{' if !self.skip_comment() => game.fail("a comment is never closed", line),
                '%' | ';' => drop(self.take_while(|c| c != '\n')),
                '$' => drop(self.take_while(|c| c.is_ascii_digit())),
                '[' => drop((self.take_while(|c| c != ']' && c != '\n'), self.0.next_if(|c| c == ']'))),
                '(' => (depth, opened) = (depth + 1, if depth == 0 { line } else { opened }),
                ')' if depth > 0 => depth -= 1,
                ')' | '}' => game.fail(format!("`{c}` closes nothing"), line),
                _ => {}
            }
            if depth > MAX_NESTING {
                game.fail(format!("variations nest deeper than the limit of {MAX_NESTING}"), line);
            }
        }
        if depth > 0 {
            game.fail("a variation is never closed", opened);
        }
        game
    }
}

impl Iterator for Reader {
    type Item = io::Result<RawGame>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.read_game();
        match self.0.failure.take() {
            Some(cause) => Some(Err(cause)),
            None => (!game.is_empty()).then_some(Ok(game)),
        }
    }
}
