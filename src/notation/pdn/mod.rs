//! Portable Draughts Notation.

mod chars;
mod read;
mod write;

pub use read::{RawGame, Reader};
pub use write::Writer;
