//! Decides which move a search tries next: the table's, then the biggest capture, then by the history heuristic.

use crate::game::board::{Position, Square, Word};
use crate::game::engine::{Engine, Mode, Move, MoveList, Steps};

const HISTORY_SLOTS: usize = 1 << 12;
const MAX_HISTORY: i32 = 1 << 12;
/// Only this many moves are sorted. Further down a list, finding the best costs more than it saves.
const SORTED: usize = 32;

/// The history heuristic: how often the move between each pair of squares has caused a cut-off.
pub struct HistoryTable(Box<[i16; HISTORY_SLOTS]>);

#[inline(always)]
fn slot(from: Square, to: Square) -> usize {
    ((usize::from(from) << 6) ^ usize::from(to)) % HISTORY_SLOTS
}

impl HistoryTable {
    pub fn new() -> Self {
        Self(Box::new([0; HISTORY_SLOTS]))
    }

    /// Larger captures come first, and the history score breaks ties. The result is never 0.
    #[inline(always)]
    fn priority<W: Word>(&self, mv: &Move<W>) -> u32 {
        let captures = mv.taken.count() as i32 - i32::from(mv.marks.any());
        ((captures + 2) * 4 * MAX_HISTORY + i32::from(self.0[slot(mv.from, mv.to)])) as u32
    }

    /// Raises the score of `mv` by up to `bonus` if it caused a cut-off, and lowers it if a later move did.
    #[inline(always)]
    pub fn update<W>(&mut self, mv: &Move<W>, has_cut_off: bool, bonus: i32) {
        let (score, bonus) = (&mut self.0[slot(mv.from, mv.to)], bonus.min(MAX_HISTORY / 4));
        let change = if has_cut_off { bonus } else { -bonus };
        *score += (change - i32::from(*score) * bonus / MAX_HISTORY) as i16;
    }
}

/// Hands out the moves of one node, best first. A move's place is its index in the order of generation.
/// Its sort key has its priority in the high bits and its place in the low bits.
pub struct MovePicker<W: Word, M: Mode> {
    /// Where the listed moves begin on the search's stack, and how many they are. The steps follow them.
    start: usize,
    listed: usize,
    steps: Steps<W, M>,
    /// By place, the squares of each step.
    squares: [[Square; 2]; SORTED],
    /// By place, and 0 where there is no move. A fixed number can be compared all at once.
    keys: [u32; SORTED],
    /// The key that was handed out last, or that will be first.
    current: u32,
    /// The places that have been handed out, in order.
    handed_out: [u8; SORTED],
    /// The keys, where there are too many for the arrays. Those handed out move to the front.
    long: Vec<u64>,
}

impl<W: Word, M: Mode> MovePicker<W, M> {
    /// For the moves of `list` from `start` on, and then `steps`.
    #[inline(always)]
    pub fn new(start: usize, list: &MoveList<W>, steps: Steps<W, M>) -> Self {
        let (squares, keys, handed_out) = ([[0; 2]; SORTED], [0; SORTED], [0; SORTED]);
        Self { start, listed: list.len() - start, steps, squares, keys, current: 0, handed_out, long: Vec::new() }
    }

    /// Gives all `count` moves their keys, with the one at `hash_move` first.
    #[inline(always)]
    pub fn rank(
        &mut self,
        engine: &Engine<W>,
        position: &Position<W>,
        history_table: &HistoryTable,
        list: &mut MoveList<W>,
        count: usize,
        hash_move: Option<usize>,
    ) {
        let (hash_move, steps) = (hash_move.filter(|&place| place < count), self.steps);
        if count > SORTED {
            engine.list_steps(position, &steps, list);
            (self.listed, self.long) = (count, long_keys(history_table, &list[self.start..], hash_move));
            return;
        }
        let (mut place, mut best) = (0, 0);
        for mv in &list[self.start..] {
            self.keys[place % SORTED] = history_table.priority(mv) * SORTED as u32 + place as u32;
            (best, place) = (best.max(self.keys[place % SORTED]), place + 1);
        }
        engine.each_step(
            position,
            &steps,
            #[inline(always)]
            |from, to| {
                self.squares[place % SORTED] = [from, to];
                self.keys[place % SORTED] =
                    history_table.priority(&steps.between(from, to)) * SORTED as u32 + place as u32;
                (best, place) = (best.max(self.keys[place % SORTED]), place + 1);
            },
        );
        if let Some(place) = hash_move {
            best = 1 << 31 | place as u32;
            self.keys[place % SORTED] = best;
        }
        self.current = best;
    }

    /// The place of the best move among those left after `tried`.
    #[inline(always)]
    pub fn next(&mut self, tried: usize) -> usize {
        if !self.long.is_empty() {
            return next_of_many(&mut self.long[tried..], tried < SORTED);
        }
        if tried > 0 {
            // Finds the largest key below the current one. For keys already used, the subtraction wraps to a huge gap.
            let (below, mut gap) = (self.current - 1, u32::MAX);
            for key in self.keys {
                gap = gap.min(below.wrapping_sub(key));
            }
            self.current = below - gap;
        }
        let place = self.current as usize % SORTED;
        self.handed_out[tried % SORTED] = place as u8;
        place
    }

    /// The place that [`Self::next`] gave after `tried`.
    #[inline(always)]
    pub fn place_after(&self, tried: usize) -> usize {
        self.long.get(tried).map_or(self.handed_out[tried % SORTED].into(), |&key| key as u32 as usize)
    }

    #[inline(always)]
    pub fn move_at(&self, place: usize, list: &MoveList<W>) -> Move<W> {
        let [from, to] = self.squares[place % SORTED];
        if place < self.listed { list[self.start + place] } else { self.steps.between(from, to) }
    }
}

fn long_keys<W: Word>(history_table: &HistoryTable, moves: &[Move<W>], hash_move: Option<usize>) -> Vec<u64> {
    let priority = |place, mv| if Some(place) == hash_move { u32::MAX } else { history_table.priority(mv) };
    moves.iter().enumerate().map(|(place, mv)| u64::from(priority(place, mv)) << 32 | place as u64).collect()
}

/// The place of the first of `keys`. If `sorts`, the largest key is moved to the front first.
fn next_of_many(keys: &mut [u64], sorts: bool) -> usize {
    if sorts {
        let mut best = keys[0];
        for key in &mut keys[1..] {
            (best, *key) = (best.max(*key), best.min(*key));
        }
        keys[0] = best;
    }
    keys[0] as u32 as usize
}
