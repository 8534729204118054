//! The characters of a file in whatever encoding it was saved in, read as a stream.

use std::io::{self, BufRead, BufReader, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// A longer line is read in pieces, so that memory does not depend on the file.
const PIECE_BYTES: u64 = 1 << 16;

pub struct Chars {
    input: Box<dyn BufRead>,
    /// Learns the code page from the lines that are not UTF-8.
    detector: EncodingDetector,
    piece: String,
    offset: usize,
    /// The line of the next character, from 1.
    pub line: usize,
    /// Why reading stopped early, if it did.
    pub failure: Option<io::Error>,
}

impl Chars {
    pub fn new(input: impl Read + 'static) -> Self {
        // This turns UTF-16 into UTF-8, and passes anything else through.
        let input =
            Box::new(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)));
        Self {
            input,
            detector: EncodingDetector::new(Iso2022JpDetection::Deny),
            piece: String::new(),
            offset: 0,
            line: 1,
            failure: None,
        }
    }

    /// What is left of the current line. Empty only at the end of the file.
    pub fn rest(&mut self) -> &str {
        if self.offset == self.piece.len() && self.failure.is_none() {
            (self.piece, self.offset) =
                (self.read_piece().map_err(|cause| self.failure = Some(cause)).unwrap_or_default(), 0);
        }
        &self.piece[self.offset..]
    }

    fn read_piece(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        (&mut self.input).take(PIECE_BYTES).read_until(b'\n', &mut bytes)?;
        if !bytes.ends_with(b"\n") {
            // Going on to a space keeps a character, or a CR and its LF, in one piece.
            (&mut self.input).take(PIECE_BYTES).read_until(b' ', &mut bytes)?;
        }
        let text = String::from_utf8(bytes).unwrap_or_else(|legacy| {
            self.detector.feed(legacy.as_bytes(), false);
            self.detector.guess(None, Utf8Detection::Deny).decode(legacy.as_bytes()).0.into_owned()
        });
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
}
