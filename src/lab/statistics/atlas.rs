//! Where each game stands in the family, by its answers to the four questions.

use itertools::{Itertools, iproduct};

use crate::game::config::Variant;
use crate::lab::aggregate::Cells;
use crate::lab::metric::Metric;
use crate::lab::spec::Player;

const NEIGHBOURS: usize = 3;

#[derive(Clone, Debug)]
pub struct Place {
    pub variant: String,
    /// The ids of the games whose figures are most like its own, nearest first.
    pub neighbours: Vec<String>,
}

/// A place for each of `variants`. Distances count each figure in its margins, so that a difference which is too
/// small to care about weighs little, however much of the family's spread it may be.
pub fn places(variants: &[Variant], levels: &[Player], cells: &Cells) -> Vec<Place> {
    let distance = |a: &Variant, b: &Variant| {
        let gap = |(level, metric): (&Player, Metric)| {
            let [a, b] = [a, b].map(|variant| Some(cells.estimate(&variant.id, &level.name, metric)?.value));
            Some(((a? - b?) / metric.margin(a?.midpoint(b?))).powi(2))
        };
        let gaps: Vec<f64> = iproduct!(levels, Metric::QUESTIONS).filter_map(gap).collect();
        (!gaps.is_empty()).then(|| gaps.iter().sum::<f64>() / gaps.len() as f64)
    };
    let place = |variant: &Variant| {
        let others = variants.iter().filter(|other| other.id != variant.id);
        let distances = others.filter_map(|other| Some((distance(variant, other)?, other)));
        let nearest = distances.sorted_by(|a, b| a.0.total_cmp(&b.0)).take(NEIGHBOURS);
        Place { variant: variant.id.clone(), neighbours: nearest.map(|(_, other)| other.id.clone()).collect() }
    };
    variants.iter().map(place).collect()
}
