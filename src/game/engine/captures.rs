//! Lists the captures that the priority rules select, each once.

use super::chain::{Chain, Collector, Walk};
use super::priority::{Priority, Rank};
use super::{Engine, Move, MoveList};
use crate::game::board::{Position, Square, Word};

/// Up to this many captures, a duplicate is found by looking; beyond it, by sorting afterwards.
const SHORT_LIST: usize = 64;
/// The most captures that one position may have.
const MAX_CAPTURES: usize = 1 << 18;

struct Best<'a, W> {
    list: &'a mut Vec<Move<W>>,
    start: usize,
    priority: &'a Priority,
    rank: Rank<W>,
    kings: W,
    crowning_row: W,
    /// Two chains of up to this many jumps cannot be the same move.
    distinct_length: u32,
}

impl<W: Word> Collector<W> for Best<'_, W> {
    #[inline(always)]
    fn finish(&mut self, from: Square, chain: Chain<W>, endings: W, as_king: bool) {
        let by_king = self.kings.has(from);
        let rank = self.priority.rank(chain.length, chain.taken & self.kings, chain.king_order, by_king);
        if rank < self.rank {
            return;
        }
        if rank > self.rank {
            self.rank = rank;
            self.list.truncate(self.start);
        }
        let earlier = self.list.len() - self.start;
        if earlier > MAX_CAPTURES {
            return;
        }
        let may_repeat = chain.length > self.distinct_length && earlier <= SHORT_LIST;
        for to in endings.squares() {
            let crowned_on_the_way = as_king && !by_king && !self.crowning_row.has(to);
            let is_same = |mv: &Move<W>| {
                (mv.taken, mv.to, mv.from, mv.crowned_on_the_way) == (chain.taken, to, from, crowned_on_the_way)
            };
            if !(may_repeat && self.list[self.start..][..earlier].iter().any(is_same)) {
                self.list.push(Move { crowned_on_the_way, ..Move::new(from, to, chain.taken) });
            }
        }
    }
}

impl<W: Word> Engine<W> {
    /// Appends the finished captures by `pieces` that rank highest under `priority`.
    #[inline(always)]
    pub(super) fn list_captures(&self, position: &Position<W>, pieces: W, priority: &Priority, list: &mut MoveList<W>) {
        self.native(
            #[inline(always)]
            move |_| {
                let start = list.len();
                let crowning_row = self.crowning_row(position.turn);
                let men_only = (pieces & position.kings).is_empty() && self.eventful_landings[0].is_empty();
                let distinct_length = if men_only { 2 } else { 1 };
                let mut best = Best {
                    list,
                    start,
                    priority,
                    rank: (0, W::EMPTY, 0),
                    kings: position.kings,
                    crowning_row,
                    distinct_length,
                };
                let complete = Walk::run(self, position, pieces, &mut best);
                if !complete || list.len() - start > SHORT_LIST {
                    tidy_long_list(list, start, complete);
                }
            },
        )
    }
}

#[cold]
fn tidy_long_list<W: Word>(list: &mut MoveList<W>, start: usize, complete: bool) {
    let mut captures = list.split_off(start);
    if !complete || captures.len() > MAX_CAPTURES {
        return list.overflow();
    }
    captures.sort_unstable();
    captures.dedup();
    list.append(&mut captures);
}
