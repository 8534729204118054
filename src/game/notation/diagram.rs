//! The board as text, with its square numbers beside it.

use super::square::file_letter;
use crate::game::board::{Geometry, Position, Square, Word};

/// What the signs in a drawing of `position` mean.
pub fn legend<W: Word>(position: &Position<W>, movable: W) -> String {
    let signs = [
        (true, "w, b: men"),
        (true, "W, B: kings"),
        (movable.any(), "[ ]: can move"),
        (position.marks.any(), "*: can be huffed"),
    ];
    signs.iter().filter(|(used, _)| *used).map(|(_, sign)| *sign).collect::<Vec<_>>().join("   ")
}

pub fn letter<W: Word>(position: &Position<W>, square: Square) -> char {
    position
        .piece_at(square)
        .map_or('.', |(side, is_king)| [['w', 'W'], ['b', 'B']][side as usize][usize::from(is_king)])
}

/// Draws `position`, with the pieces in `movable` in brackets and those open to a huff starred.
pub fn draw<W: Word>(geometry: &Geometry, position: &Position<W>, movable: W) -> String {
    let piece = |square: Square| {
        let letter = letter(position, square);
        match (movable.has(square), position.marks.has(square)) {
            (true, _) => format!("[{letter}]"),
            (_, true) => format!(" {letter}*"),
            _ => format!(" {letter} "),
        }
    };
    let number_width = if geometry.squares().len() > 99 { 4 } else { 3 };
    let number = |square: Square| format!("{:>number_width$}", geometry.number(square));
    let mut out = String::new();
    for row in 0..geometry.height {
        let cells = |draw: &dyn Fn(Square) -> String, width: usize| -> String {
            (0..geometry.width)
                .map(|column| geometry.square_at(column, row).map_or_else(|| " ".repeat(width), draw))
                .collect()
        };
        let line = format!("{:>2} |{}|  {}", geometry.height - row, cells(&piece, 3), cells(&number, number_width));
        out.push_str(line.trim_end());
        out.push('\n');
    }
    let files: Vec<String> = (0..geometry.width).map(|column| file_letter(column).to_string()).collect();
    out + "     " + &files.join("  ")
}
