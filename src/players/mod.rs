//! The players: agents, exact endgames and training.

pub mod agents;
pub mod endgame;
pub mod fitting;
pub mod named;
pub mod review;
pub mod training;
