//! Shares the threads out among the claims that are still open. Most of them are false, and nobody knows which, so each
//! gets turns of work that grow longer.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};

use super::claim::{Aim, Claim, Terms, has_long_counter};
use super::facts::Facts;
use super::guide::Guide;
use super::prover::{FULL_BREADTH, Halt, Prover};
use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move};
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::rng::Seed;

/// In positions looked at.
const SHORTEST_TURN: u64 = 4096;
const TURNS_A_THREAD: u64 = 4;
/// A circle that is not finished is lost at the end of a turn. With one of this size, a turn may run so many times over.
const LARGE_CIRCLE_BYTES: u64 = 1 << 20;
const MOST_OVERRUN: u64 = 64;

/// The work on one claim.
#[derive(Clone, Copy, Debug)]
pub struct Attempt<W> {
    /// It is about the game after this first move, or else about the start.
    pub first_move: Option<Move<W>>,
    pub claim: Claim,
    pub breadth: u8,
    /// It has been proved, or there is nothing more to try.
    pub is_over: bool,
    /// Its work so far, where that of a broad search counts for more, since such a claim is likelier to be false.
    cost: u64,
    threads: u32,
}

impl<W: Word> Attempt<W> {
    pub fn new(first_move: Option<Move<W>>, claim: Claim) -> Self {
        Self { first_move, claim, breadth: 0, is_over: false, cost: 0, threads: 0 }
    }

    /// Goes on to the next broader search, once this one has failed.
    pub fn broaden(&mut self, engine: &Engine<W>) {
        if self.breadth < FULL_BREADTH {
            self.breadth += 1;
        } else if self.claim.aim == Aim::Hold && has_long_counter(engine.rules()) {
            self.claim.aim = Aim::Outlast;
        } else {
            self.is_over = true;
        }
    }
}

/// What all attempts share.
pub struct Workshop<'a, W> {
    pub engine: &'a Engine<W>,
    pub root: Position<W>,
    pub guide: &'a Guide<W>,
    pub facts: &'a Facts,
    /// For the facts, and for what the threads hold.
    pub most_bytes: u64,
    pub cancel: &'a Cancel,
    pub work: AtomicU64,
}

impl<W: Word> Workshop<'_, W> {
    /// Gives each thread a few turns, or fewer once an attempt has had its answer. `Ok(false)` if memory has run out.
    pub fn round(&self, attempts: Vec<&mut Attempt<W>>, advanced: &(dyn Fn() + Sync)) -> Result<bool> {
        let (threads, attempts) = (parallel::threads() as u64, Mutex::new(attempts));
        let lock = || attempts.lock().unwrap_or_else(PoisonError::into_inner);
        let length = SHORTEST_TURN.max(self.work.load(Relaxed) / (2 * TURNS_A_THREAD * threads));
        let (turns, is_ended, is_full) = (AtomicU64::new(0), AtomicBool::new(false), AtomicBool::new(false));
        // Threads that have had their turns take further ones for as long as another is still at one of its own.
        let (unfinished, all_turns) = (AtomicU64::new(TURNS_A_THREAD * threads), TURNS_A_THREAD * threads);
        let is_over = || is_ended.load(Relaxed) || unfinished.load(Relaxed) == 0;
        let poll = |work: u64, own_bytes: u64| {
            advanced();
            self.cancel.check().map_err(Halt::Failed)?;
            if self.facts.bytes() + threads * own_bytes > self.most_bytes {
                return Err(Halt::OutOfMemory);
            }
            let most_work = if own_bytes > LARGE_CIRCLE_BYTES { MOST_OVERRUN * length } else { length };
            if work >= most_work || is_over() { Err(Halt::Paused) } else { Ok(()) }
        };
        parallel::each(threads as usize, &|_| {
            while !is_over() {
                let is_own_turn = turns.fetch_add(1, Relaxed) < all_turns;
                let mut attempts = lock();
                let cost = |&place: &usize| attempts[place].cost + u64::from(attempts[place].threads) * length;
                let Some(place) = (0..attempts.len()).filter(|&place| !attempts[place].is_over).min_by_key(cost) else {
                    break;
                };
                attempts[place].threads += 1;
                let attempt = *attempts[place];
                drop(attempts);

                let terms = Terms::new(self.engine, attempt.claim);
                let start = terms.start(self.root);
                let mut prover = Prover::new(&terms, self.guide, self.facts, &poll);
                prover.breadth = attempt.breadth;
                prover.shuffle = (attempt.threads > 1).then(|| Seed(attempt.cost).with(attempt.threads.into()).rng());
                let answer = prover.prove(&attempt.first_move.map_or(start, |mv| terms.follow(&start, &mv)));
                self.work.fetch_add(prover.work, Relaxed);
                unfinished.fetch_sub(is_own_turn.into(), Relaxed);

                let now = &mut lock()[place];
                now.threads -= 1;
                now.cost += (prover.work + 1) << (2 * attempt.breadth);
                match answer {
                    Ok(Some(_)) => {
                        now.is_over = true;
                        is_ended.store(true, Relaxed);
                    }
                    Ok(None) if (now.claim, now.breadth) == (attempt.claim, attempt.breadth) => {
                        now.broaden(self.engine)
                    }
                    Ok(None) | Err(Halt::Paused) => {}
                    Err(Halt::OutOfMemory) => {
                        is_full.store(true, Relaxed);
                        is_ended.store(true, Relaxed);
                    }
                    Err(Halt::Failed(error)) => {
                        is_ended.store(true, Relaxed);
                        return Err(error);
                    }
                }
            }
            Ok(())
        })?;
        Ok(!is_full.into_inner())
    }

    /// Works on `claim` for the start with the narrowest search alone, and says whether that proves it.
    pub fn proves_narrowly(&self, claim: Claim) -> Result<bool> {
        let poll = |_, own_bytes: u64| match self.facts.bytes() + own_bytes > self.most_bytes {
            true => Err(Halt::OutOfMemory),
            false => self.cancel.check().map_err(Halt::Failed),
        };
        let terms = Terms::new(self.engine, claim);
        match Prover::new(&terms, self.guide, self.facts, &poll).prove(&terms.start(self.root)) {
            Err(Halt::Failed(error)) => Err(error),
            answer => Ok(matches!(answer, Ok(Some(_)))),
        }
    }
}
