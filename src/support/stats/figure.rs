//! Estimates that keep the influence of each block of games. That gives the covariance of two estimates
//! that were played with the same random numbers, and the spread between trainings.

use std::collections::BTreeMap;

use super::{Estimate, Sample};

/// Games that are taken together. The same block of two figures was played with the same random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block {
    replicate: u16,
    slot: u16,
}

impl Block {
    /// Pairs beyond this many share blocks, which bounds the memory.
    const SLOTS: u64 = 1024;

    /// The block of pair number `pair` in one of several independent `series` of games.
    pub fn new(replicate: u32, series: u16, pair: u64) -> Self {
        Self { replicate: replicate as u16, slot: series * Self::SLOTS as u16 + (pair % Self::SLOTS) as u16 }
    }
}

/// A [`Sample`] that also keeps the total and the weight of each block.
#[derive(Clone, Debug, Default)]
pub struct BlockedSample {
    pub sample: Sample,
    blocks: BTreeMap<Block, [f32; 2]>,
}

impl BlockedSample {
    pub fn add(&mut self, block: Block, total: f64, weight: f64, is_copy: bool) {
        self.sample.add(total, weight, is_copy);
        let sums = self.blocks.entry(block).or_default();
        *sums = [sums[0] + total as f32, sums[1] + weight as f32];
    }

    /// `estimate`, which moves by `slope` times what the sample's mean does.
    pub fn figure(&self, estimate: Estimate, slope: f64) -> Figure {
        let (mean, all) = (self.sample.mean(), self.sample.weight());
        let pull = |[total, weight]: [f32; 2]| slope * (f64::from(total) - mean * f64::from(weight)) / all;
        Figure::new(estimate, self.blocks.iter().map(|(&block, &sums)| (block, pull(sums))))
    }
}

#[derive(Clone, Debug)]
pub struct Figure {
    pub estimate: Estimate,
    /// The part of the error that more games by the same players would remove.
    pub play_error: f64,
    /// How far each block moved the value. Empty for a figure that shares nothing with any other.
    influence: Vec<(Block, f32)>,
}

fn added_up<K: Ord>(parts: impl IntoIterator<Item = (K, f64)>) -> BTreeMap<K, f64> {
    let mut sums = BTreeMap::new();
    parts.into_iter().for_each(|(key, part)| *sums.entry(key).or_default() += part);
    sums
}

fn sum_of_squares(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().map(|value| value * value).sum()
}

impl Figure {
    pub fn new(estimate: Estimate, influence: impl IntoIterator<Item = (Block, f64)>) -> Self {
        let influence = added_up(influence).into_iter().map(|(block, pull)| (block, pull as f32)).collect();
        Self { estimate, play_error: estimate.error, influence }
    }

    pub fn independent(self) -> Self {
        Self { influence: Vec::new(), ..self }
    }

    /// In another unit. `factor` is positive.
    pub fn scaled(self, factor: f64) -> Self {
        let Estimate { value, low, high, error, freedom } = self.estimate;
        let [value, low, high, error] = [value, low, high, error].map(|figure| factor * figure);
        Self::new(Estimate { value, low, high, error, freedom }, self.pulls(factor))
    }

    fn pulls(&self, factor: f64) -> impl Iterator<Item = (Block, f64)> {
        self.influence.iter().map(move |&(block, pull)| (block, factor * f64::from(pull)))
    }

    fn spread(&self) -> f64 {
        sum_of_squares(self.pulls(1.0).map(|(_, pull)| pull))
    }

    /// How much of each block's influence may cancel against another figure's. The rest allows for
    /// a game or two that might have gone differently, even if none did.
    fn shared_part(&self) -> f64 {
        let most = self.estimate.error.powi(2) * (1.0 - 2.0 / self.influence.len().max(2) as f64);
        if self.spread() > most { (most / self.spread()).sqrt() } else { 1.0 }
    }

