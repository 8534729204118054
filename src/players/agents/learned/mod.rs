//! The evaluation that `train` learns: tables for local patterns of men, kings' squares and material,
//! plus a small network. Weights of format 1 have only the tables.

mod layout;
pub mod network;
mod weights;

use std::sync::Arc;

pub use layout::{Layout, PHASES};
pub use weights::{Parameters, Transfer, Weights, is_mirrored};

use crate::game::board::{Position, Word};
use crate::game::engine::Engine;
use crate::support::cpu::Cpu;
use network::{Accumulator, HIDDEN_ONE, Network, OUTPUT_ONE};

/// Score units in one unit of log-odds.
pub const SCORE_PER_LOGIT: f32 = 200.0;
/// A stored weight is in fractions of a score unit.
pub const GRAIN: i32 = 8;

/// The logistic function from sums and products alone, so that it is the same on every machine.
#[inline(always)]
pub fn expected_score(logits: f32) -> f32 {
    let small = -logits.clamp(-16.0, 16.0) / 64.0;
    let root = 1.0 + small * (1.0 + small * (0.5 + small / 6.0));
    1.0 / (1.0 + (0..6).fold(root, |power, _| power * power))
}

#[derive(Clone, Debug)]
pub struct Learned<W> {
    layout: Arc<Layout<W>>,
    /// For each feature, its weight on a full board and on an empty one.
    table: Arc<[[i16; 2]]>,
    network: Option<(Arc<Network>, Accumulator<W>)>,
}

impl<W: Word> Learned<W> {
    /// `parameters` fit `layout`.
    pub fn new(layout: Arc<Layout<W>>, Parameters { table, rows }: &Parameters) -> Self {
        let network = (!rows.is_empty()).then(|| Arc::new(Network::new(&layout, rows)));
        Self { layout, table: table.clone(), network: network.map(|network| (network.clone(), network.accumulator())) }
    }

    pub fn has_network(&self) -> bool {
        self.network.is_some()
    }

    #[inline(always)]
    pub fn score(&mut self, cpu: Cpu, engine: &Engine<W>, position: &Position<W>) -> i32 {
        let (mut early, mut late) = (0, 0);
        self.layout.features(
            engine,
            position,
            #[inline(always)]
            |feature, amount| {
                let [full, empty] = self.table[feature];
                early += amount * i32::from(full);
                late += amount * i32::from(empty);
            },
        );
        let phase = self.layout.phase(position);
        let score = (early * phase + late * (PHASES - phase)) / (PHASES * GRAIN);
        let Some((network, accumulator)) = &mut self.network else { return score };
        score + network.output(cpu, accumulator, position, phase) * SCORE_PER_LOGIT as i32 / (HIDDEN_ONE * OUTPUT_ONE)
    }
}
