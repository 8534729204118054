//! A game in progress: its history, its draw counters and its outcome.

mod counters;
mod outcome;
mod repetition;

pub use counters::Counters;
pub use outcome::{Outcome, Termination, winner_on_material};

use repetition::Index;

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList, fast};
use crate::support::error::Result;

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
    /// Never empty: the last is the current one.
    states: Vec<State<W>>,
    index: Index,
}

/// Whether no draw rule can count the move between two positions.
#[inline(always)]
fn counts_nothing<W: Word>(engine: &Engine<W>, before: &Position<W>, after: &Position<W>) -> bool {
    (before.kings | after.kings).is_empty() && engine.rules().men_cannot_draw()
}

impl<W: Word> History<W> {
    pub fn new(engine: &Engine<W>, position: Position<W>) -> Self {
        let mut states = Vec::with_capacity(256);
        states.push(State { position, counters: Counters::new(engine, &position) });
        Self { states, index: Index::default() }
    }

    #[inline(always)]
    pub fn position(&self) -> &Position<W> {
        &self.states[self.plies()].position
    }

    #[inline(always)]
    pub fn counters(&self) -> &Counters {
        &self.states[self.plies()].counters
    }

    #[inline(always)]
    pub fn plies(&self) -> usize {
        self.states.len() - 1
    }

    /// The position after `ply` plies, or the last one.
    pub fn position_at(&self, ply: usize) -> &Position<W> {
        &self.states[ply.min(self.plies())].position
    }

    /// The move that was played after `ply` plies.
    pub fn move_at(&self, engine: &Engine<W>, ply: usize) -> Option<Move<W>> {
        let ([before, after], mut moves) = (self.states.get(ply..)?.first_chunk()?, MoveList::default());
        engine.generate(&before.position, &mut moves);
        moves.iter().copied().find(|mv| engine.play(&before.position, mv) == after.position)
    }

    /// The last moves, as far back as a repetition or a king's run could reach.
    pub fn recent_moves(&self, engine: &Engine<W>) -> Vec<Move<W>> {
        let Position { own_run, enemy_run, .. } = self.position();
        let reach =
            usize::from(self.counters().repetition_span).max(2 * usize::from(own_run.length.max(enemy_run.length)));
        (self.plies().saturating_sub(reach)..self.plies()).filter_map(|ply| self.move_at(engine, ply)).collect()
    }

    /// Becomes a copy of `game`, which uses another word size. If that has only gone on, just the new plies are copied.
    pub fn catch_up<V: Word>(&mut self, engine: &Engine<W>, game: &History<V>) {
        let has_gone_on = game.plies() > self.plies() && game.position_at(self.plies()).cast() == *self.position();
        if !has_gone_on {
            (self.states, self.index) = Default::default();
        }
        for state in game.states.iter().skip(self.states.len()) {
            self.states.push(State { position: state.position.cast(), counters: state.counters });
            self.index_distant_plies(engine);
        }
    }

    /// Plays a legal move.
    pub fn push(&mut self, engine: &Engine<W>, mv: &Move<W>) {
        fast!(engine, W, |mode| self.follow(engine, mv, engine.play_in(mode, self.position(), mv)));
    }

    /// Records that `mv` led to `position`.
    #[inline(always)]
    pub fn follow(&mut self, engine: &Engine<W>, mv: &Move<W>, position: Position<W>) {
        let State { position: before, counters } = self.states[self.plies()];
        if counts_nothing(engine, &before, &position) {
            self.states.push(State { position, counters });
        } else {
            self.record(engine, &before, mv, position);
            self.index_distant_plies(engine);
        }
    }

    /// As [`Self::follow`], for a line that is only to be taken back. It leaves out the moves that
    /// no draw rule can count, so the caller must keep the position. Returns whether it kept this one.
    #[inline(always)]
    pub fn explore(&mut self, engine: &Engine<W>, before: &Position<W>, mv: &Move<W>, after: Position<W>) -> bool {
        let counts = !counts_nothing(engine, before, &after);
        if counts {
            self.record(engine, before, mv, after);
        }
        counts
    }

    #[inline(always)]
    fn record(&mut self, engine: &Engine<W>, before: &Position<W>, mv: &Move<W>, after: Position<W>) {
        self.states.push(State { position: after, counters: self.counters().after(engine, before, mv) });
        // Counting in place is faster than building a state in pieces and then copying it.
        if engine.rules().endgames_may_fit(&after)
            && let [.., last, next] = &mut self.states[..]
        {
            let material_changed = mv.taken.any() || engine.crowns(before, mv);
            next.counters.count_endgames(&last.counters.endgames, engine, &after, material_changed);
        }
    }

    /// Takes back moves until `plies` are left.
    #[inline(always)]
    pub fn rewind(&mut self, plies: usize) {
        self.index.forget_after(plies);
        self.retreat(plies);
    }

    /// As [`Self::rewind`], for moves of [`Self::explore`] alone, which are never indexed.
    #[inline(always)]
    pub fn retreat(&mut self, plies: usize) {
        self.states.truncate(plies + 1);
    }

    /// How a draw rule ends the game here, if one does. A position with no move outranks it.
    #[inline(always)]
    pub fn ruling(&self, engine: &Engine<W>) -> Option<Outcome> {
        let times = engine.rules().draw.repetitions;
        let is_repeated = times > 0
            && u32::from(self.counters().repetition_span) >= 4 * (times - 1)
            && self.has_recurred(times, usize::MAX);
        let rule = if is_repeated { Termination::Repetition } else { self.counters().expired()? };
        Some(Outcome::by_draw_rule(engine.rules(), self.position(), rule))
    }

    /// Replaces `moves` with the legal moves. If the game is over there are none, and this says how.
    pub fn options(&self, engine: &Engine<W>, moves: &mut MoveList<W>) -> Result<Option<Outcome>> {
        moves.clear();
        engine.generate(self.position(), moves);
        self.outcome(engine, moves)
    }

    /// How the game is over, if it is, given some of the legal `moves`. They are then cleared.
    #[inline(always)]
    pub fn outcome(&self, engine: &Engine<W>, moves: &mut MoveList<W>) -> Result<Option<Outcome>> {
        moves.check()?;
        if moves.is_empty() {
            return Ok(Some(Outcome::without_moves(engine.rules(), self.position())));
        }
        let ruling = self.ruling(engine);
        if ruling.is_some() {
            moves.clear();
        }
        Ok(ruling)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::config::Variant;

    #[test]
    fn a_copy_follows_a_game_through_take_backs() {
        let rules = Variant::built_in("english").unwrap().rules;
        let (engine, wide) = (Engine::<u64>::new(&rules), Engine::<u128>::new(&rules));
        let (mut game, mut copy) = (History::new(&engine, rules.start()), History::new(&wide, rules.start()));
        let mut moves = MoveList::default();
        for (kept, choices) in [(0, &[0, 0][..]), (2, &[0, 0]), (2, &[1, 0]), (0, &[2]), (0, &[3, 0, 0])] {
            game.rewind(kept);
            for &choice in choices {
                game.options(&engine, &mut moves).unwrap();
                game.push(&engine, &moves[choice]);
            }
            copy.catch_up(&wide, &game);
            assert_eq!(copy.plies(), game.plies());
            assert!((0..=game.plies()).all(|ply| copy.position_at(ply).cast() == *game.position_at(ply)));
        }
    }
}
