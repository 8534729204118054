//! Fits the tables by AdaGrad, which suits features that are mostly rare.

use std::sync::Arc;

use crate::game::board::{Position, Word};
use crate::game::engine::Engine;
use crate::players::agents::learned::{GRAIN, Layout, PHASES, SCORE_PER_LOGIT};
use crate::support::cpu::Cpu;

const RATE: f32 = 0.08;
/// The network generalises better, so the patterns learn more slowly and take up what it leaves.
const PATTERN_RATE: f32 = 0.024;
/// The squared gradient that a weight starts with, which keeps a rare pattern's first steps small.
const INITIAL_SQUARES: f32 = 1.0;
/// The sums of squared gradients shrink by this factor for each generation, since its games are different.
const SQUARES_DECAY: f32 = 0.6;
const STORED_PER_LOGIT: f32 = SCORE_PER_LOGIT * GRAIN as f32;

/// A feature's weights on a full and an empty board, and their sums of squared gradients.
#[derive(Clone, Copy, Default)]
struct Parameter {
    weights: [f32; 2],
    squares: [f32; 2],
}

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
    pub fn predict(&mut self, cpu: Cpu, engine: &Engine<W>, position: &Position<W>) -> f32 {
        let (layout, active) = (self.layout, &mut self.active);
        active.clear();
        layout.features(
            cpu,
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

    /// Moves the last prediction towards a target that was `error` higher. `rate_scale` scales the rates.
    #[inline(always)]
    pub fn correct(&mut self, error: f32, rate_scale: f32) {
        for &(feature, amount) in &self.active {
            let rate = rate_scale * if feature < self.layout.patterns.start { RATE } else { PATTERN_RATE };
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
            [0, 1].map(|end| ((self.parameters[feature].weights[end] + common[end]) * STORED_PER_LOGIT).round() as i16)
        };
        (0..self.layout.size()).map(stored).collect()
    }
}
