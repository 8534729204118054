//! Seeded randomness whose results are the same on every machine and in every release.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

/// A seed derived from stable names and numbers, never from list positions or threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed(pub u64);

impl Seed {
    pub fn with(self, number: u64) -> Self {
        // SplitMix64's finaliser.
        let mut z = (self.0 ^ number.wrapping_mul(0xd6e8_feb8_6659_fd93)).wrapping_add(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(z ^ (z >> 31))
    }

    pub fn named(self, name: &str) -> Self {
        self.with_bytes(name.as_bytes())
    }

    pub fn with_bytes(self, bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks::<8>();
        let tail = rest.iter().fold(0, |tail, &byte| tail << 8 | u64::from(byte));
        words.iter().fold(self.with(bytes.len() as u64), |seed, word| seed.with(u64::from_le_bytes(*word))).with(tail)
    }

    pub fn rng(self) -> Rng {
        Rng(Xoshiro256PlusPlus::seed_from_u64(self.0))
    }
}

/// A generator with its own range and shuffle, because those of `rand` change between versions.
#[derive(Clone, Debug)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`. The bias is under `bound / 2^64`.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number between 0 and 1, and never either.
    pub fn fraction(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.bits() >> 11) as f64) < probability * (1u64 << 53) as f64
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored runs can be extended only while these hold.
    #[test]
    fn seeds_ranges_and_shuffles_are_pinned() {
        let mut rng = Seed(1).named("international").with(7).rng();
        let mut items = [0, 1, 2, 3, 4, 5];
        rng.shuffle(&mut items);
        assert_eq!((items, rng.below(1000), rng.chance(0.5)), ([3, 0, 5, 2, 1, 4], 479, false));
    }
}
