//! The metrics of a set of games.

use std::collections::BTreeMap;

use super::features::Features;
use crate::lab::study::design::{Metric, Unit};
use crate::support::stats::exchange_rate::{self, Observation};
use crate::support::stats::{Estimate, Sample};

pub type Metrics = BTreeMap<Metric, Estimate>;

#[derive(Default)]
pub struct Measures {
    samples: BTreeMap<Metric, Sample>,
    balances: Vec<Vec<Observation>>,
}

impl Measures {
    /// Adds games that are not independent of each other, such as the two of one opening.
    pub fn add_cluster(&mut self, games: &[&Features], is_copy: bool) {
        let mut sums: BTreeMap<Metric, (f64, f64)> = BTreeMap::new();
        for &(metric, total, weight) in games.iter().flat_map(|game| &game.ratios) {
            let sum = sums.entry(metric).or_default();
            *sum = (sum.0 + total, sum.1 + weight);
        }
        sums.into_iter()
            .for_each(|(metric, (total, weight))| self.samples.entry(metric).or_default().add(total, weight, is_copy));
        if !is_copy {
            self.balances.push(games.iter().flat_map(|game| game.balances.iter().copied()).collect());
        }
    }

    /// Every metric that these games say anything about.
    pub fn metrics(&self) -> Metrics {
        let estimate = |(&metric, sample): (&Metric, &Sample)| match metric {
            // A share of hundreds of plies, which needs no padding as a share of two games does.
            Metric::ForcedShare => (metric, sample.average().within(0.0, 1.0)),
            _ => (metric, if metric.unit() == Unit::Share { sample.share() } else { sample.average() }),
        };
        let king_value = exchange_rate::fit(&self.balances).map(|value| (Metric::KingValue, value));
        self.samples.iter().filter(|(_, sample)| !sample.is_empty()).map(estimate).chain(king_value).collect()
    }
}
