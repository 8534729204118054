//! Recorded games: which rules they were played under, and whether they are legal.

mod check;
mod file;
mod tags;
#[cfg(test)]
mod tests;

pub use check::{Problem, Recorded};
pub use file::{Entry, Reading, read};
pub use tags::Style;
