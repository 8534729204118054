//! Recorded games: which rules they were played under, and whether they are legal.

mod check;
mod file;
mod game_types;
mod guess;
mod line;
mod outcome;
mod reading;
mod readings;
mod results;
mod style;
mod tags;
#[cfg(test)]
mod tests;
mod warnings;

pub use check::Recorded;
pub use file::read_from;
pub use file::{Entry, read};
pub use reading::Reading;
pub use readings::Readings;
pub use style::Style;
pub use warnings::Warnings;

/// Why a game is not legal.
pub type Problem = crate::game::notation::pdn::Remark;
