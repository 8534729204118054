//! Plays a game out at random.

use crate::board::{Position, Word};
use crate::engine::{Engine, Move, MoveList};
use crate::game::{History, Outcome, Termination};
use crate::rng::Rng;

/// Plays random moves until the game ends or `history` has `max_plies`. A `careful` playout never
/// misses a capture or a huff, without which huffing games would be decided by noise.
pub fn playout<W: Word>(
    engine: &Engine<W>,
    history: &mut History<W>,
    max_plies: usize,
    careful: bool,
    rng: &mut Rng,
    scratch: &mut MoveList<W>,
) -> Outcome {
    loop {
        let position = history.position();
        let picked =
            if careful { pick_with_care(engine, position, rng, scratch) } else { engine.pick(position, rng, scratch) };
        let Some(mv) = picked else {
            return Outcome::without_moves(engine.rules(), history.position());
        };
        if let Some(draw) = history.draw(engine) {
            return Outcome::drawn(draw);
        }
        if history.plies() >= max_plies {
            return Outcome::drawn(Termination::PlyCap);
        }
        history.push(engine, &mv);
    }
}

/// Whether `mv` invites a huff, or passes one up.
pub fn is_careless<W: Word>(mv: &Move<W>, can_huff: bool) -> bool {
    mv.marks.any() || (can_huff && mv.huffed.is_none())
}

fn pick_with_care<W: Word>(
    engine: &Engine<W>,
    position: &Position<W>,
    rng: &mut Rng,
    scratch: &mut MoveList<W>,
) -> Option<Move<W>> {
    if engine.is_calm(position) {
        return engine.pick(position, rng, scratch);
    }
    engine.generate(position, scratch);
    let can_huff = scratch.iter().any(|mv| mv.huffed.is_some());
    scratch.retain(|mv| !is_careless(mv, can_huff));
    let picked = scratch.get(rng.below(scratch.len())).copied();
    scratch.clear();
    picked
}
