//! Logistic regression of the examples on the tables and the network together.

use std::sync::Arc;

use super::self_play::Example;
use crate::game::board::{Position, Word};
use crate::game::engine::Engine;
use crate::players::agents::learned::network::{HIDDEN, HIDDEN_ONE, Network, OUTPUT_ONE, kinds, stage};
use crate::players::agents::learned::{GRAIN, Layout, PHASES, Parameters, SCORE_PER_LOGIT, expected_score};
use crate::support::cancel::Cancel;
use crate::support::rng::Rng;

const BATCH: usize = 256;

pub struct Fit<'a, W> {
    tables: TableFit<'a, W>,
    network: NetworkFit<'a, W>,
}

/// One generation's share of the fitting.
#[derive(Clone, Copy)]
pub struct Epoch {
    /// How many examples are drawn.
    pub samples: usize,
    /// The learning rates are scaled by a factor that goes evenly from the first of these to the last.
    pub first_scale: f32,
    pub last_scale: f32,
    /// A further factor for the patterns and the network. Material and the kings' squares have few weights, and a
    /// change of rules bears on them most, so they always learn at the full rate.
    pub boldness: f32,
}

impl<'a, W: Word> Fit<'a, W> {
    pub fn new(layout: &'a Layout<W>, start: &Parameters, rng: Rng) -> Self {
        Self { tables: TableFit::new(layout, &start.table), network: NetworkFit::new(layout, &start.rows, rng) }
    }

    pub fn learn(&mut self, engine: &Engine<W>, examples: &[Example<W>], epoch: Epoch, mut rng: Rng, cancel: &Cancel) {
        self.tables.begin_generation();
        let (batches, first, last) = (epoch.samples.div_ceil(BATCH), epoch.first_scale, epoch.last_scale);
        for done in (0..batches).take_while(|_| !examples.is_empty() && !cancel.is_requested()) {
            let rate_scale = first + (last - first) * done as f32 / batches as f32;
            // Fetching a batch at once overlaps its cache misses.
            let batch: Vec<Example<W>> = (0..BATCH).map(|_| examples[rng.below(examples.len())]).collect();
            engine.native(
                #[inline(always)]
                || {
                    for Example { position, target } in &batch {
                        let logits = self.tables.predict(engine, position) + self.network.predict(position);
                        let error = target - expected_score(logits);
                        self.tables.correct(error, [rate_scale, rate_scale * epoch.boldness]);
                        self.network.correct(error);
                    }
                    self.network.step(rate_scale * epoch.boldness);
                },
            );
        }
    }

    pub fn parameters(&self) -> Parameters {
        Parameters { table: self.tables.stored(), rows: self.network.stored() }
    }
}

const TABLE_RATE: f32 = 0.08;
/// The network generalises better, so the patterns learn more slowly and take up what it leaves.
const PATTERN_RATE: f32 = 0.024;
/// The squared gradient that a weight starts with, which keeps a rare pattern's first steps small.
const INITIAL_SQUARES: f32 = 1.0;
/// The sums of squared gradients shrink by this factor for each generation, since its games are different.
const SQUARES_DECAY: f32 = 0.6;
const STORED_PER_LOGIT: f32 = SCORE_PER_LOGIT * GRAIN as f32;
/// Patterns are stored in whole score units. Finer steps would be noise, and would not compress.
const PATTERN_STEP: f32 = GRAIN as f32;

/// A feature's weights on a full and an empty board, and their sums of squared gradients.
#[derive(Clone, Copy, Default)]
struct Parameter {
    weights: [f32; 2],
    squares: [f32; 2],
}

/// Fits the tables by AdaGrad, which suits features that are mostly rare.
///
/// Beside each window's own weights it learns a set that all windows share, so that a shape seen
/// in one place is known in the others. The two are added together when stored.
pub struct TableFit<'a, W> {
    layout: &'a Layout<W>,
    parameters: Vec<Parameter>,
    /// The features of the last position, with their amounts, and how full its board was.
    active: Vec<(usize, f32)>,
    blend: [f32; 2],
}

/// The shared parameter behind `feature`, if it is a pattern.
#[inline(always)]
fn shared<W: Word>(layout: &Layout<W>, feature: usize) -> Option<usize> {
    let place = feature.checked_sub(layout.patterns.start)? as u32 % layout.patterns_per_window as u32;
    Some(layout.size() + place as usize)
}

impl<'a, W: Word> TableFit<'a, W> {
    /// It starts from `table`, or from zero where that is empty.
    pub fn new(layout: &'a Layout<W>, table: &[[i16; 2]]) -> Self {
        let mut parameters = vec![Parameter::default(); layout.size() + layout.patterns_per_window];
        for (parameter, stored) in parameters.iter_mut().zip(table) {
            parameter.weights = stored.map(|weight| f32::from(weight) / STORED_PER_LOGIT);
        }
        Self { layout, parameters, active: Vec::new(), blend: [0.0; 2] }
    }

    pub fn begin_generation(&mut self) {
        self.parameters
            .iter_mut()
            .for_each(|parameter| parameter.squares = parameter.squares.map(|sum| SQUARES_DECAY * sum));
    }

    /// The tables' part of the logits of `position`.
    #[inline(always)]
    pub fn predict(&mut self, engine: &Engine<W>, position: &Position<W>) -> f32 {
        let (layout, active) = (self.layout, &mut self.active);
        active.clear();
        layout.features(
            engine,
            position,
            #[inline(always)]
            |feature, amount| {
                active.push((feature, amount as f32));
                if let Some(shared) = shared(layout, feature) {
                    active.push((shared, amount as f32));
                }
            },
        );
        let fullness = layout.phase(position) as f32 / PHASES as f32;
        self.blend = [fullness, 1.0 - fullness];
        let mut logits = 0.0;
        for &(feature, amount) in &self.active {
            let [full, empty] = self.parameters[feature].weights;
            logits += amount * (full * self.blend[0] + empty * self.blend[1]);
        }
        logits
    }

    /// Moves the last prediction towards a target that was `error` higher, with the rates scaled.
    #[inline(always)]
    pub fn correct(&mut self, error: f32, [table_scale, pattern_scale]: [f32; 2]) {
        for &(feature, amount) in &self.active {
            let rate = if feature < self.layout.patterns.start {
                table_scale * TABLE_RATE
            } else {
                pattern_scale * PATTERN_RATE
            };
            let Parameter { weights, squares } = &mut self.parameters[feature];
            for end in 0..2 {
                let gradient = error * amount * self.blend[end];
                squares[end] += gradient * gradient;
                weights[end] += rate * gradient / (squares[end] + INITIAL_SQUARES).sqrt();
            }
        }
    }

    pub fn stored(&self) -> Arc<[[i16; 2]]> {
        let stored = |feature: usize| {
            let common = shared(self.layout, feature).map_or([0.0; 2], |shared| self.parameters[shared].weights);
            let step = if feature < self.layout.patterns.start { 1.0 } else { PATTERN_STEP };
            let logits = [0, 1].map(|end| self.parameters[feature].weights[end] + common[end]);
            logits.map(|logits| ((logits * STORED_PER_LOGIT / step).round() * step) as i16)
        };
        (0..self.layout.size()).map(stored).collect()
    }
}

const NETWORK_RATE: f32 = 0.003;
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

/// Fits the network by Adam, in batches. Every sum has a fixed order, so any processor gets the same weights.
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
        let rate = NETWORK_RATE * rate_scale * (self.batches / WARM_UP).min(1.0);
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
