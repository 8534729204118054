//! Learns an evaluation from self-play alone. The same seed gives the same weights on any number of threads.

mod fit;
mod self_play;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::agents::learned::{Layout, Learned, Parameters, Weights, is_mirrored};
use super::agents::{Evaluator, Terms};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::stats::{Estimate, elo};
use fit::{Epoch, Fit};
use self_play::SelfPlay;

/// Raised whenever a change makes training give other weights, so that the cache holds none of the old.
const TRAINING_VERSION: u32 = 2;
pub const USUAL_GAMES: u64 = 26_000;

#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub variant: &'a Variant,
    pub games: u64,
    pub seed: u64,
    /// Weights to start from, learned under any rules on the same board.
    pub from: Option<&'a Weights>,
}

/// How the weights did at one point of the training.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    /// The games that they had learned from.
    pub games: u64,
    /// Elo against the last checkpoint that was kept, or the weights of the start.
    pub against_last: Estimate,
    pub against_default: Estimate,
    /// Whether they replaced the last ones.
    pub kept: bool,
}

impl Training<'_> {
    pub fn cache_key(self) -> String {
        let seed = if self.seed == 1 { String::new() } else { format!("-{:x}", self.seed) };
        format!("{:016x}-{}{seed}-v{TRAINING_VERSION}.training", self.variant.rules.fingerprint, self.games)
    }

    pub fn is_cached(self, services: &Services) -> bool {
        services.cache.as_ref().is_some_and(|cache| cache.load(&self.cache_key()).is_some())
    }

    /// The weights of a training from nothing, out of the cache if they are there.
    pub fn cached(self, services: &Services, observer: &dyn Observer) -> Result<Weights> {
        let key = self.cache_key();
        let decode = |bytes: &[u8]| Weights::from_bytes(bytes, &key).ok();
        services.cached(&key, decode, Weights::to_bytes, || {
            services.cancel.check()?;
            let which = if self.seed == 1 { "" } else { " again, independently" };
            observer.noted(&format!("Training for {}{which}. The weights are kept for later.", self.variant.id));
            let (weights, _) = self.run(services, observer)?;
            services.cancel.check().map(|()| weights)
        })
    }

    /// If it is cancelled, it returns what it had at the last checkpoint.
    pub fn run(self, services: &Services, observer: &dyn Observer) -> Result<(Weights, Vec<Checkpoint>)> {
        with_word!(self.variant.rules.geometry(), W => self.run_in::<W>(services, observer))
    }

    fn run_in<W: Word>(self, services: &Services, observer: &dyn Observer) -> Result<(Weights, Vec<Checkpoint>)> {
        let (rules, seed) = (&self.variant.rules, Seed(self.seed));
        let engine = Engine::<W>::new(rules);
        let layout = Arc::new(Layout::new(&engine, is_mirrored(rules)));
        let evaluator =
            |parameters: &Parameters| Evaluator::Learned(Box::new(Learned::new(layout.clone(), parameters)));
        let mut fit = Fit::new(&layout, &self.first_parameters(&engine, &layout)?, seed.named("start").rng());
        let (schedule, self_play) =
            (Schedule::new(self.games, self.from.is_some()), SelfPlay { engine: &engine, services, seed });
        let (mut latest, mut kept, mut curve) = (fit.parameters(), fit.parameters(), Vec::new());
        let (mut examples, mut sizes) = (VecDeque::new(), Vec::new());
        observer.started(0, self.games);
        for generation in 0..=schedule.generations {
            // One generation's games are played while those before it are fitted, so that no thread waits.
            let (games, player) = (schedule.games(generation), evaluator(&latest));
            let epoch = schedule.epoch(generation, sizes.last().copied().unwrap_or(0), examples.len());
            let (order, known) = (seed.named("order").with(generation).rng(), &*examples.make_contiguous());
            let (nodes, lambda) = (schedule.nodes(generation), schedule.lambda(generation));
            let ((), fresh) = rayon::join(
                || fit.learn(&engine, known, epoch, order, &services.cancel),
                || self_play.examples(&player, games.clone(), nodes, lambda, observer),
            );
            let fresh = fresh?;
            sizes.push(fresh.len());
            examples.extend(fresh);
            examples.drain(..examples.len().saturating_sub(schedule.examples_kept(&sizes)));
            latest = fit.parameters();

            let mut checkpoint = None;
            if schedule.is_checkpoint(generation) {
                let elo_against = |rival: Evaluator<W>, pairs: u64| {
                    self_play.test_match([&evaluator(&latest), &rival], pairs).map(|points| elo::estimate(&points))
                };
                let against_last = elo_against(evaluator(&kept), schedule.gate_pairs())?;
                let against_default = elo_against(Evaluator::new(&engine, &Terms::default()), schedule.test_pairs())?;
                let kept = schedule.keeps(against_last, &curve);
                checkpoint = Some(Checkpoint { games: games.start, against_last, against_default, kept });
            }
            if services.cancel.is_requested() {
                break;
            }
            if checkpoint.is_some_and(|checkpoint| checkpoint.kept) {
                kept = latest.clone();
            }
            curve.extend(checkpoint);
        }
        Ok((Weights::new(&self.variant.id, rules, kept), curve))
    }

    /// The weights to start from, numbered as `layout` numbers them.
    fn first_parameters<W: Word>(self, engine: &Engine<W>, layout: &Layout<W>) -> Result<Parameters> {
        let Some(from) = self.from else { return Ok(Parameters::default()) };
        let (rules, source) = (engine.rules(), from.source());
        let has_same_board = |source: &Variant| {
            (source.rules.board.size, source.rules.board.grid) == (rules.board.size, rules.board.grid)
        };
        if !from.parameters.fit(layout) || !source.as_ref().is_none_or(has_same_board) {
            return Err(Error::input(format!(
                "the weights to start from were trained on another board, that of {}",
                from.variant
            ))
            .help("start from weights for a board of the same size and grid, or from none"));
        }
        let theirs = Layout::new(engine, from.are_numbered_in_mirror(rules));
        Ok(Parameters { table: layout.renumbered(&theirs, &from.parameters.table), ..from.parameters.clone() })
    }
}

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
const ADAPTING_LAMBDA: f32 = 0.6;
/// Its learning rates grow with its games, from this part of the usual to the whole at that many games.
const LEAST_ADAPTING_RATE: f32 = 0.1;
const GAMES_FOR_FULL_RATE: f32 = 16_000.0;
/// It has few checkpoints, so that each can have a match that is long enough to refuse.
const ADAPTING_GAMES_PER_CHECKPOINT: u64 = 4000;

/// How a training changes as it goes on. Many shallow games teach most at first, and deeper ones later.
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

    pub fn nodes(self, generation: u64) -> u64 {
        self.at(generation, 30.0, 250.0) as u64
    }

    /// At first the searches know nothing, so it is the results that count.
    pub fn lambda(self, generation: u64) -> f32 {
        if self.is_adaptation { ADAPTING_LAMBDA } else { self.at(generation, 0.97, 0.85) }
    }

    /// What is learned while `generation` is played. After the last, the weights settle in one more pass.
    pub fn epoch(self, generation: u64, fresh: usize, all: usize) -> Epoch {
        let (reuse, part) = match self.is_adaptation {
            true => (1, (self.games as f32 / GAMES_FOR_FULL_RATE).clamp(LEAST_ADAPTING_RATE, 1.0)),
            false => (REUSE, 1.0),
        };
        let rate_scale = part * self.at(generation, 1.0, 0.3);
        match generation < self.generations {
            true => Epoch { samples: reuse * fresh, first_scale: rate_scale, last_scale: rate_scale },
            false => Epoch { samples: all, first_scale: rate_scale, last_scale: part * 0.02 },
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
        if self.is_adaptation { (self.games / 4).clamp(100, 500) } else { self.test_pairs() }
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
