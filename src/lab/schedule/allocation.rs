//! Adaptive allocation: turns open questions and a budget into the next games. The question that is cheapest to
//! settle comes first, and a settled one gets no more.

use itertools::Itertools;

use super::{Budget, Step};
use crate::lab::aggregate::Cells;
use crate::lab::cost::Costs;
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Pairing, Plan, Stage, Targets};
use crate::lab::spec::Spec;
use crate::lab::statistics::Difference;

/// A second training shows if these rules make trainings differ far more than usual.
pub const FIRST_TRAININGS: u32 = 2;
/// A further player, or a further training, is begun only if it takes at most this part of the time that is left.
pub const MOST_FOR_TRAINING: f64 = 0.6;
/// The first games of a player, in pairs.
const USUAL_FIRST_PAIRS: u64 = 100;
pub const LEAST_FIRST_PAIRS: u64 = 5;
/// For each training, or where the mixtures of an attribution get a share of them.
const MOST_FIRST_PAIRS: u64 = 400;
/// They take at most this part of the time that is left.
const FIRST_PART: f64 = 0.1;
/// A later step takes this part of the time so far, so that little is played beyond what a question needed.
const STEP_PART: f64 = 0.2;
const LEAST_STEP_SECONDS: f64 = 1.0;
/// With less than this left, no step is worth its overhead.
pub const LEAST_SECONDS: f64 = 0.2;

/// How many times fewer games `variant` plays than a subject does. An effect averages over many mixtures.
pub fn divisor(spec: &Spec, variant: usize) -> u64 {
    let mixtures_each = (spec.variants.len() - 1 - spec.subjects()) / spec.subjects();
    if variant <= spec.subjects() { 1 } else { (mixtures_each as u64 / 2).clamp(1, 8).next_power_of_two() }
}

/// Pairs of self-play for `cell`, and pairs that measure skill if its player has a weaker form.
pub fn cell_games(spec: &Spec, cell: Pairing, self_play: u64, skill: u64) -> Targets {
    let skill = spec.players[cell.player].weaker().map_or(0, |_| skill);
    let games = [(cell, self_play), (Pairing { opponent: Opponent::Weaker, ..cell }, skill)];
    games.into_iter().filter(|&(_, pairs)| pairs > 0).collect()
}

/// The same pairs, shared among so many `trainings` if the player needs any.
pub fn shared_games(spec: &Spec, cell: Pairing, self_play: u64, skill: u64, trainings: u32) -> Targets {
    let trainings = if spec.players[cell.player].trains() { trainings } else { 1 };
    let games = |replicate: u32| {
        let part = |pairs: u64| pairs.saturating_sub(replicate.into()).div_ceil(trainings.into());
        cell_games(spec, Pairing { replicate, ..cell }, part(self_play), part(skill))
    };
    (0..trainings).flat_map(games).collect()
}

pub struct Allocator<'a> {
    plan: &'a Plan,
    stage: Stage,
    costs: Costs<'a>,
    budget: Budget,
}

impl<'a> Allocator<'a> {
    /// `cells` are those of `stage`.
    pub fn new(plan: &'a Plan, stage: Stage, cells: &'a Cells, budget: Budget) -> Self {
        Self { plan, stage, costs: Costs { plan, cells }, budget }
    }

    /// The first games of each player under the variants that `variants_of` gives it, and after those, games for the
    /// `questions` that are open. Nothing once they are settled, or no more fits.
    pub fn next(&self, variants_of: impl Fn(usize) -> Vec<usize>, mut questions: Vec<Difference>) -> Option<Step> {
        if self.budget.left < LEAST_SECONDS {
            return None;
        }
        questions.retain(|question| self.plan.spec.players[question.player].is_asked);
        let seconds_needed = |question: &Difference| question.need.map_or(0.0, |need| need.seconds);
        questions.sort_by(|a, b| seconds_needed(a).total_cmp(&seconds_needed(b)));
        let targets = self.first_games(variants_of).unwrap_or_else(|| self.further_games(&questions));
        (self.seconds(&targets) > 0.0).then(|| Step::new(self.costs, targets, ""))
    }

    fn pairing(&self, variant: usize, player: usize, opponent: Opponent, replicate: u32) -> Pairing {
        Pairing { stage: self.stage, variant, player, opponent, replicate }
    }

