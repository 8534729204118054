//! The version of the agents' play.

use crate::game::rules::Rules;

/// Raised whenever a change makes an agent choose differently, so that a run never mixes the
/// games of two versions.
const AGENTS_VERSION: u32 = 3;

/// The earliest version that plays under all these rules as this one does, so that the runs which a
/// change does not touch can still be extended.
pub fn agents_version<'a>(mut rules: impl Iterator<Item = &'a Rules>) -> u32 {
    // Version 3 left a king's run out of the table key while its limit is over six moves off.
    if rules.any(|rules| rules.kings.max_run > 7) { AGENTS_VERSION } else { 2 }
}
