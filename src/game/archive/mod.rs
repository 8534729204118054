//! Recorded games: which rules they were played under, and whether they are legal.

mod check;
mod file;
mod reading;
pub mod results;
mod style;
mod tags;
#[cfg(test)]
mod tests;

pub use check::Recorded;
pub use file::{Entry, Readings, Warnings, read, read_from};
pub use reading::Reading;
pub use style::Style;

/// Why a game is not legal.
pub type Problem = crate::game::notation::pdn::Remark;
