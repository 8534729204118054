//! An agent made ready for one variant, which then supplies a player for each game.

use std::sync::Arc;

use super::alphabeta::AlphaBeta;
use super::custom::widened;
use super::evaluator::Evaluator;
use super::human::{ErrorModel, Human};
use super::learned::{Layout, Learned, Transfer, Weights};
use super::mcts::Mcts;
use super::outside::{Launcher, Protocol};
use super::oversight::Oversight;
use super::player::{Agent, Factory};
use super::simple::{Greedy, Random};
use super::spec::{AgentSpec, Rank, Searcher, Strategy};
use super::varied::Varied;
use crate::game::board::Word;
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::notation::hub_text::check_expressible;
use crate::game::rules::Rules;
use crate::players::endgame::{DEFAULT_MEMORY_MB, Tables, requirements};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::text::listed;

pub struct Entrant<W> {
    factory: Factory<W>,
    oversight: f64,
}

impl AgentSpec {
    /// Refuses rules that the agent cannot play, as far as that shows without starting anything.
    pub fn check(&self, rules: &Rules) -> Result<()> {
        match &self.strategy {
            Strategy::AlphaBeta(searcher) if searcher.endgames > 0 => searcher
                .weights_for(rules)
                .and(requirements(rules, searcher.endgames, DEFAULT_MEMORY_MB, &Services::default()))
                .map(drop),
            Strategy::AlphaBeta(searcher) => searcher.weights_for(rules).map(drop),
            Strategy::Outside(outside) if outside.protocol != Protocol::Json => check_expressible(rules),
            _ => Ok(()),
        }
    }

    /// Loads or starts whatever the agent needs to play `variant`, which `engine` was compiled from.
    pub fn enter<W: Word>(
        &self,
        variant: &Variant,
        engine: &Engine<W>,
        services: &Services,
        launcher: &dyn Launcher,
    ) -> Result<Entrant<W>> {
        let human = |model: ErrorModel| -> Factory<W> {
            let model = model.scaled(self.handicap);
            Box::new(move |engine, seed| Box::new(Human::new(engine, model, seed.rng())))
        };
        let factory = || -> Result<Factory<W>> {
            Ok(match &self.strategy {
                Strategy::Random => Box::new(|_, seed| Box::new(Random(seed.rng()))),
                Strategy::Greedy => Box::new(|engine, seed| Box::new(Greedy::new(engine, seed.rng()))),
                &Strategy::Mcts { playouts } => {
                    let cancel = services.cancel.clone();
                    Box::new(move |_, seed| Box::new(Mcts::new(playouts, seed.rng(), cancel.clone())))
                }
                Strategy::AlphaBeta(searcher) => searcher.factory(engine, services.clone())?,
                Strategy::Named(Rank::Child) => human(ErrorModel::CHILD),
                Strategy::Named(Rank::Casual) => human(ErrorModel::CASUAL),
                Strategy::Named(Rank::Club | Rank::Master) => return Err(Error::failure("it has not been trained")),
                Strategy::Outside(outside) => widened(launcher.launch(&self.name, outside, variant)?, engine),
                Strategy::Custom(custom) => widened(custom.maker()?, engine),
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
    pub fn player(&self, engine: &Engine<W>, seed: Seed) -> Box<dyn Agent<W>> {
        let player = (self.factory)(engine, seed);
        if self.oversight > 0.0 && engine.rules().captures_can_be_missed() {
            return Box::new(Oversight { player, chance: self.oversight, rng: seed.named("oversight").rng() });
        }
        player
    }
}

impl Searcher {
    /// The weights that were learned under the nearest rules to these.
    fn weights_for(&self, rules: &Rules) -> Result<Option<(&Weights, Transfer)>> {
        let exact = self.weights.iter().find(|weights| weights.rules == rules.fingerprint);
        let usable = self.weights.iter().filter_map(|weights| Some((weights, weights.transfer_to(rules)?)));
        let found = exact
            .map(|weights| (weights, Transfer::default()))
            .or_else(|| usable.min_by_key(|&(_, transfer)| transfer));
        if found.is_none() && !self.weights.is_empty() {
            let trained_for = listed(self.weights.iter().map(|weights| &weights.variant), "and");
            let error = Error::input(format!(
                "its weights were trained under other rules, which were then called {trained_for}"
            ));
            return Err(error.help("train weights for these rules too, which is quick with `train --from`; `weights` takes a list of files"));
        }
        Ok(found)
    }

    /// What the user should know if its weights were learned under other rules than these.
    pub fn transfer_note(&self, rules: &Rules) -> Option<String> {
        let (_, transfer) = self.weights_for(rules).ok()??;
        let changes = [
            (transfer.is_across_mirror, "on the mirror image of this board"),
            (transfer.has_other_draws, "under other draw rules"),
        ];
        let changes: Vec<&str> =
            changes.into_iter().filter(|(applies, _)| *applies).map(|(_, change)| change).collect();
        (!changes.is_empty()).then(|| format!("weights that were trained {}", listed(changes, "and")))
    }

    pub fn evaluator<W: Word>(&self, engine: &Engine<W>) -> Result<Evaluator<W>> {
        let even_engine = self.even_game.as_deref().map(Engine::new);
        let engine = even_engine.as_ref().unwrap_or(engine);
        let Some((weights, _)) = self.weights_for(engine.rules())? else {
            return Ok(Evaluator::new(engine, &self.terms));
        };
        let layout = Arc::new(Layout::new(engine, weights.are_numbered_in_mirror(engine.rules())));
        if !weights.parameters.fit(&layout) {
            return Err(Error::input("its weights do not fit this board").help("train them again"));
        }
        Ok(Evaluator::Learned(Box::new(Learned::new(layout, &weights.parameters))))
    }

    fn factory<W: Word>(&self, engine: &Engine<W>, services: Services) -> Result<Factory<W>> {
        if self.limits.is_timed() && services.stopwatch.is_none() {
            return Err(Error::input("there is no clock here to limit its time").help("give it `nodes` or `depth`"));
        }
        let (evaluator, limits) = (self.evaluator(engine)?, self.limits);
        let build = || Tables::build(engine, self.endgames, DEFAULT_MEMORY_MB, &services, |_| {}).map(Arc::new);
        let tables = (self.endgames > 0).then(build).transpose()?;
        let varied_nodes = limits.nodes.filter(|_| self.varies_budget);
        Ok(Box::new(move |_, seed| {
            let player = AlphaBeta::new(evaluator.clone(), limits, seed.rng(), &services).with_tables(tables.clone());
            match varied_nodes {
                Some(nodes) => Box::new(Varied { player, nodes, rng: seed.named("budget").rng() }),
                None => Box::new(player),
            }
        }))
    }
}
