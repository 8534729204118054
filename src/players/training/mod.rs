//! Learns an evaluation from self-play alone. The same seed gives the same weights on any number of threads.

mod fit;
mod schedule;
mod self_play;
mod shipped;

pub use shipped::Shipped;

use std::collections::VecDeque;
use std::sync::Arc;

use super::agents::learned::{Layout, Learned, PHASES, Parameters, Weights, is_mirrored};
use super::agents::{Evaluator, Terms};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::rules::Rules;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::stats::{Estimate, elo};
use fit::Fit;
use schedule::Schedule;
use self_play::SelfPlay;

/// Raised whenever a change makes training give other weights, so that the cache holds none of the old.
const TRAINING_VERSION: u32 = 3;
/// A shorter match against the default evaluation would give the curve an interval that says nothing.
const LEAST_CURVE_PAIRS: u64 = 25;
pub const USUAL_GAMES: u64 = 26_000;
/// The games in which a named player adapts a shipped evaluation.
pub const ADAPTING_GAMES: u64 = 2800;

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
        let from = self.from.map(|weights| format!("-from-{:x}", weights.digest)).unwrap_or_default();
        format!("{:016x}-{}{from}{seed}-v{TRAINING_VERSION}.training", self.variant.rules.fingerprint, self.games)
    }

    pub fn is_cached(self, services: &Services) -> bool {
        services.cache.as_ref().is_some_and(|cache| cache.load(&self.cache_key()).is_some())
    }

    /// The weights, out of the cache if they are there.
    pub fn cached(self, services: &Services, observer: &dyn Observer) -> Result<Weights> {
        let key = self.cache_key();
        let decode = |bytes: &[u8]| Weights::from_bytes(bytes, &key).ok();
        services.cached(&key, decode, Weights::to_bytes, || {
            services.cancel.check()?;
            let id = &self.variant.id;
            let work = match self.from.map(|from| &from.variant) {
                Some(from) if from == id => format!("Training the evaluation of {id} further"),
                Some(from) => format!("Training for {id}, from the evaluation of {from}"),
                None => format!("Training for {id}, from nothing"),
            };
            observer.noted(&format!("{work}. The weights are kept for later."));
            let (weights, _) = self.run(services, observer)?;
            services.cancel.check().map(|()| weights)
        })
    }

    /// If it is cancelled, it returns what it had at the last checkpoint.
    pub fn run(self, services: &Services, observer: &dyn Observer) -> Result<(Weights, Vec<Checkpoint>)> {
        with_word!(self.variant.rules.geometry(), W => self.run_in::<W>(services, observer))
    }

    /// The weights that it starts from, made to fit its rules.
    pub fn untrained(self) -> Result<Weights> {
        let rules = &self.variant.rules;
        let parameters = with_word!(rules.geometry(), W => {
            let engine = Engine::<W>::new(rules);
            self.first_parameters(&engine, &Layout::new(&engine, is_mirrored(rules)))?
        });
        Ok(Weights::new(&self.variant.id, rules, parameters))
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
                let against_default = elo_against(
                    Evaluator::new(&engine, &Terms::default()),
                    schedule.test_pairs().max(LEAST_CURVE_PAIRS),
                )?;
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
        let renumbered =
            Parameters { table: layout.renumbered(&theirs, &from.parameters.table), ..from.parameters.clone() };
        let pieces = |rules: &Rules| rules.start::<W>().occupied().count() as i32;
        let (ours, theirs) = (pieces(rules), source.map_or(pieces(rules), |source| pieces(&source.rules)));
        Ok(if ours < theirs { renumbered.starting_at(PHASES * ours / theirs) } else { renumbered })
    }
}
