//! Portable Draughts Notation.

mod chars;
mod game;
mod movetext;
mod read;
mod score;
mod tag_pair;
mod words;
mod write;

pub use game::{RawGame, Remark, Step, StepKind};
pub use read::Reader;
pub use score::Score;
pub use words::joined_names;
pub use write::Writer;

/// Longer than any FEN or any capture on the largest board.
const MAX_TOKEN_BYTES: usize = 1 << 14;
