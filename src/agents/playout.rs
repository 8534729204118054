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
    engine.fast(
        #[inline(always)]
        move |mode| {
            let mut position = *history.position();
            loop {
                let needs_care = careful && !engine.is_calm(mode, &position);
                let picked = if needs_care {
                    pick_with_care(engine, history.position(), rng, scratch)
                } else {
                    engine.pick(mode, &position, rng, scratch)
                };
                let Some(mv) = picked else {
                    return Outcome::without_moves(engine.rules(), &position);
                };
                if let Some(draw) = history.draw(engine) {
                    return Outcome::drawn(draw);
                }
                if history.plies() >= max_plies {
                    return Outcome::drawn(Termination::PlyCap);
                }
                position = engine.play_in(mode, &position, &mv);
                history.follow(engine, &mv, position);
            }
        },
    )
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
