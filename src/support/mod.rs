//! Helpers that know nothing of draughts.

pub mod cancel;
pub mod cpu;
pub mod encoding;
pub mod error;
pub mod filesystem;
#[cfg(target_arch = "x86_64")]
pub mod lanes;
pub mod observer;
pub mod parallel;
pub mod rng;
pub mod services;
pub mod stats;
pub mod text;
