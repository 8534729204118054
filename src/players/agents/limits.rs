//! The budget of a search, and the clock of a whole game.

use std::time::Duration;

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

    /// All the time that it is given for the first `moves` of a game.
    pub fn time_given(&self, moves: u64) -> Duration {
        let on_the_clock = |clock: Clock| {
            let periods = if clock.moves == 0 { moves.min(1) } else { moves.div_ceil(clock.moves) };
            periods * clock.base_ms + moves * clock.increment_ms
        };
        Duration::from_millis(self.move_ms.map(|ms| moves * ms).or(self.clock.map(on_the_clock)).unwrap_or(0))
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

    /// The most to spend on a hard move: `overrun` times the budget, if that leaves enough for the others.
    pub fn most_for_a_move(&self, overrun: u32) -> Duration {
        (self.budget() * overrun).min(self.allowance() / 3).max(self.budget())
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
    fn a_game_of_hard_moves_never_empties_the_clock() {
        let mut timer = Timer::new(Clock { base_ms: 1200, increment_ms: 0, moves: 75 });
        for _ in 0..200 {
            let most = timer.most_for_a_move(5);
            assert!(timer.budget() <= most && most <= timer.allowance() * 3 / 4);
            timer.spend(most);
        }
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
