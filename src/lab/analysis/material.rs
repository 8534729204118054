//! How the material changes in the course of a game.

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move};
use crate::game::notation::move_text;
use crate::lab::play::Record;
use crate::support::error::{Error, Result};

pub struct Material {
    /// The pieces of the first player and of the second at the start.
    pub start: [i32; 2],
    /// For each ply, the pieces that the opponent lost, less any that it got back.
    pub losses: Vec<i16>,
}

impl Material {
    pub fn of<W: Word>(engine: &Engine<W>, record: &Record) -> Result<Self> {
        let mut position: Position<W> = record.start(engine.rules())?.cast();
        let start = [position.own, position.enemy].map(|pieces| pieces.count() as i32);
        let (mut losses, mut rest) = (Vec::with_capacity(record.plies as usize), record.moves.as_bytes());
        while !rest.is_empty() {
            let mv: Move<W> = move_text::follow_stored(engine, &position, &mut rest)
                .ok_or_else(|| Error::input(format!("game {}: a stored move is not a move", record.game)))?;
            losses.push(mv.taken.count() as i16 - i16::from(mv.returned.is_some()));
            position = engine.play(&position, &mv);
        }
        Ok(Self { start, losses })
    }
}
