//! Splits a file into games and reads their tags. It accepts common mistakes with a warning, and knows no rules.

use std::io::{self, Read};

use super::chars::Chars;
use super::movetext::{Movetext, ends_word, is_blank, is_prose, starts_at_move_one};
use super::{MAX_TOKEN_BYTES, RawGame, StepKind};
use crate::support::text::shortened;

const MAX_TAGS: usize = 1000;
/// The tags on which the reading of a game depends.
const DECISIVE_TAGS: [&str; 5] = ["FEN", "GameType", "Variant", "Rules", "Result"];
const QUOTES: [char; 10] = ['"', '\'', '“', '”', '„', '‘', '’', '‚', '«', '»'];

pub struct Reader<'a> {
    chars: Chars<'a>,
    /// The next game is read early, so that text after the last one can be reported with that one.
    next: Option<RawGame>,
}

impl<'a> Reader<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self { chars: Chars::new(input), next: None }
    }

    fn read_game(&mut self) -> RawGame {
        let mut text = Movetext::default();
        // The line of the last thing read, and whether that was a move with a star.
        let (mut last_line, mut starred) = (0, false);
        loop {
            self.chars.skip_while(is_blank);
            let (Some(c), line) = (self.chars.peek(), self.chars.line) else { break };
            if text.game.is_empty() && !text.is_in_variation() {
                text.game.line = line;
                if line != last_line && self.skip_prose(&mut text.game) {
                    continue;
                }
            }
            let is_set_apart = starred || line > last_line + 1 && text.game.steps.len() > 1;
            if is_set_apart && !text.is_in_variation() && starts_at_move_one(self.chars.rest()) {
                if !starred {
                    text.game
                        .warn("the game has no closing result, and is taken to end where move 1 comes again", line);
                }
                break;
            }
            let has_ended = match c {
                '[' => self.read_bracket(&mut text),
                '/' if self.read_setup(&mut text) => false,
                _ if ends_word(c) => self.read_sign(&mut text),
                _ => {
                    let plies = text.game.steps.len();
                    let has_ended = self.read_word(&mut text);
                    if starred && text.game.steps.len() > plies {
                        text.game.warn("a `*` joined to a move is read as a mark, not as the end of the game", line);
                    }
                    starred &= text.game.steps.len() == plies;
                    starred |= !has_ended && self.skip_marks() && !text.is_in_variation();
                    has_ended
                }
            };
            if has_ended {
                break;
            }
            last_line = self.chars.line;
        }
        if let Some(warning) = self.chars.encoding_warning.take() {
            text.game.warn(warning, text.game.line);
        }
        text.finish()
    }

    /// Skips the rest of the line if it is no part of a game.
    fn skip_prose(&mut self, game: &mut RawGame) -> bool {
        let (line, text) = (self.chars.line, self.chars.rest_of_line());
        let is_prose = is_prose(text);
        if is_prose {
            game.warn(format!("`{}` is no part of a game, and is skipped", shortened(text.trim(), 40)), line);
            self.chars.skip_while(|c| c != '\n');
        }
        is_prose
    }

    /// Skips the marks that are joined to a move. Returns whether a star is among them.
    fn skip_marks(&mut self) -> bool {
        let mut starred = false;
        while let Some(mark) = self.chars.next_if(|c| "!?*".contains(c)) {
            starred |= mark == '*';
        }
        starred
    }

    /// Returns whether the game has ended.
    fn read_word(&mut self, text: &mut Movetext) -> bool {
        const LONGEST_RESULT: usize = 24;
        let (line, rest) = (self.chars.line, self.chars.rest());
        let near = &rest[..rest.floor_char_boundary(LONGEST_RESULT)];
        let result = near.split('\n').next().filter(|result| result.len() + 4 < LONGEST_RESULT);
        if let Some(result) = result.filter(|result| text.repeats_result_tag(result)).map(str::to_owned) {
            self.chars.skip(result.len());
            return text.close(result.trim_end(), line);
        }
        let mut word = String::new();
        while (word.is_empty() || !self.chars.rest().starts_with("/FEN"))
            && let Some(c) = self.chars.next_if(|c| !ends_word(c))
        {
            word.extend((word.len() < MAX_TOKEN_BYTES).then_some(c));
        }
        text.word(&word, line)
    }

    /// Reads what starts with a sign: a comment, a glyph, a bracket or a star. Returns whether the game has ended.
    fn read_sign(&mut self, text: &mut Movetext) -> bool {
        let line = self.chars.line;
        match self.chars.bump() {
            Some('{') if !self.skip_comment() => text.game.fail("a comment is never closed", line),
            Some('%' | ';') => self.chars.skip_while(|c| c != '\n'),
            Some('$') => self.chars.skip_while(|c| c.is_ascii_digit()),
            Some('(') => text.open_variation(line),
            Some(')') => text.close_variation(line),
            Some('}') => text.game.fail("`}` closes nothing", line),
            Some(']') => text.game.warn("a `]` that closes nothing is skipped", line),
            Some('*') if !text.is_in_variation() => return text.close("*", line),
            _ => {}
        }
        false
    }

    /// Skips a comment. One that runs into tags, with no closing brace in sight, was never closed.
    fn skip_comment(&mut self) -> bool {
        let mut is_closed = false;
        while let Some(c) = self.chars.bump() {
            if c == '}' {
                return true;
            }
            if c == '\n' && !is_closed && TagPair::is_opened(self.chars.rest()) {
                is_closed = self.chars.upcoming().matches(['{', '}']).next() == Some("}");
                if !is_closed {
                    break;
                }
            }
        }
        false
    }

    /// Reads `/FEN "…"/`, if that is what the slash starts.
    fn read_setup(&mut self, text: &mut Movetext) -> bool {
        let (line, after) = (self.chars.line, self.chars.rest()[1..].trim_start());
        let is_named = after.get(..3).is_some_and(|word| word.eq_ignore_ascii_case("FEN"));
        if !is_named && !["W:", "B:", "?:"].iter().any(|turn| after.starts_with(turn)) {
            return false;
        }
        let upcoming = self.chars.upcoming();
        let Some((command, _)) = upcoming[1..].split_once('/').filter(|(command, _)| !command.contains('[')) else {
            text.game.fail("a setup command is never closed", line);
            self.chars.skip_while(|c| c != '\n');
            return true;
        };
        let fen = command.trim_start().get(if is_named { 3 } else { 0 }..).unwrap_or_default();
        text.push(StepKind::Setup, fen.trim().trim_matches('"'), line);
        self.chars.skip(command.len() + 2);
        true
    }

    fn tag_ahead(&mut self) -> Option<TagPair> {
        let line = self.chars.rest_of_line();
        (TagPair::standard(line).or_else(|| TagPair::quoted(line)))
            .or_else(|| TagPair::standard(&self.chars.upcoming()))
    }

    /// Reads a tag, or skips other text in brackets. Returns whether the next game starts here.
    fn read_bracket(&mut self, text: &mut Movetext) -> bool {
        let line = self.chars.line;
        let has_moves = !text.game.steps.is_empty() || text.game.fault.is_some() || text.is_in_variation();
        // Among the moves, bare words in brackets are more likely a note than the next game's tag.
        let tag = self.tag_ahead().or_else(|| {
            let rest = self.chars.rest_of_line();
            let is_plain = |tag: &TagPair| DECISIVE_TAGS.contains(&tag.name.as_str()) || tag.name == "Event";
            TagPair::broken(rest).filter(|tag| !has_moves || TagPair::is_opened(rest) || is_plain(tag))
        });
        let game = &mut text.game;
        let Some(TagPair { name, value, length, is_standard }) = tag else {
            game.warn("text in square brackets that is not a tag is skipped", line);
            self.chars.skip_while(|c| c != ']' && c != '\n');
            self.chars.next_if(|c| c == ']');
            return false;
        };
        if has_moves || game.tags.first().is_some_and(|(first, ..)| *first == name) {
            return true;
        }
        self.chars.skip(length);
        if !is_standard {
            game.warn("a tag that is not written as [Name \"value\"] is read as if it were", line);
        }
        let is_decisive = DECISIVE_TAGS.iter().any(|known| known.eq_ignore_ascii_case(&name));
        if is_decisive && game.tag(&name).is_some_and(|(first, _)| first != value.trim()) {
            game.warn(format!("there are two {name} tags, and the first is taken"), line);
        }
        if game.tags.len() < MAX_TAGS {
            game.tags.push((name, value, line));
        } else {
            game.fail(format!("the game has more tags than the limit of {MAX_TAGS}"), line);
        }
        false
    }
}

