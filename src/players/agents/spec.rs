//! What a tournament says about an agent, and how that becomes a player for each game.

use std::sync::Arc;

use super::agent::{Agent, Custom, Factory, Oversight, Varied, widened};
use super::alphabeta::AlphaBeta;
use super::evaluator::Evaluator;
use super::handmade::Terms;
use super::human::{CASUAL, CHILD, Human, Lookahead, Model};
use super::learned::{Layout, Learned, Transfer, Weights};
use super::limits::Limits;
use super::mcts::Mcts;
use super::outside::{Launcher, Outside, Protocol};
use super::simple::{Greedy, Random};
use crate::game::board::Word;
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::notation::hub_text::check_expressible;
use crate::game::rules::Rules;
use crate::players::endgame::{Scope, Tables, requirements};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::text::{counted, listed, named_enum};

named_enum! {
    pub enum Kind {
        Random = "random",
        Greedy = "greedy",
        AlphaBeta = "alphabeta",
        Mcts = "mcts",
        Human = "human",
        Hub = "hub",
        Dxp = "dxp",
        Json = "json",
        Child = "child",
        Casual = "casual",
        Club = "club",
        Master = "master",
        Perfect = "perfect",
        Custom = "custom",
    }
}

#[derive(Clone, Debug, Default)]
pub struct Searcher {
    pub limits: Limits,
    pub terms: Terms,
    /// Learned weights, for each variant that it plays. With none, it uses the default evaluation.
    pub weights: Vec<Weights>,
    /// It consults exact tables of up to this many pieces.
    pub endgames: u32,
    /// Each move's budget is drawn from half to twice its nodes.
    pub varies_budget: bool,
    /// It spends less than that on a plain move, and more on a hard one.
    pub is_paced: bool,
    /// It first learns its weights for each variant, from this many games if it starts from nothing.
    pub training_games: Option<u64>,
    /// The rules that it learned under, where it plays the same game at odds.
    pub even_game: Option<Arc<Rules>>,
}

named_enum! {
    /// The players that need no set-up, weakest first.
    pub enum Rank {
        Child = "child",
        Casual = "casual",
        Club = "club",
        Master = "master",
    }
}

/// A member of the family of human players.
#[derive(Clone, Debug)]
pub struct Person {
    pub model: Box<Model>,
    /// Only its evaluation is used, which it is given once it has been prepared for a variant.
    pub evaluation: Searcher,
}

#[derive(Clone, Debug)]
pub enum Strategy {
    Random,
    Greedy,
    AlphaBeta(Searcher),
    Mcts {
        playouts: u32,
    },
    Human(Person),
    /// Each becomes a [`Person`] or a [`Searcher`] once it has been prepared for a variant.
    Named(Rank),
    Outside(Outside),
    /// It has its players once it has been prepared for a variant.
    Perfect(Custom),
    Custom(Custom),
}

impl Strategy {
    pub fn human(model: Model) -> Self {
        Self::Human(Person { model: model.into(), evaluation: Searcher::default() })
    }
}

/// Where `club` and `master` get their evaluation. With no shipped one for the board, it is always from nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The nearest shipped one, which is adapted unless it is for these very moves.
    Shipped,
    /// The nearest shipped one, adapted in any case.
    Adapted,
    Nothing,
}

#[derive(Clone, Debug)]
pub struct AgentSpec {
    pub name: String,
    pub strategy: Strategy,
    /// The chance of overlooking a capture, where the rules let it be missed.
    pub oversight: f64,
    /// Which training it gets, if it trains.
    pub training_seed: u64,
    pub origin: Origin,
    /// A named player thinks this many times less than usual, or makes mistakes this many times as often.
    pub handicap: u64,
}

impl AgentSpec {
    pub fn new(name: impl Into<String>, strategy: Strategy) -> Self {
        Self { name: name.into(), strategy, oversight: 0.0, training_seed: 1, origin: Origin::Shipped, handicap: 1 }
    }

    /// Whether chance plays so large a part in its moves that its games differ with no opening.
    pub fn varies_by_itself(&self) -> bool {
        matches!(self.kind(), Kind::Random | Kind::Greedy | Kind::Mcts | Kind::Perfect) || self.model().is_some()
    }

