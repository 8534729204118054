//! Fresh games for the finalists, by players trained afresh. Every verdict rests on these alone.
//!
//! The 5% error rate is split among the finalists by their places in the queue, among the goals, and among the looks
//! at the figures. All those shares are fixed before the first game.

use super::contender::{Contender, Flaw};
use super::evidence::{CHOSEN, Confirmed, Evidence, MOST_AT_ONCE, Recommendation};
use crate::lab::aggregate::looks;
use crate::lab::cost::Costs;
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Pairing, Stage, Targets};
use crate::lab::schedule::allocation::cell_games;
use crate::lab::schedule::{Budget, Step};
use crate::lab::spec::{Meets, Spec, Want};
use crate::support::stats::ALPHA;
use crate::support::stats::verdict::{Looks, Standard};

pub const PLACE_SHARES: [f64; 6] = [0.45, 0.25, 0.15, 0.05, 0.05, 0.05];
/// For the look after each whole batch. What is left covers all other looks, such as after an interruption.
const LOOK_SHARES: [f64; 4] = [0.6, 0.15, 0.05, 0.05];
/// For a player that needs no training, the usual pairs put a share within about 3 points.
const USUAL_PAIRS: u64 = 800;
const FEWEST_PAIRS: u64 = 16;
const MOST_PAIRS: u64 = 20_000;
/// For a player that does, the trainings of a first batch.
const FEWEST_TRAININGS: u32 = 2;
const USUAL_TRAININGS: f64 = 3.0;
const MOST_TRAININGS: u32 = 12;

pub struct Finals<'a> {
    pub evidence: &'a Evidence<'a>,
    /// The finalists in their order, by the indices of their variants.
    pub queue: Vec<usize>,
}

fn self_play(variant: usize) -> Pairing {
    Pairing { stage: Stage::Confirm, ..Pairing::new(variant, CHOSEN, Opponent::Itself) }
}

impl<'a> Finals<'a> {
    /// With the queue that the plan has stored.
    pub fn of_plan(evidence: &'a Evidence<'a>) -> Self {
        let pairings = evidence.plan.entries.iter().map(|entry| entry.pairing);
        let queue = pairings.filter(|pairing| *pairing == self_play(pairing.variant)).map(|pairing| pairing.variant);
        Self { evidence, queue: queue.collect() }
    }

