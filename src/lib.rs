//! A laboratory for draughts rules.

mod agents;
mod analysis;
mod api;
mod archive;
#[cfg(feature = "cli")]
mod bench;
mod board;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod config;
mod cpu;
mod engine;
mod error;
mod explain;
mod files;
mod game;
mod interrupt;
mod notation;
mod report;
mod rng;
mod rules;
mod stats;
mod text;
mod tournament;

pub use api::{Game, Move};
pub use board::Side;
pub use config::Variant;
pub use error::{Error, Result};
pub use game::{Outcome, Termination};
