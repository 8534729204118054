//! Generates openings: random lines that are distinct and not already lost.

pub mod book;
mod sensible;

pub use sensible::Opener;

use std::collections::HashSet;

use rayon::prelude::*;

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::History;
use crate::players::agents::{AlphaBeta, Evaluator, Limits, MAN, Terms};
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::rng::{Rng, Seed};
use crate::support::services::Services;

/// The search that judges an opening.
const JUDGE_NODES: u64 = 1500;
/// An opening is lost if the judge puts a side this far ahead.
const LOST: i32 = 6 * MAN / 10;
/// Lines are drawn this many at a time, so that the list does not depend on how many are wanted.
const BATCH: usize = 64;
/// After this many batches in a row with nothing usable, there is taken to be nothing more.
const BARREN_BATCHES: usize = 8;

#[derive(Clone, Debug)]
pub struct Opening<W> {
    pub start: Position<W>,
    pub moves: Vec<Move<W>>,
}

impl<W: Word> Opening<W> {
    pub fn played(&self, engine: &Engine<W>) -> History<W> {
        let mut history = History::new(engine, self.start);
        self.moves.iter().for_each(|mv| history.push(engine, mv));
        history
    }
}

/// Up to `wanted` openings of `plies` plies, and at least one. A longer list starts with a shorter
/// one. Where no line of that length will do, they are shorter, down to the start position itself.
pub fn generate<W: Word>(
    engine: &Engine<W>,
    plies: u32,
    wanted: usize,
    seed: Seed,
    cancel: &Cancel,
) -> Result<Vec<Opening<W>>> {
    let start = engine.rules().start();
    // From a set position one side may be ahead already, and an opening should keep that lead.
    let par = match engine.rules().board.start {
        Some(_) => judge(engine, History::new(engine, start))?.unwrap_or(0),
        None => 0,
    };
    for plies in (1..=plies).rev() {
        let openings = sample(engine, plies, wanted, par, seed.with(plies.into()).rng(), cancel)?;
        if !openings.is_empty() {
            return Ok(openings);
        }
    }
    Ok(vec![Opening { start, moves: Vec::new() }])
}

fn sample<W: Word>(
    engine: &Engine<W>,
    plies: u32,
    wanted: usize,
    par: i32,
    mut rng: Rng,
    cancel: &Cancel,
) -> Result<Vec<Opening<W>>> {
    let (mut openings, mut seen, mut barren) = (Vec::new(), HashSet::new(), 0);
    while openings.len() < wanted && barren < BARREN_BATCHES && !cancel.is_requested() {
        let mut fresh = Vec::new();
        for _ in 0..BATCH {
            fresh.extend(
                random_line(engine, plies, &mut rng)?.filter(|(history, _)| seen.insert(history.position().key())),
            );
        }
        let judged = fresh.into_par_iter().map(|(history, moves)| {
            let even = judge(engine, history)?.is_some_and(|score| (score - par).abs() < LOST);
            Ok(even.then(|| Opening { start: engine.rules().start(), moves }))
        });
        let even: Vec<Opening<W>> = judged.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        barren = if even.is_empty() { barren + 1 } else { 0 };
        openings.extend(even);
    }
    openings.truncate(wanted);
    Ok(openings)
}

type Line<W> = (History<W>, Vec<Move<W>>);

/// A random line in which nobody misses a capture, unless the game ends first.
fn random_line<W: Word>(engine: &Engine<W>, plies: u32, rng: &mut Rng) -> Result<Option<Line<W>>> {
    let (mut history, mut line, mut moves) =
        (History::new(engine, engine.rules().start()), Vec::new(), MoveList::default());
    for _ in 0..plies {
        if history.options(engine, &mut moves)?.is_some() {
            return Ok(None);
        }
        moves.retain(|mv| mv.marks.is_empty());
        let mv = moves[rng.below(moves.len())];
        history.push(engine, &mv);
        line.push(mv);
    }
    Ok(Some((history, line)))
}

/// The score for the side that started the game, unless the game is over.
fn judge<W: Word>(engine: &Engine<W>, mut history: History<W>) -> Result<Option<i32>> {
    let mut moves = MoveList::default();
    if history.options(engine, &mut moves)?.is_some() {
        return Ok(None);
    }
    let mut searcher = AlphaBeta::new(
        Evaluator::new(engine, &Terms::default()),
        Limits::nodes(JUDGE_NODES),
        Seed(0).rng(),
        &Services::default(),
    );
    let score = searcher.analyse(engine, &mut history, &moves)?.score;
    Ok(Some(if history.plies().is_multiple_of(2) { score } else { -score }))
}
