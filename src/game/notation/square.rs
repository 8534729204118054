//! Square names: numbers from Black's back row, or algebraic names from White's left corner.

use std::borrow::Cow;

use crate::game::board::{Geometry, Side, Square};
use crate::support::error::{Error, Result};
use crate::support::text::shortened;

/// Where the squares are counted from. Other programs' files may start in any corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Numbering {
    /// Whether numbers run from the right, and from the bottom.
    pub numbers_flipped: [bool; 2],
    /// Whether files run from the right, and ranks from the top.
    pub names_flipped: [bool; 2],
    /// Whether each side is called by the other's colour.
    pub colours_swapped: bool,
}

/// How a text writes its squares, so that a message about it can do the same.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spelling {
    pub numbering: Numbering,
    pub algebraic: bool,
}

impl Spelling {
    /// The spelling of a move, or of a list of squares.
    pub fn of(numbering: Numbering, text: &str) -> Self {
        let first_square = text.trim_start_matches([' ', '^', 'K', 'k']);
        Self { numbering, algebraic: first_square.starts_with(char::is_alphabetic) }
    }

    pub fn name(self, geometry: &Geometry, square: Square) -> String {
        if self.algebraic {
            let (column, row) = flipped(geometry, geometry.cell(square), self.numbering.names_flipped);
            return format!("{}{}", file_letter(column), geometry.height - row);
        }
        let before = self.numbering.order(geometry).iter().take_while(|&&other| other != square).count();
        (before + 1).to_string()
    }

    /// The name of each square, by its usual number.
    pub fn names(self, geometry: &Geometry) -> Vec<String> {
        geometry.squares().iter().map(|&square| self.name(geometry, square)).collect()
    }
}

/// `text` with `names` in place of its square numbers.
pub fn renamed(text: &str, names: &[String]) -> String {
    let mut renamed = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
        let name = digits.parse::<usize>().ok().and_then(|number| names.get(number.checked_sub(1)?));
        renamed.extend([name.map_or(digits, String::as_str), rest]);
    }
    renamed
}

fn flipped(geometry: &Geometry, (column, row): (i32, i32), [across, down]: [bool; 2]) -> (i32, i32) {
    (if across { geometry.width - 1 - column } else { column }, if down { geometry.height - 1 - row } else { row })
}

impl Numbering {
    /// The same text's numbering on a board that is turned round, so that the sides change colours.
    pub fn turned(self) -> Self {
        Self {
            numbers_flipped: self.numbers_flipped.map(|flipped| !flipped),
            names_flipped: self.names_flipped.map(|flipped| !flipped),
            colours_swapped: !self.colours_swapped,
        }
    }

    /// The text's colour for `side`, and the other way round.
    pub fn colour(self, side: Side) -> Side {
        if self.colours_swapped { !side } else { side }
    }

    /// The playing squares in the order of their numbers.
    pub fn order(self, geometry: &Geometry) -> Cow<'_, [Square]> {
        let mut squares = Cow::from(geometry.squares());
        if self.numbers_flipped != [false; 2] {
            squares.to_mut().sort_by_key(|&square| {
                let (column, row) = flipped(geometry, geometry.cell(square), self.numbers_flipped);
                (row, column)
            });
        }
        squares
    }

    pub fn parse(self, geometry: &Geometry, text: &str) -> Result<Square> {
        let shown = || shortened(text, 20);
        let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
        if is_number(text) {
            let numbered = |number: usize| self.order(geometry).get(number.checked_sub(1)?).copied();
            return text.parse().ok().and_then(numbered).ok_or_else(|| {
                Error::input(format!("square {} is off the board", shown()))
                    .help(format!("squares run from 1 to {}", geometry.squares().len()))
            });
        }
        let mut letters = text.chars();
        let file = match letters.next().map(|letter| letter.to_ascii_lowercase()) {
            // Russian records are often typed with the Cyrillic letters that look the same.
            Some('\u{430}') => Some('a'),
            Some('\u{441}') => Some('c'),
            Some('\u{435}') => Some('e'),
            letter => letter.filter(char::is_ascii_lowercase),
        };
        let Some(file) = file.filter(|_| is_number(letters.as_str())) else {
            return Err(Error::input(format!("`{}` is not a square", shown()))
                .help("write a number such as 32, or a name such as c3"));
        };
        let cell = (file as i32 - 'a' as i32, geometry.height - letters.as_str().parse::<u8>().map_or(0, i32::from));
        let (column, row) = flipped(geometry, cell, self.names_flipped);
        geometry.square_at(column, row).ok_or_else(|| {
            let on_board = (0..geometry.width).contains(&column) && (0..geometry.height).contains(&row);
            let fault = if on_board { "not a playing square" } else { "off the board" };
            Error::input(format!("square {} is {fault}", shown())).help("`draughtslab show VARIANT` draws the board")
        })
    }
}

pub fn file_letter(column: i32) -> char {
    char::from(b'a' + column as u8)
}

#[inline(always)]
pub fn write(geometry: &Geometry, square: Square, out: &mut String) {
    let number = geometry.number(square);
    let digit = |value: u16| char::from(b'0' + (value % 10) as u8);
    if number >= 100 {
        out.push(digit(number / 100));
    }
    // Taking a leading zero back is faster than a branch that cannot be foreseen.
    out.push(digit(number / 10));
    out.truncate(out.len() - usize::from(number < 10));
    out.push(digit(number));
}
