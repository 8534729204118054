//! Counts the leaves of the move tree, the usual check of a generator.

use super::{Engine, Mode, Move, MoveList, fast};
use crate::game::board::{Position, Word};
use crate::support::error::Result;
use crate::support::parallel;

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
    parallel::map(&list, count)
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
        _ => {
            let list = &mut list;
            fast!(engine, W, |mode| leaves(engine, mode, position, depth, list))
        }
    };
    list.check().map(|()| leaves)
}

#[inline(always)]
fn leaves<W: Word, M: Mode>(
    engine: &Engine<W>,
    mode: M,
    position: &Position<W>,
    depth: u32,
    list: &mut MoveList<W>,
) -> u64 {
    match depth {
        _ if list.overflowed() => 0,
        // Knowing that there are no kings lets the compiler drop the code for them.
        2 if const { M::PLAIN } && position.kings.is_empty() => mode.apart(
            #[inline(always)]
            move || replies(engine, mode, Position { kings: W::EMPTY, ..*position }, list),
        ),
        2 => mode.apart(
            #[inline(always)]
            move || replies(engine, mode, *position, list),
        ),
        _ => mode.apart(
            #[inline(always)]
            move || {
                let mut total = 0;
                engine.each_move(
                    mode,
                    position,
                    list,
                    #[inline(always)]
                    |mv, list| total += leaves(engine, mode, &engine.play_in(mode, position, mv), depth - 1, list),
                );
                total
            },
        ),
    }
}

/// Counts the replies to every move.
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
