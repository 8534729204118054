//! `handicap`: finds the odds that make two players even.
//!
//! Bisection finds the number of men. The ways of removing about that many then race, and fresh games
//! measure the best of them and a ladder around it.

mod odds;
mod search;

pub use odds::{Odds, STRONG, men};

use super::race::{Contestant, Race, RaceLimits, RaceSoFar};
use super::{Budget, Details, Scheduler, Step};
use crate::game::history::Termination;
use crate::game::rules::Goal;
use crate::lab::aggregate::{Aggregator, Cells, PairingResult};
use crate::lab::cost::{self, Costs, USUAL_RATES, USUAL_SEARCH_SECONDS};
use crate::lab::plan::{Opponent, Pairing, Plan, Stage, Targets};
use crate::lab::spec::Spec;
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::counted;
use search::Search;

/// Odds are even if the strong player's score is within this of a half.
pub const TOLERANCE: f64 = 0.08;
const LEAST_PAIRS: u64 = 8;
/// The pairs that a handicap needs in all, if it is to find its odds at all well.
const NEEDED_PAIRS: f64 = 1500.0;
const RACE: RaceLimits = RaceLimits { first_part: 0.14, later_part: 0.16, most_first_pairs: 100 };
const LATER_ROUNDS: u32 = 3;

/// The most pairs that a step gives each set of odds, and the part of the time left that it may take.
#[derive(Clone, Copy)]
struct StepLimits {
    pairs: u64,
    part: f64,
}

const PROBING: StepLimits = StepLimits { pairs: 40, part: 0.02 };
const LADDER: StepLimits = StepLimits { pairs: 200, part: 0.35 };
const CONFIRMING: StepLimits = StepLimits { pairs: 800, part: 0.85 };

/// One set of odds, with the strong player's results.
#[derive(Clone, Debug)]
pub struct Rung {
    pub odds: Odds,
    pub results: PairingResult,
}

#[derive(Clone, Debug)]
pub struct HandicapFindings {
    /// The odds that seem most even, once any game has been played.
    pub best: Option<Odds>,
    /// Their fresh games.
    pub confirmed: Option<PairingResult>,
    /// Lighter and heavier odds on fresh games, the best among them, fewest men first.
    pub ladder: Vec<Rung>,
    /// The most men that can be taken off.
    pub most_men: usize,
    /// With any, there are no odds and no ladder: odds that are even only because a player breaks down are not even.
    pub forfeits: u64,
}

/// Refuses a game or players for which there can be no odds.
pub fn check(spec: &Spec) -> Result<()> {
    let base = &spec.variants[0];
    if let Some(heaviest) = Odds::all(base).last() {
        for player in &spec.players {
            let context = || format!("{} cannot play at odds", player.name);
            player.agent.check(&heaviest.variant.rules).map_err(|error| error.context(context()))?;
        }
    }
    if base.rules.win.goal == Goal::Giveaway {
        return Err(Error::input("under giveaway rules, fewer men are not clearly a burden")
            .help("write the start yourself with board.start, and measure it with `run` and seats = \"fixed\""));
    }
    Ok(())
}

/// The strong player against the weak one, under the variant with this index.
fn pairing(stage: Stage, variant: usize) -> Pairing {
    Pairing { stage, ..Pairing::new(variant, 0, Opponent::Player(1)) }
}

fn pair_seconds(spec: &Spec) -> f64 {
    cost::pair([&spec.players[0].agent, &spec.players[1].agent], &spec.variants[0], None)
}

/// Each player trains once, for the even game.
fn training_seconds(spec: &Spec) -> f64 {
    spec.players.iter().map(|player| cost::training(&player.agent, &spec.variants[0])).sum()
}

fn results(plan: &Plan, statistics: &Aggregator, stage: Stage, odds: &Odds) -> Option<PairingResult> {
    statistics.result(plan, pairing(stage, plan.variant_index(&odds.variant.id)?))
}

/// A step that adds to the games of each of `odds` in `stage`, as far as `limits` allow.
fn step(plan: &mut Plan, stage: Stage, odds: &[&Odds], limits: StepLimits, budget: Budget, purpose: &str) -> Step {
    let affordable = limits.part * budget.left / (odds.len() as f64 * pair_seconds(&plan.spec) * budget.rates.play);
    let mut targets = Targets::new();
    for odds in odds {
        let pairing = pairing(stage, plan.enter_variant(&odds.variant));
        let more = (affordable as u64).clamp(LEAST_PAIRS, limits.pairs);
        targets.insert(pairing, (plan.rounds(pairing) + more).min(limits.pairs));
    }
    let mut step = Step::new(Costs { plan, cells: &Cells::default() }, targets, purpose);
    if plan.batches.is_empty() {
        step.forecast.training = training_seconds(&plan.spec);
    }
    step
}

