//! The evaluation that a search uses.

use super::handmade::{Handmade, MAN, Terms};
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

    /// What a man is worth in its scores at the start of a game. A trained evaluation counts in log-odds, and under
    /// rules where a man is worth little or nothing, its scores are left as they are.
    pub fn man(&mut self, engine: &Engine<W>) -> i32 {
        let Self::Learned(learned) = self else { return MAN };
        let start: Position<W> = engine.rules().start();
        let [own, enemy] = [start.own, start.enemy].map(|pieces| pieces & !start.kings);
        let mut mean_without_one = |men: W| {
            let without = |square| {
                let kept = !W::bit(square);
                Position { own: start.own & kept, enemy: start.enemy & kept, ..start }
            };
            let total: i32 = men.squares().map(|square| learned.score(Cpu::PORTABLE, engine, &without(square))).sum();
            total / men.count().max(1) as i32
        };
        ((mean_without_one(enemy) - mean_without_one(own)) / 2).max(MAN)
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
