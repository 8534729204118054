//! Learns an evaluation from self-play alone. It starts from weights of zero, and the same seed
//! gives the same weights on any number of threads.

mod fit;
mod self_play;

use std::sync::Arc;

use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::players::agents::learned::{Layout, Learned, Weights};
use crate::players::agents::{Evaluator, Terms};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::stats::{Estimate, elo};
use fit::Fit;

/// Raised whenever a change makes training give other weights, so that the cache holds none of the old.
const TRAINING_VERSION: u32 = 1;
const GENERATIONS: u64 = 16;
const NOVICE_GENERATIONS: u64 = 2;
/// Each generation is fitted to this many of the latest positions at most, which bounds the memory.
const MAX_EXAMPLES: usize = 4_000_000;
/// And to the games of this many generations at most, since the older ones were weaker.
const REMEMBERED_GENERATIONS: usize = 4;

/// How one generation did.
#[derive(Clone, Copy, Debug)]
pub struct Generation {
    /// The training games so far.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub games: u64,
    /// Elo against the last generation that was kept, and against the default evaluation.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub elo: [Estimate; 2],
    /// Whether it replaced the last one, which it does unless it is surely weaker.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub kept: bool,
}

/// Trains on `games` games. If interrupted, it returns what it has so far.
pub fn train(
    variant: &Variant,
    games: u64,
    seed: u64,
    services: &Services,
    observer: &dyn Observer,
) -> Result<(Weights, Vec<Generation>)> {
    with_word!(variant.rules.geometry(), W => run::<W>(variant, games, Seed(seed), services, observer))
}

/// The weights that `games` games of training give, from the cache if they are there.
pub fn cached(variant: &Variant, games: u64, services: &Services, observer: &dyn Observer) -> Result<Weights> {
    let key = format!("{:016x}-{games}-v{TRAINING_VERSION}.training", variant.rules.fingerprint);
    services.cached(
        &key,
        |bytes| Weights::from_bytes(bytes, &key).ok(),
        Weights::to_bytes,
        || {
            let (weights, _) = train(variant, games, 1, services, observer)?;
            services.cancel.check().map(|()| weights)
        },
    )
}

fn run<W: Word>(
    variant: &Variant,
    games: u64,
    seed: Seed,
    services: &Services,
    observer: &dyn Observer,
) -> Result<(Weights, Vec<Generation>)> {
    let engine = Engine::<W>::new(&variant.rules);
    let layout = Arc::new(Layout::new(&engine));
    let evaluator = |table: &Arc<[[i16; 2]]>| {
        Evaluator::Learned(Arc::new(Learned { layout: layout.clone(), table: table.clone() }))
    };
    let (mut fit, mut memory, mut curve) = (Fit::new(&layout), Vec::new(), Vec::new());
    let mut table = fit.table();
    let generations = GENERATIONS.min(games.div_ceil(50));
    // Short early generations get past the first, aimless games quickly.
    let played_by = |generation: u64| games * generation * (generation + 3) / (generations * (generations + 3));
    let check_pairs = (games / generations / 40).clamp(4, 150);
    observer.started(0, games);
    for generation in 1..=generations {
        let (seed, numbers) = (seed.with(generation), played_by(generation - 1)..played_by(generation));
        // At first the searches know nothing, so only results count, and only material can be told from noise.
        let (is_novice, lambda) = (generation <= NOVICE_GENERATIONS, 1.0 - 0.02 * (generation - 1).min(7) as f32);
        memory.push(self_play::examples(&engine, services, &evaluator(&table), seed, numbers, lambda, observer)?);
        while memory.len() > REMEMBERED_GENERATIONS || memory[1..].iter().map(Vec::len).sum::<usize>() > MAX_EXAMPLES {
            memory.remove(0);
        }
        fit.learn(&engine, &memory, is_novice, seed.named("order").rng(), &services.cancel);
        let candidate = fit.table();
        let duel = |rival: Evaluator<W>| {
            self_play::duel(&engine, services, [&evaluator(&candidate), &rival], seed, check_pairs)
                .map(|points| elo::estimate(&points))
        };
        let elo = [duel(evaluator(&table))?, duel(Evaluator::new(&engine, &Terms::default()))?];
        if services.cancel.is_requested() {
            break;
        }
        let kept = elo[0].high >= 0.0;
        table = if kept { candidate } else { table };
        curve.push(Generation { games: played_by(generation), elo, kept });
    }
    Ok((Weights::new(&variant.id, variant.rules.fingerprint, table), curve))
}
