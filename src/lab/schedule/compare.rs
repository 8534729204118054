//! `compare`: each player plays itself under every variant, either a fixed number of games or whatever settles the
//! four questions.

use itertools::Itertools;

use super::allocation::{Allocator, LEAST_SECONDS, divisor, shared_games};
use super::planned::{Planner, is_planned};
use super::{Budget, Details, Scheduler, Step};
use crate::lab::aggregate::{Aggregator, Cells};
use crate::lab::cost::{Costs, USUAL_RATES};
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Pairing, Plan, Stage};
use crate::lab::spec::{Player, Size, Spec};
use crate::lab::statistics::{Analysis, ComparisonFindings, Difference, Need};
use crate::players::agents::Rank;
use crate::players::named;
use crate::support::error::Result;
use crate::support::services::Services;

/// The usual size puts a difference in draws within about 3 points.
const USUAL_ROUNDS: u64 = 768;
/// At the usual size, a player with a larger budget than this plays fewer games.
const AFFORDABLE_NODES: u64 = 12_000;

/// The budget is this many times as large for more than two rule sets, and for a player who also plays mixtures.
const FOR_MANY_RULE_SETS: f64 = 2.0;
const FOR_MIXTURES: f64 = 3.0;
/// A question with no answer comes before one with a vague answer, unless it costs this many times as much.
const SHARPENING_DELAY: f64 = 5.0;

/// The players that the command in hand names, weakest first.
fn asked(spec: &Spec) -> impl Iterator<Item = usize> {
    spec.by_strength().into_iter().filter(|&player| spec.players[player].is_asked)
}

/// Those that `player` plays. The mixtures of an attribution are left to the faster players, if there are any.
fn variants_of(spec: &Spec, player: usize) -> Vec<usize> {
    let is_slow = |player: usize| spec.players[player].is_slow();
    let count = if is_slow(player) && !asked(spec).all(is_slow) { spec.subjects() + 1 } else { spec.variants.len() };
    (0..count).filter(|&variant| spec.needs_games(variant)).collect()
}

