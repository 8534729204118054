//! Whole positions as keys, in as few words as the board allows. A hash only says where to look for one.

use hashbrown::HashTable;

use crate::game::board::{KingRun, Position, Side, Wide, Word};
use crate::game::rules::Rules;

/// Three sets of 256 squares, and the rest.
const MOST_WORDS: usize = 13;
/// A table that threads share is split into this many parts, each with a lock of its own.
pub const SHARDS: usize = 256;

/// A position, and sixteen bits that say what is asked of it.
#[derive(Clone, Copy)]
pub struct Key {
    words: [u64; MOST_WORDS],
    length: usize,
}

impl Key {
    pub fn of(words: impl Iterator<Item = u64>) -> Self {
        let mut key = Self { words: [0; MOST_WORDS], length: 0 };
        for word in words.take(MOST_WORDS) {
            key.words[key.length] = word;
            key.length += 1;
        }
        key
    }

    pub fn words(&self) -> &[u64] {
        &self.words[..self.length]
    }

    pub fn shard(&self) -> usize {
        // The tables use the lowest bits of the hash, and the highest.
        (hash(self.words()) >> 40) as usize % SHARDS
    }
}

fn hash(words: &[u64]) -> u64 {
    words.iter().fold(1, |hash, word| word.hashed(hash)).hashed(0)
}

#[derive(Clone, Copy, Debug)]
pub struct Packing {
    /// Of a set of squares.
    bits: usize,
    has_runs: bool,
}

impl Packing {
    pub fn of(rules: &Rules) -> Self {
        Self { bits: rules.geometry().bits(), has_runs: rules.kings.max_run > 0 }
    }

    fn other_bits(self) -> usize {
        if self.has_runs { 49 } else { 17 }
    }

    pub fn words(self) -> usize {
        (3 * self.bits + self.other_bits()).div_ceil(64)
    }

    fn limb_sizes(self) -> impl Iterator<Item = usize> {
        (0..self.bits).step_by(64).map(move |done| (self.bits - done).min(64))
    }

    pub fn pack<W: Word>(self, position: &Position<W>, tag: u16) -> Key {
        let (mut words, mut at) = ([0; MOST_WORDS], 0);
        let mut append = |value: u64, size: usize| {
            let shifted = u128::from(value) << (at % 64);
            words[at / 64] |= shifted as u64;
            if at % 64 + size > 64 {
                words[at / 64 + 1] |= (shifted >> 64) as u64;
            }
            at += size;
        };
        // Only an enemy piece is ever marked, so a mark is stored as a square that both sides hold.
        for set in [position.own | position.marks, position.enemy, position.kings] {
            set.to_wide().digits().iter().zip(self.limb_sizes()).for_each(|(&limb, size)| append(limb, size));
        }
        let (own, enemy) = (position.own_run, position.enemy_run);
        let runs = u32::from_le_bytes([own.square, own.length, enemy.square, enemy.length]);
        append(u64::from(runs) << 17 | u64::from(tag) << 1 | position.turn as u64, self.other_bits());
        Key { words, length: self.words() }
    }

    pub fn unpack<W: Word>(self, words: &[u64]) -> (Position<W>, u16) {
        let mut at = 0;
        let mut take = |size: usize| {
            let both = u128::from(words[at / 64]) | u128::from(words.get(at / 64 + 1).copied().unwrap_or(0)) << 64;
            let value = (both >> (at % 64)) as u64 & u64::MAX >> (64 - size);
            at += size;
            value
        };
        let [own, enemy, kings] = [(); 3].map(|()| {
            let mut limbs = [0; 4];
            limbs.iter_mut().zip(self.limb_sizes()).for_each(|(limb, size)| *limb = take(size));
            W::from_wide(Wide::from_digits(limbs))
        });
        let rest = take(self.other_bits());
        let runs = ((rest >> 17) as u32).to_le_bytes();
        let [own_run, enemy_run] = [0, 2].map(|at| KingRun { square: runs[at], length: runs[at + 1] });
        let (marks, turn) = (own & enemy, Side::BOTH[rest as usize & 1]);
        (Position { own: own ^ marks, enemy, kings, marks, own_run, enemy_run, turn }, (rest >> 1) as u16)
    }
}

/// Values by their keys, numbered in the order in which they came.
pub struct KeyMap<V> {
    stride: usize,
    keys: Vec<u64>,
    pub values: Vec<V>,
    numbers: HashTable<u32>,
}

impl<V> KeyMap<V> {
    pub fn new(packing: Packing) -> Self {
        Self { stride: packing.words(), keys: Vec::new(), values: Vec::new(), numbers: HashTable::new() }
    }

    /// What an entry takes, with the room that the index keeps to grow into.
    pub fn entry_bytes(packing: Packing) -> u64 {
        (8 * packing.words() + size_of::<V>() + 12) as u64
    }

    pub fn key(&self, number: usize) -> &[u64] {
        &self.keys[number * self.stride..][..self.stride]
    }

    pub fn find(&self, key: &[u64]) -> Option<usize> {
        self.numbers.find(hash(key), |&number| self.key(number as usize) == key).map(|&number| number as usize)
    }

    /// Adds a key that is not there yet.
    pub fn push(&mut self, key: &[u64], value: V) -> usize {
        let (number, stride) = (self.values.len(), self.stride);
        self.keys.extend_from_slice(key);
        self.values.push(value);
        let keys = &self.keys;
        self.numbers.insert_unique(hash(key), number as u32, |&other| hash(&keys[other as usize * stride..][..stride]));
        number
    }
}

/// Lists of numbers, all in one allocation.
#[derive(Default)]
pub struct Lists(Vec<(u32, List)>);

/// One more than the place of its first link, or 0 for an empty list.
#[derive(Clone, Copy, Default)]
pub struct List(u32);

impl Lists {
    pub const LINK_BYTES: u64 = 8;

    pub fn push(&mut self, list: &mut List, item: u32) {
        self.0.push((item, *list));
        *list = List(self.0.len() as u32);
    }

    pub fn items(&self, mut list: List) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let item;
            (item, list) = self.0[list.0.checked_sub(1)? as usize];
            Some(item)
        })
    }

    pub fn bytes(&self) -> u64 {
        self.0.len() as u64 * Self::LINK_BYTES
    }
}
