//! The standings of a tournament while it is played. They need only the results, and take them in any order.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::scoreboard::Scoreboard;
use super::standings::Tally;
use crate::lab::plan::{Plan, Round};
use crate::lab::record::Store;
use crate::support::rng::Seed;

/// A clone shows the same standings, so that another thread can read them.
#[derive(Clone, Default)]
pub struct LiveStandings(Arc<Mutex<Results>>);

#[derive(Default)]
struct Results {
    scoreboard: Scoreboard,
    /// A digest of each round so far.
    seen: HashSet<Seed>,
}

impl LiveStandings {
    fn lock(&self) -> MutexGuard<'_, Results> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a round that is over.
    pub fn add(&self, plan: &Plan, round: Round, store: &dyn Store) {
        let Some(players) = plan.entries[round.entry].pairing.players() else { return };
        let (mut tally, mut digest) = (Tally::default(), Seed(round.entry as u64));
        for (game, stored) in plan.games(round).filter_map(|game| Some((game, store.get(game)?))) {
            let seat = plan.fixture(game).first;
            tally.add(stored.winner.half_points(seat));
            digest = digest.with(stored.line_of_play.into()).with(seat as u64);
        }
        let mut results = self.lock();
        let is_copy = !results.seen.insert(digest);
        results.scoreboard.add(players, tally, is_copy);
    }

    pub fn scoreboard(&self) -> Scoreboard {
        self.lock().scoreboard.clone()
    }
}
