//! Positions as FEN: `B:W17,K30:B1,18:X17`.

use super::square::Numbering;
use crate::board::{Geometry, Position, Side, Square, Wide, Word};
use crate::error::{Error, Result};
use crate::rules::Rules;
use crate::text::shortened;

const EXAMPLE: &str = "a FEN gives the side to move, then each side's squares: W:W31,32,K40:B1-5";

pub fn write<W: Word>(geometry: &Geometry, position: &Position<W>) -> String {
    let list = |set: W, kings: W| {
        let name = |at| format!("{}{}", if kings.has(at) { "K" } else { "" }, geometry.number(at));
        set.squares().map(name).collect::<Vec<_>>().join(",")
    };
    let [white, black] = Side::BOTH.map(|side| list(position.pieces(side), position.kings));
    let marks = if position.marks.any() { format!(":X{}", list(position.marks, W::EMPTY)) } else { String::new() };
    format!("{}:W{white}:B{black}{marks}", &position.turn.title()[..1])
}

/// Reads a position that can stand under `rules`.
pub fn parse(rules: &Rules, text: &str) -> Result<Position<Wide>> {
    parse_numbered(rules, Numbering::default(), text, rules.start::<Wide>().turn)
}

/// As [`parse`], with another numbering. `unknown_turn` moves if the FEN gives the side as `?`.
pub fn parse_numbered(rules: &Rules, numbering: Numbering, text: &str, unknown_turn: Side) -> Result<Position<Wide>> {
    let position = read(rules.geometry(), numbering, text, unknown_turn).map_err(|error| error.context("bad FEN"))?;
    if position.marks.any() && !rules.capture.huffing {
        return Err(
            Error::input("bad FEN: it marks pieces for huffing, but capture.huffing is off").help("remove the X field")
        );
    }
    Ok(position)
}

/// Reads a position on a board. `unknown_turn` moves if the FEN gives the side as `?`.
pub fn parse_on(geometry: &Geometry, text: &str, unknown_turn: Side) -> Result<Position<Wide>> {
    read(geometry, Numbering::default(), text, unknown_turn).map_err(|error| error.context("bad FEN"))
}

fn read(geometry: &Geometry, numbering: Numbering, text: &str, unknown_turn: Side) -> Result<Position<Wide>> {
    let malformed = |message: String| Error::input(message).help(EXAMPLE);
    let compact: String = text.chars().filter(|c| !c.is_whitespace()).collect();
    let mut fields = compact.trim_matches('"').trim_end_matches('.').split(':');
    let turn = match fields.next().unwrap_or_default() {
        "W" | "w" => Side::White,
        "B" | "b" => Side::Black,
        "?" => unknown_turn,
        other => return Err(malformed(format!("`{}` is not a side to move", shortened(other, 20)))),
    };
    let (mut white, mut black, mut marks) = (None, None, None);
    let (mut occupied, mut kings) = (Wide::EMPTY, Wide::EMPTY);
    for field in fields.filter(|field| !field.is_empty()) {
        let (letter, list) = field.split_at_checked(1).unwrap_or_default();
        let slot = match letter {
            "W" | "w" => &mut white,
            "B" | "b" => &mut black,
            "X" | "x" => &mut marks,
            // lidraughts adds a half-move clock and a move number.
            "H" | "F" if list.parse::<u32>().is_ok() => continue,
            _ => return Err(malformed(format!("`{}` starts with neither W nor B", shortened(field, 20)))),
        };
        let mut set = Wide::EMPTY;
        let is_marks = letter.eq_ignore_ascii_case("x");
        for item in list.split(',').filter(|item| !item.is_empty()) {
            let (squares, is_king) = item_squares(geometry, numbering, item)?;
            let repeated = squares & if is_marks { set } else { occupied };
            if repeated.any() {
                let at =
                    if squares.count() == 1 { item.to_owned() } else { geometry.number(repeated.lowest()).to_string() };
                return Err(Error::input(format!("square {at} is given twice")).help("a square holds one piece"));
            }
            set |= squares;
            if !is_marks {
                occupied |= squares;
                kings |= if is_king { squares } else { Wide::EMPTY };
            }
        }
        if slot.replace(set).is_some() {
            return Err(malformed(format!("there are two {letter} lists")));
        }
    }
    let (Some(white), Some(black)) = (white, black) else {
        return Err(malformed("it needs both a W and a B list, even if one is empty".into()));
    };
    let position = Position { marks: marks.unwrap_or_default(), ..Position::new(white, black, kings, turn) };
    check(geometry, &position).map(|()| position)
}

/// The squares of `K12`, `31-50` or `Kf8`, and whether they hold kings.
fn item_squares(geometry: &Geometry, numbering: Numbering, item: &str) -> Result<(Wide, bool)> {
    // On a board of eleven files or more, a small `k3` is a square and not a king.
    let names_a_file =
        |rest: &&str| item.starts_with('k') && geometry.width > 10 && rest.starts_with(|c: char| c.is_ascii_digit());
    let king = item.strip_prefix(['K', 'k']).filter(|rest| !names_a_file(rest));
    let squares = king.unwrap_or(item);
    let (first, last) = squares.split_once('-').unwrap_or((squares, squares));
    let order = numbering.order(geometry);
    let place =
        |name| numbering.parse(geometry, name).map(|square| order.iter().take_while(|&&other| other != square).count());
    let (first, last) = (place(first)?, place(last)?);
    if first > last {
        return Err(Error::input(format!("the range {squares} runs backward")).help("put the lower number first"));
    }
    Ok((Wide::of(order[first..=last].iter().copied()), king.is_some()))
}

fn check(geometry: &Geometry, position: &Position<Wide>) -> Result<()> {
    let first = |set: Wide| set.squares().next().map(|at: Square| geometry.number(at));
    for side in Side::BOTH {
        if let Some(number) = first(position.pieces(side) & !position.kings & geometry.back_row::<Wide>(!side)) {
            let message = format!("the {side} man on square {number} stands on its crowning row");
            return Err(Error::input(message).help(format!("write K{number} for a king")));
        }
    }
    if let Some(number) = first(position.marks & !position.enemy) {
        let message = format!("square {number} is marked, but holds no piece of the side that has just moved");
        return Err(Error::input(message).help("mark only pieces that the side to move may huff"));
    }
    Ok(())
}
