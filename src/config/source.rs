//! The text of a file or an argument, and where it came from.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, Location, Result};
use crate::text::shortened;

/// The largest variant or tournament file.
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    origin: String,
    text: String,
    is_file: bool,
}

impl Source {
    pub fn text(origin: impl Into<String>, text: impl Into<String>) -> Self {
        Self { origin: origin.into(), text: text.into(), is_file: true }
    }

    /// Text made from a command-line argument, whose lines mean nothing to the user.
    pub fn argument(origin: String, text: String) -> Self {
        Self { origin, text, is_file: false }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::read_up_to(path, MAX_FILE_BYTES)
    }

    /// Reads UTF-8 or UTF-16, with a byte-order mark or without.
    pub fn read_up_to(path: &Path, limit: u64) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::input(format!("cannot read {}: {cause}", path.display())).help("check the path"))?;
        if bytes.len() as u64 > limit {
            let message = format!("{} is larger than the limit of {} MiB", path.display(), limit >> 20);
            return Err(Error::input(message).help("check that it is the file you meant"));
        }
        let encoding = match (Encoding::for_bom(&bytes), &bytes[..]) {
            (Some((encoding, _)), _) => encoding,
            (None, [1..=255, 0, ..]) => UTF_16LE,
            (None, [0, 1..=255, ..]) => UTF_16BE,
            _ => UTF_8,
        };
        let (text, _, malformed) = encoding.decode(&bytes);
        let source = Self::text(path.display().to_string(), text.replace("\r\n", "\n").replace('\r', "\n"));
        if malformed {
            let offset = source.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let error = Error::input("this file is in a legacy encoding, which cannot be told from others");
            return Err(error.at(source.location(offset)).help("save it as UTF-8"));
        }
        Ok(source)
    }

    pub fn content(&self) -> &str {
        &self.text
    }

    /// The number, from 1, and the text of the line that holds byte `offset`.
    pub fn line_at(&self, offset: usize) -> (usize, &str) {
        let (before, _) = self.text.split_at(self.text.floor_char_boundary(offset));
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (before.matches('\n').count() + 1, self.text[start..].lines().next().unwrap_or_default())
    }

    pub fn location(&self, offset: usize) -> Location {
        let (number, text) = self.line_at(offset);
        Location { origin: self.origin.clone(), line: self.is_file.then(|| (number, shortened(text.trim(), 160))) }
    }
}
