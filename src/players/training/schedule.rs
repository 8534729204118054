//! How a training changes as it goes on: its games, searches and learning rates, and when it is put to the test.

use std::ops::Range;

use super::Checkpoint;
use super::fit::Epoch;
use crate::support::stats::Estimate;

const GAMES_PER_GENERATION: u64 = 300;
/// Even a short training needs this many, since each learns from the one before.
const LEAST_GENERATIONS: u64 = 50;
const LEAST_GAMES: u64 = 10;
/// How often each example is drawn, on average, while there are games still to play.
const REUSE: usize = 2;
/// Each generation is fitted to this many of the latest positions at most, which bounds the memory.
const MAX_EXAMPLES: usize = 4_000_000;
const CHECKPOINTS: u64 = 10;

// An adaptation starts from trained weights, which hold far more than its few games can teach. So it takes small
// steps, and fits each game once, to targets that lean on the searches and not on the noisy results.

/// It skips this share of the schedule.
const HEAD_START: f32 = 0.6;
const LEAST_ADAPTING_GENERATIONS: u64 = 10;
const ADAPTING_LAMBDA: f32 = 0.7;
/// Its boldness grows with its games, from this to 1 at that many games.
const LEAST_BOLDNESS: f32 = 0.1;
const GAMES_FOR_FULL_BOLDNESS: f32 = 28_000.0;
/// For the same time, a short adaptation learns more from many games at this depth than from fewer deep ones.
const LEAST_ADAPTING_NODES: f32 = 70.0;
/// It has few checkpoints, so that each can have a match that is long enough to refuse.
const ADAPTING_GAMES_PER_CHECKPOINT: u64 = 4000;

/// Many shallow games teach most at first, and deeper ones later.
#[derive(Clone, Copy)]
pub struct Schedule {
    games: u64,
    pub generations: u64,
    is_adaptation: bool,
}

impl Schedule {
    pub fn new(games: u64, is_adaptation: bool) -> Self {
        let least = if is_adaptation { LEAST_ADAPTING_GENERATIONS } else { LEAST_GENERATIONS };
        let generations = (games / GAMES_PER_GENERATION).max(least).min(games.div_ceil(LEAST_GAMES));
        Self { games, generations, is_adaptation }
    }

    /// A value that goes evenly from `first` to `last`.
    fn at(self, generation: u64, first: f32, last: f32) -> f32 {
        let skipped = if self.is_adaptation { HEAD_START } else { 0.0 };
        let done = skipped + (1.0 - skipped) * generation as f32 / self.generations as f32;
        first + (last - first) * done
    }

    /// The numbers of the games of `generation`, which counts from 0.
    pub fn games(self, generation: u64) -> Range<u64> {
        let before = |generation: u64| self.games * generation.min(self.generations) / self.generations;
        before(generation)..before(generation + 1)
    }

    /// The part of the usual learning rates and searches that it uses.
    fn boldness(self) -> f32 {
        if self.is_adaptation { (self.games as f32 / GAMES_FOR_FULL_BOLDNESS).clamp(LEAST_BOLDNESS, 1.0) } else { 1.0 }
    }

    pub fn nodes(self, generation: u64) -> u64 {
        let usual = self.at(generation, 30.0, 250.0);
        (if self.is_adaptation { (self.boldness() * usual).max(LEAST_ADAPTING_NODES) } else { usual }) as u64
    }

    /// At first the searches know nothing, so it is the results that count.
    pub fn lambda(self, generation: u64) -> f32 {
        if self.is_adaptation { ADAPTING_LAMBDA } else { self.at(generation, 0.97, 0.85) }
    }

    /// What is learned while `generation` is played. After the last, the weights settle in one more pass.
    pub fn epoch(self, generation: u64, fresh: usize, all: usize) -> Epoch {
        let reuse = if self.is_adaptation { 1 } else { REUSE };
        let (first_scale, boldness) = (self.at(generation, 1.0, 0.3), self.boldness());
        match generation < self.generations {
            true => Epoch { samples: reuse * fresh, first_scale, last_scale: first_scale, boldness },
            false => Epoch { samples: all, first_scale, last_scale: 0.02, boldness },
        }
    }

    /// How many of the latest examples to keep, given each generation's. The older half came from weaker play.
    pub fn examples_kept(self, sizes: &[usize]) -> usize {
        let forgotten = if self.is_adaptation { 0 } else { sizes.len().saturating_sub(1) / 2 };
        sizes[forgotten..].iter().sum::<usize>().min(MAX_EXAMPLES)
    }

    /// Whether the weights are put to the test once they have learned from `generations`.
    pub fn is_checkpoint(self, generations: u64) -> bool {
        let for_adapting = (self.games / ADAPTING_GAMES_PER_CHECKPOINT).clamp(1, CHECKPOINTS);
        let checkpoints = if self.is_adaptation { for_adapting } else { CHECKPOINTS };
        let passed = |generations: u64| generations * checkpoints / self.generations;
        generations > 0 && passed(generations) > passed(generations - 1)
    }

    pub fn test_pairs(self) -> u64 {
        (self.games / 1000).clamp(4, 150)
    }

    /// The pairs of the match that decides whether a checkpoint is kept.
    pub fn gate_pairs(self) -> u64 {
        if self.is_adaptation { (self.games / 10).clamp(100, 500) } else { self.test_pairs() }
    }

    /// Whether weights that have this Elo against the last kept ones replace them. From nothing, only a collapse is
    /// refused. Weights that the user gave are replaced only by ones that are surely stronger.
    pub fn keeps(self, elo: Estimate, earlier: &[Checkpoint]) -> bool {
        match (self.is_adaptation, earlier.iter().any(|checkpoint| checkpoint.kept)) {
            (false, _) => elo.high >= 0.0,
            (true, false) => elo.low > 0.0,
            (true, true) => elo.value > 0.0,
        }
    }
}
