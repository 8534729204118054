//! Fits the network by Adam, in batches. Every sum has a fixed order, so any processor gets the same weights.

use std::sync::Arc;

use crate::game::board::{Position, Word};
use crate::players::agents::learned::Layout;
use crate::players::agents::learned::network::{HIDDEN, HIDDEN_ONE, Network, OUTPUT_ONE, kinds, stage};
use crate::support::rng::Rng;

const RATE: f32 = 0.003;
const WEIGHT_DECAY: f32 = 0.05;
/// The batches over which the rate rises at first, while Adam learns the size of the gradients.
const WARM_UP: f32 = 200.0;
/// What is stored is a running mean of the weights, of which each batch is this share.
const AVERAGING: f32 = 0.01;
/// A larger output weight would overflow 16 bits in play.
const MAX_WEIGHT: f32 = 1.98;
/// How many partial sums a dot product keeps.
const LANES: usize = 8;

type Row = [f32; HIDDEN];

/// What Adam keeps for one row of weights.
#[derive(Clone)]
struct Moments {
    mean: Row,
    mean_square: Row,
    average_weights: Row,
}

pub struct NetworkFit<'a, W> {
    layout: &'a Layout<W>,
    rows: Vec<Row>,
    gradients: Vec<Row>,
    moments: Vec<Moments>,
    batches: f32,
    /// For the last position and by view, the mover's first: the rows of its inputs, and its clipped units.
    inputs: [Vec<usize>; 2],
    units: [Row; 2],
    first_output: usize,
}

#[inline(always)]
fn add(sum: &mut Row, row: &Row) {
    for unit in 0..HIDDEN {
        sum[unit] += row[unit];
    }
}

impl<'a, W: Word> NetworkFit<'a, W> {
    /// It starts from `stored`, or at random if that is empty.
    pub fn new(layout: &'a Layout<W>, stored: &[[i16; HIDDEN]], mut rng: Rng) -> Self {
        let mut random =
            |reach: f32| -> Row { std::array::from_fn(|_| reach * (rng.below(2001) as f32 / 1000.0 - 1.0)) };
        // The two views start as each other's negative, so that a position and its reverse are worth nothing together.
        let output = random(0.1);
        let first = |row: usize| match (stored.get(row), row.checked_sub(layout.inputs())) {
            (Some(stored), _) => stored.map(|weight| f32::from(weight) / scale(layout, row)),
            (None, None) => random(0.15),
            (None, Some(0)) => [0.2; HIDDEN],
            (None, Some(place)) => output.map(|weight| if place % 2 == 1 { weight } else { -weight }),
        };
        let rows: Vec<Row> = (0..Network::rows(layout)).map(first).collect();
        let moments =
            |&average_weights: &Row| Moments { mean: [0.0; HIDDEN], mean_square: [0.0; HIDDEN], average_weights };
        Self {
            layout,
            gradients: vec![[0.0; HIDDEN]; rows.len()],
            moments: rows.iter().map(moments).collect(),
            rows,
            batches: 0.0,
            inputs: Default::default(),
            units: [[0.0; HIDDEN]; 2],
            first_output: 0,
        }
    }

    /// The network's part of the logits of `position`.
    #[inline(always)]
    pub fn predict(&mut self, position: &Position<W>) -> f32 {
        let (bias, mut lanes) = (self.layout.inputs(), [0.0; LANES]);
        self.first_output = bias + 1 + 2 * stage(self.layout.phase(position));
        for (view, seen_by) in [position.turn, !position.turn].into_iter().enumerate() {
            let (inputs, mut units) = (&mut self.inputs[view], self.rows[bias]);
            inputs.clear();
            for (kind, pieces) in kinds(position).into_iter().enumerate() {
                for square in pieces.squares() {
                    let input = self.layout.input(seen_by, kind, square);
                    inputs.push(input);
                    add(&mut units, &self.rows[input]);
                }
            }
            for unit in &mut units {
                *unit = unit.clamp(0.0, 1.0);
            }
            let outputs = self.rows[self.first_output + view].as_chunks::<LANES>().0;
            for (units, weights) in units.as_chunks::<LANES>().0.iter().zip(outputs) {
                for lane in 0..LANES {
                    lanes[lane] += units[lane] * units[lane] * weights[lane];
                }
            }
            self.units[view] = units;
        }
        lanes.iter().sum()
    }

    /// Adds the gradient for a target that was `error` above the last prediction.
    #[inline(always)]
    pub fn correct(&mut self, error: f32) {
        for (view, (units, inputs)) in self.units.iter().zip(&self.inputs).enumerate() {
            let (output, mut back) = (self.first_output + view, [0.0; HIDDEN]);
            let (weights, gradients) = (&self.rows[output], &mut self.gradients[output]);
            for unit in 0..HIDDEN {
                back[unit] = if units[unit] < 1.0 { 2.0 * error * units[unit] * weights[unit] } else { 0.0 };
                gradients[unit] += error * units[unit] * units[unit];
            }
            add(&mut self.gradients[self.layout.inputs()], &back);
            for &input in inputs {
                add(&mut self.gradients[input], &back);
            }
        }
    }

    /// Takes one step along the gradients of a batch. `rate_scale` scales the rate.
    #[inline(always)]
    pub fn step(&mut self, rate_scale: f32) {
        self.batches += 1.0;
        let rate = RATE * rate_scale * (self.batches / WARM_UP).min(1.0);
        for ((weights, gradients), moments) in self.rows.iter_mut().zip(&mut self.gradients).zip(&mut self.moments) {
            let Moments { mean, mean_square, average_weights } = moments;
            for unit in 0..HIDDEN {
                // The small terms keep the moments of an unused weight from becoming subnormal, which is slow.
                let gradient = std::mem::take(&mut gradients[unit]);
                mean[unit] = 0.9 * mean[unit] + 0.1 * gradient + 1e-12;
                mean_square[unit] = 0.998 * mean_square[unit] + 0.002 * gradient * gradient + 1e-9;
                let change = rate * (mean[unit] / mean_square[unit].sqrt() - WEIGHT_DECAY * weights[unit]);
                weights[unit] = (weights[unit] + change).clamp(-MAX_WEIGHT, MAX_WEIGHT);
                average_weights[unit] += AVERAGING * (weights[unit] - average_weights[unit]);
            }
        }
    }

    pub fn stored(&self) -> Arc<[[i16; HIDDEN]]> {
        let stored = |(row, moments): (usize, &Moments)| {
            moments.average_weights.map(|weight| (weight * scale(self.layout, row)).round() as i16)
        };
        self.moments.iter().enumerate().map(stored).collect()
    }
}

/// What a weight of 1 in `row` is stored as.
fn scale<W: Word>(layout: &Layout<W>, row: usize) -> f32 {
    (if row <= layout.inputs() { HIDDEN_ONE } else { OUTPUT_ONE }) as f32
}
