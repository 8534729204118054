//! What an agent's reports add up to: how deep it looked, and how much of its time it used.

use std::time::Duration;

use crate::players::agents::{Limits, SearchInfo};
use crate::support::stats::Sample;

/// An engine that manages its time at all uses far more of it than this.
const IDLE_SHARE: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct Effort {
    pub time: Duration,
    pub forfeits: u64,
    time_given: Duration,
    timed_moves: u64,
    /// Whether nodes or a depth may have stopped it long before its time did.
    has_other_limit: bool,
    depths: Sample,
    nodes: Sample,
}

impl Effort {
    /// Adds the reports of its moves in one game.
    pub fn add_game(&mut self, infos: impl Iterator<Item = SearchInfo>, limits: Limits) {
        let mut timed_moves = 0;
        for info in infos {
            info.depth.iter().for_each(|&depth| self.depths.add(depth.into(), 1.0, false));
            info.nodes.iter().for_each(|&nodes| self.nodes.add(nodes as f64, 1.0, false));
            self.time += info.time.unwrap_or_default();
            timed_moves += u64::from(info.time.is_some());
        }
        self.timed_moves += timed_moves;
        self.time_given += limits.time_given(timed_moves);
        self.has_other_limit = limits.nodes.is_some() || limits.depth.is_some();
    }

    pub fn share_of_time(&self) -> Option<f64> {
        (!self.time_given.is_zero()).then(|| self.time.div_duration_f64(self.time_given))
    }

    /// Whether it hardly used the time that was its only limit.
    pub fn is_idle(&self) -> bool {
        !self.has_other_limit && self.share_of_time().is_some_and(|share| share < IDLE_SHARE)
    }

    pub fn ms_a_move(&self) -> Option<f64> {
        (self.timed_moves > 0).then(|| 1000.0 * self.time.as_secs_f64() / self.timed_moves as f64)
    }

    pub fn mean_depth(&self) -> Option<f64> {
        (!self.depths.is_empty()).then(|| self.depths.mean())
    }

    pub fn mean_nodes(&self) -> Option<f64> {
        (!self.nodes.is_empty()).then(|| self.nodes.mean())
    }
}
