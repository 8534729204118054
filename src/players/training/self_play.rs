//! Quick games between evaluations: those to learn from, and those that check the result.

use std::ops::Range;

use rayon::prelude::*;

use crate::game::board::{Position, Side, Word};
use crate::game::engine::{Engine, GENERAL, MoveList};
use crate::game::history::History;
use crate::players::agents::learned::SCORE_PER_LOGIT;
use crate::players::agents::{AlphaBeta, Evaluator, Limits};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::rng::{Rng, Seed};
use crate::support::services::Services;
use crate::support::stats::{Sample, logistic};

/// Many shallow games teach more than a few deep ones.
const NODES: u64 = 250;
const MAX_PLIES: usize = 400;
/// One move in this many is random while learning, so that bad positions are seen too.
const EXPLORATION: usize = 40;

/// A calm position, and the score that the side to move may expect.
pub type Example<W> = (Position<W>, f32);

struct Turn<W> {
    position: Position<W>,
    /// White's expected score by the search, unless the move was forced.
    value: Option<f32>,
    explored: bool,
}

/// Plays one game after a random opening. `sides` are White's and Black's. Returns White's score.
fn play<W: Word>(
    engine: &Engine<W>,
    services: &Services,
    sides: [&Evaluator<W>; 2],
    opening: Range<usize>,
    mut rng: Rng,
    mut turns: Option<&mut Vec<Turn<W>>>,
) -> Result<f32> {
    let opening = opening.start + rng.below(opening.len());
    let mut players = sides
        .map(|evaluator| AlphaBeta::new(evaluator.clone(), Limits::nodes(NODES), Seed(rng.bits()).rng(), services));
    let (mut history, mut moves) = (History::new(engine, engine.rules().start()), MoveList::default());
    while history.plies() < MAX_PLIES && !services.cancel.is_requested() {
        if let Some(outcome) = history.options(engine, &mut moves)? {
            return Ok(outcome.winner().map_or(0.5, |side| f32::from(u8::from(side == Side::White))));
        }
        let position = *history.position();
        let searches = history.plies() >= opening && moves.len() > 1;
        let finding =
            searches.then(|| players[position.turn as usize].analyse(engine, &mut history, &moves)).transpose()?;
        let explored = !searches || (turns.is_some() && rng.below(EXPLORATION) == 0);
        if let Some(turns) = turns.as_mut().filter(|_| history.plies() >= opening) {
            let value = finding.map(|finding| {
                for_side(logistic((finding.score as f32 / SCORE_PER_LOGIT).into()) as f32, position.turn)
            });
            turns.push(Turn { position, value, explored: explored && searches });
        }
        let mv = match finding.filter(|_| !explored) {
            Some(finding) => moves[finding.best],
            None => {
                moves.retain(|mv| mv.marks.is_empty());
                moves[rng.below(moves.len())]
            }
        };
        history.push(engine, &mv);
    }
    Ok(0.5)
}

/// Turns White's score into that of `side`, or back.
fn for_side(score: f32, side: Side) -> f32 {
    if side == Side::White { score } else { 1.0 - score }
}

/// The examples of the games with these `numbers`, or of as many of the last as fit. `lambda` is how
/// much of a position's target comes from what followed, rather than from its own search: TD(λ).
pub fn examples<W: Word>(
    engine: &Engine<W>,
    services: &Services,
    evaluator: &Evaluator<W>,
    seed: Seed,
    numbers: Range<u64>,
    lambda: f32,
    observer: &dyn Observer,
) -> Result<Vec<Example<W>>> {
    const BATCH: u64 = 2000;
    let game = |number: u64| {
        let (mut turns, mut examples) = (Vec::new(), Vec::new());
        let mut target = play(engine, services, [evaluator; 2], 2..10, seed.with(number).rng(), Some(&mut turns))?;
        for Turn { position, value, explored } in turns.into_iter().rev() {
            // What follows a random move says nothing about the position before it.
            target = value.map_or(target, |value| if explored { value } else { value + lambda * (target - value) });
            examples.extend(engine.is_calm(GENERAL, &position).then(|| (position, for_side(target, position.turn))));
        }
        observer.advanced(1);
        Ok(examples)
    };
    let mut examples = Vec::new();
    for first in numbers.clone().step_by(BATCH as usize).take_while(|_| !services.cancel.is_requested()) {
        let batch: Vec<Vec<Example<W>>> =
            (first..numbers.end.min(first + BATCH)).into_par_iter().map(game).collect::<Result<_>>()?;
        examples.drain(..examples.len().saturating_sub(super::MAX_EXAMPLES));
        examples.extend(batch.into_iter().flatten());
    }
    Ok(examples)
}

/// The points of the first evaluation against the second, over `pairs` openings from both seats.
pub fn duel<W: Word>(
    engine: &Engine<W>,
    services: &Services,
    [ours, theirs]: [&Evaluator<W>; 2],
    seed: Seed,
    pairs: u64,
) -> Result<Sample> {
    let pair = |number: u64| {
        let game = |sides| play(engine, services, sides, 4..7, seed.named("duel").with(number).rng(), None);
        Ok(game([ours, theirs])? + 1.0 - game([theirs, ours])?)
    };
    let mut points = Sample::default();
    (0..pairs)
        .into_par_iter()
        .map(pair)
        .collect::<Result<Vec<f32>>>()?
        .into_iter()
        .for_each(|pair| points.add(pair.into(), 2.0, false));
    Ok(points)
}