    /// A weighted sum, whose error allows for what the terms share.
    pub fn sum(terms: &[(f64, &Self)]) -> Self {
        let apart = Estimate::sum(terms.iter().map(|&(weight, term)| (weight, term.estimate)));
        let play_error = sum_of_squares(terms.iter().map(|&(weight, term)| weight * term.play_error)).sqrt();
        if apart.error == 0.0 || terms.iter().all(|(_, term)| term.influence.is_empty()) {
            return Self { estimate: apart, play_error, influence: Vec::new() };
        }
        let shared: Vec<(f64, &Self)> =
            terms.iter().map(|&(weight, term)| (weight * term.shared_part(), term)).collect();
        let together =
            sum_of_squares(added_up(shared.iter().flat_map(|&(weight, term)| term.pulls(weight))).into_values());
        let separately: f64 = shared.iter().map(|&(weight, term)| weight * weight * term.spread()).sum();
        let ratio = (1.0 + (together - separately) / apart.error.powi(2)).max(0.0);
        // Correlated terms share their blocks, so each block's evidence is counted once.
        let freedom = apart.freedom * ratio.clamp(0.5, 1.0);
        let estimate = Estimate::new(apart.value, apart.error * ratio.sqrt(), freedom);
        Self::new(estimate, terms.iter().flat_map(|&(weight, term)| term.pulls(weight)))
    }

    /// The slope of this figure's blocks on those of `other`, and the share of their variance that it explains.
    pub fn regression_on(&self, other: &Self) -> (f64, f64) {
        if self.spread() == 0.0 || other.spread() == 0.0 {
            return (0.0, 0.0);
        }
        let theirs: BTreeMap<Block, f64> = other.pulls(1.0).collect();
        let covariance: f64 = self.pulls(1.0).filter_map(|(block, pull)| Some(pull * theirs.get(&block)?)).sum();
        let slope = covariance / other.spread();
        (slope, slope * covariance / self.spread())
    }

    /// The figure for a player trained afresh, by a one-way model of variance components. A few trainings show their
    /// spread poorly, so it is moderated towards the usual one (Smyth, 2004), and never taken to be less than that.
    pub fn over_trainings(self, Trainings { count, games_each, correlation, are_imputations }: Trainings) -> Self {
        let (Estimate { value, error, freedom, .. }, between_freedom) = (self.estimate, (count - 1.0).max(0.0));
        let usual = error.powi(2) * (1.0 + correlation * games_each);
        let by_training = added_up(self.pulls(1.0).map(|(block, pull)| (block.replicate, pull)));
        let between_squares = count * sum_of_squares(by_training.into_values());
        let training_freedom = between_freedom + Trainings::PRIOR_FREEDOM;
        let moderated = (between_squares + Trainings::PRIOR_FREEDOM * usual) / training_freedom;
        // Only one of the draws from a fit is true, so more of them do not average their spread away (Rubin, 1987).
        let doubt =
            if are_imputations { count * (between_squares / between_freedom.max(1.0) - usual).max(0.0) } else { 0.0 };
        let training_error = (moderated.max(usual) - error.powi(2) + doubt).sqrt();
        let parts = [Estimate::new(value, error, freedom), Estimate::new(0.0, training_error, training_freedom)];
        Self { estimate: Estimate::sum(parts.map(|part| (1.0, part))), play_error: error, influence: Vec::new() }
    }
}

/// The independent trainings that shared the games of a figure.
#[derive(Clone, Copy, Debug)]
pub struct Trainings {
    pub count: f64,
    pub games_each: f64,
    /// How alike two games of one training usually are: their intraclass correlation.
    pub correlation: f64,
    /// Whether each also draws the parameters of a fitted player afresh.
    pub are_imputations: bool,
}

impl Trainings {
    /// The usual spread counts for as much as this many further trainings.
    pub const PRIOR_FREEDOM: f64 = 4.0;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::{Rng, Seed};
    use crate::support::stats::ALPHA;
    use crate::support::stats::verdict::{Looks, Standard, judge};

    fn share(sample: &BlockedSample) -> Figure {
        sample.figure(sample.sample.share(), 1.0)
    }

    fn holds(estimate: Estimate, truth: f64) -> bool {
        (estimate.low..=estimate.high).contains(&truth)
    }

