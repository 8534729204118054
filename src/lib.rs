//! A laboratory for draughts rules: TOML files declare the rules, one engine interprets them, and
//! agents play tournaments under them.
//!
//! Load a [`Variant`] and play a [`Game`], list each [`Switch`], write an [`Agent`], or run a
//! [`Tournament`] or a [`Comparison`] for its [`Findings`]. Each has an example.
//!
//! ```
//! let variant = draughtslab::Variant::from_toml("mine", "extends = 'english'\nkings.flying = true")?;
//! let mut game = variant.start()?;
//! while let Some(mv) = game.moves().pop() {
//!     game.make(&mv)?;
//! }
//! assert!(game.outcome().is_some());
//! # Ok::<(), draughtslab::Error>(())
//! ```

// The default build has every caller, so it alone can tell what is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
#[doc(hidden)]
pub mod browser;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod game;
#[cfg(not(target_family = "wasm"))]
mod host;
mod lab;
mod migrate;
mod players;
#[cfg(all(fuzzing, not(test)))]
#[doc(hidden)]
#[path = "tests/readers.rs"]
pub mod readers;
mod report;
mod support;
#[cfg(test)]
mod tests;

pub use api::{
    Agent, Comparison, Context, Difference, Estimate, Findings, Game, Move, Standing, Switch, Tournament, Verdict,
};
pub use game::board::Side;
pub use game::config::Variant;
pub use game::history::{Outcome, Termination};
pub use support::error::{Error, Result};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;