    /// That of a player who errs as people do.
    pub fn model(&self) -> Option<&Model> {
        match &self.strategy {
            Strategy::Named(Rank::Child) => Some(&CHILD),
            Strategy::Named(Rank::Casual) => Some(&CASUAL),
            Strategy::Human(person) => Some(&person.model),
            _ => None,
        }
    }

    /// The usual searcher, with a budget of `nodes` a move.
    pub fn searcher(name: impl Into<String>, nodes: u64, weights: &[Weights]) -> Self {
        let searcher = Searcher { limits: Limits::nodes(nodes), weights: weights.to_vec(), ..Searcher::default() };
        Self::new(name, Strategy::AlphaBeta(searcher))
    }

    /// The same player with `factor` times less thought, if it has a budget or a rate of mistakes to change.
    pub fn weakened(&self, factor: u64) -> Option<Self> {
        let strategy = match &self.strategy {
            Strategy::Named(_) | Strategy::Human(_) => return Some(Self { handicap: factor, ..self.clone() }),
            Strategy::AlphaBeta(searcher) => {
                Strategy::AlphaBeta(Searcher { limits: searcher.limits.divided(factor)?, ..searcher.clone() })
            }
            &Strategy::Mcts { playouts } => Strategy::Mcts { playouts: (playouts / factor as u32).max(1) },
            Strategy::Outside(outside @ Outside { protocol: Protocol::Hub(_), .. }) => {
                Strategy::Outside(Outside { limits: outside.limits.divided(factor)?, ..outside.clone() })
            }
            Strategy::Random | Strategy::Greedy | Strategy::Outside(_) | Strategy::Perfect(_) | Strategy::Custom(_) => {
                return None;
            }
        };
        Some(Self { strategy, ..self.clone() })
    }

    /// Those that its file sets. The named players have budgets of their own.
    pub fn limits(&self) -> Limits {
        match &self.strategy {
            Strategy::AlphaBeta(Searcher { limits, .. }) | Strategy::Outside(Outside { limits, .. }) => *limits,
            _ => Limits::default(),
        }
    }

    pub fn is_outside(&self) -> bool {
        matches!(self.strategy, Strategy::Outside(_))
    }

    pub fn kind(&self) -> Kind {
        match &self.strategy {
            Strategy::Random => Kind::Random,
            Strategy::Greedy => Kind::Greedy,
            Strategy::AlphaBeta(_) => Kind::AlphaBeta,
            Strategy::Mcts { .. } => Kind::Mcts,
            Strategy::Human(_) => Kind::Human,
            Strategy::Outside(Outside { protocol: Protocol::Hub(_), .. }) => Kind::Hub,
            Strategy::Outside(Outside { protocol: Protocol::Json(_), .. }) => Kind::Json,
            Strategy::Outside(_) => Kind::Dxp,
            Strategy::Named(Rank::Child) => Kind::Child,
            Strategy::Named(Rank::Casual) => Kind::Casual,
            Strategy::Named(Rank::Club) => Kind::Club,
            Strategy::Named(Rank::Master) => Kind::Master,
            Strategy::Perfect(_) => Kind::Perfect,
            Strategy::Custom(_) => Kind::Custom,
        }
    }

    /// How the agent plays, in a phrase.
    pub fn describe(&self) -> String {
        let mut parts = vec![self.kind().to_string()];
        match &self.strategy {
            Strategy::Random | Strategy::Greedy | Strategy::Named(_) | Strategy::Perfect(_) | Strategy::Custom(_) => {}
            Strategy::AlphaBeta(Searcher { limits, terms, weights, endgames, .. }) => {
                parts.extend(describe_limits(limits));
                parts.extend(terms.iter().map(|(term, weight)| format!("{term} = {weight}")));
                parts.extend((!weights.is_empty()).then(|| "learned weights".into()));
                parts.extend((*endgames > 0).then(|| format!("{endgames}-piece tables")));
            }
            Strategy::Mcts { playouts } => parts.push(counted((*playouts).into(), "playout") + " a move"),
            Strategy::Human(Person { model, .. }) => {
                parts = vec![format!("{}, a model of people that looks up to {} plies ahead", self.name, model.depth)];
            }
            Strategy::Outside(Outside { limits, protocol, .. }) => {
                parts.extend(describe_limits(limits));
                match protocol {
                    Protocol::Hub(options) => parts.extend(options.iter().map(|(key, set)| format!("{key} = {set}"))),
                    Protocol::Json(options) => parts.extend(options.iter().map(|(key, set)| format!("{key} = {set}"))),
                    Protocol::Dxp { .. } => {}
                }
            }
        }
        parts.extend((self.oversight > 0.0).then(|| format!("oversight {}", self.oversight)));
        parts.join(", ")
    }
}

