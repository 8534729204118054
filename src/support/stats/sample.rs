//! Means with intervals, from observations that come in correlated clusters.

use super::{ALPHA, critical_value};

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
    /// The standard error.
    pub error: f64,
    /// The degrees of freedom behind `error`.
    pub freedom: f64,
}

impl Estimate {
    pub fn new(value: f64, error: f64, freedom: f64) -> Self {
        let reach = critical_value(ALPHA, freedom) * error;
        Self { value, low: value - reach, high: value + reach, error, freedom }
    }

    /// A weighted sum of independent estimates, with Satterthwaite's degrees of freedom.
    pub fn sum(terms: impl IntoIterator<Item = (f64, Self)>) -> Self {
        let (mut value, mut variance, mut spread) = (0.0, 0.0, 0.0);
        for (weight, term) in terms {
            let part = (weight * term.error).powi(2);
            value += weight * term.value;
            variance += part;
            spread += part * part / term.freedom.max(1.0);
        }
        Self::new(value, variance.sqrt(), if spread > 0.0 { variance * variance / spread } else { 1.0 })
    }

    pub fn value_and_ends(self) -> [f64; 3] {
        [self.value, self.low, self.high]
    }

    /// The same estimate with its interval cut to the values that are possible. A limit that the value itself
    /// has passed is none.
    pub fn within(self, lowest: f64, highest: f64) -> Self {
        const ROUNDING: f64 = 1e-9;
        let low = if self.value < lowest - ROUNDING { self.low } else { self.low.max(lowest) };
        let high = if self.value > highest + ROUNDING { self.high } else { self.high.min(highest) };
        Self { low: low.min(self.value), high: high.max(self.value), ..self }
    }

    /// A figure that is known exactly.
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value, error: 0.0, freedom: 1.0 }
    }
}

/// Running sums for a ratio of totals, such as points per game. Each cluster, such as the two games
/// of one opening, is one independent observation however much it holds.
#[derive(Clone, Copy, Debug, Default, derive_more::AddAssign)]
pub struct Sample {
    clusters: f64,
    /// Clusters that merely repeat an earlier one.
    copies: f64,
    total: f64,
    weight: f64,
    total_squares: f64,
    cross: f64,
    weight_squares: f64,
}

impl Sample {
    /// Adds a cluster in which `weight` observations sum to `total`. A copy counts towards the
    /// mean, but does not narrow the interval.
    pub fn add(&mut self, total: f64, weight: f64, is_copy: bool) {
        if weight > 0.0 {
            self.add_times(total, weight, 1.0);
            self.copies += f64::from(u8::from(is_copy));
        }
    }

    pub(super) fn add_times(&mut self, total: f64, weight: f64, times: f64) {
        self.clusters += times;
        self.total += times * total;
        self.weight += times * weight;
        self.total_squares += times * total * total;
        self.cross += times * total * weight;
        self.weight_squares += times * weight * weight;
    }

    pub fn is_empty(&self) -> bool {
        self.clusters == 0.0
    }

    pub fn total(&self) -> f64 {
        self.total
    }

    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// How many clusters count as evidence.
    pub fn evidence(&self) -> f64 {
        (self.clusters - self.copies).max(1.0)
    }

    pub fn mean(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.total / self.weight }
    }

    /// The weight of an average cluster.
    pub fn cluster_size(&self) -> f64 {
        if self.is_empty() { 1.0 } else { self.weight / self.clusters }
    }

    /// The variance of one cluster's mean.
    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        let residuals = self.total_squares - 2.0 * mean * self.cross + mean * mean * self.weight_squares;
        residuals.max(0.0) / (self.clusters.max(1.0) * self.cluster_size().powi(2))
    }

    /// The mean of a quantity that cannot be negative.
    pub fn average(&self) -> Estimate {
        let freedom = self.evidence() - 1.0;
        // One cluster says nothing about the spread, so it is taken to be as large as the mean.
        let error = if freedom < 1.0 { self.mean().max(1.0) } else { (self.variance() / freedom).sqrt() };
        // Even if nothing varied, one more unit in the total could not have been ruled out.
        let grain = 1.0 / (self.evidence() * self.cluster_size());
        Estimate::new(self.mean(), error.hypot(grain), freedom).within(0.0, f64::MAX)
    }

    /// The mean of a quantity from 0 to 1. The interval is that of the sample with one pair
    /// added at each extreme, after Agresti and Coull, so that it has width even if nothing varied.
    pub fn share(&self) -> Estimate {
        let mut padded = *self;
        // Where clusters are duplicates, several of them count as one observation.
        let times = (self.clusters / self.evidence()).max(1.0);
        let pair = self.cluster_size().min(2.0);
        padded.add_times(0.0, pair, times);
        padded.add_times(pair, pair, times);
        let error = (padded.variance() / (self.evidence() + 1.0)).sqrt();
        Estimate { value: self.mean(), ..Estimate::new(padded.mean(), error, self.evidence() - 1.0) }.within(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::Seed;

    /// The share of 1,000 simulated runs whose interval holds the true rate. Half of the pairs
    /// have both games alike, which an interval over single games would not allow for.
    fn coverage(rate: f64, pairs: usize) -> f64 {
        let mut rng = Seed(7).rng();
        let mut run = || {
            let mut sample = Sample::default();
            for _ in 0..pairs {
                let first = rng.chance(rate);
                let second = if rng.chance(0.5) { first } else { rng.chance(rate) };
                sample.add(f64::from(u8::from(first) + u8::from(second)), 2.0, false);
            }
            sample.share()
        };
        (0..1000).map(|_| run()).filter(|share| (share.low..=share.high).contains(&rate)).count() as f64 / 1000.0
    }

    #[test]
    fn shares_are_covered_at_any_rate_and_size() {
        for (rate, pairs) in [(0.5, 5), (0.02, 5), (0.3, 50), (0.02, 100), (0.97, 100), (0.4, 500)] {
            assert!(coverage(rate, pairs) >= 0.935, "{rate} over {pairs} pairs: {}", coverage(rate, pairs));
        }
        assert!(coverage(0.4, 500) <= 0.97, "the interval is wider than it need be");
    }

    #[test]
    fn copies_do_not_narrow_an_interval() {
        let sample = |rounds: usize| {
            let mut sample = Sample::default();
            for (round, points) in (0..rounds).flat_map(|round| [0.0, 1.0, 2.0, 2.0].map(|points| (round, points))) {
                sample.add(points, 2.0, round > 0);
            }
            sample
        };
        assert!((sample(1).share().error - sample(50).share().error).abs() < 1e-9);
        assert!((sample(1).average().error - sample(50).average().error).abs() < 1e-9);
    }
}
