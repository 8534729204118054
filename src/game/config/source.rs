//! The text of a file or an argument, and where it came from.

use std::io;
use std::ops::Range;

use crate::support::encoding::decode;
use crate::support::error::{Error, Location, Result};
use crate::support::filesystem::FilePath;
use crate::support::text::{inline_toml, printable, shell_word, shortened};

/// The largest variant or tournament file.
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    origin: String,
    text: String,
    form: Form,
    /// What the user wrote, if `text` has been altered since.
    original: Option<String>,
}

#[derive(Clone, Debug)]
enum Form {
    File,
    Flags,
    /// The value of `--set` for this key.
    Override(String),
}

impl Source {
    pub fn text(origin: impl Into<String>, text: impl Into<String>) -> Self {
        Self { origin: origin.into(), text: text.into(), form: Form::File, original: None }
    }

    /// Text made from a command-line argument, whose lines mean nothing to the user.
    pub fn argument(origin: String, text: String) -> Self {
        Self { form: Form::Flags, ..Self::text(origin, text) }
    }

    /// The argument `--set assignment`, as a file that gives its TOML `value` to the key `value`.
    pub(super) fn of_override(assignment: &str, key: &str, value: &str) -> Self {
        Self {
            form: Form::Override(key.to_owned()),
            ..Self::text(format!("--set {assignment}"), format!("value = {value}"))
        }
    }

    pub fn read(path: &FilePath) -> Result<Self> {
        Self::read_up_to(path, MAX_FILE_BYTES)
    }

    pub fn read_up_to(path: &FilePath, limit: u64) -> Result<Self> {
        let bytes = path.read(limit + 1).map_err(|cause| Error::unreadable(path, &cause))?;
        if bytes.len() as u64 > limit {
            let message = format!("{path} is larger than the limit of {} MiB", limit >> 20);
            return Err(Error::input(message).help("check that it is the file you meant"));
        }
        Self::from_bytes(&path.to_string(), &bytes)
    }

    /// Decodes the file called `origin`. A legacy code page is refused, since these files have too little text
    /// to tell one from another.
    pub fn from_bytes(origin: &str, bytes: &[u8]) -> Result<Self> {
        let mut decoder = decode(bytes);
        let mut text = io::read_to_string(&mut decoder).map_err(|cause| Error::unreadable(origin, &cause))?;
        if decoder.code_page().is_some() {
            // This marks the bytes that are not UTF-8.
            text = String::from_utf8_lossy(bytes).into_owned();
        }
        let source = Self::text(origin, text.replace("\r\n", "\n").replace('\r', "\n"));
        match source.text.find(char::REPLACEMENT_CHARACTER).filter(|_| str::from_utf8(bytes).is_err()) {
            Some(offset) => {
                Err(Error::input("this file is in a legacy encoding, which cannot be identified for certain")
                    .at(source.location(offset))
                    .help("save it as UTF-8"))
            }
            None => Ok(source),
        }
    }

    pub fn content(&self) -> &str {
        &self.text
    }

    pub(super) fn origin(&self) -> &str {
        &self.origin
    }

    pub(super) fn is_file(&self) -> bool {
        matches!(self.form, Form::File)
    }

    /// The same source with `text` in place of the bytes of `span`. Its errors still quote the user's lines.
    pub(super) fn replaced(&self, span: Range<usize>, text: &str) -> Self {
        let mut altered = self.clone();
        altered.original.get_or_insert_with(|| self.text.clone());
        altered.text.replace_range(span, text);
        altered
    }

    /// Tells the user to give `key` the TOML `value`, in the form that this source has.
    pub(super) fn advice(&self, key: &str, value: &str) -> String {
        let spans_lines = value.contains('\n');
        let value = match value.parse::<toml::Value>() {
            Ok(parsed) if spans_lines || printable(value) != value => inline_toml(&parsed),
            _ => value.to_owned(),
        };
        match &self.form {
            Form::Override(key) => {
                // `--set` takes a bare word for text, so a word needs no TOML quotes.
                let bare = value.trim_matches('"');
                let is_word = bare.starts_with(char::is_alphabetic) && bare.chars().all(is_in_key);
                let needs_quotes = !is_word || matches!(bare, "true" | "false");
                format!("write --set {key}={}", shell_word(if needs_quotes { &value } else { bare }))
            }
            Form::Flags => {
                let flag = if key == "kind" { "agent".into() } else { key.replace('_', "-") };
                format!("write --{flag} {}", value.trim_matches('"'))
            }
            Form::File => format!("write {key} = {value}"),
        }
    }

    /// The bytes of the line that holds byte `offset`.
    pub(super) fn line_span(&self, offset: usize) -> Range<usize> {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        before.rfind('\n').map_or(0, |newline| newline + 1)..before.len() + after.find('\n').unwrap_or(after.len())
    }

    /// The number, from 1, and the text of the line that holds byte `offset`.
    pub fn line_at(&self, offset: usize) -> (usize, &str) {
        let index = self.text[..self.line_span(offset).start].matches('\n').count();
        (index + 1, self.original.as_ref().unwrap_or(&self.text).lines().nth(index).unwrap_or_default())
    }

    pub fn location(&self, offset: usize) -> Location {
        let (number, text) = self.line_at(offset);
        Location { origin: self.origin.clone(), line: self.is_file().then(|| (number, shortened(text.trim(), 160))) }
    }
}

/// Whether a dotted key can hold `c` without quotes.
pub fn is_in_key(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}
