//! A laboratory for draughts rules.

mod agents;
mod api;
mod board;
mod config;
mod engine;
mod error;
mod files;
mod game;
mod interrupt;
mod notation;
mod rng;
mod rules;
mod text;
mod tournament;

pub use api::{Game, Move};
pub use board::Side;
pub use config::Variant;
pub use error::{Error, Result};
pub use game::{Outcome, Termination};
