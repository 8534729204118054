//! An evaluation made of tables that `train` fills: local patterns of men, kings' squares and material.

mod layout;
mod weights;

pub use layout::{Layout, MATERIAL_COUNTS, PHASES};
pub use weights::Weights;

use std::sync::Arc;

use crate::game::board::{Position, Word};
use crate::game::engine::Engine;
use crate::support::cpu::Cpu;

/// Score units in one unit of log-odds.
pub const SCORE_PER_LOGIT: f32 = 200.0;
/// A stored weight is in fractions of a score unit.
pub const GRAIN: i32 = 8;

#[derive(Debug)]
pub struct Learned<W> {
    pub layout: Arc<Layout<W>>,
    /// For each feature, its weight on a full board and on an empty one.
    pub table: Arc<[[i16; 2]]>,
}

impl<W: Word> Learned<W> {
    #[inline(always)]
    pub fn score(&self, cpu: Cpu, engine: &Engine<W>, position: &Position<W>) -> i32 {
        let (mut early, mut late) = (0, 0);
        self.layout.features(
            cpu,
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
        (early * phase + late * (PHASES - phase)) / (PHASES * GRAIN)
    }
}
