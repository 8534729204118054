//! An agent made ready for one variant, which then supplies a player for each game.

use std::sync::Arc;

use super::learned::{Layout, Learned, Weights};
use super::mcts::Mcts;
use super::outside::hub_text::check_expressible;
use super::outside::{EnginePools, OutsidePlayer};
use super::oversight::Oversight;
use super::simple::{Greedy, Random};
use super::{AgentSpec, AlphaBeta, Evaluator, Player, Searcher, Strategy, custom};
use crate::game::board::Word;
use crate::game::engine::Engine;
use crate::game::rules::Rules;
use crate::players::endgame::{DEFAULT_MEMORY_MB, Tables, requirements};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::text::listed;

pub(super) type Factory<W> = Box<dyn Fn(&Engine<W>, Seed) -> Box<dyn Player<W>> + Send + Sync>;

pub struct Entrant<W> {
    factory: Factory<W>,
    oversight: f64,
}

impl AgentSpec {
    /// Refuses rules that the agent cannot play, as far as that shows without starting anything.
    pub fn check(&self, rules: &Rules) -> Result<()> {
        match &self.strategy {
            Strategy::AlphaBeta(searcher) if searcher.endgames > 0 => {
                searcher.weights_for(rules).and(requirements(rules, searcher.endgames, DEFAULT_MEMORY_MB)).map(drop)
            }
            Strategy::AlphaBeta(searcher) => searcher.weights_for(rules).map(drop),
            Strategy::Outside(_) => check_expressible(rules),
            _ => Ok(()),
        }
    }

    /// Loads or starts whatever the agent needs. `hub_names` are what outside engines may call the rules.
    pub fn enter<W: Word>(&self, engine: &Engine<W>, hub_names: &[String]) -> Result<Entrant<W>> {
        self.enter_sharing(engine, hub_names, &EnginePools::default())
    }

    /// The same for one of a run's variants, which all take their outside engines from `pools`.
    pub fn enter_sharing<W: Word>(
        &self,
        engine: &Engine<W>,
        hub_names: &[String],
        pools: &EnginePools,
    ) -> Result<Entrant<W>> {
        let factory = || -> Result<Factory<W>> {
            Ok(match &self.strategy {
                Strategy::Random => Box::new(|_, seed| Box::new(Random(seed.rng()))),
                Strategy::Greedy => Box::new(|engine, seed| Box::new(Greedy::new(engine, seed.rng()))),
                &Strategy::Mcts { playouts } => Box::new(move |_, seed| Box::new(Mcts::new(playouts, seed.rng()))),
                Strategy::AlphaBeta(searcher) => {
                    let (evaluator, tables, limits) =
                        (searcher.evaluator(engine)?, searcher.tables(engine)?, searcher.limits);
                    Box::new(move |_, seed| {
                        Box::new(AlphaBeta::new(evaluator.clone(), limits, seed.rng()).with_tables(tables.clone()))
                    })
                }
                Strategy::Outside(outside) => {
                    let pool = pools.open(&self.name, outside, engine.rules(), hub_names)?;
                    Box::new(move |_, _| Box::new(OutsidePlayer::new(&pool)))
                }
                Strategy::Custom(custom) => custom::factory(custom, engine)?,
            })
        };
        Ok(Entrant {
            factory: factory().map_err(|error| error.context(format!("agent {}", self.name)))?,
            oversight: self.oversight,
        })
    }
}

impl<W: Word> Entrant<W> {
    /// A player with no memory of other games.
    pub fn player(&self, engine: &Engine<W>, seed: Seed) -> Box<dyn Player<W>> {
        let player = (self.factory)(engine, seed);
        if self.oversight > 0.0 && engine.rules().captures_can_be_missed() {
            return Box::new(Oversight { player, chance: self.oversight, rng: seed.named("oversight").rng() });
        }
        player
    }
}

impl Searcher {
    fn weights_for(&self, rules: &Rules) -> Result<Option<&Weights>> {
        let exact = self.weights.iter().find(|weights| weights.rules == rules.fingerprint);
        let found = exact.or_else(|| self.weights.iter().find(|weights| rules.is_or_was(weights.rules)));
        if found.is_none() && !self.weights.is_empty() {
            let trained_for = listed(self.weights.iter().map(|weights| &weights.variant), "and");
            let error = Error::input(format!("its weights were trained under other rules, those of {trained_for}"));
            return Err(error.help("train weights for these rules too; `weights` takes a list of files"));
        }
        Ok(found)
    }

    fn evaluator<W: Word>(&self, engine: &Engine<W>) -> Result<Evaluator<W>> {
        let Some(weights) = self.weights_for(engine.rules())? else { return Ok(Evaluator::new(engine, &self.terms)) };
        let layout = Arc::new(Layout::new(engine));
        if weights.table.len() != layout.size() {
            return Err(Error::input("its weights do not fit this board").help("train them again"));
        }
        Ok(Evaluator::Learned(Arc::new(Learned { layout, table: weights.table.clone() })))
    }

    fn tables<W: Word>(&self, engine: &Engine<W>) -> Result<Option<Arc<Tables>>> {
        (self.endgames > 0)
            .then(|| Tables::build(engine, self.endgames, DEFAULT_MEMORY_MB, |_| {}).map(Arc::new))
            .transpose()
    }
}
