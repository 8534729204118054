//! The result of perfect play in a game that is under way. The tables ignore the draw rules, which can only turn a
//! win into a draw, so a win in the tables is searched under the real counters before it is believed.

use std::collections::HashMap;

use super::{Tables, Value};
use crate::game::board::{Position, Side, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::{Counters, History};

/// A search gives up after so many positions, or that far ahead. The next ply will be nearer the end.
const MAX_POSITIONS: usize = 20_000;
const MAX_PLIES: usize = 256;

impl Tables {
    /// The winner, or `Some(None)` for a draw. `None` if the position is not in the tables, or its result is not proved.
    pub fn exact_result<W: Word>(&self, engine: &Engine<W>, history: &mut History<W>) -> Option<Option<Side>> {
        let (rules, position) = (engine.rules(), *history.position());
        let value = (position.occupied().count() <= self.pieces).then(|| self.probe(rules, &position))??;
        let Some(winner) = winner(value, position.turn) else { return Some(None) };
        let (may_repeat, last_ply) = (history.is_near_repetition(rules.draw.repetitions), history.plies() + MAX_PLIES);
        let mut wins = |is_optimistic: bool| {
            let (tables, known) = (self, HashMap::new());
            Search { tables, engine, winner, is_optimistic, may_repeat, last_ply, known }.wins(history)
        };
        if wins(false) { Some(Some(winner)) } else { (!wins(true)).then_some(None) }
    }
}

fn winner(value: Value, turn: Side) -> Option<Side> {
    match value {
        Value::Win(_) => Some(turn),
        Value::Draw => None,
        Value::Loss(_) => Some(!turn),
    }
}

/// A cautious search proves a win. The winner plays only its quickest moves, so no line repeats itself, and what is
/// known of a position does not depend on the path to it (the graph-history problem). An optimistic search proves a
/// draw: the winner may try any move, repetition is ignored, and only the counters can stop it.
struct Search<'a, W> {
    tables: &'a Tables,
    engine: &'a Engine<W>,
    winner: Side,
    is_optimistic: bool,
    /// Whether one more visit to a position of the game so far could draw it.
    may_repeat: bool,
    last_ply: usize,
    known: HashMap<(Position<W>, Counters), bool>,
}

impl<W: Word> Search<'_, W> {
    fn wins(&mut self, history: &mut History<W>) -> bool {
        let (engine, position, counters) = (self.engine, *history.position(), *history.counters());
        let Some(value) = self.tables.probe(engine.rules(), &position) else { return self.is_optimistic };
        let is_drawn = if self.is_optimistic { counters.expired().is_some() } else { history.ruling(engine).is_some() };
        // A position with no move outranks a draw rule.
        if winner(value, position.turn) != Some(self.winner) || (is_drawn && value.plies() > 0) {
            return false;
        }
        let safe_plies = counters.plies_left().min(Counters::shortest_allowance(engine.rules()));
        if value.plies() == 0 || (u32::from(value.plies()) <= safe_plies && (self.is_optimistic || !self.may_repeat)) {
            return true;
        }
        if let Some(&known) = self.known.get(&(position, counters)) {
            return known;
        }
        if self.known.len() >= MAX_POSITIONS || history.plies() >= self.last_ply {
            return self.is_optimistic;
        }
        let wins = self.wins_by_moves(history, value);
        self.known.insert((position, counters), wins);
        wins
    }

    fn wins_by_moves(&mut self, history: &mut History<W>, value: Value) -> bool {
        let (engine, position, plies, mut moves) =
            (self.engine, *history.position(), history.plies(), MoveList::default());
        engine.generate(&position, &mut moves);
        let is_winners_turn = position.turn == self.winner;
        if is_winners_turn && !self.is_optimistic {
            moves.retain(|mv| {
                self.tables.probe(engine.rules(), &engine.play(&position, mv)).map(Value::before) == Some(value)
            });
        }
        let wins_after = |mv: &Move<W>| {
            history.push(engine, mv);
            let wins = self.wins(history);
            history.rewind(plies);
            wins
        };
        if is_winners_turn { moves.iter().any(wins_after) } else { moves.iter().all(wins_after) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::config::Variant;
    use crate::players::endgame::{Scope, slices};
    use crate::support::rng::Seed;
    use crate::support::services::Services;

    /// The result for the side to move, by trying every line to its end under the referee's own rulings.
    fn minimax(engine: &Engine<u64>, history: &mut History<u64>) -> i32 {
        let (mut moves, plies, mut best) = (MoveList::default(), history.plies(), -1);
        if let Some(outcome) = history.options(engine, &mut moves).unwrap() {
            return outcome.sign_for(history.position().turn);
        }
        for mv in moves.iter() {
            history.push(engine, mv);
            best = best.max(-minimax(engine, history));
            history.rewind(plies);
            if best == 1 {
                break;
            }
        }
        best
    }

    #[test]
    fn a_result_is_that_of_perfect_play_under_the_draw_rules() {
        let (mut wins, mut cut_short, mut unproved) = (0, 0, 0);
        for (id, rule) in [
            ("english", "draw.king_moves=2"),
            ("english", "draw.repetitions=2"),
            ("brazilian", "draw.endgames=[{pieces=2,moves=1}]"),
            ("suicide", "draw.repetitions=3"),
        ] {
            let overrides = ["board.size=6", "board.rows=1", "draw.no_capture_moves=3", rule].map(String::from);
            let rules = Variant::built_in(id).unwrap().with_overrides(&overrides).unwrap().rules;
            let (engine, mut rng, mut moves) = (Engine::<u64>::new(&rules), Seed(1).rng(), MoveList::default());
            let tables = Tables::build(&engine, Scope::of(3), &Services::default(), |_| {}).unwrap();
            let mut starts = Vec::new();
            slices(&rules, 3)
                .into_iter()
                .for_each(|slice| tables.for_each(slice, |&position, _| starts.push(position)));
            for _ in 0..400 {
                // Some random moves first, so that the counters are running and positions have stood before.
                let mut history = History::new(&engine, starts[rng.below(starts.len())]);
                while history.options(&engine, &mut moves).unwrap().is_none() {
                    let (turn, perfect) = (history.position().turn, minimax(&engine, &mut history));
                    let is_won = tables.probe(&rules, history.position()) != Some(Value::Draw);
                    match tables.exact_result(&engine, &mut history) {
                        Some(winner) => {
                            assert_eq!(winner.map_or(0, |side| if side == turn { 1 } else { -1 }), perfect);
                            wins += u32::from(winner.is_some());
                            cut_short += u32::from(is_won && winner.is_none());
                        }
                        None => unproved += 1,
                    }
                    history.push(&engine, &moves[rng.below(moves.len())]);
                }
            }
        }
        assert!(wins > 500 && cut_short > 500 && 10 * unproved < wins, "{wins} {cut_short} {unproved}");
    }
}
