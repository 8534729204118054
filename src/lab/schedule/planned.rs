//! The games of a player that is slow or must train, whose number the budget alone decides.
//!
//! An interval that must hold whenever the results choose to stop needs about twice the games of one that is looked
//! at once. A cheap player wins that back by stopping early, and a dear one seldom gets far enough to.

use super::allocation::{LEAST_FIRST_PAIRS, MOST_FOR_TRAINING, divisor, shared_games};
use super::{Budget, Step};
use crate::lab::cost::Costs;
use crate::lab::plan::{Opponent, Pairing, Sizing, Stage, Targets};
use crate::lab::spec::Player;

/// The part of the remaining time that each batch takes. Each shows what the next will cost, so that the last ends
/// within the limit.
const PARTS: [f64; 4] = [0.08, 0.5, 0.75, 0.85];
/// These put a difference in draws within about three points. Beyond them, the results choose the games.
const MOST_PAIRS: u64 = 4000;
/// Skill takes the most games to settle. It gets one pair for so many of self-play, once that has had its first pairs.
const PAIRS_FOR_ONE_OF_SKILL: u64 = 10;
const PAIRS_BEFORE_SKILL: u64 = 80;
/// A further training is worth having once each has so many pairs, if all of them take at most that part of the time.
const PAIRS_A_TRAINING: u64 = 50;
const TRAINING_PART: f64 = 0.25;
/// For a slow player, games are so dear that they are the better buy.
const SLOW_TRAINING_PART: f64 = 0.03;
const MOST_TRAININGS: u32 = 10;

pub fn is_planned(player: &Player) -> bool {
    player.is_slow() || player.trains()
}

pub struct Planner<'a> {
    pub costs: Costs<'a>,
    pub player: usize,
    /// The variants that it plays.
    pub variants: Vec<usize>,
}

impl Planner<'_> {
    /// How many batches the player has had, if more of them are to be planned.
    pub fn batches_so_far(&self) -> Option<usize> {
        let sizings: Vec<Sizing> = self.costs.plan.sizings_of(Stage::Main, self.player).collect();
        let is_planning = sizings.len() < PARTS.len() && sizings.iter().all(|&sizing| sizing == Sizing::Usual);
        is_planning.then_some(sizings.len())
    }

    /// The next batch, if what is left of `budget` is all for this player.
    pub fn next(&self, Budget { left, rates, .. }: Budget) -> Option<Step> {
        let (plan, batches) = (self.costs.plan, self.batches_so_far()?);
        let own = || plan.rounds_by_training(Pairing::new(0, self.player, Opponent::Itself));
        let (pairs_so_far, trainings_so_far) = (own().sum::<u64>(), own().count() as u32);
        let work = |pairs: u64, trainings: u32| self.costs.forecast(&self.targets(pairs, trainings));
        let training = |trainings: u32| work(trainings.into(), trainings).training * rates.training;
        let play = |pairs: u64, trainings: u32| work(pairs, trainings).play * rates.play;
        if batches == 0 && !plan.batches.is_empty() && training(1) > MOST_FOR_TRAINING * left {
            return None;
        }
        let trainings = match batches {
            0 => {
                let affordable_pairs = (left / play(MOST_PAIRS, 1) * MOST_PAIRS as f64) as u64;
                let wanted = (affordable_pairs / PAIRS_A_TRAINING).clamp(2, MOST_TRAININGS.into()) as u32;
                let part = if plan.spec.players[self.player].is_slow() { SLOW_TRAINING_PART } else { TRAINING_PART };
                (1..=wanted).rev().find(|&count| training(count) <= part * left).unwrap_or(1)
            }
            _ => trainings_so_far.max(1),
        };
        let room = PARTS[batches] * (left - training(trainings));
        let sizes: Vec<u64> = (pairs_so_far + 1..=MOST_PAIRS).collect();
        let affordable = sizes.partition_point(|&pairs| play(pairs, trainings) <= room) as u64;
        // Every training plays in the first batch, so that the later ones only add games.
        let more = affordable.max(if batches == 0 { LEAST_FIRST_PAIRS.max(trainings.into()) } else { 0 });
        let targets =
            Some(self.targets(pairs_so_far + more, trainings)).filter(|targets| more > 0 && !targets.is_empty())?;
        Some(Step { is_planned: true, ..Step::new(self.costs, targets, "") })
    }

    fn targets(&self, pairs: u64, trainings: u32) -> Targets {
        let spec = &self.costs.plan.spec;
        let games = |&variant: &usize| {
            let (divisor, cell) = (divisor(spec, variant), Pairing::new(variant, self.player, Opponent::Itself));
            let skill = (pairs.saturating_sub(PAIRS_BEFORE_SKILL) / PAIRS_FOR_ONE_OF_SKILL).max(LEAST_FIRST_PAIRS);
            let trainings = (trainings / divisor as u32).max(1);
            shared_games(spec, cell, pairs.div_ceil(divisor), skill.div_ceil(divisor), trainings)
        };
        self.variants.iter().flat_map(games).collect()
    }
}
