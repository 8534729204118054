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
            // Each copy of the last ply knows that there are no kings, and which way the men go.
            let (men_only, kings) = (Mode { men_only: true, ..mode }, W::EMPTY);
            match (depth, mode.plain && position.kings.is_empty(), position.turn) {
                _ if list.overflowed() => 0,
                (2, true, Side::White) => {
                    last_ply(engine, men_only, Position { kings, turn: Side::White, ..*position }, list)
                }
                (2, true, Side::Black) => {
                    last_ply(engine, men_only, Position { kings, turn: Side::Black, ..*position }, list)
                }
                (2, ..) => last_ply(engine, mode, *position, list),
                _ => {
                    let mut total = 0;
                    engine.each_move(
                        mode,
                        position,
                        list,
                        #[inline(always)]
                        |mv, list| total += leaves(engine, &engine.play_in(mode, position, mv), depth - 1, list),
                    );
                    total
                }
            }
        },
    )
}

/// Counts the replies to every move.
#[inline(always)]
fn last_ply<W: Word>(engine: &Engine<W>, mode: Mode, position: Position<W>, list: &mut MoveList<W>) -> u64 {
    let mut total = 0;
    engine.each_move(
        mode,
        &position,
        list,
        #[inline(always)]
        |mv, list| total += engine.count(mode, &engine.play_in(mode, &position, mv), list) as u64,
    );
    total
}
