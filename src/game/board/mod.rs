//! Sides, squares, geometry and sets of squares.

mod geometry;
mod position;
mod word;

pub use geometry::{DIRECTIONS, Distances, Geometry, Grid, LongDiagonal};
pub use position::{KingRun, Position, Side};
pub(crate) use word::with_word;
pub use word::{Square, Wide, Word};
