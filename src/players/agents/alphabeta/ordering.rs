//! Decides which move a search tries next.

use crate::game::board::Word;
use crate::game::engine::Move;

const MERIT_SLOTS: usize = 1 << 12;
const MAX_MERIT: i32 = 1 << 12;
/// A key holds a move's priority above its place in the list.
const PLACE_BITS: u32 = 32;

pub struct Ordering {
    /// How often each pair of squares has been the best move: the history heuristic.
    merit: Box<[i16; MERIT_SLOTS]>,
    /// A stack of keys, in step with the search's stack of moves.
    keys: Vec<i64>,
}

#[inline(always)]
fn slot<W>(mv: &Move<W>) -> usize {
    ((usize::from(mv.from) << 6) ^ usize::from(mv.to)) % MERIT_SLOTS
}

impl Ordering {
    pub fn new() -> Self {
        Self { merit: Box::new([0; MERIT_SLOTS]), keys: Vec::new() }
    }

    /// Ranks `moves`, with the one at `favourite` first. Returns a handle for the calls below.
    #[inline(always)]
    pub fn push<W: Word>(&mut self, moves: &[Move<W>], favourite: Option<usize>) -> usize {
        let handle = self.keys.len();
        // Extending by the keys would not be inlined, and so would count bits in software.
        self.keys.resize(handle + moves.len(), 0);
        for (place, (key, mv)) in self.keys[handle..].iter_mut().zip(moves).enumerate() {
            let haul = mv.taken.count() as i32 - i32::from(mv.marks.any());
            *key = i64::from(haul * 4 * MAX_MERIT + i32::from(self.merit[slot(mv)])) << PLACE_BITS | place as i64;
        }
        if let Some(place) = favourite.filter(|&place| place < moves.len()) {
            self.keys[handle + place] = i64::from(i32::MAX) << PLACE_BITS | place as i64;
        }
        handle
    }

    /// The place of the best move among those left after `tried`.
    #[inline(always)]
    pub fn next(&mut self, handle: usize, tried: usize) -> usize {
        /// Further down a long list, finding the best costs more than it saves.
        const SORTED: usize = 32;
        let keys = &mut self.keys[handle + tried..];
        if tried < SORTED {
            let mut best = keys[0];
            for key in &mut keys[1..] {
                (best, *key) = (best.max(*key), best.min(*key));
            }
            keys[0] = best;
        }
        keys[0] as u32 as usize
    }

    /// Credits the last of the first `tried` moves with a cut-off, and blames those before it.
    #[inline(always)]
    pub fn reward<W>(&mut self, handle: usize, tried: usize, moves: &[Move<W>], depth: i32) {
        let bonus = (16 * depth * depth).min(MAX_MERIT / 4);
        for (turn, key) in self.keys[handle..handle + tried].iter().enumerate() {
            let merit = &mut self.merit[slot(&moves[*key as u32 as usize])];
            let change = if turn + 1 == tried { bonus } else { -bonus };
            *merit += (change - i32::from(*merit) * bonus / MAX_MERIT) as i16;
        }
    }

    #[inline(always)]
    pub fn pop(&mut self, handle: usize) {
        self.keys.truncate(handle);
    }
}
