//! Spends a budget that is a mean, not a limit: little on a move that is plain, and more on one that is in doubt.
//! A search that ends between two iterations also wastes none of its nodes.

/// No move takes more than this many times the budget.
pub const MOST_OVERRUN: u32 = 5;

// In hundredths of the budget. They are chosen so that a move takes about the whole of it on average.

/// After a change of mind, no further iteration starts once this much is spent.
const SHARE_IN_DOUBT: i32 = 130;
/// Each iteration that has confirmed the best move takes this off, up to so many of them.
const SAVED_BY_CONFIRMATION: i32 = 15;
const MOST_CONFIRMATIONS: i32 = 6;
/// A falling score adds its fall, up to this.
const MOST_FOR_A_FALL: i32 = 60;

/// What the iterations of one search have found so far.
#[derive(Default)]
pub struct Pacing {
    best: Option<usize>,
    score: i32,
    confirmations: i32,
}

impl Pacing {
    /// Notes the result of an iteration. Returns the hundredths of the budget within which another may start.
    pub fn share_after(&mut self, best: usize, score: i32) -> u32 {
        let confirmations = if self.best == Some(best) { self.confirmations + 1 } else { 0 };
        let fall = self.best.map_or(0, |_| self.score - score).clamp(0, MOST_FOR_A_FALL);
        *self = Self { best: Some(best), score, confirmations };
        (SHARE_IN_DOUBT - SAVED_BY_CONFIRMATION * confirmations.min(MOST_CONFIRMATIONS) + fall) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_confirmed_move_gets_less_and_a_change_of_mind_or_a_fall_gets_more() {
        let mut pacing = Pacing::default();
        let steady: Vec<u32> = (0..20).map(|_| pacing.share_after(3, 10)).collect();
        assert!(steady.is_sorted_by(|a, b| a >= b) && (1..steady[0] / 2).contains(&steady[19]), "{steady:?}");
        assert_eq!(pacing.share_after(4, 10), steady[0]);
        assert!(pacing.share_after(5, -500) > steady[0]);
    }
}
