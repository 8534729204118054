//! The library as its users see it. Every name here is kept for good, so there are few.

mod agent;
mod game;
mod host;
mod tournament;
mod variant;

pub use agent::{Agent, Context};
pub use game::{Game, Move};
pub use tournament::{Standing, Tournament};
