//! Turns open questions and an allowance of time into the next games to play.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::{Cell, Cells};
use super::forecast::Need;
use crate::lab::plan::cost::Costs;
use crate::lab::study::design::{Match, Metric, Purpose, Study};

/// With fewer trainings than this, no verdict is in reach.
pub const FIRST_TRAININGS: u32 = 4;
/// The first games of a level, in pairs.
const USUAL_FIRST_PAIRS: u64 = 100;
const LEAST_FIRST_PAIRS: u64 = 2;
/// For each training, or where the mixtures of an attribution get a share of them.
const MOST_FIRST_PAIRS: u64 = 400;
/// They take at most this part of the time that is left.
const FIRST_PART: f64 = 0.1;

/// In seconds on the clock.
#[derive(Clone, Copy)]
pub struct Allowance {
    /// What the next step should take, if it can be cut so small.
    pub step: f64,
    pub left: f64,
    /// What one second of each kind of forecast has been taking.
    pub rates: Work,
}

/// A figure for each kind of work.
#[derive(Clone, Copy)]
pub struct Work {
    pub play: f64,
    pub training: f64,
}

impl Work {
    /// The seconds on the clock that this forecast takes at these `rates`.
    pub fn at(self, rates: Self) -> f64 {
        self.play * rates.play + self.training * rates.training
    }
}

impl std::iter::Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let add = |sum: Self, part: Self| Self { play: sum.play + part.play, training: sum.training + part.training };
        parts.fold(Self { play: 0.0, training: 0.0 }, add)
    }
}

/// The pairs that each match should have.
pub type Targets = BTreeMap<Match, u64>;

/// One that is open, between two variants at one level.
pub struct Question {
    pub variants: [usize; 2],
    pub level: usize,
    pub metric: Metric,
    pub need: Need,
}

pub struct Planner<'a> {
    pub costs: Costs<'a>,
    pub cells: &'a Cells,
    pub played: Targets,
    pub allowance: Allowance,
}

