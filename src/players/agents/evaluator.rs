//! The evaluation that a search uses.

use super::handmade::{Handmade, Terms};
use super::learned::Learned;
use crate::game::board::{Position, Word};
use crate::game::engine::Engine;
use crate::support::cpu::Cpu;

#[derive(Clone, Debug)]
pub enum Evaluator<W> {
    Handmade(Handmade<W>),
    Learned(Box<Learned<W>>),
}

impl<W: Word> Evaluator<W> {
    /// The default evaluation.
    pub fn new(engine: &Engine<W>, terms: &Terms) -> Self {
        Self::Handmade(Handmade::new(engine, terms))
    }

    /// Whether its scores are sure enough for the search to prune by them.
    pub fn has_network(&self) -> bool {
        matches!(self, Self::Learned(learned) if learned.has_network())
    }

    /// How good a calm position is for the side to move.
    #[inline(always)]
    pub fn score(&mut self, cpu: Cpu, engine: &Engine<W>, position: &Position<W>) -> i32 {
        match self {
            Self::Handmade(terms) => terms.score(engine, position),
            Self::Learned(tables) => tables.score(cpu, engine, position),
        }
    }
}
