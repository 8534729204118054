//! Fresh games for the finalists, by players trained afresh. Every verdict rests on these alone.
//!
//! One chance in twenty is shared among the finalists by their places in the queue, among the goals,
//! and among the looks at the figures. All those shares are fixed before the first game.

use super::brief::Brief;
use super::flaw::Flaw;
use super::heat::Heat;
use super::standing::Standing;
use super::want::Meets;
use crate::lab::study::design::{Match, Metric, Purpose, Study};
use crate::lab::study::findings::{Allowance, Cell, Targets};
use crate::support::stats::verdict::{Looks, Standard};
use crate::support::stats::{ALPHA, Estimate};

pub const PLACE_SHARES: [f64; 6] = [0.45, 0.25, 0.15, 0.05, 0.05, 0.05];
/// For the look after each whole batch. What is left covers all other looks, such as after an interruption.
const LOOK_SHARES: [f64; 4] = [0.6, 0.15, 0.05, 0.05];
/// So many finalists play at once. The others wait for those to fail.
pub const MOST_AT_ONCE: usize = 3;
/// Of a player that needs no training: enough for a share within about 3 points.
const USUAL_PAIRS: u64 = 800;
const PAIRS: [u64; 2] = [16, 20_000];
/// Of a player that does: fewer give no verdict, and a finalist is not added unless each can have the usual.
const TRAININGS: [u32; 2] = [4, 12];

/// What the fresh games say of one finalist.
#[derive(Clone, Debug)]
pub struct Confirmed {
    /// For each goal, the figure with its joint interval.
    pub figures: Vec<(Meets, Option<Estimate>)>,
    pub flaw: Option<Flaw>,
    pub cell: Cell,
}

impl Confirmed {
    pub fn meets(&self) -> Meets {
        self.figures.iter().map(|&(meets, _)| meets).max().unwrap_or(Meets::Unclear)
    }

    fn has_failed(&self) -> bool {
        self.flaw.is_some() || self.cell.failure.is_some() || self.meets() == Meets::No
    }
}

/// The finalists are the heat's variants from the second on.
pub struct Confirmation<'a> {
    pub brief: &'a Brief,
    pub heat: &'a Heat,
    /// The unchanged game, as the same players played it.
    pub unchanged: Option<&'a Cell>,
}

