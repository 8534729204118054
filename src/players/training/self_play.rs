//! Quick games between evaluations: those to learn from, and those that check the result.

use std::ops::Range;

use crate::game::board::{Position, Side, Word};
use crate::game::engine::{Engine, General, MoveList};
use crate::game::history::History;
use crate::players::agents::learned::{SCORE_PER_LOGIT, expected_score};
use crate::players::agents::{AlphaBeta, Evaluator, Limits};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::parallel;
use crate::support::rng::{Rng, Seed};
use crate::support::services::Services;
use crate::support::stats::Sample;

const MAX_PLIES: usize = 400;
/// One move in this many is random while learning, so that bad positions are seen too.
const EXPLORATION: usize = 40;
/// A game to learn from stops after this many searches in a row give one side a decisive score.
const ADJUDICATION_SEARCHES: u32 = 4;
/// An expected score of about 99%.
const ADJUDICATION_SCORE: i32 = 900;
/// One in this many is played out all the same, so that finishing is learned too.
const PLAYED_OUT: usize = 8;
const TEST_NODES: u64 = 100;

#[derive(Clone, Copy)]
pub struct Example<W> {
    /// A calm position.
    pub position: Position<W>,
    /// The score that the side to move may expect.
    pub target: f32,
}

struct Turn<W> {
    position: Position<W>,
    /// White's expected score by the search, unless the move was forced.
    value: Option<f32>,
    explored: bool,
}

/// Turns White's score into that of `side`, or back.
fn for_side(score: f32, side: Side) -> f32 {
    if side == Side::White { score } else { 1.0 - score }
}

#[derive(Clone, Copy)]
pub struct SelfPlay<'a, W> {
    pub engine: &'a Engine<W>,
    pub services: &'a Services,
    pub seed: Seed,
}

impl<W: Word> SelfPlay<'_, W> {
    /// Plays one game after a random opening, and returns White's score. `players` are White and Black,
    /// or one for both. With `turns` it is a game to learn from.
    fn play(
        &self,
        players: &mut [AlphaBeta<W>],
        opening: Range<usize>,
        mut rng: Rng,
        mut turns: Option<&mut Vec<Turn<W>>>,
    ) -> Result<f32> {
        let (engine, opening) = (self.engine, opening.start + rng.below(opening.len()));
        let (mut history, mut moves) = (History::new(engine, engine.rules().start()), MoveList::default());
        let (may_stop, mut sure_searches) = (turns.is_some() && rng.below(PLAYED_OUT) > 0, 0);
        while history.plies() < MAX_PLIES && !self.services.cancel.is_requested() {
            if let Some(outcome) = history.options(engine, &mut moves)? {
                return Ok(outcome.winner().map_or(0.5, |side| f32::from(u8::from(side == Side::White))));
            }
            let position = *history.position();
            let (searches, player) =
                (history.plies() >= opening && moves.len() > 1, position.turn as usize % players.len());
            let result = searches.then(|| players[player].analyse(engine, &mut history, &moves)).transpose()?;
            let explored = !searches || (turns.is_some() && rng.below(EXPLORATION) == 0);
            let value =
                result.map(|result| for_side(expected_score(result.score as f32 / SCORE_PER_LOGIT), position.turn));
            if let Some(turns) = turns.as_mut().filter(|_| history.plies() >= opening) {
                turns.push(Turn { position, value, explored: explored && searches });
            }
            if let Some((result, value)) = result.zip(value) {
                sure_searches = if result.score.abs() > ADJUDICATION_SCORE { sure_searches + 1 } else { 0 };
                if may_stop && sure_searches >= ADJUDICATION_SEARCHES {
                    return Ok(value);
                }
            }
            let mv = match result.filter(|_| !explored) {
                Some(result) => moves[result.best],
                None => {
                    moves.retain(|mv| mv.marks.is_empty());
                    moves[rng.below(moves.len())]
                }
            };
            history.push(engine, &mv);
        }
        Ok(0.5)
    }

    fn player(&self, evaluator: &Evaluator<W>, nodes: u64, rng: &mut Rng) -> AlphaBeta<W> {
        AlphaBeta::new(evaluator.clone(), Limits::nodes(nodes), Seed(rng.bits()).rng(), self.services)
    }

    /// The examples of the games with these `numbers`. `lambda` is how much of a position's target comes
    /// from what followed, rather than from its own search: TD(λ).
    pub fn examples(
        &self,
        evaluator: &Evaluator<W>,
        numbers: Range<u64>,
        nodes: u64,
        lambda: f32,
        observer: &dyn Observer,
    ) -> Result<Vec<Example<W>>> {
        let game = |number: u64| {
            let (mut rng, mut turns, mut examples) = (self.seed.with(number).rng(), Vec::new(), Vec::new());
            let mut target = self.play(&mut [self.player(evaluator, nodes, &mut rng)], 2..10, rng, Some(&mut turns))?;
            for Turn { position, value, explored } in turns.into_iter().rev() {
                // What follows a random move says nothing about the position before it.
                target = value.map_or(target, |value| if explored { value } else { value + lambda * (target - value) });
                let is_calm = self.engine.is_calm(General, &position);
                examples.extend(is_calm.then(|| Example { position, target: for_side(target, position.turn) }));
            }
            observer.advanced(1);
            Ok(examples)
        };
        Ok(parallel::map(&Vec::from_iter(numbers), |&number| game(number))?.concat())
    }

    /// The points of the first evaluation against the second, over `pairs` openings from both seats.
    pub fn test_match(&self, [ours, theirs]: [&Evaluator<W>; 2], pairs: u64) -> Result<Sample> {
        let pair = |number: u64| {
            let game = |sides: [&Evaluator<W>; 2]| {
                let mut rng = self.seed.named("duel").with(number).rng();
                self.play(&mut sides.map(|side| self.player(side, TEST_NODES, &mut rng)), 4..7, rng, None)
            };
            Ok(game([ours, theirs])? + 1.0 - game([theirs, ours])?)
        };
        let mut points = Sample::default();
        for pair in parallel::tabulate::<f32>(pairs as usize, |number| pair(number as u64))? {
            points.add(pair.into(), 2.0, false);
        }
        Ok(points)
    }
}
