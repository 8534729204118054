//! Schedulers decide which games a run plays. Every command that plays games has one, behind the same trait.

mod allocation;
mod compare;
pub mod design;
pub mod handicap;
mod knockout;
mod planned;
mod race;
mod round_robin;
mod rounds;
mod series;
mod sprt;
mod sweep;
mod swiss;

pub use allocation::FIRST_TRAININGS;
pub use rounds::{Course, Decision, Match, Placing};
pub use sprt::TestFindings;

use super::aggregate::{Aggregator, Effort, Pool, RatingHistory};
use super::budget::Budget;
use super::cost::Costs;
use super::plan::{Pairing, Plan, Round, Targets, Work};
use super::record::Store;
use super::spec::{GAUNTLET, KNOCKOUT, Player, SELF_PLAY, SWISS, Spec, Task, Tournament};
use super::statistics::ComparisonFindings;
use crate::support::error::{Error, Result};
use crate::support::services::Services;

type MakeScheduler = fn() -> Box<dyn Scheduler>;

/// The values of `schedule` in a tournament file. The first is the default.
const TOURNAMENT_SCHEDULES: &[(&str, MakeScheduler)] = &[
    ("round-robin", || Box::new(round_robin::RoundRobin)),
    (GAUNTLET, || Box::new(round_robin::Gauntlet)),
    (SELF_PLAY, || Box::new(round_robin::SelfPlay)),
    (SWISS, || Box::new(rounds::InRounds(swiss::survey))),
    (KNOCKOUT, || Box::new(rounds::InRounds(knockout::survey))),
];

/// A scheduler keeps nothing that the plan and the games do not give, so reading those again resumes it.
/// Most need only one of the first two methods.
pub trait Scheduler: Send {
    /// The rounds that each pairing plays whatever the results. Only these can be split into shards.
    fn fixed(&self, _plan: &Plan) -> Vec<(Pairing, u64)> {
        Vec::new()
    }

    /// What to play next, once all the planned games are in `statistics`. `None` ends the run.
    /// It may enter new variants and players in the plan, and leaves the batches to the run.
    fn next(&mut self, _plan: &mut Plan, _statistics: &Aggregator, _budget: Budget) -> Result<Option<Step>> {
        Ok(None)
    }

    /// The budget that it takes if it is given none, in seconds on two cores.
    fn usual_seconds(&self, _plan: &Plan) -> Option<f64> {
        None
    }

    /// Whether each game of a round waits for the result of the one before it.
    fn plays_in_turn(&self) -> bool {
        false
    }

    /// Whether the remaining games of `round` are needless.
    fn is_decided(&self, _plan: &Plan, _round: Round, _store: &dyn Store) -> bool {
        false
    }

    /// The number of the game after which the whole run is over, once the results show that there is one.
    fn last_game(&mut self, _plan: &Plan, _store: &dyn Store) -> Option<u64> {
        None
    }

    /// What the games so far show, beyond the tallies that every run has.
    fn details(&mut self, plan: &Plan, statistics: &Aggregator, _services: &Services) -> Result<Details> {
        Ok(Details::Tournament(TournamentFindings::new(plan, statistics).into()))
    }
}

#[derive(Clone, Debug)]
pub enum Details {
    Tournament(Box<TournamentFindings>),
    Comparison(Box<ComparisonFindings>),
    Design(Box<design::DesignFindings>),
    Handicap(Box<handicap::HandicapFindings>),
}

#[derive(Clone, Debug)]
pub struct TournamentFindings {
    /// The ratings across variants, if there are several.
    pub overall: Option<Pool>,
    pub histories: Vec<RatingHistory>,
    /// In the order of the players.
    pub efforts: Vec<Effort>,
    pub test: Option<TestFindings>,
    /// The rounds of a Swiss tournament or a knockout, for each variant.
    pub courses: Vec<Course>,
}

impl TournamentFindings {
    /// What every schedule has.
    fn new(plan: &Plan, statistics: &Aggregator) -> Self {
        let effort = |player: &Player| statistics.effort(plan, &player.name).cloned().unwrap_or_default();
        Self {
            overall: statistics.overall(plan),
            histories: statistics.rating_histories(plan),
            efforts: plan.spec.players.iter().map(effort).collect(),
            test: None,
            courses: Vec::new(),
        }
    }
}

/// A scheduler's request for more games.
#[derive(Debug, Default)]
pub struct Step {
    /// The rounds that each pairing should have played in all, counting those that it has.
    pub targets: Vec<(Pairing, u64)>,
    /// What the new games are charged against the budget.
    pub forecast: Work,
    /// What they are for, as a sentence for the user. It may be empty.
    pub purpose: String,
    /// Whether the budget alone chose them, with no regard to who won the games so far.
    pub is_planned: bool,
}

impl Step {
    fn new(costs: Costs, targets: Targets, purpose: impl Into<String>) -> Self {
        let forecast = costs.forecast(&targets);
        Self { forecast, targets: targets.into_iter().collect(), purpose: purpose.into(), is_planned: false }
    }
}

/// What the first agent of its pairing scored in `game`, once that has been played.
fn half_points(plan: &Plan, store: &dyn Store, game: u64) -> Option<u64> {
    Some(store.get(game)?.winner.half_points(plan.fixture(game).first))
}

pub fn tournament_schedules() -> Vec<&'static str> {
    TOURNAMENT_SCHEDULES.iter().map(|&(name, _)| name).collect()
}

pub fn scheduler(spec: &Spec) -> Result<Box<dyn Scheduler>> {
    Ok(match &spec.task {
        Task::Tournament(Tournament { schedule, sprt, .. }) => {
            let known = TOURNAMENT_SCHEDULES.iter().find(|(name, _)| name == schedule);
            let (_, pairings) = known.ok_or_else(|| Error::input(format!("there is no schedule `{schedule}`")))?;
            match (sprt, spec.best_of) {
                (Some(sprt), _) => Box::new(sprt::SequentialTest::new(*sprt, pairings())),
                (None, Some(_)) => Box::new(series::Series(pairings())),
                (None, None) => pairings(),
            }
        }
        Task::Compare { .. } => Box::new(compare::Compare),
        Task::Sweep(grid) => Box::new(sweep::Sweep(grid.clone())),
        Task::Design(goals) => Box::new(design::Design::new(goals.clone())),
        Task::Handicap => Box::new(handicap::Handicap::new(spec)),
    })
}

/// `plan` with the games that its scheduler wants whatever the results.
pub fn with_fixed_games(mut plan: Plan) -> Result<Plan> {
    if let Some(batch) = plan.batch_for(scheduler(&plan.spec)?.fixed(&plan)) {
        plan.push(batch)?;
    }
    Ok(plan)
}

#[cfg(test)]
mod tests;
