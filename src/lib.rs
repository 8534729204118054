//! A laboratory for draughts rules: TOML files declare the rules, one engine interprets them, and
//! agents play tournaments under them.
//!
//! Load a [`Variant`] and play a [`Game`], write an [`Agent`], or run a [`Tournament`]. Each has an
//! example.
//!
//! ```
//! let variant = draughtslab::Variant::from_toml("mine", "extends = 'english'\nkings.flying = true")?;
//! let mut game = variant.start()?;
//! while let Some(mv) = game.moves().pop() {
//!     game.play(mv)?;
//! }
//! assert!(game.outcome().is_some());
//! # Ok::<(), draughtslab::Error>(())
//! ```

// Much of the crate is reached only through the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod agents;
mod analysis;
mod api;
mod archive;
#[cfg(feature = "cli")]
mod bench;
mod board;
mod cache;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod config;
mod cpu;
mod endgame;
mod engine;
mod error;
mod explain;
mod files;
#[cfg(test)]
mod fuzz;
mod game;
mod interrupt;
mod lock;
mod notation;
mod report;
mod rng;
mod rules;
mod stats;
mod text;
mod tournament;
mod training;

pub use api::{Agent, Context, Game, Move, Standing, Tournament};
pub use board::Side;
pub use config::Variant;
pub use error::{Error, Result};
pub use game::{Outcome, Termination};
