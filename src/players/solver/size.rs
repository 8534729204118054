//! How large a game is: its positions, and its game tree.

use super::census::{Census, SMALL_CENSUS_BYTES};
use super::keys::Packing;
use crate::game::board::{Position, Side, Word, with_word};
use crate::game::engine::{Engine, MoveList};
use crate::game::history::History;
use crate::game::rules::{Goal, Rules};
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::rng::Seed;

/// With more ways to place the pieces, a census is sure to take more than a moment.
pub const MOST_PLACEMENTS_TO_COUNT: f64 = 5e7;
/// Play reaches only some of the ways to place the pieces, so a census is tried with more than would fit.
const MOST_PLACEMENTS_A_POSITION: f64 = 5.0;
const RANDOM_GAMES: u64 = 200;
/// A random game that no rule ends is counted to here.
const MOST_PLIES: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// The positions that play can reach, if they are few enough to count at once.
    pub reachable: Option<u64>,
    pub placements: f64,
    /// The base-10 logarithm of the number of games. Nothing if some position has too many captures to list.
    pub tree_digits: Option<f64>,
}

impl Size {
    pub fn of(rules: &Rules) -> Self {
        with_word!(rules.geometry(), W => {
            let engine = Engine::<W>::new(rules);
            let reachable = small_census(&engine, &Cancel::default()).ok().flatten().map(|census| census.positions());
            Self { reachable, placements: placements(rules, &rules.start::<W>()), tree_digits: tree_digits(&engine).ok() }
        })
    }
}

/// That of the whole game, if it takes only a moment.
pub fn small_census<W: Word>(engine: &Engine<W>, cancel: &Cancel) -> Result<Option<Census>> {
    let start = engine.rules().start();
    let is_worth_trying = placements(engine.rules(), &start) < MOST_PLACEMENTS_TO_COUNT;
    if is_worth_trying { Census::take(engine, &start, SMALL_CENSUS_BYTES, cancel) } else { Ok(None) }
}

/// That of all that can follow `root`, if it fits in `bytes`.
pub fn large_census<W: Word>(
    engine: &Engine<W>,
    root: &Position<W>,
    bytes: u64,
    cancel: &Cancel,
    observer: &dyn Observer,
) -> Result<Option<Census>> {
    let room = bytes / Census::position_bytes(Packing::of(engine.rules()));
    if placements(engine.rules(), root) > MOST_PLACEMENTS_A_POSITION * room as f64 {
        return Ok(None);
    }
    observer.noted(
        "Listing every position that play can reach, for the exact length. Ctrl-C gives the results without it.",
    );
    Census::take(engine, root, bytes * 3 / 4, cancel)
}

/// The product of the numbers of moves along a random game estimates the number of games (Knuth, 1975). A few endless
/// games would make up the whole of its mean, so this takes the geometric mean, which is that of a typical game.
fn tree_digits<W: Word>(engine: &Engine<W>) -> Result<f64> {
    let (mut moves, mut digits) = (MoveList::default(), 0.0);
    for game in 0..RANDOM_GAMES {
        let (mut history, mut rng) = (History::new(engine, engine.rules().start()), Seed(game).rng());
        while history.plies() < MOST_PLIES && history.options(engine, &mut moves)?.is_none() {
            digits += libm::log10(moves.len() as f64);
            history.push(engine, &moves[rng.below(moves.len())]);
        }
    }
    Ok(digits / RANDOM_GAMES as f64)
}

/// The ways to place the pieces that the two sides could have after `root`. No man stands on
/// its far row, and each side has enough to play on. Marks and runs are left out.
pub fn placements<W: Word>(rules: &Rules, root: &Position<W>) -> f64 {
    let (geometry, start) = (rules.geometry(), rules.start::<W>());
    let [white, black] = Side::BOTH.map(|side| {
        let returning = if rules.crowning.pool { start.pieces(side).count() } else { 0 };
        root.pieces(side).count().max(returning) as usize
    });
    let has_kings = rules.win.goal != Goal::FirstKing;
    // By White's pieces and Black's, the ways to fill the squares so far.
    let mut ways = vec![vec![0.0; black + 1]; white + 1];
    ways[0][0] = 1.0;
    for &square in geometry.squares() {
        let kinds = Side::BOTH.map(|side| f64::from(u8::from(has_kings) + u8::from(geometry.rank(square, !side) > 0)));
        for (whites, blacks) in itertools::iproduct!((0..=white).rev(), (0..=black).rev()) {
            let with_white = whites.checked_sub(1).map_or(0.0, |fewer| ways[fewer][blacks]);
            let with_black = blacks.checked_sub(1).map_or(0.0, |fewer| ways[whites][fewer]);
            ways[whites][blacks] += kinds[0] * with_white + kinds[1] * with_black;
        }
    }
    let least = rules.win.min_pieces as usize;
    ways.iter().skip(least).flat_map(|row| row.iter().skip(least)).sum::<f64>()
}
