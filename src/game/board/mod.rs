//! Sides, squares, geometry and sets of squares.

mod distances;
mod geometry;
mod position;
mod word;

pub use distances::Distances;
pub use geometry::{DIRECTIONS, Geometry, Grid, LongDiagonal};
pub use position::{KingRun, Position, Side};
pub(crate) use word::with_word;
pub use word::{Square, Wide, Word};
