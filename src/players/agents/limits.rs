//! The budget of a search.

use std::time::Duration;

use super::clock::{Clock, Timer};

/// When a search stops: at the first of these that is set and reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub move_ms: Option<u64>,
    pub clock: Option<Clock>,
}

impl Limits {
    pub const MAX_DEPTH: u32 = 64;
    pub const MAX_NODES: u64 = 1_000_000_000_000;

    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    /// A `factor` times smaller budget. A depth has no such share.
    pub fn divided(self, factor: u64) -> Option<Self> {
        let share = |amount: u64| (amount / factor).max(1);
        let clock =
            |clock: Clock| Clock { base_ms: share(clock.base_ms), increment_ms: clock.increment_ms / factor, ..clock };
        self.depth.is_none().then(|| Self {
            nodes: self.nodes.map(share),
            depth: None,
            move_ms: self.move_ms.map(share),
            clock: self.clock.map(clock),
        })
    }

    pub fn is_timed(&self) -> bool {
        self.move_ms.is_some() || self.clock.is_some()
    }

    pub fn move_time(&self, timer: Option<Timer>) -> Option<Duration> {
        self.move_ms.map(Duration::from_millis).or(timer.map(|timer| timer.budget()))
    }

    /// Roughly how many nodes a move will take, so that a short search gets a small table.
    pub fn expected_nodes(&self) -> u64 {
        let by_depth = self.depth.map(|depth| 16u64.saturating_mul(3u64.saturating_pow(depth)));
        [self.nodes, by_depth, self.move_time(self.clock.map(Timer::new)).map(|time| time.as_micros() as u64 * 10)]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(u64::MAX)
    }
}
