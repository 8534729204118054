//! Tells the other end that the engine is alive while a named player trains.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::cli::Output;
use crate::cli::session::Progress;
use crate::support::observer::Observer;

const GAMES_BETWEEN_LINES: u64 = 200;

pub struct Heartbeat<'a> {
    out: &'a Output,
    progress: Progress<'a>,
    games: AtomicU64,
}

impl<'a> Heartbeat<'a> {
    pub fn new(out: &'a Output) -> Self {
        Self { out, progress: Progress::new(out, "games"), games: AtomicU64::new(0) }
    }
}

impl Observer for Heartbeat<'_> {
    fn started(&self, done: u64, total: u64) {
        self.progress.started(done, total);
    }

    fn advanced(&self, games: u64) {
        self.progress.advanced(games);
        let done = self.games.fetch_add(games, Ordering::Relaxed) + games;
        if done.is_multiple_of(GAMES_BETWEEN_LINES) {
            self.out.line(format_args!("info training={done}"));
        }
    }

    fn noted(&self, note: &str) {
        self.progress.noted(note);
    }

    fn warned(&self, warning: &str) {
        self.progress.warned(warning);
    }
}
