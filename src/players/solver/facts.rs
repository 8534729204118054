//! What has been proved, and what has been tried in vain, for all threads to share and for a later run to go on from.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::keys::{Key, KeyMap, Packing, SHARDS};

/// About one claim in one position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fact {
    /// It holds with this clock, or any higher one.
    pub needs: Option<u8>,
    pub is_checked: bool,
    /// It was not proved with this breadth of search and so many plies, and is not worth trying with less.
    pub failed: Option<(u8, u8)>,
}

impl Fact {
    pub fn proved(needs: u8) -> Self {
        Self { needs: Some(needs), ..Self::default() }
    }

    pub fn failed(breadth: u8, plies: u8) -> Self {
        Self { failed: Some((breadth, plies)), ..Self::default() }
    }

    fn merge(&mut self, other: Self) {
        self.failed = self.failed.max(other.failed);
        if other.needs.is_some_and(|needs| self.needs.is_none_or(|known| needs < known)) {
            (self.needs, self.is_checked) = (other.needs, other.is_checked);
        }
    }

    fn to_bytes(self) -> [u8; 4] {
        let flags =
            u8::from(self.needs.is_some()) | u8::from(self.is_checked) << 1 | u8::from(self.failed.is_some()) << 2;
        let (breadth, plies) = self.failed.unwrap_or_default();
        [flags, self.needs.unwrap_or(0), breadth, plies]
    }

    fn from_bytes([flags, needs, breadth, plies]: [u8; 4]) -> Self {
        let has = |bit: u8| flags >> bit & 1 == 1;
        Self { needs: has(0).then_some(needs), is_checked: has(1), failed: has(2).then_some((breadth, plies)) }
    }
}

pub struct Facts {
    pub packing: Packing,
    shards: Vec<Mutex<KeyMap<Fact>>>,
    count: AtomicU64,
    checked: AtomicU64,
}

impl Facts {
    pub fn new(packing: Packing) -> Self {
        Self {
            packing,
            shards: (0..SHARDS).map(|_| Mutex::new(KeyMap::new(packing))).collect(),
            count: 0.into(),
            checked: 0.into(),
        }
    }

    pub fn shard(&self, number: usize) -> MutexGuard<'_, KeyMap<Fact>> {
        self.shards[number].lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, key: &Key) -> Fact {
        let shard = self.shard(key.shard());
        shard.find(key.words()).map_or(Fact::default(), |number| shard.values[number])
    }

    pub fn learn(&self, key: &Key, fact: Fact) {
        let mut shard = self.shard(key.shard());
        match shard.find(key.words()) {
            Some(number) => {
                let was_checked = shard.values[number].is_checked;
                shard.values[number].merge(fact);
                if was_checked && !shard.values[number].is_checked {
                    self.checked.fetch_sub(1, Relaxed);
                }
            }
            None => {
                shard.push(key.words(), fact);
                self.count.fetch_add(1, Relaxed);
                if fact.is_checked {
                    self.checked.fetch_add(1, Relaxed);
                }
            }
        }
    }

    pub fn mark_checked(&self, shard: usize, number: usize) {
        self.shard(shard).values[number].is_checked = true;
        self.checked.fetch_add(1, Relaxed);
    }

    /// All of them, and those that have been proved and checked.
    pub fn counts(&self) -> (u64, u64) {
        (self.count.load(Relaxed), self.checked.load(Relaxed))
    }

    /// With the copy that saving them makes.
    pub fn bytes(&self) -> u64 {
        self.counts().0 * (KeyMap::<Fact>::entry_bytes(self.packing) + Self::stored_bytes(self.packing) as u64)
    }

    fn stored_bytes(packing: Packing) -> usize {
        8 * packing.words() + 4
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.counts().0 as usize * Self::stored_bytes(self.packing));
        for shard in (0..SHARDS).map(|number| self.shard(number)) {
            for (number, fact) in shard.values.iter().enumerate() {
                bytes.extend(shard.key(number).iter().flat_map(|word| word.to_le_bytes()));
                bytes.extend(fact.to_bytes());
            }
        }
        bytes
    }

    pub fn from_bytes(packing: Packing, bytes: &[u8]) -> Self {
        let facts = Self::new(packing);
        for (words, fact) in bytes.chunks_exact(Self::stored_bytes(packing)).filter_map(<[u8]>::split_last_chunk) {
            facts.learn(
                &Key::of(words.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word))),
                Fact::from_bytes(*fact),
            );
        }
        facts
    }
}