impl Iterator for Reader<'_> {
    type Item = io::Result<RawGame>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut game = self.next.take().unwrap_or_else(|| self.read_game());
        let next = self.read_game();
        if next.is_empty() {
            next.warnings.into_iter().for_each(|warning| warning.add_to(&mut game.warnings));
        } else {
            self.next = Some(next);
        }
        match self.chars.failure.take() {
            Some(cause) => Some(Err(cause)),
            None => (!game.is_empty()).then_some(Ok(game)),
        }
    }
}

pub struct TagPair {
    pub name: String,
    pub value: String,
    /// The bytes that it takes up.
    pub length: usize,
    /// Whether it is written as the standard asks.
    pub is_standard: bool,
}

impl TagPair {
    /// The tag at the start of `text` by the standard's grammar, which lets it run over lines.
    pub fn standard(text: &str) -> Option<Self> {
        let (name, rest) = named(text)?;
        let quoted = rest.strip_prefix('"')?;
        let mut escaped = false;
        let end = quoted.find(|c| {
            let closes = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        })?;
        let after = quoted[end + 1..].trim_start().strip_prefix(']')?;
        Some(Self::new(name, &quoted[..end], text.len() - after.len(), true))
    }

    /// A tag in other quotes, or with inner quotes left bare. It ends at a quote that the bracket follows.
    pub fn quoted(line: &str) -> Option<Self> {
        let (name, rest) = named(line)?;
        let quoted = rest.strip_prefix(QUOTES)?;
        quoted.match_indices(QUOTES).find_map(|(end, quote)| {
            let after = quoted[end + quote.len()..].trim_start().strip_prefix(']')?;
            Some(Self::new(name, &quoted[..end], line.len() - after.len(), false))
        })
    }

