//! Plays a game out at random.

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList, fast};
use crate::game::history::{History, Outcome, Termination};
use crate::support::rng::Rng;

/// Plays random moves until the game ends, or for `max_plies`, and counts them. A `careful` playout
/// never misses a capture or a huff, without which huffing games would be decided by noise.
///
/// It does not record every move in `history`, so the caller must rewind that afterwards.
pub fn playout<W: Word>(
    engine: &Engine<W>,
    history: &mut History<W>,
    max_plies: usize,
    careful: bool,
    rng: &mut Rng,
    scratch: &mut MoveList<W>,
) -> (Outcome, usize) {
    fast!(engine, W, |mode| {
        let (mut position, mut plies) = (*history.position(), 0);
        // Until the first king, no draw rule can count, so none is checked.
        while position.kings.is_empty() && plies < max_plies && !careful && engine.rules().men_cannot_draw() {
            let Some(mv) = engine.pick(mode, &position, rng, scratch) else { break };
            let before = position;
            (position, plies) = (engine.play_in(mode, &before, &mv), plies + 1);
            history.explore(engine, &before, &mv, position);
        }
        loop {
            let needs_care = careful && !engine.is_calm(mode, &position);
            let picked = if needs_care {
                pick_with_care(engine, &{ position }, rng, scratch)
            } else {
                engine.pick(mode, &position, rng, scratch)
            };
            let Some(mv) = picked else {
                return (Outcome::without_moves(engine.rules(), &position), plies);
            };
            if let Some(outcome) =
                history.ruling(engine).or((plies >= max_plies).then_some(Outcome::drawn(Termination::PlyCap)))
            {
                return (outcome, plies);
            }
            let before = position;
            (position, plies) = (engine.play_in(mode, &before, &mv), plies + 1);
            history.explore(engine, &before, &mv, position);
        }
    })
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
    engine.generate(position, scratch);
    let can_huff = scratch.iter().any(|mv| mv.huffed.is_some());
    scratch.retain(|mv| !is_careless(mv, can_huff));
    let picked = scratch.get(rng.below(scratch.len())).copied();
    scratch.clear();
    picked
}
