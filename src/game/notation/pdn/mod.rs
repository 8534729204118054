//! Portable Draughts Notation.

mod chars;
mod game;
mod movetext;
mod read;
mod write;

pub use game::{RawGame, Remark, Score, Step, StepKind};
pub use movetext::joined_names;
pub use read::Reader;
pub use write::Writer;

/// Longer than any FEN or any capture on the largest board.
const MAX_TOKEN_BYTES: usize = 1 << 14;
