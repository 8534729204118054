//! Lets any agent miss a capture, as a person does.

use super::limits::Limits;
use super::player::{Agent, Fault};
use crate::game::board::Word;
use crate::game::engine::{Engine, Move};
use crate::game::history::History;
use crate::support::rng::Rng;

pub struct Oversight<W> {
    pub player: Box<dyn Agent<W>>,
    pub chance: f64,
    pub rng: Rng,
}

impl<W: Word> Agent<W> for Oversight<W> {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        let seen: Vec<usize> = (0..moves.len()).filter(|&index| moves[index].victims().is_empty()).collect();
        if seen.is_empty() || seen.len() == moves.len() || !self.rng.chance(self.chance) {
            return self.player.choose(engine, history, moves);
        }
        // A player who has not seen the capture does not see the huff coming either.
        let innocent: Vec<Move<W>> = seen.iter().map(|&index| Move { marks: W::EMPTY, ..moves[index] }).collect();
        Ok(seen[self.player.choose(engine, history, &innocent)?])
    }

    fn set_limits(&mut self, limits: Limits) {
        self.player.set_limits(limits);
    }
}
