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
    /// Time used beyond what was on the clock. Later increments and periods pay it back first.
    overdraft: Duration,
    moves_made: u64,
}

impl Timer {
    pub fn new(clock: Clock) -> Self {
        Self { clock, left: Duration::from_millis(clock.base_ms), overdraft: Duration::ZERO, moves_made: 0 }
    }

    /// The most that the next move may take.
    pub fn allowance(&self) -> Duration {
        self.allowance_with(Duration::ZERO)
    }

    /// The same for a player whose clock may fall `margin` below zero.
    pub fn allowance_with(&self, margin: Duration) -> Duration {
        (self.left + Duration::from_millis(self.clock.increment_ms) + margin).saturating_sub(self.overdraft)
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

    /// Records a move that took `time`.
    pub fn spend(&mut self, time: Duration) {
        let renewal = if self.moves_to_go() == Some(1) { self.clock.base_ms } else { 0 };
        self.left += Duration::from_millis(self.clock.increment_ms + renewal);
        self.charge(time);
        self.moves_made += 1;
    }

    /// Takes `time` off the clock without counting a move.
    pub fn charge(&mut self, time: Duration) {
        let owed = self.overdraft + time;
        (self.left, self.overdraft) = (self.left.saturating_sub(owed), owed.saturating_sub(self.left));
    }

    /// Sets the clock to `time`, and forgives any overdraft.
    pub fn set(&mut self, time: Duration) {
        (self.left, self.overdraft) = (time, Duration::ZERO);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The allowance in ms, with a margin of 500, after each of `moves` that take these ms.
    fn allowances<const N: usize>(clock: Clock, moves: [u64; N]) -> [u128; N] {
        let mut timer = Timer::new(clock);
        moves.map(|ms| {
            timer.spend(Duration::from_millis(ms));
            timer.allowance_with(Duration::from_millis(500)).as_millis()
        })
    }

    #[test]
    fn the_margin_is_granted_once_a_game() {
        assert_eq!(allowances(Clock { base_ms: 100, increment_ms: 0, moves: 0 }, [400, 150, 400]), [200, 50, 0]);
    }

    #[test]
    fn increments_and_new_periods_pay_back_an_overdraft() {
        assert_eq!(allowances(Clock { base_ms: 100, increment_ms: 50, moves: 0 }, [400, 0, 0]), [300, 350, 400]);
        assert_eq!(allowances(Clock { base_ms: 100, increment_ms: 0, moves: 2 }, [300, 50, 0]), [300, 350, 350]);
    }
}
