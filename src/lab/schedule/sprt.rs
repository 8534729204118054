//! Stops a match by a sequential probability ratio test. Pairs are taken in their order, so the verdict does not
//! depend on which thread finishes first.

use std::collections::HashSet;

use super::{Budget, Details, Scheduler, Step, TournamentFindings, half_points};
use crate::lab::aggregate::{Aggregator, Timeline};
use crate::lab::plan::{Pairing, Plan};
use crate::lab::record::Store;
use crate::support::error::Result;
use crate::support::services::Services;
use crate::support::stats::sprt::Sprt;

/// Where a sequential test stands.
#[derive(Clone, Debug)]
pub struct TestFindings {
    pub sprt: Sprt,
    /// The pairs taken so far, copies included.
    pub pairs: u64,
    /// Distinct pairs, by the half points that the first agent scored.
    pub pentanomial: [u64; 5],
    pub llr: f64,
    /// The pairs and the LLR at earlier times.
    pub course: Timeline<(u64, f64), 400>,
}

impl TestFindings {
    /// The hypothesis, 0 or 1, that has been accepted.
    pub fn accepted(&self) -> Option<usize> {
        self.sprt.verdict(self.llr)
    }
}

pub struct SequentialTest {
    /// It plans the games up to the cap.
    pairings: Box<dyn Scheduler>,
    test: TestFindings,
    seen: HashSet<[Option<u32>; 2]>,
}

impl SequentialTest {
    pub fn new(sprt: Sprt, pairings: Box<dyn Scheduler>) -> Self {
        let test = TestFindings { sprt, pairs: 0, pentanomial: [0; 5], llr: 0.0, course: Timeline::default() };
        Self { pairings, test, seen: HashSet::new() }
    }
}

impl Scheduler for SequentialTest {
    fn fixed(&self, plan: &Plan) -> Vec<(Pairing, u64)> {
        self.pairings.fixed(plan)
    }

    fn next(&mut self, plan: &mut Plan, statistics: &Aggregator, budget: Budget) -> Result<Option<Step>> {
        self.pairings.next(plan, statistics, budget)
    }

    /// Takes the pairs that are ready, up to the first gap or the verdict.
    fn last_game(&mut self, plan: &Plan, store: &dyn Store) -> Option<u64> {
        let test = &mut self.test;
        while test.accepted().is_none() {
            let games = [1, 2].map(|leg| 2 * test.pairs + leg);
            let scored = half_points(plan, store, games[0])? + half_points(plan, store, games[1])?;
            test.pairs += 1;
            if self.seen.insert(games.map(|game| Some(store.get(game)?.line_of_play))) {
                test.pentanomial[scored as usize] += 1;
                test.llr = test.sprt.llr(&test.pentanomial.map(|pairs| pairs as f64));
            }
            test.course.advance(|| (test.pairs, test.llr));
        }
        Some(2 * test.pairs)
    }

    fn details(&mut self, plan: &Plan, statistics: &Aggregator, _: &Services) -> Result<Details> {
        let findings =
            TournamentFindings { test: Some(self.test.clone()), ..TournamentFindings::new(plan, statistics) };
        Ok(Details::Tournament(findings.into()))
    }
}