    fn pairs_by_training(&self, variant: usize, player: usize, opponent: Opponent) -> impl Iterator<Item = u64> {
        self.plan.rounds_by_training(self.pairing(variant, player, opponent, 0))
    }

    /// The fewest trainings that `player` has under any of `variants`.
    fn trainings(&self, variants: impl IntoIterator<Item = usize>, player: usize) -> Option<u32> {
        let trainings = |variant| self.pairs_by_training(variant, player, Opponent::Itself).count() as u32;
        variants.into_iter().map(trainings).min()
    }

    /// On the clock.
    fn seconds(&self, targets: &Targets) -> f64 {
        self.costs.forecast(targets).at(self.budget.rates)
    }

    /// Enough games of one player to show where its questions stand, if some player lacks them. A player
    /// that trains gets one training at a time, so that little is lost if the time runs out.
    fn first_games(&self, variants_of: impl Fn(usize) -> Vec<usize>) -> Option<Targets> {
        let spec = &self.plan.spec;
        let lacking = |index: usize| {
            let (player, compared) =
                (&spec.players[index], variants_of(index).into_iter().filter(|&variant| variant <= spec.subjects()));
            let (trainings, wanted) =
                (self.trainings(compared, index)?, if player.trains() { FIRST_TRAININGS } else { 1 });
            (player.is_asked && trainings < wanted).then_some((player.trains(), trainings, index))
        };
        let waiting = spec.by_strength().into_iter().filter_map(lacking);
        let is_first = self.plan.sizings(self.stage).next().is_none();
        let fits = |targets: &Targets| {
            let training = self.costs.forecast(targets).training * self.budget.rates.training;
            is_first || training <= MOST_FOR_TRAINING * self.budget.left
        };
        let in_turn = waiting.sorted_by_key(|&(trains, trainings, _)| (trains, trainings));
        in_turn.map(|(_, trainings, player)| self.games_to_begin(&variants_of(player), player, trainings)).find(fits)
    }

    /// The first games of the training that follows so many `trainings`.
    fn games_to_begin(&self, variants: &[usize], player: usize, trainings: u32) -> Targets {
        let spec = &self.plan.spec;
        let pairing = |variant, opponent| self.pairing(variant, player, opponent, trainings);
        let wanted = match (spec.players[player].trains(), spec.attributions().is_empty()) {
            // Games that cost half as much as their training are never far from the best split.
            (true, _) => (self.costs.training(0, player) / 2.0 / self.costs.pair(pairing(0, Opponent::Itself))) as u64,
            (false, true) => USUAL_FIRST_PAIRS,
            (false, false) => MOST_FIRST_PAIRS,
        };
        let wanted = wanted.clamp(LEAST_FIRST_PAIRS, MOST_FIRST_PAIRS);
        // One training is enough for a mixture, since an effect rests on many of those.
        let plays = |&variant: &usize| variant <= spec.subjects() || trainings == 0;
        let targets = |pairs: u64| -> Targets {
            let games = |variant| {
                let pairs = pairs.div_ceil(divisor(spec, variant));
                cell_games(
                    spec,
                    pairing(variant, Opponent::Itself),
                    pairs,
                    pairs.div_ceil(3).max(pairs.min(LEAST_FIRST_PAIRS)),
                )
            };
            variants.iter().copied().filter(plays).flat_map(games).collect()
        };
        let seconds = self.costs.forecast(&targets(wanted)).play * self.budget.rates.play;
        let affordable = FIRST_PART * self.budget.left / seconds.max(1e-9);
        targets(((wanted as f64 * affordable) as u64).clamp(LEAST_FIRST_PAIRS, wanted))
    }

    fn further_games(&self, questions: &[Difference]) -> Targets {
        let step = (STEP_PART * self.budget.spent).max(LEAST_STEP_SECONDS).min(self.budget.left);
        let (mut all, mut room) = (Targets::new(), step);
        for question in questions {
            let Some(targets) = self.towards(question, room, all.is_empty()) else { continue };
            for (pairing, pairs) in targets {
                all.entry(pairing).and_modify(|known| *known = pairs.max(*known)).or_insert(pairs);
            }
            room = step - self.seconds(&all);
            if room < step / 4.0 {
                break;
            }
        }
        all
    }

