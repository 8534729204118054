//! The text of Fabien Letouzey's Hub protocol, for both of its ends.

use itertools::Itertools;

use super::{diagram, fen};
use crate::game::board::{Geometry, Position, Side, Wide, Word};
use crate::game::engine::Move;
use crate::game::rules::Rules;
use crate::support::error::{Error, Result};
use crate::support::text::printable;

/// A command and its `name=value` arguments. A flag has an empty value.
pub struct Line<'a> {
    pub command: &'a str,
    arguments: Vec<(&'a str, &'a str)>,
}

impl<'a> Line<'a> {
    pub fn parse(text: &'a str) -> Self {
        let word = |text: &'a str, stops: &[char]| text.split_at(text.find(stops).unwrap_or(text.len()));
        let (command, mut rest) = word(text.trim(), &[' ', '\t']);
        let mut arguments = Vec::new();
        while !rest.trim_start().is_empty() {
            let (name, after) = word(rest.trim_start(), &[' ', '\t', '=']);
            let (value, after) = match after.trim_start().strip_prefix('=').map(str::trim_start) {
                Some(value) => value
                    .strip_prefix('"')
                    .map_or(word(value, &[' ', '\t']), |quoted| quoted.split_once('"').unwrap_or((quoted, ""))),
                None => ("", after),
            };
            arguments.push((name, value));
            rest = after;
        }
        Self { command, arguments }
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.arguments.iter().find(|(found, _)| *found == name).map(|&(_, value)| value)
    }
}

/// The protocol has no way to escape a quote or a line break, so they are dropped.
pub fn quoted(value: &str) -> String {
    let value = printable(&value.replace(|c: char| c == '"' || c.is_control(), "")).into_owned();
    if value.is_empty() || value.contains([' ', '=']) { format!("\"{value}\"") } else { value }
}

pub fn check_expressible(rules: &Rules) -> Result<()> {
    if rules.capture.huffing || rules.crowning.pool {
        return Err(Error::input("the protocol has no way to write a huff or a returned man")
            .help("use a built-in agent for these rules"));
    }
    Ok(())
}

/// The side to move, then a letter for each square.
pub fn position_text<W: Word>(geometry: &Geometry, position: &Position<W>) -> String {
    let letters = geometry.squares().iter().map(|&square| diagram::letter(position, square));
    let squares = letters.map(|letter| if letter == '.' { 'e' } else { letter });
    position.turn.title().chars().take(1).chain(squares).collect()
}

pub fn parse_position(rules: &Rules, text: &str) -> Result<Position<Wide>> {
    let count = rules.geometry().squares().len();
    let Some((turn, squares)) = text
        .split_at_checked(1)
        .filter(|(_, squares)| squares.len() == count && squares.chars().all(|c| "wbWBe".contains(c)))
    else {
        return Err(Error::input(format!(
            "a position is W or B, then one of w, b, W, B and e for each of {count} squares"
        )));
    };
    let [white, black] = Side::BOTH.map(|side| {
        let pieces =
            (1..).zip(squares.chars()).filter(|(_, letter)| side.title().starts_with(letter.to_ascii_uppercase()));
        pieces
            .map(|(number, letter)| format!("{}{number},", if letter.is_ascii_uppercase() { "K" } else { "" }))
            .collect::<String>()
    });
    fen::parse(rules, &format!("{turn}:W{white}:B{black}"))
}

/// A move's start and end, then its victims. That is not the path that PDN gives.
pub fn move_numbers<W: Word>(geometry: &Geometry, mv: &Move<W>) -> Vec<u16> {
    [mv.from, mv.to].into_iter().chain(mv.taken.squares()).map(|square| geometry.number(square)).collect()
}

pub fn move_text<W: Word>(geometry: &Geometry, mv: &Move<W>) -> String {
    move_numbers(geometry, mv).iter().join(if mv.taken.any() { "x" } else { "-" })
}

/// The index of the move that `text` names, with its victims in any order.
pub fn find_move<W: Word>(geometry: &Geometry, moves: &[Move<W>], text: &str) -> Option<usize> {
    let mut numbers: Vec<u16> =
        text.split(['-', 'x']).map(|number| number.parse::<u16>().ok()).collect::<Option<_>>()?;
    numbers.get_mut(2..)?.sort_unstable();
    moves.iter().position(|mv| move_numbers(geometry, mv) == numbers)
}
