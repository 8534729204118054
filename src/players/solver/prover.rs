//! Proves one claim: it finds a move in each of the claimant's positions, and answers every move of the opponent.
//!
//! Safe positions are proved a circle at a time. Any other is searched depth first, to a horizon that is moved out step
//! by step.

use std::cmp::Reverse;

use itertools::Itertools;

use super::circle::{Circle, FIRST, Status};
use super::claim::{Aim, Claim, State, Terms};
use super::facts::{Fact, Facts};
use super::guide::{Adviser, Guide};
use super::keys::Key;
use super::ordering::{danger, promise};
use crate::game::board::Word;
use crate::game::engine::{Move, MoveList};
use crate::game::history::Counters;
use crate::players::endgame::Value;
use crate::support::error::Error;
use crate::support::rng::Rng;

/// The breadth at which the claimant tries every move that could do.
pub const FULL_BREADTH: u8 = 4;
/// The moves that can be taken back are first given so many plies to get somewhere.
const FIRST_HORIZON: u8 = 4;
/// What a thread's stack is sure to have room for.
const MAX_NESTING: u32 = 700;
const WORK_BETWEEN_POLLS: u64 = 256;

/// Why a search stopped before it knew.
#[derive(Debug)]
pub enum Halt {
    /// Its turn is over, or another thread has the answer.
    Paused,
    OutOfMemory,
    Failed(Error),
}

impl Halt {
    /// For a search that nothing polls.
    pub fn into_error(self) -> Error {
        if let Self::Failed(error) = self { error } else { Error::interrupted() }
    }
}

/// Hears of the work done and of the bytes that the search holds for itself, and may stop it.
pub type Poll<'a> = &'a (dyn Fn(u64, u64) -> Result<(), Halt> + Sync);

pub struct Prover<'a, W> {
    terms: &'a Terms<'a, W>,
    adviser: Adviser<'a, W>,
    facts: &'a Facts,
    /// Facts that it may use but not add to.
    pub given: Option<&'a Facts>,
    /// Takes exact values as proved. That does for play, but not for a proof that is to be checked.
    pub trusts_guide: bool,
    /// How doubtful a move the claimant may try. A narrow search fails sooner where the claim is false.
    pub breadth: u8,
    /// Varies the order of the opponent's moves, so that threads on one claim take different parts of it.
    pub shuffle: Option<Rng>,
    poll: Poll<'a>,
    moves: MoveList<W>,
    /// The positions that it has looked at.
    pub work: u64,
    nesting: u32,
    circle_bytes: u64,
}

/// The least clock with which a claim holds, if it has been proved.
type Needs = Option<u8>;

impl<'a, W: Word> Prover<'a, W> {
    pub fn new(terms: &'a Terms<'a, W>, guide: &'a Guide<W>, facts: &'a Facts, poll: Poll<'a>) -> Self {
        let (adviser, moves) = (guide.adviser(terms.engine), MoveList::default());
        Self {
            terms,
            adviser,
            facts,
            given: None,
            trusts_guide: false,
            breadth: 0,
            shuffle: None,
            poll,
            moves,
            work: 0,
            nesting: 0,
            circle_bytes: 0,
        }
    }

    fn key(&self, state: &State<W>) -> Key {
        self.facts.packing.pack(&state.position, self.terms.claim.tag(if state.is_safe { state.clock } else { 0 }))
    }

    fn legal_moves(&mut self, state: &State<W>) -> Result<&[Move<W>], Halt> {
        self.moves.clear();
        self.terms.engine.generate(&state.position, &mut self.moves);
        self.moves.check().map_err(Halt::Failed)?;
        Ok(&self.moves)
    }

    /// The answer, if it takes no search.
    pub fn known(&mut self, state: &State<W>) -> Result<Option<Needs>, Halt> {
        let key = self.key(state);
        let (given, own) = (self.given.map(|facts| facts.get(&key)).unwrap_or_default(), self.facts.get(&key));
        if let Some(needs) = given.needs.into_iter().chain(own.needs).min().filter(|&needs| needs <= state.clock) {
            return Ok(Some(Some(needs)));
        }
        if self.trusts_guide
            && let Some(needs) = self.by_exact_value(state)
        {
            return Ok(Some(Some(needs)));
        }
        let is_in_vain = |(breadth, plies): (u8, u8)| breadth >= self.breadth && plies >= state.reach();
        if given.failed.is_some_and(is_in_vain) || own.failed.is_some_and(is_in_vain) {
            return Ok(Some(None));
        }
        if self.legal_moves(state)?.is_empty() {
            return Ok(Some(self.terms.is_met_in(&state.position).then_some(0)));
        }
        Ok((state.reach() == 0).then_some(state.is_safe.then_some(0)))
    }

