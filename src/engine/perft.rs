//! Counts the leaves of the move tree, the usual check of a generator.

use rayon::prelude::*;

use super::{Engine, Mode, Move, MoveList};
use crate::board::{Position, Side, Word};
use crate::error::Result;

pub const MAX_PERFT_DEPTH: u32 = 64;

/// The leaves `depth` plies below `position`, for each first move. `depth` is at least 1.
pub fn divide<W: Word>(engine: &Engine<W>, position: &Position<W>, depth: u32) -> Result<Vec<(Move<W>, u64)>> {
    let mut list = MoveList::default();
    engine.generate(position, &mut list);
    list.check()?;
    let count = |mv: &Move<W>| Ok((*mv, parallel_leaves(engine, &engine.play(position, mv), depth - 1)?));
    list.par_iter().map(count).collect()
}

/// Subtrees this shallow are not worth sharing between threads.
const SERIAL_DEPTH: u32 = 6;

fn parallel_leaves<W: Word>(engine: &Engine<W>, position: &Position<W>, depth: u32) -> Result<u64> {
    if depth > SERIAL_DEPTH {
        return Ok(divide(engine, position, depth)?.iter().map(|(_, leaves)| leaves).sum());
    }
    let mut list = MoveList::default();
    let leaves = match depth {
        0 => 1,
        1 => engine.count(Mode::GENERAL, position, &mut list) as u64,
        _ => leaves(engine, position, depth, &mut list),
    };
    list.check().map(|()| leaves)
}

#[inline(always)]
fn leaves<W: Word>(engine: &Engine<W>, position: &Position<W>, depth: u32, list: &mut MoveList<W>) -> u64 {
    engine.fast(
        #[inline(always)]
        move |mode| {
            if list.overflowed() {
                return 0;
            }
            let start = list.len();
            engine.generate_in(mode, position, list);
            let mut total = 0;
            match (depth, position.turn) {
                // Two copies, so that each knows which way the men go.
                (2, Side::White) => {
                    total = last_ply(engine, mode, Position { turn: Side::White, ..*position }, start, list)
                }
                (2, Side::Black) => {
                    total = last_ply(engine, mode, Position { turn: Side::Black, ..*position }, start, list)
                }
                _ => {
                    for index in start..list.len() {
                        total += leaves(engine, &engine.play_in(mode, position, &list[index]), depth - 1, list);
                    }
                }
            }
            list.truncate(start);
            total
        },
    )
}

/// Counts the replies to the moves in `list[start..]`.
#[inline(always)]
fn last_ply<W: Word>(
    engine: &Engine<W>,
    mode: Mode,
    position: Position<W>,
    start: usize,
    list: &mut MoveList<W>,
) -> u64 {
    let mut total = 0;
    for index in start..list.len() {
        total += engine.count(mode, &engine.play_in(mode, &position, &list[index]), list) as u64;
    }
    total
}
