//! Best-of series: another schedule picks the pairings, and each series stops once its lead cannot be caught.

use super::{Budget, Details, Scheduler, Step, half_points};
use crate::lab::aggregate::Aggregator;
use crate::lab::plan::{Pairing, Plan, Round};
use crate::lab::record::Store;
use crate::support::error::Result;
use crate::support::services::Services;

pub struct Series(pub Box<dyn Scheduler>);

impl Scheduler for Series {
    fn fixed(&self, plan: &Plan) -> Vec<(Pairing, u64)> {
        self.0.fixed(plan)
    }

    fn next(&mut self, plan: &mut Plan, statistics: &Aggregator, budget: Budget) -> Result<Option<Step>> {
        self.0.next(plan, statistics, budget)
    }

    fn details(&mut self, plan: &Plan, statistics: &Aggregator, services: &Services) -> Result<Details> {
        self.0.details(plan, statistics, services)
    }

    fn plays_in_turn(&self) -> bool {
        true
    }

    fn is_decided(&self, plan: &Plan, series: Round, store: &dyn Store) -> bool {
        let results: Vec<u64> = plan.games(series).map_while(|game| half_points(plan, store, game)).collect();
        let played = results.len() as u64;
        let lead = played.abs_diff(results.iter().sum());
        lead > plan.spec.games_per_round() - played
    }
}
