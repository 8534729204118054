//! Stops a run by SPRT. Pairs are taken in their order, so the verdict does not depend on which
//! thread finishes first.

use std::collections::HashSet;

use super::store::Store;
use crate::lab::plan::{Fixtures, Plan};
use crate::support::stats::sprt::Sprt;

pub struct Sequential {
    pub sprt: Sprt,
    /// The pairs taken so far, copies included.
    pub pairs: u64,
    /// Distinct pairs, by the half points that the first agent scored.
    pub counts: [f64; 5],
    pub llr: f64,
    seen: HashSet<[Option<u32>; 2]>,
}

impl Sequential {
    pub fn new(sprt: Sprt) -> Self {
        Self { sprt, pairs: 0, counts: [0.0; 5], llr: 0.0, seen: HashSet::new() }
    }

    /// Which hypothesis, 0 or 1, has been accepted.
    pub fn verdict(&self) -> Option<usize> {
        self.sprt.verdict(self.llr)
    }

    /// Takes the pairs that are ready, up to the first gap or the verdict.
    pub fn catch_up(&mut self, plan: &Plan, fixtures: &Fixtures, store: &dyn Store) {
        while self.verdict().is_none() {
            let games = [1, 2].map(|leg| 2 * self.pairs + leg);
            let half_points =
                games.map(|game| Some(store.get(game)?.winner.half_points(fixtures.game(plan, game).first)));
            let [Some(first), Some(second)] = half_points else { return };
            self.pairs += 1;
            if self.seen.insert(games.map(|game| Some(store.get(game)?.line_of_play))) {
                self.counts[(first + second) as usize] += 1.0;
                self.llr = self.sprt.llr(&self.counts);
            }
        }
    }
}
