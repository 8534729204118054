//! Generates openings: random lines that are distinct and not already lost.

use std::collections::HashSet;

use super::Opening;
use crate::game::board::Word;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::History;
use crate::players::agents::{AlphaBeta, Evaluator, Limits, MAN, Terms};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::parallel;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judging {
    Thorough,
    /// For agents that do not look ahead, whose game costs a small part of a search: after the
    /// first openings, which are the same for all, the judge only plays out the captures.
    Quick,
}

impl Judging {
    /// So many openings, and the rest of their batch, are always judged by the full search.
    pub const ALWAYS_THOROUGH: u64 = 5000;

    fn is_quick_after(self, found: usize) -> bool {
        self == Self::Quick && found as u64 >= Self::ALWAYS_THOROUGH
    }
}

/// A list of openings, one at least. A longer list starts with a shorter one.
pub struct Generated {
    pub plies: u32,
    /// For each, the generator as it stood before drawing it. The moves would take ten times the memory.
    draws: Vec<Rng>,
}

impl Generated {
    /// Up to `wanted` openings of `plies` plies. Where no line of that length will do, they are
    /// shorter, down to the start position itself.
    pub fn new<W: Word>(
        engine: &Engine<W>,
        plies: u32,
        wanted: usize,
        seed: Seed,
        judging: Judging,
        cancel: &Cancel,
    ) -> Result<Self> {
        let judge = Judge::new(engine, judging)?;
        for plies in (1..=plies).rev() {
            let draws = judge.sample(plies, wanted, seed.with(plies.into()).rng(), cancel)?;
            if !draws.is_empty() {
                return Ok(Self { plies, draws });
            }
        }
        Ok(Self { plies: 0, draws: vec![seed.rng()] })
    }

    pub fn count(&self) -> usize {
        self.draws.len()
    }

    pub fn opening<W: Word>(&self, engine: &Engine<W>, index: usize) -> Result<Opening<W>> {
        let (_, moves) = random_line(engine, self.plies, &mut self.draws[index].clone())?
            .ok_or_else(|| Error::failure("an opening could not be drawn again"))?;
        Ok(Opening { start: engine.rules().start(), moves })
    }
}

struct Judge<'a, W> {
    engine: &'a Engine<W>,
    judging: Judging,
    evaluator: Evaluator<W>,
    services: Services,
    /// From a set position one side may be ahead already, and an opening should keep that lead.
    par: i32,
}

impl<'a, W: Word> Judge<'a, W> {
    fn new(engine: &'a Engine<W>, judging: Judging) -> Result<Self> {
        let evaluator = Evaluator::new(engine, &Terms::default());
        let mut judge = Self { engine, judging, evaluator, services: Services::default(), par: 0 };
        if engine.rules().board.start.is_some() {
            let start = History::new(engine, engine.rules().start());
            judge.par = judge.score(start, Limits::nodes(JUDGE_NODES))?.unwrap_or(0);
        }
        Ok(judge)
    }

    fn sample(&self, plies: u32, wanted: usize, mut rng: Rng, cancel: &Cancel) -> Result<Vec<Rng>> {
        let (mut draws, mut seen, mut barren) = (Vec::new(), HashSet::new(), 0);
        while draws.len() < wanted && barren < BARREN_BATCHES && !cancel.is_requested() {
            let mut fresh = Vec::with_capacity(BATCH);
            for _ in 0..BATCH {
                let (draw, line) = (rng.clone(), random_line(self.engine, plies, &mut rng)?);
                let is_new = |(history, _): &Line<W>| seen.insert(history.position().key());
                fresh.extend(line.filter(is_new).map(|(history, _)| (draw, history)));
            }
            let is_quick = self.judging.is_quick_after(draws.len());
            let limits = Limits { depth: is_quick.then_some(1), ..Limits::nodes(JUDGE_NODES) };
            let is_even = |(_, history): &(Rng, History<W>)| {
                Ok(self.score(history.clone(), limits)?.is_some_and(|score| (score - self.par).abs() < LOST))
            };
            // A batch of quick judgements takes less time than waking another thread.
            let verdicts = if is_quick { fresh.iter().map(is_even).collect() } else { parallel::map(&fresh, is_even) }?;
            let even: Vec<Rng> =
                fresh.into_iter().zip(verdicts).filter_map(|((draw, _), is_even)| is_even.then_some(draw)).collect();
            barren = if even.is_empty() { barren + 1 } else { 0 };
            draws.extend(even);
        }
        draws.truncate(wanted);
        Ok(draws)
    }

    /// The score for the side that started the game, unless the game is over.
    fn score(&self, mut history: History<W>, limits: Limits) -> Result<Option<i32>> {
        let mut moves = MoveList::default();
        if history.options(self.engine, &mut moves)?.is_some() {
            return Ok(None);
        }
        let mut searcher = AlphaBeta::new(self.evaluator.clone(), limits, Seed(0).rng(), &self.services);
        let score = searcher.analyse(self.engine, &mut history, &moves)?.score;
        Ok(Some(if history.plies().is_multiple_of(2) { score } else { -score }))
    }
}

type Line<W> = (History<W>, Vec<Move<W>>);

/// A random line in which nobody misses a capture, unless the game ends first.
fn random_line<W: Word>(engine: &Engine<W>, plies: u32, rng: &mut Rng) -> Result<Option<Line<W>>> {
    let (mut history, mut moves) = (History::new(engine, engine.rules().start()), MoveList::default());
    let mut line = Vec::with_capacity(plies as usize);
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
