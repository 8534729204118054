//! How a training changes as it goes on. Many shallow games teach most at first, and deeper ones later.

use std::ops::Range;

use super::fit::Epoch;

const GAMES_PER_GENERATION: u64 = 300;
/// Even a short training needs this many, since each learns from the one before.
const LEAST_GENERATIONS: u64 = 50;
const LEAST_GAMES: u64 = 10;
/// How often each example is drawn, on average, while there are games still to play.
const REUSE: usize = 2;
/// Each generation is fitted to this many of the latest positions at most, which bounds the memory.
const MAX_EXAMPLES: usize = 4_000_000;
const CHECKPOINTS: u64 = 10;
/// A training from other weights skips this share of the way, which they have gone already.
const HEAD_START: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Schedule {
    games: u64,
    pub generations: u64,
    head_start: f32,
}

impl Schedule {
    pub fn new(games: u64, has_head_start: bool) -> Self {
        let generations = (games / GAMES_PER_GENERATION).max(LEAST_GENERATIONS).min(games.div_ceil(LEAST_GAMES));
        Self { games, generations, head_start: if has_head_start { HEAD_START } else { 0.0 } }
    }

    /// A value that goes evenly from `first` to `last`.
    fn at(self, generation: u64, first: f32, last: f32) -> f32 {
        let done = self.head_start + (1.0 - self.head_start) * generation as f32 / self.generations as f32;
        first + (last - first) * done
    }

    /// The numbers of the games of `generation`, which counts from 0.
    pub fn games(self, generation: u64) -> Range<u64> {
        let before = |generation: u64| self.games * generation.min(self.generations) / self.generations;
        before(generation)..before(generation + 1)
    }

    pub fn nodes(self, generation: u64) -> u64 {
        self.at(generation, 30.0, 250.0) as u64
    }

    /// At first the searches know nothing, so it is the results that count.
    pub fn lambda(self, generation: u64) -> f32 {
        self.at(generation, 0.97, 0.85)
    }

    /// What is learned while `generation` is played. After the last, the weights settle in one more pass.
    pub fn epoch(self, generation: u64, fresh: usize, all: usize) -> Epoch {
        let rate_scale = self.at(generation, 1.0, 0.3);
        match generation < self.generations {
            true => Epoch { samples: REUSE * fresh, first_scale: rate_scale, last_scale: rate_scale },
            false => Epoch { samples: all, first_scale: rate_scale, last_scale: 0.02 },
        }
    }

    /// How many of the latest examples to keep, given each generation's. The older half came from weaker play.
    pub fn examples_kept(self, sizes: &[usize]) -> usize {
        let forgotten = if self.head_start > 0.0 { 0 } else { sizes.len().saturating_sub(1) / 2 };
        sizes[forgotten..].iter().sum::<usize>().min(MAX_EXAMPLES)
    }

    /// Whether the weights are put to the test once they have learned from `generations`.
    pub fn is_checkpoint(self, generations: u64) -> bool {
        let passed = |generations: u64| generations * CHECKPOINTS / self.generations;
        generations > 0 && passed(generations) > passed(generations - 1)
    }

    pub fn test_pairs(self) -> u64 {
        (self.games / 1000).clamp(4, 150)
    }
}
