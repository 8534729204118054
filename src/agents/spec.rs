//! What a tournament says about an agent, and the player that it makes.

use super::mcts::Mcts;
use super::oversight::Oversight;
use super::simple::{Greedy, Random};
use super::{AlphaBeta, Evaluator, Limits, Player, Terms};
use crate::board::Word;
use crate::engine::Engine;
use crate::rng::Seed;
use crate::text::{counted, named_enum};

named_enum! {
    pub enum Kind {
        Random = "random",
        Greedy = "greedy",
        AlphaBeta = "alphabeta",
        Mcts = "mcts",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Strategy {
    Random,
    Greedy,
    AlphaBeta { limits: Limits, terms: Terms },
    Mcts { playouts: u32 },
}

#[derive(Clone, Debug, PartialEq)]
pub struct AgentSpec {
    pub name: String,
    pub strategy: Strategy,
    /// The chance of overlooking a capture, where the rules let it be missed.
    pub oversight: f64,
}

impl AgentSpec {
    pub fn new(name: impl Into<String>, strategy: Strategy) -> Self {
        Self { name: name.into(), strategy, oversight: 0.0 }
    }

    /// The default searcher, with a budget of `nodes` a move.
    pub fn searcher(name: impl Into<String>, nodes: u64) -> Self {
        Self::new(name, Strategy::AlphaBeta { limits: Limits::nodes(nodes), terms: Terms::default() })
    }

    pub fn kind(&self) -> Kind {
        match self.strategy {
            Strategy::Random => Kind::Random,
            Strategy::Greedy => Kind::Greedy,
            Strategy::AlphaBeta { .. } => Kind::AlphaBeta,
            Strategy::Mcts { .. } => Kind::Mcts,
        }
    }

    /// How the agent plays, in a phrase.
    pub fn describe(&self) -> String {
        let mut parts = vec![self.kind().to_string()];
        match &self.strategy {
            Strategy::Random | Strategy::Greedy => {}
            Strategy::AlphaBeta { limits, terms } => {
                parts.extend(limits.nodes.map(|nodes| counted(nodes, "node") + " a move"));
                parts.extend(limits.depth.map(|depth| format!("depth {depth}")));
                parts.extend(limits.move_ms.map(|ms| format!("{ms} ms a move")));
                parts.extend(
                    Terms::KEYS.iter().zip(terms.0).filter_map(|(key, weight)| Some(format!("{key} = {}", weight?))),
                );
            }
            Strategy::Mcts { playouts } => parts.push(counted((*playouts).into(), "playout") + " a move"),
        }
        parts.extend((self.oversight > 0.0).then(|| format!("oversight {}", self.oversight)));
        parts.join(", ")
    }

    /// A player with no memory of other games.
    pub fn player<W: Word>(&self, engine: &Engine<W>, seed: Seed) -> Box<dyn Player<W>> {
        let rng = seed.rng();
        let player: Box<dyn Player<W>> = match &self.strategy {
            Strategy::Random => Box::new(Random(rng)),
            Strategy::Greedy => Box::new(Greedy::new(engine, rng)),
            Strategy::AlphaBeta { limits, terms } => {
                Box::new(AlphaBeta::new(Evaluator::new(engine, terms), *limits, rng))
            }
            Strategy::Mcts { playouts } => Box::new(Mcts::new(*playouts, rng)),
        };
        if self.oversight > 0.0 && engine.rules().captures_can_be_missed() {
            return Box::new(Oversight { player, chance: self.oversight, rng: seed.named("oversight").rng() });
        }
        player
    }
}
