//! All that is known about older file formats. Readers call it as they open a file.

#[cfg(not(target_family = "wasm"))]
pub mod runs;
pub mod tournaments;
pub mod weights;
