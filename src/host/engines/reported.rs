//! Makes what an engine says about its search fit to keep. Nothing in it is taken on trust.

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::notation::move_text;

/// Ten thousand men, which leaves room for any engine's way of scoring a win.
const MAX_SCORE: f64 = 1e6;
const MAX_NODES: f64 = 1e15;
const MAX_LINE_PLIES: usize = 32;
pub const ILLEGAL_LINE: &str = "the line that it expects has a move that is not legal, and is cut off there";

pub fn score(hundredths: f64) -> i32 {
    hundredths.round().clamp(-MAX_SCORE, MAX_SCORE) as i32
}

pub fn nodes(nodes: f64) -> u64 {
    nodes.min(MAX_NODES) as u64
}

/// The legal start of `line` in this project's notation, and whether no illegal move cut it off.
/// `find` picks out the move that a word names.
pub fn legal_line<W: Word>(
    engine: &Engine<W>,
    mut position: Position<W>,
    line: &str,
    find: impl Fn(&Position<W>, &[Move<W>], &str) -> Option<Move<W>>,
) -> (String, bool) {
    let (mut texts, mut legal) = (Vec::new(), MoveList::default());
    for word in line.split_whitespace().take(MAX_LINE_PLIES) {
        legal.clear();
        engine.generate(&position, &mut legal);
        let Some(mv) = find(&position, &legal, word) else { return (texts.join(" "), false) };
        texts.push(move_text::text(engine, &position, &mv));
        position = engine.play(&position, &mv);
    }
    (texts.join(" "), true)
}
