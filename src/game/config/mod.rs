//! TOML in: variants with their inheritance and overrides, and errors that point at a line.

pub mod assumed;
pub mod builtin;
mod document;
mod endgames;
mod fix;
mod hub_names;
mod item;
mod loading;
mod meant;
mod source;
pub mod switch;
mod syntax;
mod table;
mod variant;

pub use document::Document;
pub use item::Item;
pub use loading::check_format;
pub use source::Source;
pub use table::Table;
pub use variant::FORMAT;
pub use variant::Variant;
