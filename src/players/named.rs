//! Makes an agent ready for a variant. `club` and `master` train for it on first use.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::agents::learned::Weights;
use super::agents::{AgentSpec, Limits, Rank, Searcher, Strategy};
use super::training::Training;
use crate::game::config::Variant;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

/// How `agent` searches, if it does, with the training that it may still need.
pub fn searcher(agent: &AgentSpec) -> Option<Searcher> {
    let (training_games, nodes) = match &agent.strategy {
        Strategy::Named(Rank::Club) => (6000, 1000),
        Strategy::Named(Rank::Master) => (50_000, 48_000),
        Strategy::AlphaBeta(searcher) => return Some(searcher.clone()),
        _ => return None,
    };
    let limits = Limits::nodes(nodes / agent.handicap);
    Some(Searcher { limits, training_games: Some(training_games), varies_budget: true, ..Searcher::default() })
}

/// The training that `agent` needs for `variant`, if any.
pub fn training<'a>(agent: &AgentSpec, variant: &'a Variant) -> Option<Training<'a>> {
    Some(Training { variant, games: searcher(agent)?.training_games?, seed: agent.training_seed, from: None })
}

/// `agent` as it plays `variant`.
pub fn prepared(
    agent: &AgentSpec,
    variant: &Variant,
    services: &Services,
    observer: &dyn Observer,
) -> Result<AgentSpec> {
    Trainer::new(services, observer).prepared(agent, variant)
}

/// Prepares many agents, and does each training once even where there is no cache.
pub struct Trainer<'a> {
    services: &'a Services,
    observer: &'a dyn Observer,
    trained: HashMap<String, Weights>,
}

impl<'a> Trainer<'a> {
    pub fn new(services: &'a Services, observer: &'a dyn Observer) -> Self {
        Self { services, observer, trained: HashMap::new() }
    }

    pub fn prepared(&mut self, agent: &AgentSpec, variant: &Variant) -> Result<AgentSpec> {
        let Some(mut searcher) = searcher(agent) else { return Ok(agent.clone()) };
        // A player who gives odds has learned the whole game, and is the same player at any odds.
        searcher.even_game = searcher.training_games.and_then(|_| variant.rules.without_odds()).map(Arc::new);
        let learned =
            searcher.even_game.clone().map(|rules| Variant { id: "the even game".into(), rules, ..variant.clone() });
        if let Some(training) = training(agent, learned.as_ref().unwrap_or(variant)) {
            let weights = match self.trained.entry(training.cache_key()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(place) => place.insert(training.cached(self.services, self.observer)?),
            };
            searcher.weights = vec![weights.clone()];
        }
        if let Some(note) = searcher.transfer_note(&variant.rules) {
            self.observer.warned(&format!("{} plays {} with {note}", agent.name, variant.id));
        }
        Ok(AgentSpec { strategy: Strategy::AlphaBeta(searcher), ..agent.clone() })
    }
}
