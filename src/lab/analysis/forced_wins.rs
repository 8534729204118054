//! Whether a draw rule leaves too few moves for a win that could be forced.

use crate::game::board::{Position, Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, MoveList};
use crate::game::history::History;
use crate::players::agents::{AlphaBeta, Evaluator, Limits, Terms};
use crate::players::endgame::{DEFAULT_MEMORY_MB, Slice, Tables, requirements, slice_of};
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::rng::Seed;
use crate::support::services::Services;

const TABLE_PIECES: u32 = 3;
const NODES: u64 = 3000;

/// For each position, whether one side can win by force, but not before a draw rule ends the game. The
/// proof is by exact tables of up to so many `entries`, or by a short search, so some long wins are missed.
pub fn are_cut_short(
    variant: &Variant,
    positions: &[Position<Wide>],
    entries: u64,
    services: &Services,
) -> Result<Vec<bool>> {
    let mut switches = variant.rules.switches().clone();
    (switches.draw.king_moves, switches.draw.no_capture_moves, switches.draw.endgames) = (0, 0, Vec::new());
    let (rules, lifted) = (&variant.rules, Variant::from_switches(&variant.id, switches)?.rules);
    // A report leaves nothing in the cache.
    let services = &Services { cache: None, ..services.clone() };
    let is_solvable = requirements(rules, TABLE_PIECES, DEFAULT_MEMORY_MB, &Services::default()).is_ok();
    let materials: Vec<Slice> = positions.iter().filter(|_| is_solvable).map(slice_of).collect();
    with_word!(rules.geometry(), W => {
        let (engine, lifted) = (&Engine::<W>::new(rules), &Engine::<W>::new(&lifted));
        let tables = Tables::build_within(engine, TABLE_PIECES, &materials, entries, services)?;
        let is_cut_short = |position: Position<W>| match tables.probe(rules, &position) {
            Some(_) => Ok(tables.best_line(engine, position).1.is_some()),
            None => Ok(is_proved(lifted, position, services)? && !is_proved(engine, position, services)?),
        };
        parallel::map(positions, |position| is_cut_short(position.cast()))
    })
}

/// Whether a short search finds a win for either side.
fn is_proved<W: Word>(engine: &Engine<W>, position: Position<W>, services: &Services) -> Result<bool> {
    let (mut history, mut moves) = (History::new(engine, position), MoveList::default());
    if history.options(engine, &mut moves)?.is_some() {
        return Ok(false);
    }
    let mut searcher =
        AlphaBeta::new(Evaluator::new(engine, &Terms::default()), Limits::nodes(NODES), Seed(0).rng(), services);
    Ok(searcher.analyse(engine, &mut history, &moves)?.is_proof())
}
