//! Successive halving: each round doubles the games of the better half of the entrants.

use super::Budget;
use crate::lab::cost::Costs;
use crate::lab::plan::Targets;

const LEAST_FIRST_PAIRS: u64 = 8;
/// So many entrants stay to the end.
const LEADERS: usize = 3;

/// How large the rounds of a race may be.
#[derive(Clone, Copy)]
pub struct RaceLimits {
    /// The parts of the time left that the first round, and each later one, may take.
    pub first_part: f64,
    pub later_part: f64,
    pub most_first_pairs: u64,
}

/// The entrants are variants, by their indices.
pub struct Race<'a> {
    pub costs: Costs<'a>,
    pub budget: Budget,
    pub limits: RaceLimits,
    /// The games that give an entrant so many pairs, in the first round or a later one.
    pub games: &'a dyn Fn(usize, u64, bool) -> Targets,
}

/// An entrant that may still win, and the pairs that it has had.
#[derive(Clone, Copy)]
pub struct Contestant {
    pub variant: usize,
    pub pairs: u64,
}

impl Race<'_> {
    fn targets(&self, entrants: impl Iterator<Item = usize>, pairs: u64, is_first: bool) -> Targets {
        entrants.flat_map(|variant| (self.games)(variant, pairs, is_first)).collect()
    }

    fn seconds(&self, targets: &Targets) -> f64 {
        self.costs.forecast(targets).at(self.budget.rates)
    }

    pub fn first_round(&self, entrants: &[usize]) -> Targets {
        let sizes = (LEAST_FIRST_PAIRS..=self.limits.most_first_pairs).rev().step_by(2);
        let round = |pairs| self.targets(entrants.iter().copied(), pairs, true);
        let fits = |targets: &Targets| self.seconds(targets) <= self.limits.first_part * self.budget.left;
        sizes.map(round).find(fits).unwrap_or_else(|| round(LEAST_FIRST_PAIRS))
    }

    /// `ranked` has the best first. `is_over` is told how many rounds have followed the first.
    /// Nothing once it is over, or no round fits.
    pub fn next_round(
        &self,
        ranked: &[Contestant],
        so_far: RaceSoFar,
        is_over: impl Fn(u32) -> bool,
    ) -> Option<Targets> {
        let RaceSoFar { entrants, first_pairs, most_pairs } = so_far;
        let round = (most_pairs / first_pairs).max(1).ilog2();
        let leaders = |round: u32| ranked.iter().take((entrants >> round).max(LEADERS));
        // One that was dropped comes back if those that stayed have fallen behind it.
        let behind: Vec<&Contestant> = leaders(round).filter(|contestant| contestant.pairs < most_pairs).collect();
        let variant = |contestant: &Contestant| contestant.variant;
        let targets = match (behind.is_empty(), is_over(round)) {
            (false, _) => self.targets(behind.into_iter().map(variant), most_pairs, round == 0),
            (true, false) => self.targets(leaders(round + 1).map(variant), 2 * most_pairs, false),
            (true, true) => return None,
        };
        let seconds = self.seconds(&targets);
        (seconds > 0.0 && seconds <= self.limits.later_part * self.budget.left).then_some(targets)
    }
}

#[derive(Clone, Copy)]
pub struct RaceSoFar {
    pub entrants: usize,
    /// The pairs that each entrant had in the first round, and the most that any has now.
    pub first_pairs: u64,
    pub most_pairs: u64,
}
