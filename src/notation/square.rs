//! Square names: numbers from Black's back row, or algebraic names from White's left corner.

use crate::board::{Geometry, Square};
use crate::error::{Error, Result};
use crate::text::shortened;

pub fn parse(geometry: &Geometry, text: &str) -> Result<Square> {
    let shown = || shortened(text, 20);
    let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit());
    if is_number(text) {
        return text.parse().ok().and_then(|number| geometry.numbered(number)).ok_or_else(|| {
            Error::input(format!("square {} is off the board", shown()))
                .help(format!("squares run from 1 to {}", geometry.squares().len()))
        });
    }
    let Some((file, rank)) = text
        .split_at_checked(1)
        .filter(|(file, rank)| file.bytes().all(|b| b.is_ascii_alphabetic()) && is_number(rank))
    else {
        return Err(Error::input(format!("`{}` is not a square", shown()))
            .help("write a number such as 32, or a name such as c3"));
    };
    let column = i32::from(file.as_bytes()[0].to_ascii_lowercase() - b'a');
    let row = geometry.height - rank.parse::<u8>().map_or(0, i32::from);
    geometry.square_at(column, row).ok_or_else(|| {
        let on_board = column < geometry.width && (0..geometry.height).contains(&row);
        let fault = if on_board { "not a playing square" } else { "off the board" };
        Error::input(format!("square {} is {fault}", shown())).help("`draughtslab show VARIANT` draws the board")
    })
}

pub fn file_letter(column: i32) -> char {
    char::from(b'a' + column as u8)
}

#[inline]
pub fn write(geometry: &Geometry, square: Square, out: &mut String) {
    let number = geometry.number(square);
    let digit = |value: u16| char::from(b'0' + (value % 10) as u8);
    if number >= 100 {
        out.push(digit(number / 100));
    }
    if number >= 10 {
        out.push(digit(number / 10));
    }
    out.push(digit(number));
}