    fn costs(&self) -> Costs<'_> {
        Costs { plan: self.evidence.plan, cells: &self.evidence.fresh }
    }

    /// The batches that a finalist has had.
    fn looks(&self, variant: usize) -> usize {
        self.evidence.plan.rounds_by_batch(self_play(variant)).count()
    }

    fn standard(&self, variant: usize) -> Option<Standard> {
        let Evidence { plan, goals, statistics, .. } = self.evidence;
        let place = self.queue.iter().position(|&finalist| finalist == variant)?;
        let alpha = ALPHA * PLACE_SHARES.get(place)? / goals.want.len() as f64;
        let look_share = LOOK_SHARES.get(self.looks(variant).checked_sub(1)?);
        let (share, looks) = match look_share.filter(|_| statistics.is_complete(plan, Stage::Confirm, CHOSEN)) {
            Some(&share) => (share, Looks::One),
            None => (1.0 - LOOK_SHARES.iter().sum::<f64>(), looks(&plan.spec.players[CHOSEN])),
        };
        Some(Standard { alpha: alpha * share, looks })
    }

    /// Nothing before it has games.
    fn confirmed(&self, variant: usize) -> Option<Confirmed> {
        let Evidence { plan, goals, fresh, .. } = self.evidence;
        let (cell, standard) = (fresh.at(&plan.spec, variant, CHOSEN)?, self.standard(variant)?);
        let figures = goals.want.iter().map(|want| {
            let [lowest, highest] = plan.spec.range(want.metric, variant);
            let joint = cell.estimate(want.metric).map(|figure| standard.widen(figure).within(lowest, highest));
            (joint.map_or(Meets::Unclear, |joint| want.verdict(joint)), joint)
        });
        let flaw = Flaw::of(goals, cell, self.evidence.unchanged(CHOSEN));
        Some(Confirmed { figures: figures.collect(), flaw, cell: cell.clone() })
    }

    /// The finalists that have fresh games, best first.
    pub fn recommendations(&self) -> Vec<Recommendation> {
        let recommendation = |&variant: &usize| {
            let confirmed = Some(self.confirmed(variant)?);
            Some(Recommendation { candidate: self.evidence.candidates[variant].clone(), confirmed })
        };
        let miss = |design: &Recommendation| -> f64 {
            let missed = |(index, want): (usize, &Want)| Some(want.miss(design.figure(index).1?, 0.0).max(0.0));
            self.evidence.goals.want.iter().enumerate().map(|goal| missed(goal).unwrap_or(f64::MAX)).sum()
        };
        let mut found: Vec<Recommendation> = self.queue.iter().filter_map(recommendation).collect();
        found.sort_by(|a, b| {
            let by_size = a.candidate.size().total_cmp(&b.candidate.size());
            a.meets().cmp(&b.meets()).then(miss(a).total_cmp(&miss(b))).then(by_size)
        });
        found
    }

    pub fn next(&self, budget: Budget) -> Option<Step> {
        let (played, waiting): (Vec<usize>, Vec<usize>) =
            self.queue.iter().partition(|&&variant| self.looks(variant) > 0);
        let is_alive =
            |found: &Confirmed| found.flaw.is_none() && found.cell.failure.is_none() && found.meets() != Meets::No;
        let alive: Vec<(usize, Confirmed)> =
            played.iter().filter_map(|&variant| Some((variant, self.confirmed(variant).filter(is_alive)?))).collect();
        let targets = if alive.is_empty() {
            let targets = self.first_batch(&waiting[..waiting.len().min(MOST_AT_ONCE)], budget)?;
            (played.is_empty() || self.seconds(&targets, budget) <= budget.left).then_some(targets)?
        } else {
            // One that stands behind a confirmed design would not be recommended first whatever more games showed.
            let open = alive.iter().take_while(|(_, found)| found.meets() != Meets::Yes).map(|&(variant, _)| variant);
            self.further_batch(open.filter(|&variant| self.looks(variant) < LOOK_SHARES.len()).collect(), budget)?
        };
        let purpose = if played.is_empty() { "Checking the best on fresh games." } else { "Playing more fresh games." };
        // The plan stores the whole queue in its order, with no games for those that wait.
        let queued = waiting.iter().map(|&variant| (self_play(variant), 0));
        let mut step = Step::new(self.costs(), queued.chain(targets).collect(), purpose);
        step.targets.sort_by_key(|(pairing, _)| self.queue.iter().position(|&variant| variant == pairing.variant));
        Some(step)
    }

    fn seconds(&self, targets: &Targets, budget: Budget) -> f64 {
        self.costs().forecast(targets).at(budget.rates)
    }

    /// So many `pairs` for each of so many `trainings`.
    fn targets(&self, variants: &[usize], trainings: u32, pairs: u64) -> Targets {
        let skill = if self.evidence.goals.wants(Metric::Skill) { pairs } else { pairs.div_ceil(3) };
        let cell = |(&variant, replicate)| Pairing { replicate, ..self_play(variant) };
        let cells = itertools::iproduct!(variants, 0..trainings).map(cell);
        cells.flat_map(|cell| cell_games(&self.evidence.plan.spec, cell, pairs, skill)).collect()
    }

    fn first_batch(&self, variants: &[usize], budget: Budget) -> Option<Targets> {
        let first = *variants.first()?;
        if self.evidence.plan.spec.players[CHOSEN].trains() {
            // Games that cost about half as much as their training are never far from the best split.
            let pairs = 0.6 * self.costs().training(first, CHOSEN) / self.costs().pair(self_play(first));
            let pairs = (pairs as u64).clamp(FEWEST_PAIRS, USUAL_PAIRS);
            let affordable =
                |count: usize| 0.9 * budget.left / self.seconds(&self.targets(&variants[..count], 1, pairs), budget);
            // A finalist is not added unless each can have the usual trainings.
            let count = (1..=variants.len()).rev().find(|&count| affordable(count) >= USUAL_TRAININGS).unwrap_or(1);
            let trainings = (affordable(count) as u32).clamp(FEWEST_TRAININGS, MOST_TRAININGS);
            return Some(self.targets(&variants[..count], trainings, pairs));
        }
        let raced = self.evidence.decided();
        let needed = |variant| {
            raced.iter().find(|contender| contender.candidate.index == variant).map_or(USUAL_PAIRS, pairs_to_settle)
        };
        let batch = |part: f64| -> Targets {
            let pairs = |variant| ((part * needed(variant) as f64) as u64).max(FEWEST_PAIRS);
            variants.iter().flat_map(|&variant| self.targets(&[variant], 1, pairs(variant))).collect()
        };
        Some(batch((0.7 * budget.left / self.seconds(&batch(1.0), budget)).min(1.0)))
    }

    /// The games of `variants` up to three times over, if at least half as many again fit.
    fn further_batch(&self, variants: Vec<usize>, budget: Budget) -> Option<Targets> {
        let Evidence { plan, fresh, .. } = self.evidence;
        let grown = |variant: usize, growth: f64| {
            let pairs = plan.rounds(self_play(variant));
            match (f64::from(fresh.at(&plan.spec, variant, CHOSEN).map_or(0, |cell| cell.trainings)) * growth) as u32 {
                0 => self.targets(&[variant], 1, (pairs as f64 * growth) as u64),
                // The added pair marks the look.
                trainings => self.targets(&[variant], trainings.min(*Spec::REPLICATE_RANGE.end()), pairs + 1),
            }
        };
        let batches = (1..=variants.len()).rev().flat_map(|count| [3.0, 2.5, 2.0, 1.5].map(|growth| (count, growth)));
        batches
            .map(|(count, growth)| variants[..count].iter().flat_map(|&variant| grown(variant, growth)).collect())
            .find(|targets| self.seconds(targets, budget) <= 0.9 * budget.left)
    }
}

/// The pairs that would probably settle every goal, if the figures are what the race found.
fn pairs_to_settle(contender: &Contender) -> u64 {
    /// A joint interval reaches about three standard errors, and one more makes it likely to clear.
    const ERRORS: f64 = 4.0;
    let pairs = contender.readings.iter().filter_map(|&(want, figure)| {
        let distance = want.miss(figure?, 0.0).abs().max(0.5) * want.margin();
        Some(contender.games as f64 / 2.0 * (ERRORS * figure?.error / distance).powi(2))
    });
    (pairs.fold(0.0, f64::max) as u64).clamp(USUAL_PAIRS, MOST_PAIRS)
}
