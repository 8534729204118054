//! Plays the games that a folder lacks, on every thread of the current rayon pool.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::arena::{self, Arena};
use super::fixtures::Unit;
use super::journal::{self, Journal};
use super::{Fixtures, Folder, Length, Plan, Sequential};
use crate::players::agents::outside::EnginePools;
use crate::support::error::Result;
use crate::support::interrupt;

/// Games this quick are written in batches, since a write for each would take longer than the game.
const QUICK_GAME: Duration = Duration::from_micros(200);

/// Hears how a run is going.
pub trait Observer: Sync {
    /// Play is about to start, with `done` of `total` games behind it.
    fn started(&self, _done: u64, _total: u64) {}
    /// `games` more games have been played, or found needless.
    fn advanced(&self, _games: u64) {}
    fn warned(&self, _warning: &str) {}
}

/// An observer that hears nothing.
impl Observer for () {}

/// Plays until the run is complete or interrupted.
pub fn play(folder: &mut Folder, observer: &dyn Observer) -> Result<()> {
    let (done, total) = folder.progress();
    let fixtures = folder.plan().fixtures();
    let arenas = if done < total { prepare_arenas(folder.plan(), &fixtures, observer)? } else { Vec::new() };
    if interrupt::requested() {
        return Ok(());
    }
    folder.begin()?;
    if done < total {
        observer.started(done, total);
        let run = Run {
            plan: &folder.manifest.plan,
            fixtures: &fixtures,
            arenas,
            fingerprint: folder.journal.fingerprint(),
            test: folder.sequential().map(Mutex::new),
            journal: Mutex::new(&mut folder.journal),
            units: Mutex::new(fixtures.share(folder.manifest.shard)),
            halted: AtomicBool::new(false),
            observer,
        };
        // Threads draw units from one queue, so none idles while games of uneven length remain.
        let played = rayon::broadcast(|_| run.work().inspect_err(|_| run.halted.store(true, Ordering::Relaxed)));
        let flushed = run.journal().flush();
        played.into_iter().collect::<Result<()>>().and(flushed)?;
    }
    folder.drop_games_past_verdict();
    if interrupt::requested() { Ok(()) } else { folder.journal.sort() }
}

impl Folder {
    /// The games that are played or needless, and all that this folder's share of the plan may have.
    pub fn progress(&self) -> (u64, u64) {
        let (plan, fixtures) = (self.plan(), self.plan().fixtures());
        if self.sequential().is_some_and(|test| test.verdict().is_some()) {
            return (self.games(), self.games());
        }
        let size = plan.length.unit_games();
        fixtures.share(self.manifest.shard).fold((0, 0), |(done, total), unit| {
            (done + size - outstanding(plan, &fixtures, &self.journal, unit).1, total + size)
        })
    }
}

/// The next game that `unit` needs, and how many it may need at most.
pub(super) fn outstanding(plan: &Plan, fixtures: &Fixtures, journal: &Journal, unit: Unit) -> (Option<u64>, u64) {
    let games = fixtures.games(unit);
    let mut unplayed = games.clone().filter(|&game| journal.winner(game).is_none());
    let Some(next) = unplayed.next() else { return (None, 0) };
    if let Length::Series { .. } = plan.length {
        let half_points =
            |game| journal.winner(game).map_or(0, |winner| winner.half_points(fixtures.game(plan, game).first));
        let lead = (games.start..next).map(half_points).sum::<u64>().abs_diff(next - games.start);
        if lead > games.end - next {
            return (None, 0);
        }
    }
    (Some(next), 1 + unplayed.count() as u64)
}

fn prepare_arenas(plan: &Plan, fixtures: &Fixtures, observer: &dyn Observer) -> Result<Vec<Box<dyn Arena + Send>>> {
    let pools = EnginePools::default();
    let prepare = |variant: usize| {
        let wanted = fixtures
            .matchups
            .iter()
            .filter(|matchup| matchup.variant == variant)
            .map(|matchup| fixtures.openings(matchup))
            .max();
        arena::prepare(plan, variant, wanted.unwrap_or(1), &pools)
            .map_err(|error| error.context(&plan.variants[variant].id))
    };
    let prepared: Vec<_> = (0..plan.variants.len()).into_par_iter().map(prepare).collect::<Result<_>>()?;
    let (arenas, shortfalls): (Vec<_>, Vec<_>) = prepared.into_iter().unzip();
    if !interrupt::requested() {
        shortfalls.iter().flatten().for_each(|warning| observer.warned(warning));
    }
    Ok(arenas)
}

struct Run<'a> {
    plan: &'a Plan,
    fixtures: &'a Fixtures,
    arenas: Vec<Box<dyn Arena + Send>>,
    fingerprint: u64,
    journal: Mutex<&'a mut Journal>,
    units: Mutex<Box<dyn Iterator<Item = Unit> + Send + 'a>>,
    test: Option<Mutex<Sequential>>,
    /// Set on an error or a verdict.
    halted: AtomicBool,
    observer: &'a dyn Observer,
}

impl<'a> Run<'a> {
    fn journal(&self) -> MutexGuard<'_, &'a mut Journal> {
        self.journal.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) -> Result<()> {
        let mut line = Vec::new();
        while !interrupt::requested() && !self.halted.load(Ordering::Relaxed) {
            let Some(unit) = self.units.lock().unwrap_or_else(PoisonError::into_inner).next() else { break };
            self.play_unit(unit, &mut line)?;
        }
        Ok(())
    }

    fn play_unit(&self, unit: Unit, line: &mut Vec<u8>) -> Result<()> {
        let (mut next, mut left) = outstanding(self.plan, self.fixtures, &self.journal(), unit);
        while let Some(game) = next {
            let (fixture, began) = (self.fixtures.game(self.plan, game), Instant::now());
            let played = self.arenas[fixture.variant].play(self.plan, game, &fixture, self.observer);
            let in_game = |error: crate::Error| {
                error.context(format!("game {game} of {}", self.plan.variants[fixture.variant].id))
            };
            let Some(mut record) = played.map_err(in_game)? else { break };
            journal::encode(&mut record, self.fingerprint, line)?;
            let (before, is_quick) = (left, began.elapsed() < QUICK_GAME);
            (next, left) = {
                let mut journal = self.journal();
                journal.append(&record, line)?;
                if !is_quick {
                    journal.flush()?;
                }
                if let Some(test) = &self.test {
                    let mut test = test.lock().unwrap_or_else(PoisonError::into_inner);
                    test.catch_up(self.plan, self.fixtures, &journal);
                    self.halted.fetch_or(test.verdict().is_some(), Ordering::Relaxed);
                }
                outstanding(self.plan, self.fixtures, &journal, unit)
            };
            self.observer.advanced(before - left);
        }
        Ok(())
    }
}
