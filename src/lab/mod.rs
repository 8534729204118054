//! The laboratory: a plan gives games, their records give findings.

pub mod analysis;
pub mod tournament;