impl Confirmation<'_> {
    /// The batches that a finalist has had.
    fn looks(&self, variant: usize) -> usize {
        let first = Match { variant, level: 0, purpose: Purpose::Whole, replicate: 0 };
        self.heat.study.batches.iter().filter(|(of, _)| *of == first).count()
    }

    fn standard(&self, variant: usize) -> Option<Standard> {
        let alpha = ALPHA * PLACE_SHARES.get(variant - 1)? / self.brief.wants.len() as f64;
        let any_look = if self.heat.study.trains(0) { Looks::AnyOverTrainings } else { Looks::AnyOverGames };
        Some(match LOOK_SHARES.get(self.looks(variant).checked_sub(1)?).filter(|_| self.heat.is_whole()) {
            Some(share) => Standard { alpha: alpha * share, looks: Looks::One },
            None => Standard { alpha: alpha * (1.0 - LOOK_SHARES.iter().sum::<f64>()), looks: any_look },
        })
    }

    /// Nothing before it has games.
    pub fn of(&self, variant: usize) -> Option<Confirmed> {
        let (cell, standard) = (self.heat.cell(variant, 0)?, self.standard(variant)?);
        let figures = self.brief.wants.iter().map(|want| {
            let [lowest, highest] = want.metric.range();
            let joint = cell.estimate(want.metric).map(|figure| standard.widen(figure).within(lowest, highest));
            (joint.map_or(Meets::Unclear, |joint| want.verdict(joint)), joint)
        });
        Some(Confirmed {
            figures: figures.collect(),
            flaw: Flaw::of(self.brief, cell, self.unchanged),
            cell: cell.clone(),
        })
    }

    fn targets(&self, variants: &[usize], trainings: u32, pairs: u64) -> Targets {
        let skill = if self.brief.wants(Metric::Skill) { pairs } else { pairs.div_ceil(3) };
        variants.iter().flat_map(|&variant| self.heat.targets(variant, 0, trainings, [pairs, skill])).collect()
    }

    /// `earlier` has the finalists as the race left them.
    pub fn next(&self, earlier: &[Standing], allowance: Allowance) -> Option<Targets> {
        let finalists = 1..self.heat.plan.variants.len();
        let (played, waiting): (Vec<usize>, Vec<usize>) = finalists.partition(|&variant| self.looks(variant) > 0);
        let alive: Vec<(usize, Confirmed)> = played
            .iter()
            .filter_map(|&variant| Some((variant, self.of(variant).filter(|found| !found.has_failed())?)))
            .collect();
        if alive.is_empty() {
            let targets = self.first_batch(&waiting[..waiting.len().min(MOST_AT_ONCE)], earlier, allowance)?;
            return (played.is_empty() || self.heat.seconds(&targets, allowance) <= allowance.left).then_some(targets);
        }
        // One that stands behind a confirmed design would not be recommended first whatever more games showed.
        let open = alive.iter().take_while(|(_, found)| found.meets() != Meets::Yes).map(|&(variant, _)| variant);
        self.further_batch(&open.collect::<Vec<_>>(), allowance)
    }

    fn first_batch(&self, variants: &[usize], earlier: &[Standing], allowance: Allowance) -> Option<Targets> {
        let first = *variants.first()?;
        let seconds = |targets: &Targets| self.heat.seconds(targets, allowance);
        if self.heat.study.trains(0) {
            // Games that cost about half as much as their training are never far from the best split.
            let (costs, of) =
                (self.heat.costs(), Match { variant: first, level: 0, purpose: Purpose::Whole, replicate: 0 });
            let pairs = ((0.6 * costs.training(first, 0) / costs.pair(of, None)) as u64).clamp(PAIRS[0], USUAL_PAIRS);
            let affordable = |count: usize| 0.9 * allowance.left / seconds(&self.targets(&variants[..count], 1, pairs));
            let count =
                (1..=variants.len()).rev().find(|&count| affordable(count) >= Study::REPLICATES.into()).unwrap_or(1);
            return Some(self.targets(
                &variants[..count],
                (affordable(count) as u32).clamp(TRAININGS[0], TRAININGS[1]),
                pairs,
            ));
        }
        let needed = |&variant: &usize| {
            let id = &self.heat.plan.variants[variant].id;
            earlier.iter().find(|standing| standing.candidate.id() == id).map_or(USUAL_PAIRS, pairs_to_settle)
        };
        let batch = |part: f64| -> Targets {
            let pairs = |variant| ((part * needed(variant) as f64) as u64).max(PAIRS[0]);
            variants.iter().flat_map(|variant| self.targets(&[*variant], 1, pairs(variant))).collect()
        };
        Some(batch((0.7 * allowance.left / seconds(&batch(1.0))).min(1.0)))
    }

    /// The games of `variants` up to three times over, if at least half as many again fit.
    fn further_batch(&self, variants: &[usize], allowance: Allowance) -> Option<Targets> {
        let grown = |variant: usize, growth: f64| {
            let (pairs, trainings) =
                (self.heat.pairs(variant, 0), self.heat.cell(variant, 0).map_or(0, |cell| cell.trainings));
            match (f64::from(trainings) * growth) as u32 {
                0 => self.targets(&[variant], 1, (pairs as f64 * growth) as u64),
                // The added pair marks the look.
                more => self.targets(&[variant], more.min(*Study::REPLICATE_RANGE.end()), pairs + 1),
            }
        };
        let can_grow = |variant: &usize| self.looks(*variant) < LOOK_SHARES.len();
        let variants: Vec<usize> = variants.iter().copied().filter(can_grow).collect();
        let batches = (1..=variants.len()).rev().flat_map(|count| [3.0, 2.5, 2.0, 1.5].map(|growth| (count, growth)));
        batches
            .map(|(count, growth)| variants[..count].iter().flat_map(|&variant| grown(variant, growth)).collect())
            .find(|targets| self.heat.seconds(targets, allowance) <= 0.9 * allowance.left)
    }
}

/// The pairs that would probably settle every goal, if the figures are what the race found.
fn pairs_to_settle(standing: &Standing) -> u64 {
    /// A joint interval reaches about three standard errors, and one more makes it likely to clear.
    const ERRORS: f64 = 4.0;
    let pairs = standing.readings.iter().filter_map(|&(want, figure)| {
        let distance = want.miss(figure?, 0.0).abs().max(0.5) * want.margin();
        Some(standing.games as f64 / 2.0 * (ERRORS * figure?.error / distance).powi(2))
    });
    (pairs.fold(0.0, f64::max) as u64).clamp(USUAL_PAIRS, PAIRS[1])
}