    /// The largest step towards what `question` needs that fits in `room` seconds. The first question may
    /// overstep that by a training, and takes games alone if even that is too much for the time left.
    fn towards(&self, question: &Difference, room: f64, is_first: bool) -> Option<Targets> {
        let (&Difference { variants, player, .. }, need) = (question, question.need?);
        let trainings = self.trainings(variants, player).unwrap_or(1).max(1);
        // A forecast from few games is rough, so no step more than doubles anything.
        let most_new_trainings = Spec::REPLICATE_RANGE.end().saturating_sub(trainings).min(trainings);
        let largest_part = (1.0 / (need.growth - 1.0)).min(1.0);
        let steps = |more_trainings: u32| {
            let parts = std::iter::successors(Some(largest_part), |part| Some(part * 0.7)).take(16);
            parts.map(move |part| {
                let then = trainings + ((part * f64::from(more_trainings)).ceil() as u32).min(most_new_trainings);
                let growth = (1.0 + part * (need.growth - 1.0)).max(f64::from(then) / f64::from(trainings));
                self.targets(question, then, growth)
            })
        };
        let fits = |limit: f64| move |targets: &Targets| self.seconds(targets) <= limit;
        let overstep = || steps(need.more_trainings).last().filter(fits(self.budget.left));
        let games_alone = || steps(0).find(fits(self.budget.left));
        steps(need.more_trainings)
            .find(fits(room))
            .or_else(|| is_first.then(|| overstep().or_else(games_alone)).flatten())
    }

    /// `growth` times the games of `question`, shared among so many `trainings`.
    fn targets(&self, question: &Difference, trainings: u32, growth: f64) -> Targets {
        let (&Difference { variants, player, metric, .. }, spec) = (question, &self.plan.spec);
        let may_adjudicate = Metric::RESULTS.contains(&metric);
        let opponents: &[Opponent] = match metric {
            Metric::Skill => &[Opponent::Weaker],
            _ if may_adjudicate => &[Opponent::Itself, Opponent::Adjudicated],
            _ => &[Opponent::Itself],
        };
        let total = |variant| {
            opponents.iter().flat_map(|&opponent| self.pairs_by_training(variant, player, opponent)).sum::<u64>()
        };
        let wanted = growth * total(variants[0]).min(total(variants[1])) as f64;
        let coalitions =
            spec.attributions().get(variants[1].wrapping_sub(1)).into_iter().flat_map(|mixtures| &mixtures.coalitions);
        let is_played = |variant: usize| self.trainings([variant], player) > Some(0);
        let mixtures =
            coalitions.map(|&(_, variant)| variant).filter(|&variant| variant > spec.subjects() && is_played(variant));
        let mut targets = Targets::new();
        for variant in variants.into_iter().chain(mixtures) {
            let divisor = divisor(spec, variant);
            let trainings = (trainings / divisor as u32).max(1);
            let pairs = (wanted / divisor as f64 / f64::from(trainings)).ceil() as u64;
            let ratio = self.costs.cells.at(spec, variant, player).and_then(|cell| cell.adjudicated_ratio);
            for replicate in 0..trainings {
                let against = |opponent| self.pairing(variant, player, opponent, replicate);
                let [whole, adjudicated] =
                    [Opponent::Itself, Opponent::Adjudicated].map(|kind| self.plan.rounds(against(kind)));
                let to_adjudicate = match ratio {
                    _ if !may_adjudicate => 0,
                    Some(ratio) => {
                        pairs.saturating_sub(whole.max((pairs as f64 / (1.0 + ratio)).ceil() as u64)).max(adjudicated)
                    }
                    None => adjudicated,
                };
                targets.insert(against(opponents[0]), pairs.saturating_sub(to_adjudicate));
                targets.insert(against(Opponent::Adjudicated), to_adjudicate);
                // A new training plays some games for every question, so that all rest on the same players.
                for opponent in [Opponent::Itself, Opponent::Weaker].into_iter().filter(|_| whole == 0) {
                    let usual = self.pairs_by_training(variant, player, opponent).min().unwrap_or(0);
                    targets.entry(against(opponent)).or_insert(usual);
                }
            }
        }
        targets.retain(|_, &mut pairs| pairs > 0);
        targets
    }
}
