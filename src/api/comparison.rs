//! Comparisons that a program runs.

use super::findings::Findings;
use super::in_memory;
use crate::game::config::Variant;
use crate::lab::study;
use crate::support::error::Result;

/// Measures rule sets against a baseline, as `draughtslab compare` does and with the same figures.
///
/// ```
/// use draughtslab::{Comparison, Variant};
///
/// let english = Variant::load("english")?;
/// let flying = english.set("kings.flying", "true")?;
/// let findings = Comparison::new(english, [flying]).levels([50]).games(20).run()?;
/// let draws = findings.difference("english-changed", "50", "draw_rate").unwrap();
/// assert!(draws.estimate.low < draws.estimate.high);
/// # Ok::<(), draughtslab::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison(study::Comparison);

impl Comparison {
    /// A variant with the baseline's id gets `-changed` added to it, or `-again` if its rules are the same.
    pub fn new(baseline: Variant, variants: impl IntoIterator<Item = Variant>) -> Self {
        Self(study::Comparison::new(baseline, variants.into_iter().collect()))
    }

    /// The strengths to play at, as budgets of nodes a move: 200, 800 and 3,200 unless set.
    pub fn levels(self, levels: impl IntoIterator<Item = u64>) -> Self {
        Self(study::Comparison { levels: levels.into_iter().collect(), ..self.0 })
    }

    /// The games for each variant and level, an even number. Unless it is set, the strongest level gets the most.
    pub fn games(self, games: u64) -> Self {
        Self(study::Comparison { games: Some(games), ..self.0 })
    }

    /// The seed of the openings and of every random choice: 1 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self(study::Comparison { seed, ..self.0 })
    }

    /// Plays the games in memory, on the current rayon pool. It writes nothing.
    pub fn run(&self) -> Result<Findings> {
        in_memory::play(self.0.plan()?)
    }
}
