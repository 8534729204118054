//! TOML in: variants with their inheritance and overrides, and errors that point at a line.

pub mod builtin;
mod document;
mod endgames;
mod item;
mod meant;
mod mend;
mod relevance;
mod source;
mod switch;
mod syntax;
mod variant;
mod words;

pub use document::{Document, Table};
pub use item::Item;
pub use relevance::differences;
pub use source::Source;
pub use switch::{SWITCHES, Switch, spelt_out};
pub use variant::{FORMAT, Variant, check_format};