    /// The second rule set draws whenever the first does, and in `extra` of all games besides.
    #[test]
    fn common_random_numbers_narrow_a_difference_and_still_cover_it() {
        for (extra, pairs) in [(0.0, 200), (0.004, 200), (0.03, 200), (0.03, 1500)] {
            let mut rng = Seed(2).rng();
            let mut run = || {
                let mut samples = [BlockedSample::default(), BlockedSample::default()];
                for pair in 0..pairs {
                    let luck = rng.below(1000) as f64 / 1000.0;
                    for (sample, rate) in samples.iter_mut().zip([0.3, 0.3 + extra]) {
                        sample.add(Block::new(0, 0, pair), f64::from(u8::from(luck < rate)), 1.0, false);
                    }
                }
                let [first, second] = samples.each_ref().map(share);
                let difference = Figure::sum(&[(-1.0, &first), (1.0, &second)]).estimate;
                assert!(difference.error < 0.7 * first.estimate.error);
                holds(difference, extra)
            };
            let covered = (0..200).filter(|_| run()).count();
            assert!(covered >= 184, "{covered} of 200 with {extra} over {pairs}");
        }
    }

    const CORRELATION: f64 = 0.001;
    const GAMES_EACH: u64 = 1200;

    /// Each training draws at a rate of its own, whose variance is so many `times` the usual.
    fn train(sample: &mut BlockedSample, replicate: u32, times: f64, rng: &mut Rng) {
        let unit_noise = (0..3).map(|_| rng.below(2001) as f64 / 1000.0 - 1.0).sum::<f64>();
        let rate = 0.5 + unit_noise * (times * CORRELATION * 0.25).sqrt();
        for pair in 0..GAMES_EACH / 20 {
            let draws = (0..20).filter(|_| rng.chance(rate)).count();
            sample.add(Block::new(replicate, 0, pair), draws as f64, 20.0, false);
        }
    }

    /// In how many of 200 runs, each looked at after every training, two equal rule sets seem to differ.
    fn alarms(times: f64, counts_training: bool) -> usize {
        let mut rng = Seed(4).rng();
        let mut run = || {
            let mut samples = [BlockedSample::default(), BlockedSample::default()];
            (0..10).any(|replicate| {
                let count = f64::from(replicate + 1);
                let trainings = Trainings {
                    count,
                    games_each: GAMES_EACH as f64,
                    correlation: CORRELATION,
                    are_imputations: false,
                };
                let [first, second] = samples.each_mut().map(|sample| {
                    train(sample, replicate, times, &mut rng);
                    if counts_training { share(sample).over_trainings(trainings) } else { share(sample) }
                });
                let difference = Figure::sum(&[(-1.0, &first), (1.0, &second)]).estimate;
                let looks = if counts_training { Looks::AnyOverTrainings } else { Looks::AnyOverGames };
                judge(difference, 0.0, Standard { alpha: ALPHA, looks }).verdict.sign() != 0.0
            })
        };
        (0..200).filter(|_| run()).count()
    }

    #[test]
    fn the_luck_of_training_raises_no_alarm_however_often_it_is_looked_at() {
        let (with, without) = ([0.0, 1.0, 2.0].map(|times| alarms(times, true)), alarms(2.0, false));
        assert!(with.iter().all(|&alarms| alarms <= 10) && without > 30, "{with:?} and {without} of 200");
    }

    #[test]
    fn a_few_trainings_that_agree_cost_little_width() {
        let (mut sample, mut rng) = (BlockedSample::default(), Seed(5).rng());
        (0..2).for_each(|replicate| train(&mut sample, replicate, 0.0, &mut rng));
        let trainings =
            Trainings { count: 2.0, games_each: GAMES_EACH as f64, correlation: CORRELATION, are_imputations: false };
        let standard = Standard { alpha: ALPHA / 20.0, looks: Looks::AnyOverTrainings };
        let joint = standard.widen(share(&sample).over_trainings(trainings).estimate);
        assert!((0.04..0.1).contains(&(joint.high - joint.value)), "{joint:?}");
    }

    #[test]
    fn more_draws_from_a_fit_do_not_average_its_doubt_away() {
        let error = |count: u32, are_imputations: bool| {
            // The draws are 0.1 above and below the mean in turn, and each is measured almost exactly.
            let pull = |replicate: u32| {
                (Block { replicate: replicate as u16, slot: 0 }, [0.1, -0.1][replicate as usize % 2] / f64::from(count))
            };
            let trainings = Trainings { count: count.into(), games_each: 1.0, correlation: 0.0, are_imputations };
            Figure::new(Estimate::new(0.5, 1e-4, 1000.0), (0..count).map(pull)).over_trainings(trainings).estimate.error
        };
        assert!(error(100, false) < 0.011 && (0.1..0.103).contains(&error(100, true)) && error(6, true) > 0.1);
    }
}
