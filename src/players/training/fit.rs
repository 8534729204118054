//! Logistic regression by AdaGrad, which suits features that are mostly rare.

use std::sync::Arc;

use super::self_play::Example;
use crate::game::board::Word;
use crate::game::engine::{Engine, Mode, fast};
use crate::players::agents::learned::{GRAIN, Layout, MATERIAL_COUNTS, PHASES, SCORE_PER_LOGIT};
use crate::support::cancel::Cancel;
use crate::support::rng::Rng;
use crate::support::stats::logistic;

const RATE: f32 = 0.08;
/// The squared gradient that a weight starts with, which keeps a rare pattern's first steps small.
const CAUTION: f32 = 1.0;
/// The share of its gradients that a weight remembers into the next generation, whose games differ.
const MEMORY: f32 = 0.6;

/// A feature's weights on a full and an empty board, and their sums of squared gradients.
#[derive(Clone, Copy, Default)]
struct Parameter {
    weights: [f32; 2],
    squares: [f32; 2],
}

/// Beside each window's own weights it learns a set that all windows share, so that a shape seen
/// in one place is known in the others. The two are added together when stored.
pub struct Fit<'a, W> {
    layout: &'a Layout<W>,
    parameters: Vec<Parameter>,
}

impl<'a, W: Word> Fit<'a, W> {
    pub fn new(layout: &'a Layout<W>) -> Self {
        Self { layout, parameters: vec![Parameter::default(); layout.size() + layout.patterns_per_window] }
    }

    /// The shared parameter behind `feature`, if it is a pattern.
    #[inline(always)]
    fn shared(&self, feature: usize) -> Option<usize> {
        let place = feature.checked_sub(self.layout.patterns.start)? as u32 % self.layout.patterns_per_window as u32;
        Some(self.layout.size() + place as usize)
    }

    /// One pass over the examples, in a random order.
    pub fn learn(
        &mut self,
        engine: &Engine<W>,
        generations: &[Vec<Example<W>>],
        material_only: bool,
        mut rng: Rng,
        cancel: &Cancel,
    ) {
        self.parameters
            .iter_mut()
            .for_each(|parameter| parameter.squares = parameter.squares.map(|squares| MEMORY * squares));
        let mut examples: Vec<&Example<W>> = generations.iter().flatten().collect();
        rng.shuffle(&mut examples);
        let mut active: Vec<(usize, f32)> = Vec::new();
        for chunk in examples.chunks(256).take_while(|_| !cancel.is_requested()) {
            // Fetching a chunk at once overlaps its cache misses.
            let chunk: Vec<Example<W>> = chunk.iter().map(|&&example| example).collect();
            let (fit, active) = (&mut *self, &mut active);
            fast!(engine, W, |mode| {
                for (position, target) in &chunk {
                    active.clear();
                    fit.layout.features(
                        mode.cpu(),
                        engine,
                        position,
                        #[inline(always)]
                        |feature, amount| {
                            active.push((feature, amount as f32));
                            active.extend(fit.shared(feature).map(|shared| (shared, amount as f32)));
                        },
                    );
                    if material_only {
                        active.retain(|&(feature, _)| feature < MATERIAL_COUNTS);
                    }
                    fit.step(active, fit.layout.phase(position) as f32 / PHASES as f32, *target);
                }
            });
        }
    }

    fn step(&mut self, active: &[(usize, f32)], phase: f32, target: f32) {
        let blend = [phase, 1.0 - phase];
        let term = |&(feature, amount): &(usize, f32)| {
            let [full, empty] = self.parameters[feature].weights;
            amount * (full * blend[0] + empty * blend[1])
        };
        let error = target - logistic(active.iter().map(term).sum::<f32>().into()) as f32;
        for &(feature, amount) in active {
            let Parameter { weights, squares } = &mut self.parameters[feature];
            for end in 0..2 {
                let gradient = error * amount * blend[end];
                squares[end] += gradient * gradient;
                weights[end] += RATE * gradient / (squares[end] + CAUTION).sqrt();
            }
        }
    }

    pub fn table(&self) -> Arc<[[i16; 2]]> {
        let stored = |feature: usize| {
            let weight = |end: usize| {
                self.parameters[feature].weights[end]
                    + self.shared(feature).map_or(0.0, |shared| self.parameters[shared].weights[end])
            };
            [0, 1].map(|end| (weight(end) * SCORE_PER_LOGIT * GRAIN as f32).round() as i16)
        };
        (0..self.layout.size()).map(stored).collect()
    }
}
