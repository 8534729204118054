//! Logistic regression of the examples on the tables and the network together.

use super::network::NetworkFit;
use super::self_play::Example;
use super::tables::TableFit;
use crate::game::board::Word;
use crate::game::engine::Engine;
use crate::players::agents::learned::{Layout, Parameters, expected_score};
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
                |cpu| {
                    for Example { position, target } in &batch {
                        let logits = self.tables.predict(cpu, engine, position) + self.network.predict(position);
                        let error = target - expected_score(logits);
                        self.tables.correct(error, rate_scale);
                        self.network.correct(error);
                    }
                    self.network.step(rate_scale);
                },
            );
        }
    }

    pub fn parameters(&self) -> Parameters {
        Parameters { table: self.tables.stored(), rows: self.network.stored() }
    }
}
