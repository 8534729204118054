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

mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod game;
mod host;
mod lab;
mod players;
mod report;
mod support;
#[cfg(test)]
mod tests;

pub use api::{Agent, Context, Game, Move, Standing, Tournament};
pub use game::board::Side;
pub use game::config::Variant;
pub use game::history::{Outcome, Termination};
pub use support::error::{Error, Result};
