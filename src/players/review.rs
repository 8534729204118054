//! Finds the mistakes in a game, and gives the reason for a move.

use std::ops::RangeInclusive;

use super::agents::learned::{SCORE_PER_LOGIT, expected_score};
use super::agents::{AlphaBeta, Evaluator, Limits, MAN, Terms};
use super::named;
use crate::game::board::{Position, Side, Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, General, Move, MoveList};
use crate::game::history::{History, Outcome};
use crate::game::notation::move_text;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::parallel;
use crate::support::rng::Seed;
use crate::support::services::Services;

/// A move is a mistake if it costs this much of the expected score.
pub const LEAST_LOSS: f64 = 0.1;
const GLANCE_NODES: u64 = 5000;
const SHALLOW_NODES: u64 = 30_000;
/// A move that comes near to being a mistake, and its rival, each get a search of this size.
const DEEP_NODES: u64 = 150_000;

pub struct Mistake {
    /// From 1.
    pub ply: usize,
    /// As on a scoresheet.
    pub move_number: usize,
    pub side: Side,
    pub played: String,
    /// How the opponent takes advantage of it.
    pub refutation: Vec<String>,
    pub better: String,
    /// What follows the better move.
    pub line: Vec<String>,
    pub loss: f64,
}

pub struct Review {
    /// White's expected score after each ply.
    pub course: Vec<f64>,
    pub mistakes: Vec<Mistake>,
}

/// Reviews the legal `moves` from `start`, with the evaluation of `club`, which it trains if need be.
pub fn review(
    variant: &Variant,
    (start, moves): (&Position<Wide>, &[Move<Wide>]),
    services: &Services,
    observer: &dyn Observer,
) -> Result<Review> {
    with_word!(variant.rules.geometry(), W => {
        let engine = &Engine::<W>::new(&variant.rules);
        let reviewer = Reviewer::new(engine, variant, services, observer)?;
        observer.started(0, moves.len() as u64);
        reviewer.game(start.cast(), &moves.iter().map(|mv| mv.cast()).collect::<Vec<Move<W>>>(), observer)
    })
}

pub struct Reviewer<'a, W> {
    engine: &'a Engine<W>,
    evaluator: Evaluator<W>,
    services: &'a Services,
}

impl<'a, W: Word> Reviewer<'a, W> {
    pub fn new(
        engine: &'a Engine<W>,
        variant: &Variant,
        services: &'a Services,
        observer: &dyn Observer,
    ) -> Result<Self> {
        Ok(Self { engine, evaluator: named::club_evaluator(engine, variant, services, observer)?, services })
    }

    /// Whether `played` is a mistake, by searches short enough for thousands of moves. `None` if it could not be
    /// one, since it was forced or the game was already decided.
    pub fn glance(&self, position: Position<W>, played: Move<W>) -> Result<Option<bool>> {
        let (mut history, mut moves) = (History::new(self.engine, position), MoveList::default());
        if history.options(self.engine, &mut moves)?.is_some() || moves.len() < 2 {
            return Ok(None);
        }
        let (best, possible) = self.best(&mut history, &moves, GLANCE_NODES)?;
        if !(LEAST_LOSS..=1.0 - LEAST_LOSS).contains(&possible) {
            return Ok(None);
        }
        let mut score = |mv: Move<W>| self.best(&mut history, &[mv], GLANCE_NODES / 2).map(|(_, score)| score);
        Ok(Some(best != played && score(best)? - score(played)? >= LEAST_LOSS))
    }

    fn game(&self, start: Position<W>, moves: &[Move<W>], observer: &dyn Observer) -> Result<Review> {
        /// So many plies are assessed at once, each with its own copy of the game so far.
        const BATCH: usize = 32;
        let mut history = History::new(self.engine, start);
        let mut review = Review { course: Vec::new(), mistakes: Vec::new() };
        for batch in moves.chunks(BATCH) {
            let mut turns = Vec::new();
            for (ply, &played) in (review.course.len() + 1..).zip(batch) {
                // People play on past a draw that nobody claims.
                if history.ruling(self.engine).is_some() {
                    history = History::new(self.engine, *history.position());
                }
                turns.push((ply, history.clone(), played));
                history.push(self.engine, &played);
            }
            let assessed = parallel::map(&turns, |(ply, history, played)| {
                self.assess(*ply, history.clone(), *played).inspect(|_| observer.advanced(1))
            })?;
            for (score, mistake) in assessed {
                review.course.push(score);
                review.mistakes.extend(mistake);
            }
            self.services.cancel.check()?;
        }
        Ok(review)
    }

    fn searcher(&self, nodes: u64) -> AlphaBeta<W> {
        AlphaBeta::new(self.evaluator.clone(), Limits::nodes(nodes), Seed(1).rng(), self.services)
    }

    /// The best of `moves`, and the score that its player may expect.
    fn best(&self, history: &mut History<W>, moves: &[Move<W>], nodes: u64) -> Result<(Move<W>, f64)> {
        let result = self.searcher(nodes).analyse(self.engine, history, moves)?;
        Ok((moves[result.best], expected_score(result.score as f32 / SCORE_PER_LOGIT).into()))
    }

