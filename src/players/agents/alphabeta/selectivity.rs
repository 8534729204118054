//! Which lines a search follows further, and which it cuts short.

use crate::game::board::Word;
use crate::players::agents::evaluator::Evaluator;
use crate::players::agents::limits::Limits;

/// Aggressive pruning gains in searches of about this many nodes and more, and can lose in short ones.
const LONG_SEARCH: u64 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Selectivity {
    /// Small reductions of late moves. Used with every evaluation that has no network.
    Plain,
    /// A forced move costs no depth.
    Extending,
    /// Also larger reductions, and cut-offs on a shallow search (ProbCut).
    Aggressive,
}

impl Selectivity {
    pub fn of<W: Word>(evaluator: &Evaluator<W>, limits: &Limits) -> Self {
        match evaluator.has_network() {
            false => Self::Plain,
            true if limits.expected_nodes() < LONG_SEARCH => Self::Extending,
            true => Self::Aggressive,
        }
    }

    /// The plies to take off a quiet move that comes after `tried` others.
    #[inline(always)]
    pub fn reduction(self, depth: i32, tried: usize) -> i32 {
        if depth < 2 || tried == 0 {
            return 0;
        }
        if self != Self::Aggressive {
            return i32::from(tried >= 2) + i32::from(tried >= 6 && depth >= 4);
        }
        let quarters_of_log = |n: u32| n.pow(4).ilog2() as i32;
        let sixteenths = 12 + 6 * quarters_of_log(depth as u32) * quarters_of_log(tried.min(30) as u32 + 1) / 16;
        (sixteenths / 16).min(depth - 1)
    }

    #[inline(always)]
    pub fn forced_extension(self) -> i32 {
        i32::from(self != Self::Plain)
    }

    /// The depth of a shallow search that may replace one of `depth`, and the margin by which it must beat beta.
    #[inline(always)]
    pub fn probcut(self, depth: i32) -> Option<(i32, i32)> {
        (self == Self::Aggressive && depth >= 3).then(|| (depth * 2 / 5, 20 + 10 * depth))
    }
}
