//! Helpers that know nothing of draughts.

pub mod cpu;
pub mod error;
pub mod filesystem;
pub mod interrupt;
pub mod rng;
pub mod stats;
pub mod text;