fn describe_limits(limits: &Limits) -> impl Iterator<Item = String> {
    let clock = limits.clock.map(|clock| {
        let period = if clock.moves > 0 { counted(clock.moves, "move") } else { "the game".into() };
        format!("{} ms for {period} and {} ms a move", clock.base_ms, clock.increment_ms)
    });
    let nodes = limits.nodes.map(|nodes| counted(nodes, "node") + " a move");
    [
        nodes,
        limits.depth.map(|depth| format!("depth {depth}")),
        limits.move_ms.map(|ms| format!("{ms} ms a move")),
        clock,
    ]
    .into_iter()
    .flatten()
}

/// An agent made ready for one variant, which then supplies a player for each game.
pub struct Entrant<W> {
    factory: Factory<W>,
    oversight: f64,
}

impl AgentSpec {
    /// Refuses rules that the agent cannot play, as far as that shows without starting anything.
    pub fn check(&self, rules: &Rules) -> Result<()> {
        match &self.strategy {
            Strategy::AlphaBeta(searcher) => {
                searcher.weights_for(rules)?;
                if searcher.endgames > 0 {
                    requirements(rules, Scope::of(searcher.endgames), &Services::default())?;
                }
                Ok(())
            }
            Strategy::Outside(outside) if !outside.is_json() => check_expressible(rules),
            _ => Ok(()),
        }
    }

    /// Its first training is the fitted `model` itself, and each further one is another draw from the fit.
    fn drawn(&self, model: &Model) -> Model {
        if self.training_seed == 1 { model.clone() } else { model.clone().drawn(&mut Seed(self.training_seed).rng()) }
    }

    /// Loads or starts whatever the agent needs to play `variant`, which `engine` was compiled from.
    pub fn enter<W: Word>(
        &self,
        variant: &Variant,
        engine: &Engine<W>,
        services: &Services,
        launcher: &dyn Launcher,
    ) -> Result<Entrant<W>> {
        let factory = || -> Result<Factory<W>> {
            Ok(match &self.strategy {
                Strategy::Random => Box::new(|_, seed| Box::new(Random(seed.rng()))),
                Strategy::Greedy => Box::new(|engine, seed| Box::new(Greedy::new(engine, seed.rng()))),
                &Strategy::Mcts { playouts } => {
                    let cancel = services.cancel.clone();
                    Box::new(move |_, seed| Box::new(Mcts::new(playouts, seed.rng(), cancel.clone())))
                }
                Strategy::AlphaBeta(searcher) => searcher.factory(engine, services.clone())?,
                Strategy::Human(Person { model, evaluation }) => {
                    let (model, evaluator) = (self.drawn(model).slipping(self.handicap), evaluation.evaluator(engine)?);
                    Box::new(move |engine, seed| {
                        Box::new(Human::new(model.clone(), Lookahead::new(engine, evaluator.clone()), seed.rng()))
                    })
                }
                Strategy::Named(_) | Strategy::Perfect(Custom(None)) => {
                    return Err(Error::failure("it has not been prepared"));
                }
                Strategy::Outside(outside) => widened(launcher.launch(&self.name, outside, variant)?, engine),
                Strategy::Perfect(custom) | Strategy::Custom(custom) => widened(custom.maker()?, engine),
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
        let build = || Tables::build(engine, Scope::of(self.endgames), &services, |_| {}).map(Arc::new);
        let tables = (self.endgames > 0).then(build).transpose()?;
        let (varied_nodes, is_paced) = (limits.nodes.filter(|_| self.varies_budget), self.is_paced);
        Ok(Box::new(move |_, seed| {
            let player = AlphaBeta::new(evaluator.clone(), limits, seed.rng(), &services).with_tables(tables.clone());
            let player = if is_paced { player.paced() } else { player };
            match varied_nodes {
                Some(nodes) => Box::new(Varied { player, nodes, rng: seed.named("budget").rng() }),
                None => Box::new(player),
            }
        }))
    }
}
