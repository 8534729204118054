//! The two agents that do not look ahead.

use super::agent::{Agent, Fault};
use super::handmade::{MAN, king_value};
use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList, fast};
use crate::game::history::History;
use crate::game::rules::Goal;
use crate::support::rng::Rng;

/// Plays any legal move.
pub struct Random(pub Rng);

impl<W: Word> Agent<W> for Random {
    /// Listing every move would take longer than all the rest of a game.
    fn shortlist(&mut self, engine: &Engine<W>, position: &Position<W>, moves: &mut MoveList<W>) {
        fast!(engine, W, |mode| {
            if let Some(mv) = engine.pick(mode, position, &mut self.0, moves) {
                moves.push(mv);
            }
        });
    }

    fn choose(&mut self, _: &Engine<W>, _: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        Ok(self.0.below(moves.len()))
    }
}

/// Plays the move that gains the most material at once, or that sheds it under giveaway rules.
pub struct Greedy {
    king: i32,
    rng: Rng,
}

impl Greedy {
    pub fn new<W: Word>(engine: &Engine<W>, rng: Rng) -> Self {
        Self { king: king_value(engine.rules()), rng }
    }
}

impl<W: Word> Agent<W> for Greedy {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        let gain = |mv: &Move<W>| {
            let next = engine.play(history.position(), mv);
            let worth =
                |pieces: W| MAN * pieces.count() as i32 + (self.king - MAN) * (pieces & next.kings).count() as i32;
            let huff_risk = if next.marks.any() { MAN } else { 0 };
            let balance = worth(next.enemy) - worth(next.own) - huff_risk;
            if engine.rules().win.goal == Goal::Giveaway { -balance } else { balance }
        };
        let ranked = moves.iter().enumerate().map(|(index, mv)| (gain(mv), self.rng.bits(), index));
        Ok(ranked.max().map_or(0, |(_, _, index)| index))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::config::{Variant, builtin::VARIANTS};
    use crate::support::rng::Seed;

    #[test]
    fn random_shortlists_every_legal_move_and_no_other() {
        for id in VARIANTS.ids() {
            let engine = Engine::<u128>::new(&Variant::built_in(id).unwrap().rules);
            let (mut player, mut rng) = (Random(Seed(1).rng()), Seed(2).rng());
            let (mut history, mut legal) = (History::new(&engine, engine.rules().start()), MoveList::default());
            while history.plies() < 150 && history.options(&engine, &mut legal).unwrap().is_none() {
                let mut picked = MoveList::default();
                (0..25 * legal.len()).for_each(|_| player.shortlist(&engine, history.position(), &mut picked));
                assert_eq!(BTreeSet::from_iter(picked.iter()), BTreeSet::from_iter(legal.iter()), "{id}");
                history.push(&engine, &legal[rng.below(legal.len())]);
            }
        }
    }
}
