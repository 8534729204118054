//! `compare`: each player plays itself under every variant, either a fixed number of games or whatever settles the
//! four questions.

use super::allocation::{Allocator, divisor, shared_games};
use super::{Budget, Details, Scheduler, Step};
use crate::lab::aggregate::Aggregator;
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Pairing, Plan, Stage};
use crate::lab::spec::{Player, Size, Spec};
use crate::lab::statistics::{Analysis, ComparisonFindings};
use crate::players::named;
use crate::support::error::Result;
use crate::support::services::Services;

/// The usual size puts a difference in draws within about 3 points.
const USUAL_ROUNDS: u64 = 768;
/// At the usual size, a player with a larger budget than this plays fewer games.
const AFFORDABLE_NODES: u64 = 12_000;

pub struct Compare;

impl Scheduler for Compare {
    fn fixed(&self, plan: &Plan) -> Vec<(Pairing, u64)> {
        every_cell(&plan.spec, |player| match plan.spec.size {
            // A wide ratio of budgets measures skill in fewer games than self-play needs.
            Size::Rounds(rounds) => Rounds { self_play: rounds, skill: rounds.div_ceil(2) },
            Size::Usual => usual_rounds(&plan.spec, player),
            Size::Adaptive => Rounds { self_play: 0, skill: 0 },
        })
    }

    fn next(&mut self, plan: &mut Plan, statistics: &Aggregator, budget: Budget) -> Result<Option<Step>> {
        if plan.spec.size != Size::Adaptive {
            return Ok(None);
        }
        let cells = statistics.cells(plan, Stage::Main, &Metric::QUESTIONS);
        let analysis = Analysis::new(plan, Stage::Main, &cells);
        let asked = itertools::iproduct!(1..=plan.spec.subjects(), 0..plan.spec.players.len(), Metric::QUESTIONS);
        let questions = asked.filter_map(|(subject, player, metric)| analysis.difference(subject, player, metric));
        let everything = |_| (0..plan.spec.variants.len()).collect();
        Ok(Allocator::new(plan, Stage::Main, &cells, budget).next(everything, questions.collect()))
    }

    fn details(&mut self, plan: &Plan, statistics: &Aggregator, services: &Services) -> Result<Details> {
        Ok(Details::Comparison(ComparisonFindings::new(plan, statistics, services)?.into()))
    }
}

/// The pairs of games that one player has under one variant.
pub struct Rounds {
    pub self_play: u64,
    pub skill: u64,
}

/// The `rounds` of each player that is asked for, under every variant. A mixture gets a part of them.
pub fn every_cell(spec: &Spec, rounds: impl Fn(&Player) -> Rounds) -> Vec<(Pairing, u64)> {
    let mut targets = Vec::new();
    for variant in 0..spec.variants.len() {
        let divisor = divisor(spec, variant);
        for (index, player) in spec.players.iter().enumerate().filter(|(_, player)| player.is_asked) {
            let Rounds { self_play, skill } = rounds(player);
            let cell = Pairing::new(variant, index, Opponent::Itself);
            let trainings = (spec.replicates / divisor as u32).max(2);
            targets.extend(shared_games(spec, cell, self_play.div_ceil(divisor), skill.div_ceil(divisor), trainings));
        }
    }
    targets
}

/// Most games go to the self-play of those whom the answers describe.
fn usual_rounds(spec: &Spec, player: &Player) -> Rounds {
    let budget = named::searcher(&player.agent).and_then(|searcher| searcher.limits.nodes).unwrap_or(1);
    let self_play = USUAL_ROUNDS / budget.div_ceil(AFFORDABLE_NODES).min(4).next_power_of_two();
    match (player.nodes, spec.is_headline(player)) {
        (None, _) => Rounds { self_play, skill: self_play / 2 },
        (Some(_), true) => Rounds { self_play, skill: USUAL_ROUNDS / 16 },
        (Some(_), false) => Rounds { self_play: USUAL_ROUNDS / 8, skill: USUAL_ROUNDS / 16 },
    }
}
