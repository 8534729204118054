//! The players. Each works under any rules, and decides alike on every machine, so that games replay exactly.

mod agent;
mod alphabeta;
mod evaluator;
mod handmade;
pub mod human;
mod info;
pub mod learned;
mod limits;
mod mcts;
pub mod outside;
mod perfect;
mod simple;
mod spec;

pub use agent::{Agent, Custom, Fault, Make, Stance};
pub use alphabeta::AlphaBeta;
pub use evaluator::Evaluator;
pub use handmade::{MAN, Term, Terms};
pub use info::SearchInfo;
pub use limits::{Clock, Limits, Timer};
pub use mcts::playout;
pub use perfect::{judges, perfect_players};
pub use spec::{AgentSpec, Entrant, Kind, Origin, Person, Rank, Searcher, Strategy};

/// Raised whenever a change makes an agent choose differently, so that a run never mixes the
/// games of two versions.
pub const AGENTS_VERSION: u32 = 6;
