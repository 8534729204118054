//! The library as its users see it. Every name here is kept for good, so there are few.

mod agent;
mod comparison;
mod findings;
mod game;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod host;
#[cfg(not(target_family = "wasm"))]
mod in_folder;
mod in_memory;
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
