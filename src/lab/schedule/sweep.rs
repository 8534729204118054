//! `sweep`: the points of a grid are ranked, and the best two then play fresh games.

use std::collections::BTreeMap;

use super::allocation::{Allocator, shared_games};
use super::compare::{Compare, Rounds, every_cell};
use super::{Budget, Details, Scheduler, Step};
use crate::lab::aggregate::{Aggregator, Cells};
use crate::lab::cost::Costs;
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Pairing, Plan, Stage, Targets};
use crate::lab::spec::{Grid, Size};
use crate::lab::statistics::Analysis;
use crate::lab::statistics::ranking::{leaders, ranked_players, ranked_points};
use crate::support::error::Result;
use crate::support::services::Services;

/// Under a budget, this part of it is kept for the fresh games.
const FOR_CONFIRMATION: f64 = 0.25;

pub struct Sweep(pub Grid);

impl Sweep {
    /// Only the points that may still beat the leader play on.
    fn ranking_step(&self, plan: &Plan, cells: &Cells, budget: Budget) -> Option<Step> {
        let (analysis, metric, mut questions) =
            (Analysis::new(plan, Stage::Main, cells), self.0.criterion().0, Vec::new());
        for player in ranked_players(&plan.spec) {
            let points = ranked_points(&plan.spec, &self.0, cells, &plan.spec.players[player].name);
            for point in points.iter().skip(1) {
                let variants = [points[0].index, point.index];
                let lead = analysis.between(variants, player, metric, |all| all.among(points.len() as f64, player));
                questions.extend(lead);
            }
        }
        let left = budget.left - FOR_CONFIRMATION * (budget.spent + budget.left);
        let everything = |_| (0..plan.spec.variants.len()).collect();
        Allocator::new(plan, Stage::Main, cells, Budget { left, ..budget }).next(everything, questions)
    }

    /// Fresh games until the two `leaders` of each player are told apart.
    fn adaptive_confirmation(&self, plan: &Plan, fresh: &Cells, leaders: &Leaders, budget: Budget) -> Option<Step> {
        let analysis = Analysis::new(plan, Stage::Confirm, fresh);
        let question = |(&player, &variants): (&usize, &[usize; 2])| {
            analysis.between(variants, player, self.0.criterion().0, |all| all.alone(player))
        };
        let variants_of = |player| leaders.get(&player).map(Vec::from).unwrap_or_default();
        Allocator::new(plan, Stage::Confirm, fresh, budget)
            .next(variants_of, leaders.iter().filter_map(question).collect())
    }

    /// As many fresh games for each of the `leaders` as the winner has had.
    fn fixed_confirmation(&self, costs: Costs, leaders: &Leaders) -> Step {
        let (plan, mut targets) = (costs.plan, Targets::new());
        for (&player, &[rival, winner]) in leaders {
            let self_play = plan.rounds_by_training(Pairing::new(winner, player, Opponent::Itself)).sum();
            let skill = if self.0.metric == Metric::Skill { self_play } else { 0 };
            for variant in [rival, winner] {
                let cell = Pairing { stage: Stage::Confirm, ..Pairing::new(variant, player, Opponent::Itself) };
                targets.extend(shared_games(&plan.spec, cell, self_play, skill, plan.spec.replicates));
            }
        }
        Step::new(costs, targets, "")
    }
}

/// By player, the rival and the winner.
type Leaders = BTreeMap<usize, [usize; 2]>;

impl Scheduler for Sweep {
    fn fixed(&self, plan: &Plan) -> Vec<(Pairing, u64)> {
        let self_play = plan.spec.size.rounds().unwrap_or(0);
        // Skill needs games of its own, which are few unless it is what counts.
        let skill = self_play.div_ceil(if self.0.metric == Metric::Skill { 1 } else { 4 });
        every_cell(&plan.spec, |_| Rounds { self_play, skill })
    }

    fn next(&mut self, plan: &mut Plan, statistics: &Aggregator, budget: Budget) -> Result<Option<Step>> {
        let (spec, is_adaptive) = (&plan.spec, plan.spec.size == Size::Adaptive);
        let metrics = [&Metric::QUESTIONS[..], &[self.0.metric, self.0.criterion().0]].concat();
        let cells = statistics.observed_cells(plan, Stage::Main, &metrics);
        if is_adaptive && let Some(step) = self.ranking_step(plan, &cells, budget) {
            return Ok(Some(step));
        }
        let of_player =
            |player: usize| Some((player, leaders(&ranked_points(spec, &self.0, &cells, &spec.players[player].name))?));
        let leaders: Leaders =
            ranked_players(spec).filter(|&player| spec.players[player].is_asked).filter_map(of_player).collect();
        let step = match is_adaptive {
            true => {
                self.adaptive_confirmation(plan, &statistics.cells(plan, Stage::Confirm, &metrics), &leaders, budget)
            }
            false => Some(self.fixed_confirmation(Costs { plan, cells: &cells }, &leaders)),
        };
        let is_first = plan.sizings(Stage::Confirm).next().is_none();
        let purpose = if is_first { "Checking the winner on fresh games." } else { "" };
        Ok(step.map(|step| Step { purpose: purpose.into(), ..step }))
    }

    fn usual_seconds(&self, plan: &Plan) -> Option<f64> {
        Compare.usual_seconds(plan).map(|seconds| seconds / (1.0 - FOR_CONFIRMATION))
    }

    fn details(&mut self, plan: &Plan, statistics: &Aggregator, services: &Services) -> Result<Details> {
        Compare.details(plan, statistics, services)
    }
}
