//! The library as its users see it. Every name here is kept for good, so there are few.

mod agent;
mod comparison;
mod findings;
mod game;
mod host;
mod mv;
mod switch;
mod tournament;
mod variant;

pub use agent::{Agent, Context};
pub use comparison::Comparison;
pub use findings::{Difference, Estimate, Findings, Standing, Verdict};
pub use game::Game;
pub use mv::Move;
pub use switch::Switch;
pub use tournament::Tournament;
