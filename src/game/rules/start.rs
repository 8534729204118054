//! The start position, and its canonical form.

use super::switches::Switches;
use crate::game::board::{Geometry, Position, Side, Wide, Word};
use crate::support::error::Error;

/// Switches that cannot hold together.
#[derive(Debug)]
pub struct Contradiction {
    /// The keys involved, so that the caller can point at the one set last.
    pub keys: &'static [&'static str],
    pub error: Error,
}

pub fn rows_of_men(switches: &Switches, geometry: &Geometry) -> Result<Position<Wide>, Contradiction> {
    let (rows, skipped) = (switches.rows() as i32, switches.board.empty_back_rows as i32);
    let room = (geometry.height - 1) / 2;
    if rows + skipped > room {
        let message = format!(
            "{} rows a side do not fit on a board {} high: at least one row must stay empty",
            rows + skipped,
            geometry.height
        );
        let help = match skipped {
            0 => format!("set board.rows to {room} or less, or use a taller board"),
            _ => format!("keep board.rows plus board.empty_back_rows to {room} or less, or use a taller board"),
        };
        let keys = &["board.rows", "board.size", "board.empty_back_rows"];
        return Err(Contradiction { keys, error: Error::input(message).help(help) });
    }
    let men = |side| geometry.select(|square| (skipped..skipped + rows).contains(&geometry.rank(square, side)));
    Ok(Position::new(men(Side::White), men(Side::Black), Wide::EMPTY, switches.board.first))
}

/// Rewrites the switches of the start so that they depend only on `start` itself: as rows of men if it is that.
pub fn restate(switches: &mut Switches, geometry: &Geometry, start: &Position<Wide>) {
    let ranks = || start.pieces(Side::White).squares().map(|square| geometry.rank(square, Side::White) as u32);
    let (nearest, furthest) = (ranks().min().unwrap_or(0), ranks().max().unwrap_or(0));
    let board = &mut switches.board;
    (board.start, board.first, board.empty_back_rows) = (None, start.turn, nearest);
    board.rows = Some(furthest + 1 - nearest);
    if rows_of_men(switches, geometry).is_ok_and(|rows| rows == *start) {
        let usual = switches.default_rows();
        switches.board.rows.take_if(|rows| *rows == usual);
        return;
    }
    let (board, usual) = (&mut switches.board, Switches::default().board);
    (board.rows, board.first, board.empty_back_rows) = (usual.rows, usual.first, usual.empty_back_rows);
    board.start = Some(start.fen(geometry));
}
