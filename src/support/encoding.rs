//! Turns the bytes of a file into text. Every file that a user names is read through [`decode`].

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::mem;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

/// How many bytes are examined to detect the encoding.
const SAMPLE_BYTES: u64 = 1 << 18;

/// What `input` holds if it is gzipped, and otherwise `input` itself.
pub fn gunzipped<'a>(input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut input = BufReader::new(input);
    Ok(if input.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
        Box::new(MultiGzDecoder::new(input))
    } else {
        Box::new(input)
    })
}

/// Reads `input` as a stream of UTF-8. A byte-order mark gives the encoding, and otherwise it is
/// detected. Bytes that are not valid in that encoding become U+FFFD.
pub fn decode<'a>(input: impl Read + 'a) -> Decoder<'a> {
    Decoder { input: Box::new(BufReader::new(input)), encoding: None, is_at_start: true }
}

pub struct Decoder<'a> {
    input: Box<dyn BufRead + 'a>,
    /// Unknown while the text is ASCII, since a large file may have its first accent anywhere.
    encoding: Option<&'static Encoding>,
    is_at_start: bool,
}

impl Decoder<'_> {
    /// The name of the legacy code page that the text is in, if one has been detected.
    pub fn code_page(&self) -> Option<&'static str> {
        self.encoding.map(Encoding::name).filter(|name| !name.starts_with("UTF-"))
    }

    fn detect_encoding(&mut self) -> io::Result<()> {
        let mut sample = Vec::new();
        let length = self.input.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        let detect = || {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&sample, (length as u64) < SAMPLE_BYTES);
            detector.guess(None, Utf8Detection::Allow)
        };
        self.encoding = Some(Encoding::for_bom(&sample).map_or_else(detect, |(marked, _)| marked));
        let bytes = Cursor::new(sample).chain(mem::replace(&mut self.input, Box::new(io::empty())));
        self.input = Box::new(BufReader::new(DecodeReaderBytesBuilder::new().encoding(self.encoding).build(bytes)));
        Ok(())
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.encoding.is_none() && !self.input.fill_buf()?.is_ascii() {
            self.detect_encoding()?;
        }
        if mem::take(&mut self.is_at_start) && self.input.fill_buf()?.iter().take(4).any(|&byte| byte == 0) {
            let cause = "it is not text, or it is UTF-16 without a byte-order mark";
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        // Only what has been examined is handed on.
        let length = self.input.fill_buf()?.read(buffer)?;
        self.input.consume(length);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_page_is_detected_however_late_it_shows() {
        let text = "1. c3-d4 *\n".repeat(100_000) + "[Event \"Чемпионат города по русским шашкам\"]";
        for (encoding, code_page) in [(encoding_rs::WINDOWS_1251, Some("windows-1251")), (encoding_rs::UTF_8, None)] {
            let bytes = encoding.encode(&text).0;
            let mut decoder = decode(&*bytes);
            assert!(io::read_to_string(&mut decoder).unwrap() == text);
            assert_eq!(decoder.code_page(), code_page);
        }
    }
}
