//! Plays a solved game.
//!
//! Where exact values are known, they choose the move. Elsewhere it keeps to a proof, and extends that proof for itself
//! when the opponent's mistake, or an opening, takes the game beyond it.

use std::sync::Arc;

use itertools::Itertools;

use super::Proof;
use super::claim::{Aim, Claim, State, Terms};
use super::facts::Facts;
use super::prover::{FULL_BREADTH, Halt, Prover};
use crate::game::board::Word;
use crate::game::engine::{Engine, Move};
use crate::game::history::{Counters, History};
use crate::players::endgame::Value;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::rng::Rng;

/// Beyond exact values, the positions that it looks at for a win that its proof does not have, and for a draw.
const WORK_FOR_A_WIN: u64 = 20_000;
const WORK_FOR_A_DRAW: u64 = 1_000_000;
const TIE_BREAK_DEPTH: u32 = 5;

/// The player of one game.
pub struct Perfect<W> {
    proof: Arc<Proof<W>>,
    /// What it has proved in this game. No other game sees that, so none depends on their order.
    facts: Facts,
    rng: Rng,
    cancel: Cancel,
}

impl<W: Word> Perfect<W> {
    pub fn new(proof: Arc<Proof<W>>, rng: Rng, cancel: Cancel) -> Self {
        Self { facts: Facts::new(proof.facts.packing), proof, rng, cancel }
    }

    /// The place of one of the best of `moves`, which is not empty.
    pub fn choose(&mut self, engine: &Engine<W>, history: &History<W>, moves: &[Move<W>]) -> Result<usize> {
        let (position, rules) = (history.position(), engine.rules());
        let value = self.proof.guide.value(engine, position);
        let plies_left = history.counters().plies_left().min(Counters::shortest_allowance(rules));
        let is_beyond_the_draw_rules = |value: Value| {
            let runs_hide_repetitions = rules.kings.max_run > 0 && rules.draw.repetitions > 0;
            let is_in_time = u32::from(value.plies()) <= plies_left;
            rules.draw.material_lead == 0 && (value == Value::Draw || (is_in_time && !runs_hide_repetitions))
        };
        let mut best = Vec::new();
        for aim in [Aim::Win, Aim::Hold, Aim::Outlast] {
            if best.is_empty() && !value.is_some_and(is_beyond_the_draw_rules) {
                let terms = Terms::new(engine, Claim { side: position.turn, aim });
                best = self.proved_moves(&terms, &terms.state_of(history), moves, value.is_some())?;
            }
        }
        if best.is_empty() {
            best = (0..moves.len()).collect();
        }
        let mut adviser = self.proof.guide.adviser(engine);
        let mut score = |place: usize| adviser.score(&engine.play(position, &moves[place]), TIE_BREAK_DEPTH, 0);
        let best = best.into_iter().map(|place| (place, score(place))).max_set_by_key(|&(_, score)| score);
        Ok(best[self.rng.below(best.len())].0)
    }

    /// None if the claim of `terms` is not proved.
    fn proved_moves(
        &self,
        terms: &Terms<W>,
        state: &State<W>,
        moves: &[Move<W>],
        is_exact: bool,
    ) -> Result<Vec<usize>> {
        let (most_work, most_breadth) = match terms.claim.aim {
            _ if is_exact => (u64::MAX, FULL_BREADTH),
            Aim::Win => (WORK_FOR_A_WIN, 1),
            Aim::Hold => (WORK_FOR_A_DRAW, 3),
            Aim::Outlast => (0, 0),
        };
        let poll = |work: u64, _| {
            self.cancel.check().map_err(Halt::Failed)?;
            if work > most_work { Err(Halt::Paused) } else { Ok(()) }
        };
        let mut prover = Prover::new(terms, &self.proof.guide, &self.facts, &poll);
        (prover.given, prover.trusts_guide) = (Some(&self.proof.facts), !is_exact);
        for breadth in 0..=most_breadth {
            prover.breadth = breadth;
            match prover.prove(state) {
                Ok(Some(_)) => return prover.proved_moves(state, moves).map_err(Halt::into_error),
                Ok(None) => {}
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Paused | Halt::OutOfMemory) => break,
            }
        }
        Ok(Vec::new())
    }
}
