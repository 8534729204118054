//! A move, and the best play that follows it.

use std::ops::RangeInclusive;

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, GENERAL, Move, MoveList};
use crate::game::history::{History, Outcome};
use crate::game::notation::move_text;
use crate::players::agents::AlphaBeta;
use crate::support::error::Result;

/// Between these lengths a line ends once neither side can capture.
const PLIES: RangeInclusive<usize> = 5..=16;

pub struct Line<W> {
    pub first: String,
    pub rest: Vec<String>,
    pub end: Position<W>,
    pub outcome: Option<Outcome>,
}

impl<W: Word> Line<W> {
    /// `searcher` plays both sides after `first`.
    pub fn from(engine: &Engine<W>, game: &History<W>, first: Move<W>, searcher: &mut AlphaBeta<W>) -> Result<Self> {
        let (mut history, mut moves, mut texts, mut next) = (game.clone(), MoveList::default(), Vec::new(), first);
        loop {
            texts.push(move_text::text(engine, history.position(), &next));
            history.push(engine, &next);
            let (end, outcome) = (*history.position(), history.options(engine, &mut moves)?);
            let is_settled = engine.is_calm(GENERAL, &end) && engine.is_calm(GENERAL, &end.passed());
            if outcome.is_some() || texts.len() >= *if is_settled { PLIES.start() } else { PLIES.end() } {
                return Ok(Self { first: texts.remove(0), rest: texts, end, outcome });
            }
            next = moves[if moves.len() > 1 { searcher.analyse(engine, &mut history, &moves)?.best } else { 0 }];
        }
    }
}