/// What `player` adds to the usual budget, in seconds on two cores. Any other budget is shared in the same proportions.
fn usual_seconds(spec: &Spec, player: usize) -> f64 {
    let for_two_rule_sets = match spec.players[player].rank() {
        Some(Rank::Child) => 6.0,
        Some(Rank::Casual) => 10.0,
        _ if spec.players[player].is_slow() => 95.0,
        _ => 29.0,
    };
    match variants_of(spec, player).last() {
        Some(&last) if last > spec.subjects() => for_two_rule_sets * FOR_MIXTURES,
        _ if spec.subjects() > 1 => for_two_rule_sets * FOR_MANY_RULE_SETS,
        _ => for_two_rule_sets,
    }
}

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

    /// The cheap players go first, and then each dear one in turn. Each leaves to the later ones their parts of the
    /// budget and whatever it does not need. Any time that is then left goes to the questions that are still open.
    fn next(&mut self, plan: &mut Plan, statistics: &Aggregator, budget: Budget) -> Result<Option<Step>> {
        let (plan, spec) = (&*plan, &plan.spec);
        if spec.size != Size::Adaptive {
            return Ok(None);
        }
        let cells = statistics.cells(plan, Stage::Main, &Metric::QUESTIONS);
        let (analysis, costs) =
            (Analysis::new(plan, Stage::Main, &cells).at_this_look(statistics), Costs { plan, cells: &cells });
        let adaptive = |players: &[usize], budget: Budget| {
            let variants = |player| if players.contains(&player) { variants_of(spec, player) } else { Vec::new() };
            Allocator::new(plan, Stage::Main, &cells, budget).next(variants, questions(analysis, players))
        };
        let (dear, cheap): (Vec<usize>, Vec<usize>) =
            asked(spec).partition(|&player| is_planned(&spec.players[player]));
        let planners = dear.iter().map(|&player| Planner { costs, player, variants: variants_of(spec, player) });
        let waiting = planners.filter(|planner| planner.batches_so_far().is_some()).collect_vec();
        let leaving_room_for = |later: &[Planner]| {
            let theirs: f64 = later.iter().map(|planner| usual_seconds(spec, planner.player)).sum();
            let part = theirs / asked(spec).map(|player| usual_seconds(spec, player)).sum::<f64>();
            let kept = if later.is_empty() { 0.0 } else { part * (budget.spent + budget.left) };
            Budget { left: (budget.left - kept).max(0.0), ..budget }
        };
        let planned =
            || (1..).zip(&waiting).find_map(|(done, planner)| planner.next(leaving_room_for(&waiting[done..])));
        let going_on = || {
            let dear = dear.iter().filter(|&&player| is_worth_going_on(costs, player, budget));
            adaptive(&cheap.iter().chain(dear).copied().collect_vec(), budget)
        };
        // Once the dear players have begun, the cheap ones must not take what those leave to each other.
        let has_begun = |&player: &usize| plan.sizings_of(Stage::Main, player).next().is_some();
        let room = leaving_room_for(&waiting);
        let first = match (cheap.iter().all(has_begun), dear.iter().any(has_begun)) {
            (true, true) => None,
            (true, false) => adaptive(&cheap, room),
            // However small their part is, it must not keep them from playing at all.
            (false, _) => adaptive(&cheap, Budget { left: room.left.max(LEAST_SECONDS.min(budget.left)), ..room }),
        };
        Ok(first.or_else(planned).or_else(going_on))
    }

    fn usual_seconds(&self, plan: &Plan) -> Option<f64> {
        let (spec, costs) = (&plan.spec, Costs { plan, cells: &Cells::default() });
        let usual: f64 = asked(spec).map(|player| usual_seconds(spec, player)).sum();
        // However long training takes, there is time for the player that needs least of it.
        let training = |player| (0..spec.variants.len()).map(|variant| costs.training(variant, player)).sum::<f64>();
        let least_training = asked(spec).map(training).min_by(f64::total_cmp)? * USUAL_RATES.training;
        (spec.size == Size::Adaptive).then(|| usual.max(least_training + usual / 2.0))
    }

    fn details(&mut self, plan: &Plan, statistics: &Aggregator, services: &Services) -> Result<Details> {
        Ok(Details::Comparison(ComparisonFindings::new(plan, statistics, services)?.into()))
    }
}

/// Those of `players`, each with the games that would settle it or else show its size.
fn questions(analysis: Analysis, players: &[usize]) -> Vec<Difference> {
    let asked = itertools::iproduct!(1..=analysis.plan.spec.subjects(), players, Metric::QUESTIONS);
    let differences = asked.filter_map(|(subject, &player, metric)| analysis.difference(subject, player, metric));
    let deferred = |need: Need| Need { seconds: SHARPENING_DELAY * need.seconds, ..need };
    differences.map(|found| Difference { need: found.need.or(found.to_sharpen.map(deferred)), ..found }).collect()
}

/// A few games beyond the planned ones would only widen the intervals, by ending the planned look.
fn is_worth_going_on(costs: Costs, player: usize, budget: Budget) -> bool {
    let own = costs.plan.entries.iter().filter(|entry| entry.pairing.player == player);
    let so_far: f64 = own.map(|entry| entry.rounds as f64 * costs.pair(entry.pairing)).sum();
    so_far > 0.0 && (costs.plan.is_adaptive(Stage::Main, player) || budget.left >= so_far * budget.rates.play / 2.0)
}

/// The pairs of games that one player has under one variant.
pub struct Rounds {
    pub self_play: u64,
    pub skill: u64,
}

/// The `rounds` of each player that is asked for, under every variant. A mixture gets a part of them.
pub fn every_cell(spec: &Spec, rounds: impl Fn(&Player) -> Rounds) -> Vec<(Pairing, u64)> {
    let mut targets = Vec::new();
    for variant in (0..spec.variants.len()).filter(|&variant| spec.needs_games(variant)) {
        let divisor = divisor(spec, variant);
        for (index, player) in spec.players.iter().enumerate().filter(|(_, player)| player.is_asked) {
            let Rounds { self_play, skill } = rounds(player);
            let cell = Pairing::new(variant, index, Opponent::Itself);
            let trainings = (spec.replicates / divisor as u32).max(1);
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
