//! The best move in a position, and why.

use super::line::Line;
use crate::game::board::{Position, Side, Word};
use crate::game::engine::{Engine, Move};
use crate::game::history::History;
use crate::players::agents::{AlphaBeta, Evaluator, Limits, MAN, Terms};
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::services::Services;

const NODES: u64 = 100_000;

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
    let evaluator = Evaluator::new(engine, &Terms::default());
    let searcher = || AlphaBeta::new(evaluator.clone(), Limits::nodes(NODES), Seed(1).rng(), services);
    let (best, mut others) = (searcher().analyse(engine, history, legal)?, legal.to_vec());
    let line = Line::from(engine, history, others.remove(best.best), &mut searcher())?;
    let (now, side) = (*history.position(), history.position().turn);
    let winner = line.outcome.and_then(|outcome| outcome.winner());
    let gain = lead(&line.end, side) - lead(&now, side);
    let kings = |position: &Position<W>| (position.pieces(side) & position.kings).count();
    let reason = match () {
        () if others.is_empty() => Reason::OnlyMove,
        () if winner == Some(side) => Reason::WinsGame,
        () if winner.is_none() && gain > 0 => Reason::WinsPieces(gain.unsigned_abs()),
        () if winner.is_none() && gain == 0 && kings(&line.end) > kings(&now) => Reason::Crowns,
        () if best.score - searcher().analyse(engine, history, &others)?.score > MAN * 2 / 3 => Reason::OthersLose,
        () if winner.is_some() || gain < 0 => Reason::LeastHarm,
        () => Reason::Position,
    };
    Ok(Advice { mv: line.first, reason, line: line.rest })
}

fn lead<W: Word>(position: &Position<W>, side: Side) -> i64 {
    i64::from(position.pieces(side).count()) - i64::from(position.pieces(!side).count())
}
