//! The laboratory: a plan gives games, and their records give findings.

pub mod analysis;
pub mod experiment;
pub mod findings;
pub mod inquiry;
pub mod openings;
pub mod plan;
pub mod play;
pub mod study;
