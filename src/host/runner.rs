//! The host of a run on an ordinary computer: every thread of the current rayon pool, outside engines and a deadline.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::engines::{EnginePools, Logs};
use super::system::cores;
use crate::lab::play::Referee;
use crate::lab::record::Record;
use crate::lab::run::{Host, Queue};
use crate::players::agents::outside::Launcher;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::services::Services;

const DEADLINE_POLL: Duration = Duration::from_millis(20);
/// A thread takes about this much play at a time, since for a quick game the lock costs more than the moves.
const CHUNK_TIME: Duration = Duration::from_millis(1);
/// Games that end early wait for those before them, so that the journal needs no sorting, until they are worth this.
const MOST_AT_RISK: Duration = Duration::from_millis(100);
/// A write for less play than this would take a good part of its time.
const WORTH_A_WRITE: Duration = Duration::from_millis(2);

pub struct Runner {
    services: Services,
    pools: EnginePools,
    /// To the thread that watches the clock, which ends when this is dropped.
    deadlines: Option<Sender<f64>>,
}

impl Runner {
    pub fn new(services: &Services, has_deadline: bool, logs: Option<Logs>) -> Self {
        let mut services = services.clone();
        let deadlines = has_deadline.then(|| {
            // The work gets a cancel of its own, so that the deadline is not taken for the user's request to stop.
            let (users, cancel, (sender, receiver)) = (services.clone(), Cancel::default(), mpsc::channel());
            services.cancel = cancel.clone();
            std::thread::spawn(move || {
                let mut deadline = f64::INFINITY;
                while !users.cancel.is_requested() && users.now().as_secs_f64() < deadline {
                    match receiver.recv_timeout(DEADLINE_POLL) {
                        Ok(seconds) => deadline = seconds,
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => return,
                    }
                }
                cancel.request();
            });
            sender
        });
        Self { pools: EnginePools::new(&services.cancel, logs), services, deadlines }
    }
}

impl Host for Runner {
    fn services(&self) -> &Services {
        &self.services
    }

    fn launcher(&self) -> &dyn Launcher {
        &self.pools
    }

    fn cores(&self) -> usize {
        cores()
    }

    fn set_deadline(&self, seconds: f64) {
        // Nobody listens once a deadline has passed.
        self.deadlines.iter().for_each(|sender| sender.send(seconds).unwrap_or_default());
    }

    fn play(&self, queue: &mut Queue, referee: &Referee) -> Result<()> {
        play_on_every_thread(queue, referee)
    }
}

/// Games that one thread plays in a row.
struct Chunk<'a> {
    /// Chunks are numbered as they are handed out.
    number: u64,
    records: Vec<Record<'a>>,
    time: Duration,
}

/// What the threads share.
struct Dispatcher<'a, 'b, 'q> {
    queue: &'b mut Queue<'q>,
    handed_out: u64,
    /// The chunk that is next in order.
    due: u64,
    early: BTreeMap<u64, Chunk<'a>>,
    /// The play that the store has taken, but may not have written.
    unwritten: Duration,
}

impl<'a> Dispatcher<'a, '_, '_> {
    fn hand_out(&mut self, most: usize) -> (u64, Vec<u64>) {
        let games: Vec<u64> = std::iter::from_fn(|| self.queue.next_game()).take(most).collect();
        let number = self.handed_out;
        self.handed_out += u64::from(!games.is_empty());
        (number, games)
    }

    /// Returns how many games that settles.
    fn hand_in(&mut self, chunk: Chunk<'a>) -> Result<u64> {
        self.early.insert(chunk.number, chunk);
        let at_risk: Duration = self.early.values().map(|chunk| chunk.time).sum();
        self.store(at_risk >= MOST_AT_RISK)
    }

    /// Stores the chunks that are due, or else all of them.
    fn store(&mut self, takes_all: bool) -> Result<u64> {
        let mut settled = 0;
        while let Some(first) = self.early.first_entry().filter(|first| takes_all || *first.key() <= self.due) {
            let chunk = first.remove();
            self.due = self.due.max(chunk.number + 1);
            self.unwritten += chunk.time;
            for record in chunk.records {
                settled += self.queue.take(record)?;
            }
        }
        if self.unwritten >= WORTH_A_WRITE {
            self.unwritten = Duration::ZERO;
            self.queue.flush()?;
        }
        Ok(settled)
    }
}

fn play_on_every_thread(queue: &mut Queue, referee: &Referee) -> Result<()> {
    let dispatcher = Dispatcher { queue, handed_out: 0, due: 0, early: BTreeMap::new(), unwritten: Duration::ZERO };
    let (shared, has_failed) = (Mutex::new(dispatcher), AtomicBool::new(false));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    // Each thread asks for games as it ends others, so none idles while games of uneven length remain.
    let work = || {
        let (mut number, mut games) = lock().hand_out(1);
        while !games.is_empty() && !has_failed.load(Ordering::Relaxed) && !referee.cancel.is_requested() {
            let (began, mut records) = (Instant::now(), Vec::with_capacity(games.len()));
            // Slow games may follow quick ones, and must not all fall to one thread.
            for &game in games.iter().take_while(|_| began.elapsed() < MOST_AT_RISK) {
                let Some(record) = referee.play(game)? else { break };
                records.push(record);
            }
            let time = began.elapsed();
            let size = if time < CHUNK_TIME { 2 * games.len() } else { records.len().div_ceil(2).max(1) };
            let mut dispatcher = lock();
            dispatcher.queue.put_back(&games[records.len()..]);
            let settled = dispatcher.hand_in(Chunk { number, records, time })?;
            (number, games) = dispatcher.hand_out(size);
            drop(dispatcher);
            referee.observer.advanced(settled);
        }
        Ok(())
    };
    let played = rayon::broadcast(|_| work().inspect_err(|_| has_failed.store(true, Ordering::Relaxed)));
    let mut dispatcher = lock();
    let stored = dispatcher.store(true).map(|settled| referee.observer.advanced(settled));
    let flushed = dispatcher.queue.flush();
    played.into_iter().collect::<Result<()>>().and(stored).and(flushed)
}
