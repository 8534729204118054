//! Makes an agent ready for a variant. `club` and `master` take a shipped evaluation, adapt one, or train their own.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::agents::human::{Judgement, Model};
use super::agents::learned::Weights;
use super::agents::{AgentSpec, Custom, Evaluator, Limits, Origin, Person, Rank, Searcher, Strategy, perfect_players};
use super::training::{ADAPTING_GAMES, Shipped, Training};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

/// What makes a named searcher.
struct Profile {
    /// A move's mean nodes with a shipped or adapted evaluation.
    nodes: u64,
    /// Where it must train from nothing, it learns from so many games, and makes up for the rest with more nodes.
    unaided_games: u64,
    unaided_nodes: u64,
    is_paced: bool,
}

/// Paced, it would draw half of its international games at any budget.
const CLUB: Profile = Profile { nodes: 180, unaided_games: 6000, unaided_nodes: 1000, is_paced: false };
const MASTER: Profile = Profile { nodes: 11_000, unaided_games: 50_000, unaided_nodes: 24_000, is_paced: true };

/// How `agent` searches, if it does, with the training that it may still need.
pub fn searcher(agent: &AgentSpec) -> Option<Searcher> {
    with_budget(agent, true)
}

/// The same with the budget that it has under `variant`.
pub fn searcher_for(agent: &AgentSpec, variant: &Variant) -> Option<Searcher> {
    with_budget(agent, is_aided(agent, variant))
}

fn with_budget(agent: &AgentSpec, is_aided: bool) -> Option<Searcher> {
    let profile = match &agent.strategy {
        Strategy::Named(Rank::Club) => CLUB,
        Strategy::Named(Rank::Master) => MASTER,
        Strategy::AlphaBeta(searcher) => return Some(searcher.clone()),
        _ => return None,
    };
    let nodes = if is_aided { profile.nodes } else { profile.unaided_nodes };
    Some(Searcher {
        limits: Limits::nodes(nodes / agent.handicap),
        training_games: Some(profile.unaided_games),
        varies_budget: true,
        is_paced: profile.is_paced,
        ..Searcher::default()
    })
}

/// Whether `agent` starts from a shipped evaluation.
fn is_aided(agent: &AgentSpec, variant: &Variant) -> bool {
    let may_be =
        matches!(agent.strategy, Strategy::Named(Rank::Club | Rank::Master)) && agent.origin != Origin::Nothing;
    may_be && Shipped::exists_for(&variant.rules)
}

fn relative(agent: &AgentSpec, variant: &Variant) -> Option<&'static Shipped> {
    Shipped::nearest(&variant.rules).filter(|_| is_aided(agent, variant))
}

/// The `club` whose evaluation a human player has, if its judgement is trained.
fn tutor(agent: &AgentSpec) -> Option<AgentSpec> {
    let is_trained = agent.model()?.judgement == Judgement::Trained;
    is_trained.then(|| AgentSpec { strategy: Strategy::Named(Rank::Club), ..agent.clone() })
}

/// Whether it learns each rule set before it plays.
pub fn learns(agent: &AgentSpec) -> bool {
    tutor(agent).is_some() || searcher(agent).is_some_and(|searcher| searcher.training_games.is_some())
}

/// A searcher with the nearest shipped evaluation as it stands, or else with the hand-written one.
fn borrowing(variant: &Variant) -> Result<Searcher> {
    let even = variant.rules.without_odds().map(|rules| Variant { rules: Arc::new(rules), ..variant.clone() });
    let (variant, from) =
        (even.as_ref().unwrap_or(variant), Shipped::nearest(&variant.rules).and_then(Shipped::weights));
    let weights = from.map(|_| Training { variant, games: 0, seed: 0, from }.untrained()).transpose()?;
    Ok(Searcher {
        weights: weights.into_iter().collect(),
        even_game: even.map(|even| even.rules),
        ..Searcher::default()
    })
}

/// The training that `agent` needs for `variant`, if any.
pub fn training<'a>(agent: &AgentSpec, variant: &'a Variant) -> Option<Training<'a>> {
    if let Some(tutor) = tutor(agent) {
        return training(&tutor, variant);
    }
    let from_nothing =
        Training { variant, games: searcher(agent)?.training_games?, seed: agent.training_seed, from: None };
    match relative(agent, variant) {
        None => Some(from_nothing),
        Some(shipped) if agent.origin == Origin::Shipped && shipped.is_for(&variant.rules) => None,
        Some(shipped) => Some(Training { games: ADAPTING_GAMES, from: shipped.weights(), ..from_nothing }),
    }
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

/// The evaluation of `club` under `variant`, which `engine` was compiled from.
pub fn club_evaluator<W: Word>(
    engine: &Engine<W>,
    variant: &Variant,
    services: &Services,
    observer: &dyn Observer,
) -> Result<Evaluator<W>> {
    let club = prepared(&AgentSpec::new("club", Strategy::Named(Rank::Club)), variant, services, observer)?;
    searcher(&club).unwrap_or_default().evaluator(engine)
}