fn race_step(plan: &mut Plan, search: &Search, budget: Budget) -> Option<Step> {
    let contenders: Vec<usize> = search.contenders().iter().map(|odds| plan.enter_variant(&odds.variant)).collect();
    let games = |variant, pairs, _| Targets::from([(pairing(Stage::Main, variant), pairs)]);
    let race = Race { costs: Costs { plan, cells: &Cells::default() }, budget, limits: RACE, games: &games };
    // A probe has a batch to itself.
    let Some(first) = plan.batches.iter().find(|batch| batch.rounds.len() > 1) else {
        let purpose = format!("Comparing {} of giving the odds.", counted(contenders.len() as u64, "way"));
        let targets = race.first_round(&contenders);
        let is_needed = contenders.len() > 1 && plan.batch_for(targets.clone()).is_some();
        return is_needed.then(|| Step::new(race.costs, targets, purpose));
    };
    let contestant = |&variant: &usize| Contestant { variant, pairs: plan.rounds(pairing(Stage::Main, variant)) };
    let so_far = RaceSoFar {
        entrants: contenders.len(),
        first_pairs: first.rounds.iter().map(|&(_, pairs)| pairs).max()?.max(1),
        most_pairs: plan.entries.iter().map(|entry| entry.rounds).max()?,
    };
    let targets =
        race.next_round(&contenders.iter().map(contestant).collect::<Vec<_>>(), so_far, |round| round >= LATER_ROUNDS)?;
    Some(Step::new(race.costs, targets, ""))
}

pub struct Handicap {
    odds: Vec<Odds>,
}

impl Handicap {
    pub fn new(spec: &Spec) -> Self {
        Self { odds: Odds::all(&spec.variants[0]) }
    }

    fn search(&self, plan: &Plan, statistics: &Aggregator) -> Search<'_> {
        let tally = |odds| results(plan, statistics, Stage::Main, odds).map(|found| found.tally).unwrap_or_default();
        Search { tried: self.odds.iter().map(|odds| (odds, tally(odds))).collect() }
    }
}

impl Scheduler for Handicap {
    fn next(&mut self, plan: &mut Plan, statistics: &Aggregator, budget: Budget) -> Result<Option<Step>> {
        if statistics.ended(Termination::is_forfeit) > 0 {
            return Ok(None);
        }
        let (search, has_chosen) = (self.search(plan, statistics), plan.sizings(Stage::Confirm).next().is_some());
        if !has_chosen && let Some(probe) = search.probe() {
            let purpose = format!("Trying odds of {}.", men(probe.men()));
            return Ok(Some(step(plan, Stage::Main, &[probe], PROBING, budget, &purpose)));
        }
        if !has_chosen && let Some(step) = race_step(plan, &search, budget) {
            return Ok(Some(step));
        }
        let Some(best) = search.best() else { return Ok(None) };
        let ladder = search.neighbours(best);
        if !has_chosen && !ladder.is_empty() {
            let purpose = "Measuring lighter and heavier odds.";
            return Ok(Some(step(plan, Stage::Confirm, &ladder, LADDER, budget, purpose)));
        }
        // The size follows from the time and never from the score, so a plain interval holds.
        let step = step(plan, Stage::Confirm, &[best], CONFIRMING, budget, "Checking the odds on fresh games.");
        let is_worthwhile = |&(pairing, pairs): &(Pairing, u64)| match plan.rounds(pairing) {
            0 => true,
            played => pairs > played + LEAST_PAIRS && 4 * pairs >= 5 * played,
        };
        Ok(step.targets.iter().all(is_worthwhile).then_some(step))
    }

    fn usual_seconds(&self, Plan { spec, .. }: &Plan) -> Option<f64> {
        let needed =
            NEEDED_PAIRS * pair_seconds(spec) * USUAL_RATES.play + training_seconds(spec) * USUAL_RATES.training;
        Some(USUAL_SEARCH_SECONDS.max(needed))
    }

    fn details(&mut self, plan: &Plan, statistics: &Aggregator, _: &Services) -> Result<Details> {
        let forfeits = statistics.ended(Termination::is_forfeit);
        let best = self.search(plan, statistics).best().filter(|_| forfeits == 0);
        let fresh = |odds: &Odds| results(plan, statistics, Stage::Confirm, odds).filter(|_| forfeits == 0);
        let rung = |odds: &Odds| Some(Rung { results: fresh(odds)?, odds: odds.clone() });
        Ok(Details::Handicap(Box::new(HandicapFindings {
            best: best.cloned(),
            confirmed: best.and_then(fresh),
            ladder: self.odds.iter().filter_map(rung).collect(),
            most_men: self.odds.last().map_or(0, Odds::men),
            forfeits,
        })))
    }
}
