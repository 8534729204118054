//! Openings: from a book, or drawn by the players from the real start.

pub mod book;
mod drawn;
pub mod suite;

pub use drawn::{Opener, draw, usual_plies};

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move};
use crate::game::history::History;

#[derive(Clone, Debug)]
pub struct Opening<W> {
    pub start: Position<W>,
    pub moves: Vec<Move<W>>,
}

impl<W: Word> Opening<W> {
    pub fn played(&self, engine: &Engine<W>) -> History<W> {
        let mut history = History::new(engine, self.start);
        self.moves.iter().for_each(|mv| history.push(engine, mv));
        history
    }
}
