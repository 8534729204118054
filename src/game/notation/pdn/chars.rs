//! The characters of a file in whatever encoding it was saved in, read as a stream.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};

use super::MAX_TOKEN_BYTES;
use crate::support::encoding::{Decoder, decode};

/// A longer line is read in pieces, so that memory does not depend on the file.
const PIECE_BYTES: u64 = 1 << 16;
/// Looking further would make a file of many short, broken lines slow.
const MAX_PIECES_AHEAD: usize = 200;

pub struct Chars<'a> {
    input: BufReader<Decoder<'a>>,
    piece: String,
    offset: usize,
    /// The pieces after this one that have been looked at.
    ahead: VecDeque<String>,
    /// The line of the next character, from 1.
    pub line: usize,
    /// Set when a line is read whose characters may not be those that were meant.
    pub encoding_warning: Option<String>,
    /// Why reading stopped early, if it did.
    pub failure: Option<io::Error>,
}

impl<'a> Chars<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self {
            input: BufReader::new(decode(input)),
            piece: String::new(),
            offset: 0,
            ahead: VecDeque::new(),
            line: 1,
            encoding_warning: None,
            failure: None,
        }
    }

    /// The text from here to the end of the line at least, if that is near. Empty only at the end of the file.
    pub fn rest(&mut self) -> &str {
        if self.offset == self.piece.len() {
            self.piece = self.ahead.pop_front().unwrap_or_else(|| self.next_piece());
            self.offset = 0;
        }
        &self.piece[self.offset..]
    }

    /// What is left of the current line, up to the length of the longest token.
    pub fn rest_of_line(&mut self) -> &str {
        let near = start_of(self.rest(), MAX_TOKEN_BYTES);
        near.split('\n').next().unwrap_or_default()
    }

    /// The text from here on, across lines, up to the length of the longest token.
    pub fn upcoming(&mut self) -> String {
        let mut text = start_of(self.rest(), MAX_TOKEN_BYTES).to_owned();
        for index in 0..MAX_PIECES_AHEAD {
            if text.len() + char::MAX.len_utf8() > MAX_TOKEN_BYTES {
                break;
            }
            if index == self.ahead.len() {
                let piece = self.next_piece();
                if piece.is_empty() {
                    break;
                }
                self.ahead.push_back(piece);
            }
            text.push_str(start_of(&self.ahead[index], MAX_TOKEN_BYTES - text.len()));
        }
        text
    }

    fn next_piece(&mut self) -> String {
        if self.failure.is_some() {
            return String::new();
        }
        self.read_piece().map_err(|cause| self.failure = Some(cause)).unwrap_or_default()
    }

    fn read_piece(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        (&mut self.input).take(PIECE_BYTES).read_until(b'\n', &mut bytes)?;
        if !bytes.ends_with(b"\n") {
            // Going on to a space keeps a character, or a CR and its LF, in one piece.
            (&mut self.input).take(PIECE_BYTES).read_until(b' ', &mut bytes)?;
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        if let Some(code_page) = self.input.get_ref().code_page().filter(|_| !text.is_ascii()) {
            self.encoding_warning = Some(format!("the text is not UTF-8, and is read as {code_page}"));
        } else if text.contains(char::REPLACEMENT_CHARACTER) {
            self.encoding_warning = Some("some characters are damaged, or in another encoding than the rest".into());
        }
        Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
    }

    pub fn peek(&mut self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn next_if(&mut self, wanted: impl FnOnce(char) -> bool) -> Option<char> {
        let c = self.peek().filter(|&c| wanted(c))?;
        self.offset += c.len_utf8();
        self.line += usize::from(c == '\n');
        Some(c)
    }

    pub fn bump(&mut self) -> Option<char> {
        self.next_if(|_| true)
    }

    /// Moves past `bytes` bytes of text that have been looked at.
    pub fn skip(&mut self, mut bytes: usize) {
        while bytes > 0
            && let Some(c) = self.bump()
        {
            bytes = bytes.saturating_sub(c.len_utf8());
        }
    }

    pub fn skip_while(&mut self, mut wanted: impl FnMut(char) -> bool) {
        while self.next_if(&mut wanted).is_some() {}
    }
}

fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
