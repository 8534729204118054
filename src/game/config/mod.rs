//! TOML in: variants with their inheritance and overrides, and errors that point at a line.

pub mod assumed;
pub mod builtin;
pub mod comments;
mod document;
mod item;
mod loading;
mod meant;
mod source;
pub mod switch;
mod variant;

pub use document::Document;
pub use item::{Item, Table};
pub use loading::check_format;
pub use source::Source;
pub use variant::Variant;
