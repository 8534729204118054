//! Proves the result of a whole game under its rules as they are written.
//!
//! A `guide` suggests moves, the `prover` turns them into `facts` about a `claim`, and the `checker` verifies each fact
//! with the reference. Only what the checker confirms is reported.

mod attempts;
mod census;
mod checker;
mod circle;
mod claim;
mod facts;
mod guide;
mod keys;
mod ordering;
mod perfect;
mod proof;
mod prover;
mod size;
mod solution;
#[cfg(test)]
mod tests;

pub use guide::{Judge, Judges, table_score};
pub use perfect::Perfect;
pub use proof::Proof;
pub use size::Size;
pub use solution::{Bounds, Solution, Stop, result_name};

use std::cmp::Ordering;

use crate::game::board::{Position, Word};
use crate::game::engine::Engine;
use crate::game::rules::Rules;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::services::Services;
use census::SMALL_CENSUS_BYTES;
use guide::Guide;
use proof::usable_bytes;

/// Proves what it can of the game from `root`, and of each first move. It stops when `services` are cancelled.
pub fn solve<W: Word>(
    engine: &Engine<W>,
    root: Position<W>,
    memory_mb: u64,
    judges: impl FnOnce() -> Result<Judges<W>>,
    services: &Services,
    observer: &dyn Observer,
) -> Result<Solution<W>> {
    let mut solution = Solution::unknown(engine, root)?;
    if solution.result.exact().is_some() {
        return Ok(solution);
    }
    let search = || {
        let proof = Proof::new(engine, root, memory_mb, judges, services, observer)?;
        let extended = proof.extend(engine, &mut solution, true, services, observer);
        // The result may have been proved before a stop.
        solution.line = proof.line(engine, &solution)?;
        extended.map(|()| proof.guide.value(engine, &root).is_some())
    };
    let had_exact_values = match search() {
        Err(error) if error.is_interruption() => return Ok(Solution { stop: Some(Stop::Cancelled), ..solution }),
        searched => searched?,
    };
    if had_exact_values {
        return Ok(solution);
    }
    // A search is far quicker than a large census, but only that gives the number of positions and the exact length.
    let count = || {
        let (bytes, mut counted) = (usable_bytes(memory_mb, services), Solution::unknown(engine, root)?);
        let Some(census) = size::large_census(engine, &root, bytes, &services.cancel, observer)? else {
            return Ok(None);
        };
        let proof = Proof::guided(engine, root, Guide::Census(census), bytes, services, &());
        proof.extend(engine, &mut counted, true, services, &())?;
        counted.line = proof.line(engine, &counted)?;
        Ok::<_, Error>(Some(counted))
    };
    match count() {
        Ok(Some(counted)) if counted.stop.is_none() || solution.stop.is_some() => Ok(counted),
        Err(error) if !error.is_interruption() => Err(error),
        _ => Ok(solution),
    }
}

/// The result of a whole game for the first player, and its length where that is exact, if they take only a moment.
pub fn solve_quickly(rules: &Rules, services: &Services) -> Result<Option<(Ordering, Option<u16>)>> {
    // A board that needs a wider word is never small enough.
    if rules.geometry().bits() > 64 {
        return Ok(None);
    }
    let (engine, root) = (Engine::<u64>::new(rules), rules.start());
    let Some(census) = size::small_census(&engine, &services.cancel)? else { return Ok(None) };
    let mut solution = Solution::unknown(&engine, root)?;
    if solution.result.exact().is_none() {
        let proof = Proof::guided(&engine, root, Guide::Census(census), 16 * SMALL_CENSUS_BYTES, services, &());
        proof.extend(&engine, &mut solution, false, services, &())?;
    }
    Ok(solution.result.exact().map(|result| (result, solution.plies)))
}
