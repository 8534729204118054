//! A game in progress: its history, its draw counters and its outcome.

mod counters;
mod outcome;

pub use counters::Counters;
pub use outcome::{Outcome, Termination};

use crate::board::{Position, Word};
use crate::engine::{Engine, Move, MoveList};
use crate::error::Result;

/// The longest game that can be played, which keeps the counters small.
pub const MAX_PLIES: u32 = 50_000;

#[derive(Clone, Copy, Debug)]
struct State<W> {
    position: Position<W>,
    counters: Counters,
}

/// Every position of a game so far. Searches play moves on it and take them back.
#[derive(Clone, Debug)]
pub struct History<W> {
    past: Vec<State<W>>,
    now: State<W>,
}

impl<W: Word> History<W> {
    pub fn new(engine: &Engine<W>, position: Position<W>) -> Self {
        Self { past: Vec::with_capacity(256), now: State { position, counters: Counters::new(engine, &position) } }
    }

    #[inline(always)]
    pub fn position(&self) -> &Position<W> {
        &self.now.position
    }

    #[inline(always)]
    pub fn counters(&self) -> &Counters {
        &self.now.counters
    }

    #[inline(always)]
    pub fn plies(&self) -> usize {
        self.past.len()
    }

    /// The position after `ply` plies.
    pub fn position_at(&self, ply: usize) -> &Position<W> {
        &self.past.get(ply).unwrap_or(&self.now).position
    }

    /// Plays a legal move.
    #[inline(always)]
    pub fn push(&mut self, engine: &Engine<W>, mv: &Move<W>) {
        self.follow(engine, mv, engine.play(&self.now.position, mv));
    }

    /// Records that `mv` led to `position`, as it may have under other rules.
    #[inline(always)]
    pub fn follow(&mut self, engine: &Engine<W>, mv: &Move<W>, position: Position<W>) {
        let counters = self.now.counters.after(engine, &self.now.position, mv, &position);
        self.past.push(self.now);
        self.now = State { position, counters };
    }

    /// Takes back moves until `plies` are left.
    #[inline(always)]
    pub fn rewind(&mut self, plies: usize) {
        if let Some(&state) = self.past.get(plies) {
            self.now = state;
            self.past.truncate(plies);
        }
    }

    /// The plies at which the current position stood before, latest first.
    #[inline(always)]
    pub fn occurrences(&self) -> impl Iterator<Item = usize> {
        let plies = self.plies();
        (1..=self.counters().repetition_span(plies) / 2)
            .map(move |moves| plies - 2 * moves)
            .filter(|&ply| self.past[ply].position.repeats(self.position()))
    }

    /// The draw rule that ends the game here, unless the position is won.
    #[inline(always)]
    pub fn draw(&self, engine: &Engine<W>) -> Option<Termination> {
        let repetitions = engine.rules().draw.repetitions as usize;
        if repetitions > 0
            && self.counters().repetition_span(self.plies()) >= 4
            && self.occurrences().count() + 1 >= repetitions
        {
            return Some(Termination::Repetition);
        }
        self.counters().expired(engine.rules())
    }

    /// Replaces `moves` with the legal moves. If the game is over there are none, and this says how.
    pub fn options(&self, engine: &Engine<W>, moves: &mut MoveList<W>) -> Result<Option<Outcome>> {
        moves.clear();
        engine.generate(self.position(), moves);
        moves.check()?;
        if moves.is_empty() {
            return Ok(Some(Outcome::without_moves(engine.rules(), self.position())));
        }
        let draw = self.draw(engine).map(Outcome::drawn);
        if draw.is_some() {
            moves.clear();
        }
        Ok(draw)
    }
}
