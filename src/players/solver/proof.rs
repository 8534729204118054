//! The proof of one game: it is extended round by round, checked, kept in the cache, and read for its results.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::attempts::{Attempt, Workshop};
use super::claim::{Aim, Claim, Terms};
use super::facts::Facts;
use super::guide::{Guide, Judges};
use super::keys::Packing;
use super::prover::{Halt, Prover};
use super::solution::{Bounds, Solution, Stop};
use super::{checker, size};
use crate::game::board::{Position, Side, Wide, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::History;
use crate::game::rules::Rules;
use crate::players::endgame::{DEFAULT_MEMORY_MB, Value};
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::rng::Seed;
use crate::support::services::Services;

/// Part of the key in the cache, to be raised if facts are stored otherwise or come to mean something else.
const CACHE_VERSION: u32 = 1;
/// Fewer new facts than this are quicker to find again than to save.
const FACTS_WORTH_SAVING: u64 = 500_000;
/// A game with more ways to place its pieces is played perfectly only once `solve` has proved it.
const MOST_PLACEMENTS_UNASKED: f64 = 1e13;
const LONGEST_LINE: usize = 400;
const LINE_DEPTH: u32 = 5;

/// What is known of one game, from one position.
pub struct Proof<W> {
    pub(super) root: Position<W>,
    pub(super) guide: Guide<W>,
    pub(super) facts: Facts,
    /// What is left for the facts.
    most_bytes: u64,
    /// Nothing where the guide knows the result, since the proof is then quick.
    cache_key: Option<String>,
}

pub(super) fn usable_bytes(memory_mb: u64, services: &Services) -> u64 {
    services.free_megabytes.map_or(memory_mb, |free| free.min(memory_mb)).saturating_mul(1 << 20)
}

/// Refuses a game that is too large to solve on the way to playing it, unless that has been done.
fn check_playable(rules: &Rules, services: &Services) -> Result<()> {
    let start = rules.start::<Wide>();
    let is_saved = || services.cache.as_ref().is_some_and(|cache| cache.load(&cache_key(rules, &start)).is_some());
    if size::placements(rules, &start) <= MOST_PLACEMENTS_UNASKED || is_saved() { Ok(()) } else { Err(not_solved()) }
}

fn not_solved() -> Error {
    Error::input("perfect play needs a solved game, and this one has not been solved")
        .help("use a small board, such as board.size = 6, or prove the game first with `draughtslab solve`")
}

fn cache_key<W: Word>(rules: &Rules, root: &Position<W>) -> String {
    let start = Seed(0).named(&root.fen(rules.geometry())).0;
    format!("{:016x}-proofs-v{CACHE_VERSION}/{start:016x}", rules.fingerprint)
}

fn claims(aims: &[Aim]) -> impl Iterator<Item = Claim> {
    itertools::iproduct!(aims, Side::BOTH).map(|(&aim, side)| Claim { side, aim })
}

impl<W: Word> Proof<W> {
    /// That of the start of the game, for [`Perfect`] to play by.
    pub fn for_play(
        engine: &Engine<W>,
        judges: impl FnOnce() -> Result<Judges<W>>,
        services: &Services,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (rules, root) = (engine.rules(), engine.rules().start());
        check_playable(rules, services)?;
        let (proof, mut solution) =
            (Self::new(engine, root, DEFAULT_MEMORY_MB, judges, services, observer)?, Solution::unknown(engine, root)?);
        if solution.result.exact().is_some() {
            return Ok(proof);
        }
        checker::check_facts::<W>(rules, &proof.facts, &services.cancel)?;
        proof.confirm(engine, &mut solution)?;
        if solution.result.exact().is_none() && size::placements(rules, &root) <= MOST_PLACEMENTS_UNASKED {
            if proof.cache_key.is_some() {
                observer.noted("Solving the game for the perfect player. The proof is kept for next time.");
            }
            proof.extend(engine, &mut solution, false, services, &())?;
        }
        solution.result.exact().map(|_| proof).ok_or_else(not_solved)
    }

    /// With what an earlier run left in the cache.
    pub(super) fn new(
        engine: &Engine<W>,
        root: Position<W>,
        memory_mb: u64,
        judges: impl FnOnce() -> Result<Judges<W>>,
        services: &Services,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let bytes = usable_bytes(memory_mb, services);
        let guide = Guide::new(engine, &root, bytes, judges, services, observer)?;
        Ok(Self::guided(engine, root, guide, bytes, services, observer))
    }

    pub(super) fn guided(
        engine: &Engine<W>,
        root: Position<W>,
        guide: Guide<W>,
        bytes: u64,
        services: &Services,
        observer: &dyn Observer,
    ) -> Self {
        let packing = Packing::of(engine.rules());
        let cache_key = guide.value(engine, &root).is_none().then(|| cache_key(engine.rules(), &root));
        let saved = services.cache.as_ref().zip(cache_key.as_ref()).and_then(|(cache, key)| cache.load(key));
        saved.iter().for_each(|_| observer.noted("Going on from the work that was saved."));
        let facts = Facts::from_bytes(packing, &saved.unwrap_or_default());
        Self { root, most_bytes: bytes.saturating_sub(guide.bytes()), guide, facts, cache_key }
    }

    /// Proves the result, and then each first move if `with_moves`. `solution` is kept up to date meanwhile.
    pub(super) fn extend(
        &self,
        engine: &Engine<W>,
        solution: &mut Solution<W>,
        with_moves: bool,
        services: &Services,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut saved = self.facts.counts();
        let mut save = |least_new: u64| {
            let counts = self.facts.counts();
            if let Some((cache, key)) = services.cache.as_ref().zip(self.cache_key.as_ref())
                && counts != saved
                && counts.0 - saved.0 >= least_new
            {
                cache.save(key, &self.facts.to_bytes());
                saved = counts;
            }
        };
        let done = self.work(engine, solution, with_moves, services, observer, &mut || save(FACTS_WORTH_SAVING));
        if done.as_ref().err().is_none_or(Error::is_interruption) {
            save(0);
        }
        done
    }

    fn work(
        &self,
        engine: &Engine<W>,
        solution: &mut Solution<W>,
        with_moves: bool,
        services: &Services,
        observer: &dyn Observer,
        after_round: &mut dyn FnMut(),
    ) -> Result<()> {
        let Self { root, ref guide, ref facts, most_bytes, .. } = *self;
        let workshop = Workshop { engine, root, guide, facts, most_bytes, cancel: &services.cancel, work: 0.into() };
        if let Guide::Census(census) = guide {
            solution.positions = Some(census.positions());
        }
        // The quickest win with no draw rules is the quickest of all, if it can be played within them.
        let decided = guide.value(engine, &root).filter(|&value| value != Value::Draw);
        let mut plies = None;
        if let Some(value) = decided.filter(|_| engine.rules().draw.material_lead == 0) {
            let side = if matches!(value, Value::Win(_)) { root.turn } else { !root.turn };
            plies = workshop.proves_narrowly(Claim { side, aim: Aim::Win })?.then_some(value.plies());
        }
        let targets = [None].into_iter().chain(solution.moves.iter().filter(|_| with_moves).map(|&(mv, _)| Some(mv)));
        let attempts_at = |first_move| claims(&[Aim::Hold, Aim::Win]).map(move |claim| Attempt::new(first_move, claim));
        let mut attempts: Vec<Attempt<W>> = targets.flat_map(attempts_at).collect();
        let shown = AtomicU64::new(facts.counts().0);
        observer.started(facts.counts().0, 0);
        let show_progress = || {
            let count = facts.counts().0;
            observer.advanced(count.saturating_sub(shown.fetch_max(count, Relaxed)));
        };
        let mut has_room = true;
        loop {
            checker::check_facts::<W>(engine.rules(), facts, &services.cancel)?;
            self.confirm(engine, solution)?;
            solution.plies = plies.filter(|_| solution.result.exact().is_some());
            after_round();
            let is_open = |attempt: &&mut Attempt<W>| {
                !attempt.is_over && solution.bounds(attempt.first_move).would_gain_by(attempt.claim, root.turn)
            };
            let mut open: Vec<&mut Attempt<W>> = attempts.iter_mut().filter(is_open).collect();
            if open.is_empty() || !has_room {
                break;
            }
            // The result of the game comes before those of its first moves.
            if open[0].first_move.is_none() {
                open.retain(|attempt| attempt.first_move.is_none());
            } else if solution.result.exact().is_some() && self.cache_key.is_some() {
                observer.noted("The result is proved. Going on to each first move.");
            }
            has_room = workshop.round(open, &show_progress)?;
        }
        let is_whole = attempts.iter().all(|attempt| solution.bounds(attempt.first_move).exact().is_some());
        solution.stop = (!is_whole).then_some(if has_room { Stop::Counters } else { Stop::Memory });
        Ok(())
    }

    /// Narrows the bounds of `solution` to what the facts, which have all been checked, bear out.
    fn confirm(&self, engine: &Engine<W>, solution: &mut Solution<W>) -> Result<()> {
        let narrowed = |next: Option<Position<W>>| {
            let is_confirmed =
                |&claim: &Claim| checker::confirms(engine.rules(), &self.facts, claim, &self.root, next.as_ref());
            let confirmed = claims(&[Aim::Win, Aim::Hold, Aim::Outlast]).filter(is_confirmed);
            confirmed.fold(Bounds::UNKNOWN, |bounds, claim| bounds.with(claim, self.root.turn))
        };
        let mut result = narrowed(None);
        for (mv, bounds) in &mut solution.moves {
            *bounds = narrowed(Some(engine.play(&self.root, mv)));
            bounds.at_most = bounds.at_most.min(result.at_most);
            result.at_least = result.at_least.max(bounds.at_least);
        }
        result.at_most = solution.moves.iter().map(|(_, bounds)| bounds.at_most).max().unwrap_or(result.at_most);
        if solution
            .moves
            .iter()
            .map(|&(_, bounds)| bounds)
            .chain([result])
            .any(|bounds| bounds.at_least > bounds.at_most)
        {
            return Err(Error::failure("two proofs contradict each other").help(checker::OUR_FAULT));
        }
        (solution.result, solution.checked) = (result, self.facts.counts().1);
        Ok(())
    }

    /// A game in which each side keeps to its proof. A drawn one is cut off when a position comes back.
    pub(super) fn line(&self, engine: &Engine<W>, solution: &Solution<W>) -> Result<Vec<Move<W>>> {
        let Some(result) = solution.result.exact() else { return Ok(Vec::new()) };
        let all_terms = [(self.root.turn, result), (!self.root.turn, result.reverse())].map(|(side, result)| {
            let aims = if result.is_eq() { &[Aim::Hold, Aim::Outlast][..] } else { &[Aim::Win] };
            let is_proved = |claim: &Claim| {
                claim.side == side && checker::confirms(engine.rules(), &self.facts, *claim, &self.root, None)
            };
            claims(aims).find(is_proved).map(|claim| Terms::new(engine, claim))
        });
        let mut proofs: Vec<_> = all_terms.iter().flatten().map(|terms| (terms, terms.start(self.root))).collect();
        let (mut history, mut adviser) = (History::new(engine, self.root), self.guide.adviser(engine));
        let (mut moves, mut line) = (MoveList::default(), Vec::new());
        let has_recurred =
            |history: &History<W>| (0..history.plies()).any(|ply| history.position_at(ply) == history.position());
        while history.options(engine, &mut moves)?.is_none() && line.len() < LONGEST_LINE && !has_recurred(&history) {
            let position = *history.position();
            let proof = proofs.iter().find(|(terms, _)| terms.claim.side == position.turn && solution.plies.is_none());
            let places = match proof {
                Some((terms, state)) => {
                    Prover::new(terms, &self.guide, &self.facts, &|_, _| Ok(())).proved_moves(state, &moves)
                }
                None => Ok((0..moves.len()).collect()),
            };
            let best = places.map_err(Halt::into_error)?.into_iter().map(|place| moves[place]);
            let Some(mv) = best.min_by_key(|mv| -adviser.score(&engine.play(&position, mv), LINE_DEPTH, 0)) else {
                break;
            };
            proofs.iter_mut().for_each(|(terms, state)| *state = terms.follow(state, &mv));
            history.push(engine, &mv);
            line.push(mv);
        }
        Ok(line)
    }
}
