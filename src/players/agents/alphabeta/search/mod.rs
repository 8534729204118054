//! One search: negamax with a transposition table, late move reductions, and quiescence on captures.

mod horizon;
mod interior;
mod tree;

pub use tree::{DECIDED, Search, WON};
