//! Counts the leaves of the move tree, the usual check of a generator.

use rayon::prelude::*;

use super::{Assuming, Engine, Mode, Move, MoveList, fast};
use crate::game::board::{Position, Side, Word};
use crate::support::error::Result;

pub const MAX_PERFT_DEPTH: u32 = 64;

/// The leaves `depth` plies below `position`, for each first move. `depth` is at least 1.
pub fn divide<W: Word>(engine: &Engine<W>, position: &Position<W>, depth: u32) -> Result<Vec<(Move<W>, u64)>> {
    shared_divide(engine, position, depth, SHARED_PLIES)
}

/// The plies whose moves are shared out among the threads.
const SHARED_PLIES: u32 = 4;
/// Subtrees this shallow are not worth sharing.
const SERIAL_DEPTH: u32 = 4;

fn shared_divide<W: Word>(
    engine: &Engine<W>,
    position: &Position<W>,
    depth: u32,
    shared: u32,
) -> Result<Vec<(Move<W>, u64)>> {
    let mut list = MoveList::default();
    engine.generate(position, &mut list);
    list.check()?;
    let count = |mv: &Move<W>| Ok((*mv, shared_leaves(engine, &engine.play(position, mv), depth - 1, shared - 1)?));
    list.par_iter().map(count).collect()
}

fn shared_leaves<W: Word>(engine: &Engine<W>, position: &Position<W>, depth: u32, shared: u32) -> Result<u64> {
    if shared > 0 && depth > SERIAL_DEPTH {
        return Ok(shared_divide(engine, position, depth, shared)?.iter().map(|(_, leaves)| leaves).sum());
    }
    let mut list = MoveList::default();
    let leaves = match depth {
        0 => 1,
        1 => {
            engine.generate(position, &mut list);
            list.len() as u64
        }
        _ => leaves(engine, position, depth, &mut list),
    };
    list.check().map(|()| leaves)
}

#[inline(always)]
fn leaves<W: Word>(engine: &Engine<W>, position: &Position<W>, depth: u32, list: &mut MoveList<W>) -> u64 {
    match depth {
        _ if list.overflowed() => 0,
        2 => last_ply(engine, position, list),
        _ => fast!(engine, W, |mode| {
            let mut total = 0;
            engine.each_move(
                mode,
                position,
                list,
                #[inline(always)]
                |mv, list| total += leaves(engine, &engine.play_in(mode, position, mv), depth - 1, list),
            );
            total
        }),
    }
}

/// Counts the replies to every move.
#[inline(always)]
fn last_ply<W: Word>(engine: &Engine<W>, position: &Position<W>, list: &mut MoveList<W>) -> u64 {
    if const { W::BITS == 64 } && engine.is_plain {
        return match (position.turn, position.kings.is_empty()) {
            (Side::White, true) => plain_replies::<W, true, true>(engine, position, list),
            (Side::White, false) => plain_replies::<W, true, false>(engine, position, list),
            (Side::Black, true) => plain_replies::<W, false, true>(engine, position, list),
            (Side::Black, false) => plain_replies::<W, false, false>(engine, position, list),
        };
    }
    engine.native(
        #[inline(always)]
        move |cpu| replies(engine, Assuming::<false>(cpu), *position, list),
    )
}

/// Each copy knows which way the men go, and whether there are kings.
#[inline(always)]
fn plain_replies<W: Word, const WHITE: bool, const MEN_ONLY: bool>(
    engine: &Engine<W>,
    position: &Position<W>,
    list: &mut MoveList<W>,
) -> u64 {
    let Position { own, enemy, kings, .. } = *position;
    engine.native(
        #[inline(always)]
        move |cpu| {
            let kings = if MEN_ONLY { W::EMPTY } else { kings };
            let position = if WHITE {
                Position::new(own, enemy, kings, Side::White)
            } else {
                Position::new(enemy, own, kings, Side::Black)
            };
            replies(engine, Assuming::<true, MEN_ONLY, true>(cpu), position, list)
        },
    )
}

#[inline(always)]
fn replies<W: Word, M: Mode>(engine: &Engine<W>, mode: M, position: Position<W>, list: &mut MoveList<W>) -> u64 {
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
