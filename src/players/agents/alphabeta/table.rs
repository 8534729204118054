//! The transposition table.

use crate::support::cpu::{prefer_large_pages, prefetch};

/// 64 MiB.
const MAX_ENTRIES: u64 = 1 << 23;
/// 512 KiB.
const CACHED_ENTRIES: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Exact,
    Lower,
    Upper,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub score: i16,
    pub depth: u8,
    pub bound: Bound,
    /// The best move's place in the generator's list.
    pub best: u8,
}

/// Entries packed in words, so that a new table is zeroed memory, which costs nothing to allocate.
pub struct TranspositionTable {
    slots: Vec<u64>,
}

/// The part of a slot that holds the top of the key. The rest of the key chooses the slot.
const CHECK: u64 = !0 << 33;

impl TranspositionTable {
    pub fn new(expected_nodes: u64) -> Self {
        let mut table = Self { slots: Vec::new() };
        table.grow_for(expected_nodes);
        table
    }

    /// Starts afresh with a larger table, if a search of this size needs one.
    pub fn grow_for(&mut self, expected_nodes: u64) {
        // About one node in six is stored, and a sparse table that outgrows the cache is slow.
        let wanted = expected_nodes.min(CACHED_ENTRIES).max(expected_nodes / 6);
        let size = wanted.clamp(256, MAX_ENTRIES).next_power_of_two() as usize;
        if size > self.slots.len() {
            self.slots = vec![0; size];
            prefer_large_pages(&mut self.slots);
        }
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        key as usize & (self.slots.len() - 1)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.slots[self.index(key)]);
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let slot = self.slots[self.index(key)];
        ((slot ^ key) & CHECK == 0).then_some(Entry {
            score: slot as i16,
            best: (slot >> 16) as u8,
            depth: (slot >> 24) as u8 & 127,
            bound: match slot >> 31 & 3 {
                0 => Bound::Exact,
                1 => Bound::Lower,
                _ => Bound::Upper,
            },
        })
    }

    #[inline(always)]
    pub fn put(&mut self, key: u64, entry: Entry) {
        let index = self.index(key);
        self.slots[index] = key & CHECK
            | (entry.bound as u64) << 31
            | u64::from(entry.depth & 127) << 24
            | u64::from(entry.best) << 16
            | u64::from(entry.score as u16);
    }
}
