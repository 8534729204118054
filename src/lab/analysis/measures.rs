//! The metrics of a set of games.

use std::collections::BTreeMap;

use super::features::Ratio;
use crate::lab::study::design::{Metric, Unit};
use crate::support::stats::exchange_rate::{self, Observation};
use crate::support::stats::{Block, BlockedSample, Figure};

#[derive(Default)]
pub struct Measures {
    samples: BTreeMap<Metric, BlockedSample>,
    /// By cluster.
    balances: Vec<Vec<Observation>>,
    balance_blocks: Vec<Block>,
}

impl Measures {
    /// Adds games that are taken as one observation, such as the two of one opening.
    pub fn add_cluster<'a>(&mut self, block: Block, ratios: impl Iterator<Item = &'a Ratio>, is_copy: bool) {
        let mut sums: BTreeMap<Metric, (f64, f64)> = BTreeMap::new();
        for &(metric, total, weight) in ratios.filter(|(.., weight)| *weight > 0.0) {
            let sum = sums.entry(metric).or_default();
            *sum = (sum.0 + total, sum.1 + weight);
        }
        for (metric, (total, weight)) in sums {
            self.samples.entry(metric).or_default().add(block, total, weight, is_copy);
        }
    }

    pub fn add_balances(&mut self, block: Block, cluster: Vec<Observation>) {
        self.balances.push(cluster);
        self.balance_blocks.push(block);
    }

    /// The games or turns over which `metric` is a mean.
    pub fn weight(&self, metric: Metric) -> f64 {
        self.samples.get(&metric).map_or(0.0, |blocked| blocked.sample.weight())
    }

    /// Nothing, if these games do not show it.
    pub fn figure(&self, metric: Metric) -> Option<Figure> {
        if metric == Metric::KingValue {
            let (estimate, influence) = exchange_rate::fit(&self.balances)?;
            return Some(Figure::new(estimate, self.balance_blocks.iter().copied().zip(influence)));
        }
        let blocked = self.samples.get(&metric)?;
        let estimate = match metric {
            // A share of hundreds of plies, which needs no padding as a share of two games does.
            Metric::ForcedShare => blocked.sample.average().within(0.0, 1.0),
            _ if metric.unit() == Unit::Share => blocked.sample.share(),
            _ => blocked.sample.average(),
        };
        Some(blocked.figure(estimate, 1.0))
    }
}
