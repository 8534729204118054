//! Games that a draw rule ended while one side could still win by force.

use std::collections::BTreeMap;

use crate::game::board::{Position, Wide};
use crate::game::history::Termination;
use crate::lab::analysis::are_cut_short;
use crate::lab::plan::Plan;
use crate::lab::study::design::Study;
use crate::support::error::Result;
use crate::support::services::Services;

/// A report looks into this many games that a counter drew, with tables of that many entries. Its rule sets
/// share both, so that it takes about a second however many they are.
const MOST_EXAMINED: usize = 2000;
const TABLE_ENTRIES: u64 = 1_500_000;

/// The number and the termination of each game that a counting rule drew, and where the count began.
pub type CountedOut = Vec<(u64, Termination, Position<Wide>)>;

#[derive(Clone, Debug)]
pub struct CutShort {
    pub variant: String,
    pub level: String,
    pub rule: Termination,
    /// Of all whole games. Only wins that could be proved count, so it is a floor.
    pub share: f64,
    /// The number of the first such game, and the position that could not be won in time.
    pub example: (u64, String),
}

/// `cells` has each variant and level by their indices, its whole games, and those that were counted out.
pub fn find<'a>(
    plan: &Plan,
    study: &Study,
    cells: impl Iterator<Item = ((usize, usize), u64, &'a CountedOut)>,
    services: &Services,
) -> Result<Vec<CutShort>> {
    let mut by_variant: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    let cells: Vec<_> = cells.filter(|(.., drawn)| !drawn.is_empty()).collect();
    for &((variant, level), games, drawn) in &cells {
        let examined = &drawn[..drawn.len().min(MOST_EXAMINED.div_ceil(cells.len()))];
        let weight = drawn.len() as f64 / examined.len().max(1) as f64 / games as f64;
        by_variant.entry(variant).or_default().extend(examined.iter().map(|game| (level, weight, game)));
    }
    let mut found: BTreeMap<(usize, usize, Termination), CutShort> = BTreeMap::new();
    let entries = TABLE_ENTRIES / by_variant.len().max(2) as u64;
    for (index, games) in by_variant {
        let variant = &plan.variants[index];
        let positions: Vec<Position<Wide>> = games.iter().map(|(.., (_, _, position))| *position).collect();
        let forced =
            games.into_iter().zip(are_cut_short(variant, &positions, entries, services)?).filter(|(_, is_win)| *is_win);
        for ((level, weight, &(game, rule, position)), _) in forced {
            let first = || CutShort {
                variant: variant.id.clone(),
                level: study.levels[level].name.clone(),
                rule,
                share: 0.0,
                example: (game, position.fen(variant.rules.geometry())),
            };
            found.entry((index, level, rule)).or_insert_with(first).share += weight;
        }
    }
    Ok(found.into_values().collect())
}
