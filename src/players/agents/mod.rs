//! The players. Each works under any rules, and decides in integers so that games replay exactly.

mod alphabeta;
mod clock;
mod custom;
mod entrant;
mod evaluator;
mod handmade;
mod human;
pub mod learned;
mod limits;
mod mcts;
pub mod outside;
mod oversight;
mod player;
mod playout;
mod simple;
mod spec;
mod varied;
mod version;

pub use alphabeta::AlphaBeta;
pub use clock::Clock;
pub use custom::Custom;
pub use entrant::Entrant;
pub use evaluator::Evaluator;
pub use handmade::{MAN, Term, Terms};
pub use limits::Limits;
pub use player::{Agent, Fault};
pub use playout::playout;
pub use spec::{AgentSpec, Kind, Rank, Searcher, Strategy};
pub use version::AGENTS_VERSION;
pub use {clock::Timer, custom::Make};
