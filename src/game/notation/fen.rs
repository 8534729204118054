//! Positions as FEN: `B:W17,K30:B1,18:X17`.

use super::square::{Numbering, Spelling};
use crate::game::board::{Geometry, Position, Side, Wide, Word};
use crate::game::rules::Rules;
use crate::support::error::{Error, Result};
use crate::support::text::shortened;

const EXAMPLE: &str = "a FEN gives the side to move, then each side's squares: W:W31,32,K40:B1-5";

/// A position, and a warning if its FEN had to be put right.
type Mended = (Position<Wide>, Option<&'static str>);

/// Reads a position that can stand under `rules`.
pub fn parse(rules: &Rules, text: &str) -> Result<Position<Wide>> {
    parse_numbered(rules, Numbering::default(), text, rules.start::<Wide>().turn)
}

/// Reads the FEN of a recorded game. PDN's grammar lets a side have no list or several, so
/// that is put right first, and a warning is returned for it.
pub fn parse_recorded(rules: &Rules, numbering: Numbering, text: &str, unknown_turn: Side) -> Result<Mended> {
    let fields: Vec<&str> = text.trim_end_matches(['.', ' ']).split(':').map(str::trim).collect();
    let lists =
        |letters: [char; 2]| fields[1..].iter().filter_map(|field| field.strip_prefix(letters)).collect::<Vec<_>>();
    let (white, black) = (lists(['W', 'w']), lists(['B', 'b']));
    let has_only_lists = fields.len() > 1 && white.len() + black.len() == fields.len() - 1;
    if !has_only_lists || (white.len(), black.len()) == (1, 1) {
        return Ok((parse_numbered(rules, numbering, text, unknown_turn)?, None));
    }
    let warning = match white.is_empty() || black.is_empty() {
        true => "the FEN has no list for one side, which is taken to have no pieces",
        false => "the FEN has several lists for one side, which are joined",
    };
    let regular = format!("{}:W{}:B{}", fields[0], white.join(","), black.join(","));
    Ok((parse_numbered(rules, numbering, &regular, unknown_turn)?, Some(warning)))
}

/// Whether a setup is PDN's null move, `B::`, which only says whose turn it is.
pub fn is_null_move(text: &str) -> bool {
    matches!(text, "W::" | "B::")
}

/// As [`parse_recorded`], for a setup command that comes at `current`.
pub fn parse_setup(rules: &Rules, numbering: Numbering, text: &str, current: &Position<Wide>) -> Result<Mended> {
    if !is_null_move(text) {
        return parse_recorded(rules, numbering, text, current.turn);
    }
    let turn = numbering.colour(if text.starts_with('W') { Side::White } else { Side::Black });
    Ok((if turn == current.turn { *current } else { current.passed() }, None))
}

/// As [`parse`], with another numbering. `unknown_turn` moves if the FEN gives the side as `?`.
fn parse_numbered(rules: &Rules, numbering: Numbering, text: &str, unknown_turn: Side) -> Result<Position<Wide>> {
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
        "W" | "w" => numbering.colour(Side::White),
        "B" | "b" => numbering.colour(Side::Black),
        "?" => unknown_turn,
        other => return Err(malformed(format!("`{}` is not a side to move", shortened(other, 20)))),
    };
    let (mut white, mut black, mut marks) = (None, None, None);
    let (mut occupied, mut kings) = (Wide::EMPTY, Wide::EMPTY);
    let mut spelling = Spelling { numbering, algebraic: false };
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
            spelling = Spelling::of(numbering, item);
            let repeated = squares & if is_marks { set } else { occupied };
            if repeated.any() {
                let at =
                    if squares.count() == 1 { item.to_owned() } else { spelling.name(geometry, repeated.lowest()) };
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
    let (white, black) = if numbering.colours_swapped { (black, white) } else { (white, black) };
    let position = Position { marks: marks.unwrap_or_default(), ..Position::new(white, black, kings, turn) };
    check(geometry, &position, spelling).map(|()| position)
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

fn check(geometry: &Geometry, position: &Position<Wide>, spelling: Spelling) -> Result<()> {
    let first = |set: Wide| set.squares().next().map(|at| spelling.name(geometry, at));
    for side in Side::BOTH {
        if let Some(number) = first(position.pieces(side) & !position.kings & geometry.back_row::<Wide>(!side)) {
            let side = spelling.numbering.colour(side);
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
