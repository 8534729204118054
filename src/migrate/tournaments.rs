//! Tournament files from earlier releases.

/// Keys that are accepted with a warning, each with the reason why it has no effect.
pub const RETIRED_KEYS: &[(&str, &str)] = &[("quick_openings", "the players draw the openings")];
