//! Writes games.

use crate::support::text::printable;

const LINE_WIDTH: usize = 79;

/// The parts of `text` between single spaces. It looks at eight bytes at once, since a loop over
/// the bytes of each short word ends where the processor cannot foresee.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    const ONES: u64 = u64::MAX / 255;
    std::iter::from_fn(move || {
        let spaces = text.as_bytes().first_chunk().map_or(0, |&bytes| {
            let zeroed = u64::from_le_bytes(bytes) ^ (ONES * u64::from(b' '));
            zeroed.wrapping_sub(ONES) & !zeroed & (ONES << 7)
        });
        let length =
            if spaces == 0 { text.find(' ').unwrap_or(text.len()) } else { spaces.trailing_zeros() as usize / 8 };
        let word = (!text.is_empty()).then(|| &text[..length]);
        text = text.get(length + 1..).unwrap_or_default();
        word
    })
}

/// Builds the text of games: for each, its tags and then its moves.
#[derive(Default)]
pub struct Writer {
    text: String,
}

impl Writer {
    pub fn into_text(self) -> String {
        self.text
    }

    pub fn tag(&mut self, name: &str, value: &str) {
        self.text.extend(["[", name, " \""]);
        for c in printable(value).chars() {
            if matches!(c, '"' | '\\') {
                self.text.push('\\');
            }
            self.text.push(c);
        }
        self.text.push_str("\"]\n");
    }

    /// Ends the game with `moves`, which are separated by spaces, and the `comments` on any of them.
    /// With `second_opens`, they begin with the side whose move carries no number.
    pub fn moves(&mut self, moves: &str, comments: &[String], second_opens: bool, result: &str) {
        self.text.push('\n');
        let mut line_start = self.text.len();
        let mut digits = itoa::Buffer::new();
        let skipped = usize::from(second_opens);
        for (ply, mv) in (skipped..).zip(words(moves)) {
            let numbered = ply % 2 == 0 || ply == skipped;
            let number = if numbered { digits.format(ply / 2 + 1) } else { "" };
            self.space_for(number.len() + 2 + mv.len(), &mut line_start);
            if numbered {
                self.text.push_str(number);
                self.text.push_str(if ply % 2 == 0 { ". " } else { "... " });
            }
            self.text.push_str(mv);
            if let Some(comment) = comments.get(ply - skipped).filter(|comment| !comment.is_empty()) {
                self.comment(comment, &mut line_start);
            }
        }
        self.space_for(result.len(), &mut line_start);
        self.text.extend([result, "\n\n"]);
    }

    /// It is broken over lines only if it is longer than one.
    fn comment(&mut self, comment: &str, line_start: &mut usize) {
        let braced = format!("{{{comment}}}");
        for part in braced.splitn(if braced.len() > LINE_WIDTH { usize::MAX } else { 1 }, ' ') {
            self.space_for(part.len(), line_start);
            self.text.push_str(part);
        }
    }

    fn space_for(&mut self, length: usize, line_start: &mut usize) {
        let used = self.text.len() - *line_start;
        if used > 0 && used + 1 + length > LINE_WIDTH {
            self.text.push('\n');
            *line_start = self.text.len();
        } else if used > 0 {
            self.text.push(' ');
        }
    }
}