impl Planner<'_> {
    fn pairs(&self, of: Match) -> u64 {
        self.played.get(&of).copied().unwrap_or(0)
    }

    /// The pairs of each training that has any.
    fn pairs_by_training(&self, variant: usize, level: usize, purpose: Purpose) -> impl Iterator<Item = u64> {
        let of = |replicate| Match { variant, level, purpose, replicate };
        self.played.range(of(0)..=of(u32::MAX)).map(|(_, &pairs)| pairs).filter(|&pairs| pairs > 0)
    }

    fn trainings(&self, variant: usize, level: usize) -> u32 {
        self.pairs_by_training(variant, level, Purpose::Whole).count() as u32
    }

    fn cell(&self, variant: usize, level: usize) -> Option<&Cell> {
        self.cells.get(&self.costs.plan.variants[variant].id, &self.costs.study.levels[level].name)
    }

    fn pair_seconds(&self, of: Match) -> f64 {
        self.costs.pair(
            of,
            self.cell(of.variant, of.level).and_then(|cell| cell.estimate(Metric::Plies)).map(|plies| plies.value),
        )
    }

    pub fn forecast(&self, targets: &Targets) -> Work {
        let play =
            targets.iter().map(|(&of, &pairs)| pairs.saturating_sub(self.pairs(of)) as f64 * self.pair_seconds(of));
        let players: BTreeSet<Match> = targets.keys().map(|&of| Match { purpose: Purpose::Whole, ..of }).collect();
        let untrained = players.into_iter().filter(|&of| self.pairs(of) == 0);
        Work { play: play.sum(), training: untrained.map(|of| self.costs.training(of.variant, of.level)).sum() }
    }

    /// On the clock.
    fn seconds(&self, targets: &Targets) -> f64 {
        self.forecast(targets).at(self.allowance.rates)
    }

    /// Enough games of one level to show where its questions stand, if some level lacks them. A level
    /// that trains gets one training at a time, so that little is lost if the time runs out.
    pub fn first_games(&self) -> Option<Targets> {
        let (study, variants) = (self.costs.study, self.costs.plan.variants.len());
        let trainings = |level| (0..=study.subjects).map(|variant| self.trainings(variant, level)).min().unwrap_or(0);
        let lacks = |&level: &usize| {
            study.levels[level].is_asked && trainings(level) < if study.trains(level) { FIRST_TRAININGS } else { 1 }
        };
        let level = study
            .by_strength()
            .into_iter()
            .filter(lacks)
            .min_by_key(|&level| (study.trains(level), trainings(level)))?;
        let of = |variant, purpose| Match { variant, level, purpose, replicate: trainings(level) };
        let wanted = match (study.trains(level), study.attributions.is_empty()) {
            // Games that cost half as much as their training are never far from the best split.
            (true, _) => (self.costs.training(0, level) / 2.0 / self.pair_seconds(of(0, Purpose::Whole))) as u64,
            (false, true) => USUAL_FIRST_PAIRS,
            (false, false) => MOST_FIRST_PAIRS,
        };
        let wanted = wanted.clamp(LEAST_FIRST_PAIRS, MOST_FIRST_PAIRS);
        let targets = |pairs: u64| {
            let mut targets = Targets::new();
            // Two trainings are enough for a mixture, since an effect rests on many of those.
            for variant in (0..variants).filter(|&variant| variant <= study.subjects || trainings(level) < 2) {
                let pairs = pairs.div_ceil(if variant <= study.subjects { 1 } else { study.mixture_stride(variants) });
                targets.insert(of(variant, Purpose::Whole), pairs);
                targets.extend(study.measures_skill(level).then(|| (of(variant, Purpose::Skill), pairs.div_ceil(3))));
            }
            targets
        };
        let seconds = self.forecast(&targets(wanted)).play * self.allowance.rates.play;
        let affordable = FIRST_PART * self.allowance.left / seconds.max(1e-9);
        Some(targets(((wanted as f64 * affordable) as u64).clamp(LEAST_FIRST_PAIRS, wanted)))
    }

    pub fn further_games(&self, questions: Vec<Question>) -> Targets {
        let (mut all, mut allowance) = (Targets::new(), self.allowance);
        for question in &questions {
            let Some(targets) = self.step(question, allowance, all.is_empty()) else { continue };
            for (of, pairs) in targets {
                all.entry(of).and_modify(|known| *known = pairs.max(*known)).or_insert(pairs);
            }
            allowance.step = self.allowance.step - self.seconds(&all);
            if allowance.step < self.allowance.step / 4.0 {
                break;
            }
        }
        all
    }

    /// The largest step towards what `question` needs that fits the allowance. The first question may
    /// overstep it by a training, and takes games alone if even that is too much for the time left.
    fn step(&self, question: &Question, allowance: Allowance, is_first: bool) -> Option<Targets> {
        let Question { variants, level, need, .. } = *question;
        let trainings = variants.map(|variant| self.trainings(variant, level)).into_iter().min().unwrap_or(1).max(1);
        // A forecast from few games is rough, so no step more than doubles anything.
        let room = Study::REPLICATE_RANGE.end().saturating_sub(trainings).min(trainings);
        let most = (1.0 / (need.growth - 1.0)).min(1.0);
        let steps = |more_trainings: u32| {
            let parts = std::iter::successors(Some(most), |part| Some(part * 0.7)).take(16);
            parts.map(move |part| {
                let then = trainings + ((part * f64::from(more_trainings)).ceil() as u32).min(room);
                self.targets(
                    question,
                    then,
                    (1.0 + part * (need.growth - 1.0)).max(f64::from(then) / f64::from(trainings)),
                )
            })
        };
        let fits = |limit: f64| move |targets: &Targets| self.seconds(targets) <= limit;
        let overstep = || steps(need.more_trainings).last().filter(fits(allowance.left));
        let games_alone = || steps(0).find(fits(allowance.left));
        steps(need.more_trainings)
            .find(fits(allowance.step))
            .or_else(|| is_first.then(|| overstep().or_else(games_alone)).flatten())
    }

    /// `growth` times the games of `question`, shared among so many `trainings`.
    fn targets(&self, question: &Question, trainings: u32, growth: f64) -> Targets {
        let (&Question { variants, level, metric, .. }, study) = (question, self.costs.study);
        let may_adjudicate = Metric::RESULTS.contains(&metric);
        let purposes: &[Purpose] = match metric {
            Metric::Skill => &[Purpose::Skill],
            _ if may_adjudicate => &[Purpose::Whole, Purpose::Adjudicated],
            _ => &[Purpose::Whole],
        };
        let total = |variant, purposes: &[Purpose]| -> u64 {
            purposes.iter().flat_map(|&purpose| self.pairs_by_training(variant, level, purpose)).sum()
        };
        let wanted = growth * total(variants[0], purposes).min(total(variants[1], purposes)) as f64;
        let mixtures =
            study.attributions.get(variants[1].wrapping_sub(1)).into_iter().flat_map(|design| &design.coalitions);
        let mixtures = mixtures.map(|&(_, variant)| variant).filter(|&variant| variant > study.subjects);
        let rarity = study.mixture_stride(self.costs.plan.variants.len());
        let mut targets = Targets::new();
        for (variant, rarity) in
            variants.map(|variant| (variant, 1)).into_iter().chain(mixtures.map(|variant| (variant, rarity)))
        {
            let trainings = (trainings / rarity as u32).max(trainings.min(2));
            let pairs = (wanted / rarity as f64 / f64::from(trainings)).ceil() as u64;
            let ratio = self.cell(variant, level).and_then(|cell| cell.adjudicated_ratio).filter(|_| may_adjudicate);
            for replicate in 0..trainings {
                let of = |purpose| Match { variant, level, purpose, replicate };
                let (whole, adjudicated) = (self.pairs(of(Purpose::Whole)), self.pairs(of(Purpose::Adjudicated)));
                let further = match ratio {
                    Some(ratio) => {
                        pairs.saturating_sub(whole.max((pairs as f64 / (1.0 + ratio)).ceil() as u64)).max(adjudicated)
                    }
                    None if may_adjudicate => adjudicated,
                    None => 0,
                };
                targets.insert(of(purposes[0]), pairs.saturating_sub(further));
                targets.extend((further > 0).then(|| (of(Purpose::Adjudicated), further)));
                // A new training plays some games for every question, so that all rest on the same players.
                for purpose in [Purpose::Whole, Purpose::Skill].into_iter().filter(|_| whole == 0) {
                    let usual = self.pairs_by_training(variant, level, purpose).min().unwrap_or(0);
                    targets.entry(of(purpose)).or_insert(usual);
                }
            }
        }
        targets
    }
}
