//! Which lines a search follows further, and which it cuts short. It is the same at every budget, so a player with
//! fewer nodes is the same player who thinks less.

use crate::game::board::Word;
use crate::players::agents::evaluator::Evaluator;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Selectivity {
    /// Small reductions of late moves, and nothing else. Only a network's scores are sure enough to prune by.
    Plain,
    Pruning,
}

impl Selectivity {
    pub fn of<W: Word>(evaluator: &Evaluator<W>) -> Self {
        if evaluator.has_network() { Self::Pruning } else { Self::Plain }
    }

    /// Half the width of the aspiration window around the last score.
    pub fn aspiration(self) -> i32 {
        if self == Self::Plain { 30 } else { 40 }
    }

    /// What a cut-off at `depth` adds to a move's history score.
    #[inline(always)]
    pub fn history_bonus(self, depth: i32) -> i32 {
        depth * depth * if self == Self::Plain { 16 } else { 128 }
    }

    /// The plies to take off a quiet move that comes after `tried` others.
    #[inline(always)]
    pub fn reduction(self, depth: i32, tried: usize) -> i32 {
        if depth < 2 || tried == 0 {
            return 0;
        }
        if self == Self::Plain {
            return i32::from(tried >= 2) + i32::from(tried >= 6 && depth >= 4);
        }
        let quarters_of_log = |n: u32| n.pow(4).ilog2() as i32;
        let sixteenths = 8 + 6 * quarters_of_log(depth as u32) * quarters_of_log(tried.min(30) as u32 + 1) / 16;
        (sixteenths / 16).min(depth - 1)
    }

    /// The plies to take off a deep node that the table has no move for (internal iterative reduction).
    #[inline(always)]
    pub fn unknown_node_reduction(self, depth: i32) -> i32 {
        i32::from(self == Self::Pruning && depth >= 5)
    }

    /// With a network, a forced move costs no depth.
    #[inline(always)]
    pub fn forced_extension(self) -> i32 {
        i32::from(self == Self::Pruning)
    }

    /// By how much the evaluation must beat beta to replace a search of `depth` (reverse futility pruning).
    #[inline(always)]
    pub fn futility_margin(self, depth: i32) -> Option<i32> {
        (self == Self::Pruning && depth <= 4).then_some(20 + 40 * depth)
    }

    /// The depth of a shallow search that may replace one of `depth`, and its margin over beta (ProbCut).
    #[inline(always)]
    pub fn probcut(self, depth: i32) -> Option<(i32, i32)> {
        (self == Self::Pruning && depth >= 4).then_some((depth * 2 / 5, 40 + 10 * depth))
    }
}
