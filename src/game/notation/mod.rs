//! Squares, positions, moves and games as text.

pub mod diagram;
pub mod fen;
pub mod hub_text;
pub mod move_text;
pub mod pdn;
pub mod square;
