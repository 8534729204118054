//! Plays a stored game over again.

use crate::game::board::Word;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::History;
use crate::game::notation::move_text;
use crate::lab::play::Record;
use crate::support::error::Result;

/// Calls `visit` before each move of `record`, with the game so far, the legal moves and the move
/// played. Returns the finished game.
pub fn replay<W: Word>(
    engine: &Engine<W>,
    record: &Record,
    mut visit: impl FnMut(&History<W>, &[Move<W>], &Move<W>) -> Result<()>,
) -> Result<History<W>> {
    let start = record.start(engine.rules())?.cast();
    let (mut history, mut legal) = (History::new(engine, start), MoveList::default());
    for text in record.moves.split_ascii_whitespace() {
        let mv = move_text::parse_stored(engine, history.position(), &mut legal, text)
            .map_err(|error| error.context(format!("game {}", record.game)))?;
        visit(&history, &legal, &mv)?;
        history.push(engine, &mv);
    }
    Ok(history)
}
