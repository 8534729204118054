//! What the endgame tables say about each material.

use crate::game::board::{Position, Word, with_word};
use crate::game::engine::{Engine, GENERAL};
use crate::game::history::History;
use crate::game::rules::Rules;
use crate::players::endgame::{self, Slice, Tables, Value};
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::services::Services;

/// One material, with White to move.
#[derive(Clone, Debug)]
pub struct Ending {
    pub slice: Slice,
    /// Wins, draws and losses over every position.
    pub results: [u64; 3],
    /// The same over the positions where neither side can capture.
    pub settled: [u64; 3],
    /// The plies and the FEN of the longest win.
    pub longest: Option<(u16, String)>,
    /// Whether a draw rule could stop the longest win short.
    pub is_cut_short: bool,
}

impl Ending {
    /// The result of most settled positions, and its share of them.
    pub fn usual(&self) -> (&'static str, f64) {
        let counts = if self.settled == [0; 3] { self.results } else { self.settled };
        let (result, count) =
            ["win", "draw", "loss"].into_iter().zip(counts).max_by_key(|&(_, count)| count).unwrap_or_default();
        (result, count as f64 / counts.iter().sum::<u64>().max(1) as f64)
    }
}

/// Solves `rules` for up to `pieces` pieces, and sums up each material.
pub fn endings(
    rules: &Rules,
    pieces: u32,
    limit_mb: u64,
    services: &Services,
    advanced: impl Fn(u64),
) -> Result<Vec<Ending>> {
    with_word!(rules.geometry(), W => {
        let engine = Engine::<W>::new(rules);
        let tables = Tables::build(&engine, pieces, limit_mb, services, advanced)?;
        parallel::map(&slices_as_listed(rules, pieces), |&slice| Ok(ending(&engine, &tables, slice)))
    })
}

fn slices_as_listed(rules: &Rules, pieces: u32) -> Vec<Slice> {
    let mut slices = endgame::slices(rules, pieces);
    slices.sort_by_key(|[white, black]| (white.count() + black.count(), black.count(), white.men, black.men));
    slices
}

fn ending<W: Word>(engine: &Engine<W>, tables: &Tables, slice: Slice) -> Ending {
    let (mut results, mut settled, mut longest) = ([0; 3], [0; 3], None);
    tables.for_each(slice, |position: &Position<W>, value| {
        let result = (1 - value.score().signum()) as usize;
        results[result] += 1;
        settled[result] += u64::from([*position, position.passed()].iter().all(|side| engine.is_calm(GENERAL, side)));
        if let Value::Win(plies) = value
            && longest.is_none_or(|(most, _)| plies > most)
        {
            longest = Some((plies, *position));
        }
    });
    let is_cut_short = longest.is_some_and(|(plies, position)| {
        tables.best_line(engine, position).1.is_some()
            || u32::from(plies) > History::new(engine, position).counters().plies_left()
    });
    Ending {
        slice,
        results,
        settled,
        longest: longest.map(|(plies, position)| (plies, position.fen(engine.geometry()))),
        is_cut_short,
    }
}
