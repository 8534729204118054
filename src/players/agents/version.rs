//! The version of the agents' play.

/// Raised whenever a change makes an agent choose differently, so that a run never mixes the
/// games of two versions.
pub const AGENTS_VERSION: u32 = 4;
