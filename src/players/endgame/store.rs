//! The values of one slice, packed: sixteen bits each with their distances, or two bits without.

use std::ops::Range;
use std::sync::atomic::AtomicU16;
use std::sync::atomic::Ordering::Relaxed;

use super::Value;

/// What the tables hold of each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Distances,
    /// Every win and every loss has the distance 0.
    Results,
}

impl Detail {
    /// The base-2 logarithm of the values in one word.
    #[inline(always)]
    fn packing(self) -> usize {
        if self == Self::Results { 3 } else { 0 }
    }

    pub fn bytes(self, entries: u64) -> u64 {
        entries.div_ceil(1 << self.packing()).saturating_mul(2)
    }
}

/// The words are atomic because neighbouring blocks, which may share one, are solved at the same time.
pub struct Store {
    detail: Detail,
    words: Vec<AtomicU16>,
}

impl Store {
    pub fn of_draws(detail: Detail, entries: u64) -> Self {
        Self { detail, words: (0..detail.bytes(entries) / 2).map(|_| AtomicU16::new(0)).collect() }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        Value::decode(match self.detail {
            Detail::Distances => self.words[index].load(Relaxed),
            Detail::Results => self.words[index / 8].load(Relaxed) >> (index % 8 * 2) & 3,
        })
    }

    /// Sets entries that have not been set before.
    #[inline(always)]
    pub fn fill(&self, entries: Range<usize>, value: impl Fn(usize) -> Value) {
        if self.detail == Detail::Distances {
            return entries.for_each(|index| self.words[index].store(value(index).encode(), Relaxed));
        }
        for word in entries.start / 8..entries.end.div_ceil(8) {
            let within = entries.start.max(8 * word)..entries.end.min(8 * word + 8);
            let bits = within.fold(0, |bits, index| bits | value(index).without_distance().encode() << (index % 8 * 2));
            self.words[word].fetch_or(bits, Relaxed);
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().map(|word| word.load(Relaxed).to_le_bytes()).collect::<Vec<_>>().into_flattened()
    }

    pub fn from_bytes(detail: Detail, entries: u64, bytes: &[u8]) -> Option<Self> {
        let words = bytes.as_chunks().0.iter().map(|&pair| AtomicU16::new(u16::from_le_bytes(pair)));
        (bytes.len() as u64 == detail.bytes(entries)).then(|| Self { detail, words: words.collect() })
    }
}