    pub fn prove(&mut self, state: &State<W>) -> Result<Needs, Halt> {
        if let Some(known) = self.known(state)? {
            return Ok(known);
        }
        if self.nesting >= MAX_NESTING || self.is_hopeless(state) {
            return Ok(None);
        }
        self.nesting += 1;
        let needs = if state.is_safe { self.prove_circle(state) } else { self.prove_progress(state) };
        self.nesting -= 1;
        needs
    }

    /// The places among `moves` of those that are known to keep to the claim and to get on with it.
    pub fn proved_moves(&mut self, state: &State<W>, moves: &[Move<W>]) -> Result<Vec<usize>, Halt> {
        let mut proved = Vec::new();
        for (place, child) in moves.iter().map(|mv| self.terms.follow(state, mv)).enumerate() {
            proved.extend(self.known(&child)?.flatten().map(|needs| (needs_before(&child, needs), place)));
        }
        Ok(proved.into_iter().min_set_by_key(|&(needs, _)| needs).into_iter().map(|(_, place)| place).collect())
    }

    /// For the claimant, if no draw rule applied.
    fn exact_value(&self, state: &State<W>) -> Option<Value> {
        let value = self.adviser.value(&state.position)?;
        Some(if state.position.turn == self.terms.claim.side { value } else { value.reversed() })
    }

    fn by_exact_value(&self, state: &State<W>) -> Needs {
        let most_plies = Counters::shortest_allowance(self.terms.engine.rules()).min(state.clock.into());
        match self.exact_value(state)? {
            Value::Win(_) | Value::Draw if state.is_safe => Some(0),
            Value::Win(plies) if u32::from(plies) <= most_plies => Some(plies as u8),
            _ => None,
        }
    }

    /// Whether exact values rule the claim out. The draw rules can only turn a win into a draw, unless material decides.
    fn is_hopeless(&self, state: &State<W>) -> bool {
        let (Some(value), terms) = (self.exact_value(state), self.terms) else { return false };
        match value {
            _ if terms.engine.rules().draw.material_lead > 0 && self.breadth == FULL_BREADTH => false,
            Value::Win(_) => false,
            _ if terms.claim.aim == Aim::Win => true,
            Value::Draw => false,
            Value::Loss(plies) => {
                let may_outlast = u32::from(plies) > terms.shortest_followed().min(state.clock.into());
                !may_outlast || self.breadth == 0
            }
        }
    }

    fn children(&mut self, state: &State<W>) -> Result<Vec<State<W>>, Halt> {
        self.work += 1;
        if self.work.is_multiple_of(WORK_BETWEEN_POLLS) {
            (self.poll)(self.work, self.circle_bytes)?;
        }
        let terms = self.terms;
        Ok(self.legal_moves(state)?.iter().map(|mv| terms.follow(state, mv)).collect())
    }

    /// The claimant's moves that are worth trying, the most promising first.
    fn candidates(&mut self, children: Vec<State<W>>) -> Result<Vec<State<W>>, Halt> {
        let mut ranked = Vec::with_capacity(children.len());
        for child in children {
            if !self.is_hopeless(&child) {
                let replies = self.legal_moves(&child)?.len();
                let promise = promise(&mut self.adviser, self.terms.claim, self.breadth, &child.position, replies);
                ranked.extend(promise.map(|promise| (promise, child)));
            }
        }
        ranked.sort_by_key(|&(rank, _)| Reverse(rank));
        Ok(ranked.into_iter().map(|(_, child)| child).collect())
    }

    /// The opponent's moves, with the one that is likeliest to refute the claim first.
    fn replies(&mut self, mut children: Vec<State<W>>) -> Vec<State<W>> {
        if children.len() > 1 {
            children.sort_by_cached_key(|child| Reverse(danger(&mut self.adviser, self.terms.claim, &child.position)));
            self.shuffle.iter_mut().for_each(|rng| rng.shuffle(&mut children));
        }
        children
    }

    fn prove_progress(&mut self, state: &State<W>) -> Result<Needs, Halt> {
        let needs = match state.position.turn == self.terms.claim.side {
            true => self.find_progress(state)?,
            false => self.answer_all(state)?,
        };
        self.facts.learn(&self.key(state), needs.map_or(Fact::failed(self.breadth, state.reach()), Fact::proved));
        Ok(needs)
    }

