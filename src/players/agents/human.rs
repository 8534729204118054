//! Players that err as people do: they look a short way ahead, sometimes not at all, miss some kinds of
//! capture more than others, and judge positions roughly. The rates are a model, with no data behind them.

use super::agent::{Agent, Fault};
use super::handmade::{Handmade, Terms};
use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::{History, Outcome};
use crate::support::rng::{Rng, Seed};

/// Chances are in thousandths.
#[derive(Clone, Copy, Debug)]
pub struct ErrorModel {
    /// The plies that it looks ahead, and then to the end of an exchange.
    horizon: u32,
    /// Its chance of moving without a thought for the reply, which is how pieces hang.
    hasty: u64,
    /// Its chance of overlooking, a move ahead, a jump forward over a neighbour.
    misses_plain: u64,
    misses_backward: u64,
    /// The same for a flying king's capture from afar.
    misses_distant: u64,
    /// How far its judgement of a move strays, in hundredths of a man. This hides the small gains that
    /// lead to a win in an ending, so it may fail to convert one.
    noise: usize,
}

impl ErrorModel {
    pub const CHILD: Self =
        Self { horizon: 1, hasty: 200, misses_plain: 100, misses_backward: 400, misses_distant: 450, noise: 30 };
    pub const CASUAL: Self =
        Self { horizon: 3, hasty: 30, misses_plain: 20, misses_backward: 100, misses_distant: 150, noise: 8 };

    /// With every kind of mistake `factor` times as likely.
    pub fn scaled(self, factor: u64) -> Self {
        let [hasty, misses_plain, misses_backward, misses_distant] =
            [self.hasty, self.misses_plain, self.misses_backward, self.misses_distant].map(|chance| chance * factor);
        Self { hasty, misses_plain, misses_backward, misses_distant, ..self }
    }
}

const WON: i32 = 30_000;
/// The most positions that it looks at for one candidate, however many captures a board offers.
const MAX_NODES: u32 = 2000;
/// A capture that is on the board now is overlooked this many times less often than one a move ahead.
const IMMEDIATE_CAPTURE_FACTOR: u64 = 3;

pub struct Human<W> {
    model: ErrorModel,
    evaluation: Handmade<W>,
    rng: Rng,
    /// Decides what it overlooks in this turn, so that it misses a capture in every line or in none.
    attention: Seed,
    nodes_left: u32,
    moves: MoveList<W>,
}

impl<W: Word> Human<W> {
    pub fn new(engine: &Engine<W>, model: ErrorModel, rng: Rng) -> Self {
        let evaluation = Handmade::new(engine, &Terms::default());
        Self { model, evaluation, rng, attention: Seed(0), nodes_left: 0, moves: MoveList::default() }
    }

    /// Whether it notices the first jump of `mv`, or that it may huff. A quiet move is always seen.
    /// It misses them `factor` times less often than usual.
    fn sees(&self, engine: &Engine<W>, position: &Position<W>, mv: &Move<W>, factor: u64) -> bool {
        let geometry = engine.geometry();
        let notices = |what: Seed, misses: u64| what.0 % (1000 * factor) >= misses;
        if mv.huffed.is_some_and(|square| !notices(self.attention.with(square.into()), 2 * self.model.misses_plain)) {
            return false;
        }
        let (column, row) = geometry.cell(mv.from);
        let distance =
            |victim: &u8| (geometry.cell(*victim).0 - column).abs().max((geometry.cell(*victim).1 - row).abs());
        let Some(nearest) = mv.victims().squares().min_by_key(distance) else { return true };
        let is_backward = geometry.rank(nearest, position.turn) < geometry.rank(mv.from, position.turn);
        let misses = match position.kings.has(mv.from) {
            true if distance(&nearest) > 1 => self.model.misses_distant,
            false if is_backward => self.model.misses_backward,
            _ => self.model.misses_plain,
        };
        notices(self.attention.with(mv.from.into()).with(nearest.into()), misses)
    }

