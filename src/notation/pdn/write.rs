//! Writes games.

use crate::text::printable;

const LINE_WIDTH: usize = 79;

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

    /// Ends the game with `moves`, which are separated by spaces. With `second_opens`, they begin
    /// with the side whose move carries no number.
    pub fn moves(&mut self, moves: &str, second_opens: bool, result: &str) {
        self.text.push('\n');
        let mut line_start = self.text.len();
        let mut digits = itoa::Buffer::new();
        let skipped = usize::from(second_opens);
        for (ply, mv) in (skipped..).zip(moves.split_ascii_whitespace()) {
            let numbered = ply % 2 == 0 || ply == skipped;
            let number = if numbered { digits.format(ply / 2 + 1) } else { "" };
            self.space_for(number.len() + 2 + mv.len(), &mut line_start);
            if numbered {
                self.text.push_str(number);
                self.text.push_str(if ply % 2 == 0 { ". " } else { "... " });
            }
            self.text.push_str(mv);
        }
        self.space_for(result.len(), &mut line_start);
        self.text.extend([result, "\n\n"]);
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