    /// White's expected score after `played`, and the mistake if it is one.
    fn assess(&self, ply: usize, mut history: History<W>, played: Move<W>) -> Result<(f64, Option<Mistake>)> {
        let (side, mut others) = (history.position().turn, MoveList::default());
        let for_white = |score: f64| if side == Side::White { score } else { 1.0 - score };
        self.engine.generate(history.position(), &mut others);
        others.check()?;
        others.retain(|mv| *mv != played);
        let (_, score) = self.best(&mut history, &[played], SHALLOW_NODES)?;
        if others.is_empty() || self.best(&mut history, &others, SHALLOW_NODES)?.1 - score < LEAST_LOSS / 2.0 {
            return Ok((for_white(score), None));
        }
        let (better, _) = self.best(&mut history, &others, DEEP_NODES)?;
        let [(_, score), (_, possible)] =
            [self.best(&mut history, &[played], DEEP_NODES)?, self.best(&mut history, &[better], DEEP_NODES)?];
        let loss = possible - score;
        if loss < LEAST_LOSS {
            return Ok((for_white(score), None));
        }
        let from = |first| Line::from(self.engine, &history, first, &mut self.searcher(DEEP_NODES));
        let (Line { first: played, rest: refutation, .. }, Line { first: better, rest: line, .. }) =
            (from(played)?, from(better)?);
        // A game from a position may open with the second half of move 1.
        let move_number = ply / 2 + usize::from(ply % 2 == 1 || side == self.engine.rules().board.first);
        Ok((for_white(score), Some(Mistake { ply, move_number, side, played, refutation, better, line, loss })))
    }
}

const HINT_NODES: u64 = 100_000;
/// For each move of the line that follows a hint.
const LINE_NODES: u64 = 30_000;

/// The first of these that holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    OnlyMove,
    WinsGame,
    /// The opponent loses this many more pieces than the player.
    WinsPieces(u64),
    Crowns,
    /// Every other move is worse by most of a man.
    OthersLose,
    /// Even the best move loses pieces, or the game.
    LeastHarm,
    Position,
}

pub struct Advice {
    pub mv: String,
    pub reason: Reason,
    /// What follows the move.
    pub line: Vec<String>,
}

/// `legal` is not empty. It needs no training, so that a hint comes at once.
pub fn advise<W: Word>(
    engine: &Engine<W>,
    history: &mut History<W>,
    legal: &[Move<W>],
    services: &Services,
) -> Result<Advice> {
    let best = hinter(engine, HINT_NODES, services).analyse(engine, history, legal)?.best;
    justify(engine, history, legal, legal[best], services)
}

fn hinter<W: Word>(engine: &Engine<W>, nodes: u64, services: &Services) -> AlphaBeta<W> {
    AlphaBeta::new(Evaluator::new(engine, &Terms::default()), Limits::nodes(nodes), Seed(1).rng(), services)
}

/// Why `best` is the best of the `legal` moves.
pub fn justify<W: Word>(
    engine: &Engine<W>,
    history: &History<W>,
    legal: &[Move<W>],
    best: Move<W>,
    services: &Services,
) -> Result<Advice> {
    let others: Vec<Move<W>> = legal.iter().copied().filter(|mv| *mv != best).collect();
    let line = Line::from(engine, history, best, &mut hinter(engine, LINE_NODES, services))?;
    let score = |moves: &[Move<W>]| -> Result<i32> {
        Ok(hinter(engine, HINT_NODES, services).analyse(engine, &mut history.clone(), moves)?.score)
    };
    let (now, side) = (*history.position(), history.position().turn);
    let winner = line.outcome.and_then(|outcome| outcome.winner());
    let gain = lead(&line.end, side) - lead(&now, side);
    let kings = |position: &Position<W>| (position.pieces(side) & position.kings).count();
    let reason = match () {
        () if others.is_empty() => Reason::OnlyMove,
        () if winner == Some(side) => Reason::WinsGame,
        () if winner.is_none() && gain > 0 => Reason::WinsPieces(gain.unsigned_abs()),
        () if winner.is_none() && gain == 0 && kings(&line.end) > kings(&now) => Reason::Crowns,
        () if score(&[best])? - score(&others)? > MAN * 2 / 3 => Reason::OthersLose,
        () if winner.is_some() || gain < 0 => Reason::LeastHarm,
        () => Reason::Position,
    };
    Ok(Advice { mv: line.first, reason, line: line.rest })
}

fn lead<W: Word>(position: &Position<W>, side: Side) -> i64 {
    i64::from(position.pieces(side).count()) - i64::from(position.pieces(!side).count())
}

/// Between these lengths a line ends once neither side can capture.
const LINE_PLIES: RangeInclusive<usize> = 5..=16;

/// A move, and the best play that follows it.
struct Line<W> {
    first: String,
    rest: Vec<String>,
    end: Position<W>,
    outcome: Option<Outcome>,
}

impl<W: Word> Line<W> {
    /// `searcher` plays both sides after `first`.
    fn from(engine: &Engine<W>, game: &History<W>, first: Move<W>, searcher: &mut AlphaBeta<W>) -> Result<Self> {
        let (mut history, mut moves, mut texts, mut next) = (game.clone(), MoveList::default(), Vec::new(), first);
        loop {
            texts.push(move_text::text(engine, history.position(), &next));
            history.push(engine, &next);
            let (end, outcome) = (*history.position(), history.options(engine, &mut moves)?);
            let is_settled = engine.is_calm(General, &end) && engine.is_calm(General, &end.passed());
            if outcome.is_some() || texts.len() >= *if is_settled { LINE_PLIES.start() } else { LINE_PLIES.end() } {
                return Ok(Self { first: texts.remove(0), rest: texts, end, outcome });
            }
            next = moves[if moves.len() > 1 { searcher.analyse(engine, &mut history, &moves)?.best } else { 0 }];
        }
    }
}