    /// A tag that lacks a quote or its bracket. One with no quote at all needs its capital.
    pub fn broken(line: &str) -> Option<Self> {
        let (name, rest) = named(line)?;
        let (value, after) = rest.split_once(']').unwrap_or((rest, ""));
        let is_tag = rest.starts_with(QUOTES) || name.starts_with(|c: char| c.is_ascii_uppercase());
        is_tag.then(|| Self::new(name, value.trim().trim_matches(QUOTES), line.len() - after.len(), false))
    }

    /// Whether a name and a quote follow the bracket at the start of `line`.
    pub fn is_opened(line: &str) -> bool {
        named(line).is_some_and(|(_, rest)| rest.starts_with(QUOTES))
    }

    fn new(name: &str, escaped: &str, length: usize, is_standard: bool) -> Self {
        let (mut value, mut chars) = (String::new(), escaped.chars().peekable());
        while let Some(c) = chars.next() {
            let unescaped = chars.next_if(|&next| c == '\\' && matches!(next, '"' | '\\'));
            value.push(unescaped.unwrap_or(if c == '\n' { ' ' } else { c }));
        }
        Self { name: name.to_owned(), value, length, is_standard }
    }
}

/// The name after the bracket, and what follows it.
fn named(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?.trim_start();
    let (name, rest) = inner.split_at(inner.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    (!name.is_empty()).then(|| (name, rest.trim_start_matches([':', '=']).trim_start()))
}
