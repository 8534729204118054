//! The game: the board, its rules, the moves that they allow, and all three as text.

pub mod archive;
pub mod board;
pub mod config;
pub mod engine;
pub mod explain;
pub mod history;
pub mod notation;
pub mod reference;
pub mod rules;
