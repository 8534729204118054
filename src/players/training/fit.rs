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

/// One spell of learning.
#[derive(Clone, Copy)]
pub struct Lesson {
    /// How many examples are drawn.
    pub draws: usize,
    /// The scale of the learning rates at its start, and at its end.
    pub paces: [f32; 2],
}

impl<'a, W: Word> Fit<'a, W> {
    pub fn new(layout: &'a Layout<W>, start: &Parameters, rng: Rng) -> Self {
        Self { tables: TableFit::new(layout, &start.table), network: NetworkFit::new(layout, &start.rows, rng) }
    }

    pub fn learn(
        &mut self,
        engine: &Engine<W>,
        examples: &[Example<W>],
        lesson: Lesson,
        mut rng: Rng,
        cancel: &Cancel,
    ) {
        self.tables.begin_generation();
        let (batches, [first, last]) = (lesson.draws.div_ceil(BATCH), lesson.paces);
        for done in (0..batches).take_while(|_| !examples.is_empty() && !cancel.is_requested()) {
            let pace = first + (last - first) * done as f32 / batches as f32;
            // Fetching a batch at once overlaps its cache misses.
            let batch: Vec<Example<W>> = (0..BATCH).map(|_| examples[rng.below(examples.len())]).collect();
            engine.native(
                #[inline(always)]
                |cpu| {
                    for Example { position, target } in &batch {
                        let logits = self.tables.predict(cpu, engine, position) + self.network.predict(position);
                        let error = target - expected_score(logits);
                        self.tables.correct(error, pace);
                        self.network.correct(error);
                    }
                    self.network.step(pace);
                },
            );
        }
    }

    pub fn parameters(&self) -> Parameters {
        Parameters { table: self.tables.stored(), rows: self.network.stored() }
    }
}
