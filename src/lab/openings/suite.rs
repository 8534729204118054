//! Makes an opening suite for any rules, from random lines that the evaluation of `club` judges.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::Opening;
use crate::game::board::{Position, Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::History;
use crate::players::agents::learned::{SCORE_PER_LOGIT, expected_score};
use crate::players::agents::{AlphaBeta, Evaluator, Limits};
use crate::players::named;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::parallel;
use crate::support::rng::{Rng, Seed};
use crate::support::services::Services;
use crate::support::text::{counted, grouped};

/// The score that the side which is ahead may expect.
pub const BALANCED: RangeInclusive<f32> = 0.5..=0.55;
pub const UNEVEN: RangeInclusive<f32> = 0.65..=0.8;
/// A short search throws out the lines that miss those ranges by more than the margin, and a long one judges the rest.
const SCREENING_NODES: u64 = 500;
const SCREENING_MARGIN: f32 = 0.05;
const JUDGING_NODES: u64 = 20_000;
/// Unless the user sets their length, lines get longer once those of one length run out.
const USUAL_PLIES: RangeInclusive<u32> = 6..=30;
const BATCH: usize = 256;
/// Lines are taken to have run out after so many batches in a row with no new opening.
const BARREN_BATCHES: u32 = 40;

pub struct Request {
    pub count: usize,
    pub plies: Option<u32>,
    pub is_uneven: bool,
    pub seed: u64,
}

/// Openings that all lead to different positions, in which the game goes on and no capture is due.
pub fn make(
    variant: &Variant,
    request: &Request,
    services: &Services,
    observer: &dyn Observer,
) -> Result<Vec<Opening<Wide>>> {
    let suite = with_word!(variant.rules.geometry(), W => {
        let engine = &Engine::<W>::new(&variant.rules);
        let evaluator = named::club_evaluator(engine, variant, services, observer)?;
        observer.started(0, request.count as u64);
        Maker { engine, evaluator, request, services }.suite(observer)?
    });
    if suite.len() < request.count {
        let (kind, found) = (if request.is_uneven { "uneven opening" } else { "balanced opening" }, suite.len() as u64);
        let length = request.plies.map(|plies| format!(" of {plies} plies")).unwrap_or_default();
        let message = format!(
            "{} has only about {}{length}, not {}",
            variant.id,
            counted(found, kind),
            grouped(request.count as u64)
        );
        return Err(Error::input(message).help("ask for a smaller --count, or other --plies"));
    }
    Ok(suite)
}

struct Maker<'a, W> {
    engine: &'a Engine<W>,
    evaluator: Evaluator<W>,
    request: &'a Request,
    services: &'a Services,
}

impl<W: Word> Maker<'_, W> {
    fn suite(&self, observer: &dyn Observer) -> Result<Vec<Opening<Wide>>> {
        let (mut suite, mut seen, mut rng) = (Vec::new(), HashSet::new(), Seed(self.request.seed).rng());
        for plies in self.request.plies.map_or(USUAL_PLIES, |plies| plies..=plies).step_by(2) {
            let mut barren = 0;
            while barren < BARREN_BATCHES && suite.len() < self.request.count {
                self.services.cancel.check()?;
                let mut lines = Vec::new();
                for _ in 0..BATCH {
                    let line = self.random_line(plies, &mut rng)?;
                    lines.extend(line.filter(|(_, end)| seen.insert(end.repetition_key())).map(|(line, _)| line));
                }
                let verdicts = parallel::map(&lines, |line| self.suits(line))?;
                let suited =
                    lines.iter().zip(verdicts).filter(|&(_, suits)| suits).take(self.request.count - suite.len());
                let before = suite.len();
                suite.extend(suited.map(|(line, _)| Opening {
                    start: line.start.cast(),
                    moves: line.moves.iter().map(Move::cast).collect(),
                }));
                barren = if suite.len() == before { barren + 1 } else { 0 };
                observer.advanced((suite.len() - before) as u64);
            }
        }
        // A short match then gets a fair sample of all the lengths.
        rng.shuffle(&mut suite);
        Ok(suite)
    }

    /// A line in which nobody misses a capture, with the position at its end, if that is quiet.
    fn random_line(&self, plies: u32, rng: &mut Rng) -> Result<Option<(Opening<W>, Position<W>)>> {
        let mut line = Opening { start: self.engine.rules().start(), moves: Vec::new() };
        let (mut history, mut moves) = (History::new(self.engine, line.start), MoveList::default());
        while history.options(self.engine, &mut moves)?.is_none() {
            if history.plies() == plies as usize {
                return Ok(moves.iter().all(|mv| mv.taken.is_empty()).then(|| (line, *history.position())));
            }
            moves.retain(|mv| mv.marks.is_empty());
            let Some(&mv) = moves.get(rng.below(moves.len())) else { break };
            history.push(self.engine, &mv);
            line.moves.push(mv);
        }
        Ok(None)
    }

    fn suits(&self, line: &Opening<W>) -> Result<bool> {
        let wanted = if self.request.is_uneven { UNEVEN } else { BALANCED };
        let (mut history, mut moves) = (line.played(self.engine), MoveList::default());
        history.options(self.engine, &mut moves)?;
        let mut is_within = |nodes: u64, margin: f32| -> Result<bool> {
            let mut search = AlphaBeta::new(self.evaluator.clone(), Limits::nodes(nodes), Seed(1).rng(), self.services);
            let lead = search.analyse(self.engine, &mut history, &moves)?.score.abs();
            Ok((wanted.start() - margin..=wanted.end() + margin)
                .contains(&expected_score(lead as f32 / SCORE_PER_LOGIT)))
        };
        Ok(is_within(SCREENING_NODES, SCREENING_MARGIN)? && is_within(JUDGING_NODES, 0.0)?)
    }
}