    /// What `position` seems worth to its mover, by alpha-beta over the lawful moves that are noticed.
    fn search(&mut self, engine: &Engine<W>, position: &Position<W>, depth: u32, [mut alpha, beta]: [i32; 2]) -> i32 {
        let start = self.moves.len();
        engine.generate(position, &mut self.moves);
        if self.moves.len() == start {
            return (WON + depth as i32) * Outcome::without_moves(engine.rules(), position).sign_for(position.turn);
        }
        let legal = self.moves.split_off(start);
        let is_due = legal.iter().all(|mv| (mv.taken | mv.marks).any());
        let mut best = (depth == 0 && !is_due).then(|| self.evaluation.score(engine, position));
        for mv in legal.iter().filter(|mv| mv.marks.is_empty() && (depth > 0 || mv.taken.any())) {
            alpha = alpha.max(best.unwrap_or(alpha));
            if alpha >= beta || self.nodes_left == 0 {
                break;
            }
            if self.sees(engine, position, mv, 1) {
                self.nodes_left -= 1;
                let score = -self.search(engine, &engine.play(position, mv), depth.saturating_sub(1), [-beta, -alpha]);
                best = best.max(Some(score));
            }
        }
        best.unwrap_or_else(|| self.evaluation.score(engine, position))
    }

    /// The places of the moves that it chooses among. Having seen a capture that is due, it keeps the rules.
    fn candidates(&self, engine: &Engine<W>, position: &Position<W>, moves: &[Move<W>]) -> Vec<usize> {
        let among = |wanted: &dyn Fn(&Move<W>) -> bool| {
            (0..moves.len()).filter(|&place| wanted(&moves[place])).collect::<Vec<_>>()
        };
        let is_seen = |mv: &Move<W>| self.sees(engine, position, mv, IMMEDIATE_CAPTURE_FACTOR);
        // Where the rules leave it nothing else, the opponent points the capture out.
        let choices = [among(&|mv| is_seen(mv) && mv.marks.is_empty()), among(&is_seen), among(&|_| true)];
        choices.into_iter().find(|places| !places.is_empty()).unwrap_or_default()
    }
}

impl<W: Word> Agent<W> for Human<W> {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        let (position, ErrorModel { horizon, hasty, noise, .. }) = (*history.position(), self.model);
        self.attention = Seed(self.rng.bits());
        let is_hasty = (self.rng.below(1000) as u64) < hasty;
        let mut best = (i32::MIN, 0);
        for place in self.candidates(engine, &position, moves) {
            // A player who has not seen the capture does not see the huff coming either.
            let next = engine.play(&position, &Move { marks: W::EMPTY, ..moves[place] });
            self.nodes_left = if is_hasty { 0 } else { MAX_NODES };
            let score = -self.search(engine, &next, horizon - 1, [-2 * WON, 2 * WON]);
            best = best.max((score + self.rng.below(2 * noise + 1) as i32, place));
        }
        Ok(self.moves.check().map(|()| best.1)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::config::Variant;
    use crate::game::notation::fen;

    /// In how many of 2,000 turns a child with the move in `fen` makes no capture.
    fn missed(fen: &str) -> usize {
        let rules = Variant::built_in("international").unwrap().set("capture.huffing", "true").unwrap().rules;
        let (engine, mut moves) = (Engine::<u64>::new(&rules), MoveList::default());
        let mut history = History::new(&engine, fen::parse(&rules, fen).unwrap().cast());
        engine.generate(history.position(), &mut moves);
        let mut child = Human::new(&engine, ErrorModel::CHILD, Seed(1).rng());
        (0..2000).filter(|_| moves[child.choose(&engine, &mut history, &moves).unwrap()].taken.is_empty()).count()
    }

    #[test]
    fn backward_and_distant_captures_are_missed_more_than_plain_ones() {
        let [plain, backward, distant] = ["W:W28,46:B22,1", "W:W28,46:B33,1", "W:WK46,50:B19,1"].map(missed);
        assert!(
            (30..110).contains(&plain) && backward > 2 * plain && distant > 2 * plain,
            "{plain} {backward} {distant}"
        );
        assert!(backward.max(distant) < 400);
    }
}
