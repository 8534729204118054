//! Drives an experiment on every thread of the current rayon pool.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::lab::experiment::Experiment;
use crate::lab::play::{Arenas, Store};
use crate::support::error::Result;

/// Games this quick are written in batches, since a write for each would take longer than the game.
const QUICK_GAME: Duration = Duration::from_micros(200);

/// Plays until the experiment wants no more, or is cancelled.
pub fn play<S: Store>(experiment: &mut Experiment<S>, arenas: &Arenas) -> Result<()> {
    let progress = experiment.progress();
    arenas.observer.started(progress.done, progress.total);
    let (shared, has_failed) = (Mutex::new(&mut *experiment), AtomicBool::new(false));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    // Each thread asks for a game as it ends one, so none idles while games of uneven length remain.
    let work = || {
        let mut next = lock().next_game();
        while let Some(game) = next.filter(|_| !has_failed.load(Ordering::Relaxed)) {
            let began = Instant::now();
            let Some(record) = arenas.play(game)? else { break };
            let is_quick = began.elapsed() < QUICK_GAME;
            let mut experiment = lock();
            let settled = experiment.take(record)?;
            if !is_quick {
                experiment.store_mut().flush()?;
            }
            next = experiment.next_game();
            drop(experiment);
            arenas.observer.advanced(settled);
        }
        Ok(())
    };
    let played = rayon::broadcast(|_| work().inspect_err(|_| has_failed.store(true, Ordering::Relaxed)));
    let flushed = experiment.store_mut().flush();
    played.into_iter().collect::<Result<()>>().and(flushed)
}
