//! Portable Draughts Notation.

mod write;

pub use write::Writer;
