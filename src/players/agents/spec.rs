//! What a tournament says about an agent.

use std::sync::Arc;

use super::custom::Custom;
use super::handmade::Terms;
use super::learned::Weights;
use super::limits::Limits;
use super::outside::{Outside, Protocol};
use crate::game::rules::Rules;
use crate::support::text::{counted, named_enum};

named_enum! {
    pub enum Kind {
        Random = "random",
        Greedy = "greedy",
        AlphaBeta = "alphabeta",
        Mcts = "mcts",
        Hub = "hub",
        Dxp = "dxp",
        Json = "json",
        Child = "child",
        Casual = "casual",
        Club = "club",
        Master = "master",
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
    /// It first learns its weights for each variant, from this many games.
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

#[derive(Clone, Debug)]
pub enum Strategy {
    Random,
    Greedy,
    AlphaBeta(Searcher),
    Mcts {
        playouts: u32,
    },
    /// The two that search become a [`Searcher`] once they have trained for a variant.
    Named(Rank),
    Outside(Outside),
    Custom(Custom),
}

#[derive(Clone, Debug)]
pub struct AgentSpec {
    pub name: String,
    pub strategy: Strategy,
    /// The chance of overlooking a capture, where the rules let it be missed.
    pub oversight: f64,
    /// Which training it gets, if it trains.
    pub training_seed: u64,
    /// A named player thinks this many times less than usual, or makes mistakes this many times as often.
    pub handicap: u64,
}

impl AgentSpec {
    pub fn new(name: impl Into<String>, strategy: Strategy) -> Self {
        Self { name: name.into(), strategy, oversight: 0.0, training_seed: 1, handicap: 1 }
    }

    /// Whether chance plays so large a part in its moves that its games differ with no opening.
    pub fn varies_by_itself(&self) -> bool {
        matches!(self.kind(), Kind::Random | Kind::Greedy | Kind::Mcts | Kind::Child | Kind::Casual)
    }

    /// The usual searcher, with a budget of `nodes` a move.
    pub fn searcher(name: impl Into<String>, nodes: u64, weights: &[Weights]) -> Self {
        Self::new(
            name,
            Strategy::AlphaBeta(Searcher {
                limits: Limits::nodes(nodes),
                weights: weights.to_vec(),
                ..Searcher::default()
            }),
        )
    }

    /// The same player with `factor` times less thought, if it has a budget or a rate of mistakes to change.
    pub fn weakened(&self, factor: u64) -> Option<Self> {
        let strategy = match &self.strategy {
            Strategy::Named(_) => return Some(Self { handicap: factor, ..self.clone() }),
            Strategy::AlphaBeta(searcher) => {
                Strategy::AlphaBeta(Searcher { limits: searcher.limits.divided(factor)?, ..searcher.clone() })
            }
            &Strategy::Mcts { playouts } => Strategy::Mcts { playouts: (playouts / factor as u32).max(1) },
            Strategy::Outside(outside @ Outside { protocol: Protocol::Hub(_), .. }) => {
                Strategy::Outside(Outside { limits: outside.limits.divided(factor)?, ..outside.clone() })
            }
            Strategy::Random | Strategy::Greedy | Strategy::Outside(_) | Strategy::Custom(_) => return None,
        };
        Some(Self { strategy, ..self.clone() })
    }

    pub fn kind(&self) -> Kind {
        match &self.strategy {
            Strategy::Random => Kind::Random,
            Strategy::Greedy => Kind::Greedy,
            Strategy::AlphaBeta(_) => Kind::AlphaBeta,
            Strategy::Mcts { .. } => Kind::Mcts,
            Strategy::Outside(Outside { protocol: Protocol::Hub(_), .. }) => Kind::Hub,
            Strategy::Outside(Outside { protocol: Protocol::Json, .. }) => Kind::Json,
            Strategy::Outside(_) => Kind::Dxp,
            Strategy::Named(Rank::Child) => Kind::Child,
            Strategy::Named(Rank::Casual) => Kind::Casual,
            Strategy::Named(Rank::Club) => Kind::Club,
            Strategy::Named(Rank::Master) => Kind::Master,
            Strategy::Custom(_) => Kind::Custom,
        }
    }

    /// How the agent plays, in a phrase.
    pub fn describe(&self) -> String {
        let mut parts = vec![self.kind().to_string()];
        match &self.strategy {
            Strategy::Random | Strategy::Greedy | Strategy::Named(_) | Strategy::Custom(_) => {}
            Strategy::AlphaBeta(Searcher { limits, terms, weights, endgames, .. }) => {
                parts.extend(describe_limits(limits));
                parts.extend(terms.iter().map(|(term, weight)| format!("{term} = {weight}")));
                parts.extend((!weights.is_empty()).then(|| "learned weights".into()));
                parts.extend((*endgames > 0).then(|| format!("{endgames}-piece tables")));
            }
            Strategy::Mcts { playouts } => parts.push(counted((*playouts).into(), "playout") + " a move"),
            Strategy::Outside(outside) => parts.extend(describe_limits(&outside.limits)),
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
