//! The players: agents, exact endgames, proofs and training.

pub mod agents;
pub mod audit;
pub mod endgame;
pub mod fitting;
pub mod named;
pub mod review;
pub mod solver;
pub mod training;
