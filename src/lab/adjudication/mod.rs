//! Ends games before the rules do. A tournament goes by the scores that its agents report, and by endgame tables.

mod material;

pub use material::adjudicate;

use super::record::Grounds;
use super::spec::Adjudication;
use crate::game::board::{Side, Word};
use crate::game::engine::Engine;
use crate::game::history::{History, Outcome, Termination};
use crate::players::endgame::Tables;

/// For how many of its latest moves in a row one side has reported each state of the game.
#[derive(Clone, Copy, Default)]
struct Streaks {
    losing: u32,
    winning: u32,
    level: u32,
}

/// Follows one game of a tournament.
pub struct Adjudicator<'a> {
    settings: Adjudication,
    tables: Option<&'a Tables>,
    /// By side.
    streaks: [Streaks; 2],
}

impl<'a> Adjudicator<'a> {
    pub fn new(settings: Adjudication, tables: Option<&'a Tables>) -> Self {
        Self { settings, tables, streaks: Default::default() }
    }

    /// Engines often play a forced move with no search, so its lack of a score breaks no streak.
    pub fn note(&mut self, side: Side, score: Option<i32>, was_forced: bool) {
        if score.is_none() && was_forced {
            return;
        }
        let (Adjudication { resign, draw, .. }, streaks) = (self.settings, &mut self.streaks[side as usize]);
        let extend = |streak: &mut u32, goes_on: bool| *streak = if goes_on { *streak + 1 } else { 0 };
        extend(&mut streaks.losing, resign.zip(score).is_some_and(|(rule, score)| score <= -rule.score));
        extend(&mut streaks.winning, resign.zip(score).is_some_and(|(rule, score)| score >= rule.score));
        extend(&mut streaks.level, draw.zip(score).is_some_and(|(rule, score)| score.abs() <= rule.score));
    }

    /// The result of a game that the rules have not ended, if it is to be called here. An exact one comes first.
    pub fn call<W: Word>(&self, engine: &Engine<W>, history: &mut History<W>) -> Option<(Outcome, Grounds)> {
        let exact = self.tables.and_then(|tables| tables.exact_result(engine, history));
        let (winner, grounds) = (exact.map(|winner| (winner, Grounds::Tables)))
            .or_else(|| Some((Some(!self.resigner()?), Grounds::Resign)))
            .or_else(|| self.is_drawn(history.plies()).then_some((None, Grounds::Draw)))?;
        let how = Termination::Adjudicated;
        Some((winner.map_or(Outcome::drawn(how), |side| Outcome::won(side, how)), grounds))
    }

    fn resigner(&self) -> Option<Side> {
        let rule = self.settings.resign?;
        Side::BOTH.into_iter().find(|&side| {
            let [own, other] = [side, !side].map(|side| self.streaks[side as usize]);
            own.losing >= rule.moves && (!rule.two_sided || other.winning >= rule.moves)
        })
    }

    fn is_drawn(&self, plies: usize) -> bool {
        self.settings.draw.is_some_and(|rule| {
            plies >= 2 * rule.after as usize && self.streaks.iter().all(|streaks| streaks.level >= rule.moves)
        })
    }
}
