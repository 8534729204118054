//! Time for a whole game.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub base_ms: u64,
    /// Added before every move.
    pub increment_ms: u64,
    /// The base time is added again after each so many moves. 0 for never.
    pub moves: u64,
}

/// One player's clock during a game.
#[derive(Clone, Copy, Debug)]
pub struct Timer {
    pub clock: Clock,
    /// Before this move's increment.
    pub left: Duration,
    moves_made: u64,
}

impl Timer {
    pub fn new(clock: Clock) -> Self {
        Self { clock, left: Duration::from_millis(clock.base_ms), moves_made: 0 }
    }

    /// The most that the next move may take.
    pub fn allowance(&self) -> Duration {
        self.left + Duration::from_millis(self.clock.increment_ms)
    }

    /// The moves until the base time is added again, if it ever is.
    pub fn moves_to_go(&self) -> Option<u64> {
        self.moves_made.checked_rem(self.clock.moves).map(|made| self.clock.moves - made)
    }

    /// A sensible time to think about the next move.
    pub fn budget(&self) -> Duration {
        /// Games are long, but most are decided early.
        const HORIZON: u64 = 25;
        let share = self.left / self.moves_to_go().map_or(HORIZON, |moves| HORIZON.min(moves + 1)) as u32;
        (share + Duration::from_millis(self.clock.increment_ms)).min(self.allowance() * 3 / 4)
    }

    pub fn spend(&mut self, time: Duration) {
        let renewal = if self.moves_to_go() == Some(1) { self.clock.base_ms } else { 0 };
        self.left = self.allowance().saturating_sub(time) + Duration::from_millis(renewal);
        self.moves_made += 1;
    }
}