    fn find_progress(&mut self, state: &State<W>) -> Result<Needs, Halt> {
        let (mut open, mut least) = (Vec::new(), None);
        let (engine, guide) = (self.terms.engine, self.adviser.guide);
        let value = guide.value(engine, &state.position).filter(|value| matches!(value, Value::Win(_)));
        let is_quickest = |child: &State<W>| guide.value(engine, &child.position).map(Value::before) == value;
        for child in self.children(state)? {
            // The narrowest search keeps to the quickest wins, so that its proof has the exact distance.
            if self.breadth == 0 && value.is_some() && !is_quickest(&child) {
                continue;
            }
            match self.known(&child)? {
                Some(needs) => least = least.into_iter().chain(needs.map(|needs| needs_before(&child, needs))).min(),
                None => open.push(child),
            }
        }
        if least.is_some() {
            return Ok(least);
        }
        let candidates = self.candidates(open)?;
        let wanders = |child: &State<W>| child.is_reversible && !child.is_safe;
        // With no distances to go by, a long clock would let the kings wander.
        let mut plies = if value.is_some() { u8::MAX } else { FIRST_HORIZON };
        loop {
            for child in &candidates {
                let horizon = if wanders(child) { child.horizon.min(plies) } else { child.horizon };
                if let Some(needs) = self.prove(&State { horizon, ..*child })? {
                    return Ok(Some(needs_before(child, needs)));
                }
            }
            if !candidates.iter().any(|child| wanders(child) && child.reach() > plies) {
                return Ok(None);
            }
            plies = plies.saturating_add(2 + plies / 4 * 2);
        }
    }

    fn answer_all(&mut self, state: &State<W>) -> Result<Needs, Halt> {
        let (mut open, mut most) = (Vec::new(), 1);
        for child in self.children(state)? {
            match self.known(&child)? {
                Some(Some(needs)) => most = most.max(needs_before(&child, needs)),
                Some(None) => return Ok(None),
                None => open.push(child),
            }
        }
        for child in self.replies(open) {
            let Some(needs) = self.prove(&child)? else { return Ok(None) };
            most = most.max(needs_before(&child, needs));
        }
        Ok(Some(most))
    }

    fn prove_circle(&mut self, root: &State<W>) -> Result<Needs, Halt> {
        let (mut circle, outer_bytes) = (Circle::new(self.facts.packing, &self.key(root)), self.circle_bytes);
        while let Some((number, key)) = circle.next_member() {
            self.circle_bytes = outer_bytes + circle.bytes();
            let (position, tag) = self.facts.packing.unpack(key.words());
            let state = State { position, clock: Claim::of_tag(tag).1, ..*root };
            let holds = match position.turn == self.terms.claim.side {
                true => self.find_safety(&state, number, &mut circle)?,
                false => self.allow_all(&state, number, &mut circle)?,
            };
            if !holds {
                circle.fail(number);
                self.facts.learn(&key, Fact::failed(self.breadth, state.clock));
                if number == FIRST {
                    self.circle_bytes = outer_bytes;
                    return Ok(None);
                }
            }
        }
        circle.holding().for_each(|key| self.facts.learn(&key, Fact::proved(0)));
        self.circle_bytes = outer_bytes;
        Ok(Some(0))
    }

    fn find_safety(&mut self, state: &State<W>, number: usize, circle: &mut Circle) -> Result<bool, Halt> {
        let mut open = Vec::new();
        for child in self.children(state)? {
            match self.known(&child)? {
                Some(Some(_)) => return Ok(true),
                Some(None) => {}
                None => open.push(child),
            }
        }
        let status = |child: &State<W>| stays(child).then(|| circle.status(&self.key(child))).flatten();
        open.retain(|child| status(child) != Some(Status::Failed));
        // A move back into the circle adds nothing to the proof.
        if let Some(child) = open.iter().find(|child| matches!(status(child), Some(Status::Holding | Status::Queued))) {
            circle.depend(Some(number), &self.key(child));
            return Ok(true);
        }
        for child in self.candidates(open)? {
            if stays(&child) {
                circle.depend(Some(number), &self.key(&child));
                return Ok(true);
            } else if self.prove(&child)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn allow_all(&mut self, state: &State<W>, number: usize, circle: &mut Circle) -> Result<bool, Halt> {
        let (mut within, mut exits) = (Vec::new(), Vec::new());
        for child in self.children(state)? {
            match self.known(&child)? {
                Some(Some(_)) => {}
                Some(None) => return Ok(false),
                None if self.is_hopeless(&child) => return Ok(false),
                None if !stays(&child) => exits.push(child),
                None if circle.status(&self.key(&child)) == Some(Status::Failed) => return Ok(false),
                None => within.push(child),
            }
        }
        for child in self.replies(exits) {
            if self.prove(&child)?.is_none() {
                return Ok(false);
            }
        }
        within.iter().for_each(|child| circle.depend(Some(number), &self.key(child)));
        Ok(true)
    }
}

/// Whether the move from a safe position to `child` stays in its circle.
fn stays<W>(child: &State<W>) -> bool {
    child.is_reversible && child.is_safe
}

/// The clock that a position needs for its move to `child`, which needs so much.
fn needs_before<W>(child: &State<W>, needs: u8) -> u8 {
    if child.is_carried && !child.is_safe { needs + 1 } else { 1 }
}