/// As [`prepared`], if that takes no training. Otherwise nothing is trained, and the flag is set: it makes do with the
/// nearest shipped evaluation as it stands, or with the hand-written one.
pub fn ready_at_once(agent: &AgentSpec, variant: &Variant, services: &Services) -> Result<(AgentSpec, bool)> {
    let even = variant.rules.without_odds().map(|rules| Variant { rules: Arc::new(rules), ..variant.clone() });
    let must_train =
        training(agent, even.as_ref().unwrap_or(variant)).is_some_and(|training| !training.is_cached(services));
    let Some(searcher) = searcher_for(agent, variant).filter(|_| must_train) else {
        return Ok((prepared(agent, variant, services, &())?, false));
    };
    let Searcher { weights, even_game, .. } = borrowing(variant)?;
    let strategy = Strategy::AlphaBeta(Searcher { weights, even_game, training_games: None, ..searcher });
    Ok((AgentSpec { strategy, ..agent.clone() }, true))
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
        if let Strategy::Perfect(_) = agent.strategy {
            let (services, observer) = (self.services, self.observer);
            let players = with_word!(variant.rules.geometry(), W => {
                perfect_players::<W>(&variant.rules, |engine| club_evaluator(engine, variant, services, observer), services, observer)
            });
            let players =
                players.map_err(|error| error.context(format!("agent {} under {}", agent.name, variant.id)))?;
            return Ok(AgentSpec { strategy: Strategy::Perfect(Custom(Some(players))), ..agent.clone() });
        }
        if let Some(model) = agent.model() {
            return Ok(AgentSpec { strategy: Strategy::Human(self.person(agent, model, variant)?), ..agent.clone() });
        }
        let Some(mut searcher) = searcher_for(agent, variant) else { return Ok(agent.clone()) };
        // A player who gives odds has learned the whole game, and is the same player at any odds.
        searcher.even_game = searcher.training_games.and_then(|_| variant.rules.without_odds()).map(Arc::new);
        let even =
            searcher.even_game.clone().map(|rules| Variant { id: "the even game".into(), rules, ..variant.clone() });
        if let Some(weights) = self.weights(agent, even.as_ref().unwrap_or(variant))? {
            searcher.weights = vec![weights];
        }
        if let Some(note) = searcher.transfer_note(&variant.rules) {
            self.observer.warned(&format!("{} plays {} with {note}", agent.name, variant.id));
        }
        Ok(AgentSpec { strategy: Strategy::AlphaBeta(searcher), ..agent.clone() })
    }

    fn person(&mut self, agent: &AgentSpec, model: &Model, variant: &Variant) -> Result<Person> {
        let evaluation = match tutor(agent) {
            Some(tutor) => searcher(&self.prepared(&tutor, variant)?).unwrap_or_default(),
            None if model.judgement == Judgement::Borrowed => borrowing(variant)?,
            None => Searcher::default(),
        };
        Ok(Person { model: model.clone().into(), evaluation })
    }

    /// Nothing for an agent that brings its own evaluation.
    fn weights(&mut self, agent: &AgentSpec, variant: &Variant) -> Result<Option<Weights>> {
        let Some(training) = training(agent, variant) else {
            let shipped = relative(agent, variant).and_then(Shipped::weights);
            return Ok(shipped.map(|shipped| Weights::new(&variant.id, &variant.rules, shipped.parameters.clone())));
        };
        Ok(Some(match self.trained.entry(training.cache_key()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(training.cached(self.services, self.observer)?).clone(),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The games of `club`'s training, with the variant whose evaluation it starts from, and its nodes.
    fn club(id: &str, origin: Origin) -> (Option<(u64, Option<String>)>, Option<u64>) {
        let agent = AgentSpec { origin, ..AgentSpec::new("club", Strategy::Named(Rank::Club)) };
        let variant = Variant::built_in(id).unwrap();
        let work = training(&agent, &variant).map(|work| (work.games, work.from.map(|from| from.variant.clone())));
        (work, searcher_for(&agent, &variant).unwrap().limits.nodes)
    }

    #[test]
    fn players_that_do_not_wait_can_play_house_rules_with_a_relatives_evaluation() {
        let variant = Variant::built_in("thai").unwrap().set("capture.huffing", "true").unwrap();
        for rank in [Rank::Casual, Rank::Club] {
            let agent = AgentSpec::new("player", Strategy::Named(rank));
            let searcher = match ready_at_once(&agent, &variant, &Services::default()).unwrap().0.strategy {
                Strategy::AlphaBeta(searcher) | Strategy::Human(Person { evaluation: searcher, .. }) => searcher,
                other => panic!("{other:?}"),
            };
            assert!(searcher.evaluator(&Engine::<u64>::new(&variant.rules)).unwrap().has_network());
        }
    }

    #[test]
    fn a_named_player_trains_only_as_much_as_its_rules_and_its_origin_need() {
        let adapted = (Some((ADAPTING_GAMES, Some("international".into()))), Some(CLUB.nodes));
        let unaided = (Some((CLUB.unaided_games, None)), Some(CLUB.unaided_nodes));
        assert_eq!(club("international", Origin::Shipped), (None, Some(CLUB.nodes)));
        assert_eq!(club("stockholm", Origin::Shipped), adapted);
        assert_eq!(club("international", Origin::Adapted), adapted);
        assert_eq!(club("canadian", Origin::Shipped), unaided);
        assert_eq!(club("international", Origin::Nothing), unaided);
    }
}
