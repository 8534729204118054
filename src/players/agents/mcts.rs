//! Monte Carlo tree search with random playouts. It knows nothing but the rules.

use std::ops::Range;

use super::agent::{Agent, Fault};
use crate::game::board::{Position, Side, Word};
use crate::game::engine::{Engine, Move, MoveList, fast};
use crate::game::history::{History, Outcome, Termination};
use crate::support::cancel::Cancel;
use crate::support::error::Error;
use crate::support::rng::Rng;

/// A playout this long counts as a draw, for rules that would never end it.
const PLAYOUT_PLIES: usize = 1000;
/// The tree stops growing here, which bounds its memory; playouts go on.
const MAX_NODES: usize = 1 << 21;
/// A move that invites or passes up a huff starts with this many losses. Otherwise such moves, which are
/// most of the legal ones, would use up a small budget.
const CARELESS_LOSSES: u64 = 8;
/// Scores are fractions of this.
const ONE: u64 = 1 << 16;

struct Node<W> {
    mv: Move<W>,
    children: Range<usize>,
    visits: u64,
    /// For the side that played `mv`: two for a win and one for a draw.
    points: u64,
    /// Losses that the move is charged with before it is tried.
    virtual_losses: u64,
}

pub struct Mcts<W> {
    playouts: u32,
    rng: Rng,
    cancel: Cancel,
    tree: Vec<Node<W>>,
    moves: MoveList<W>,
}

impl<W: Word> Mcts<W> {
    pub fn new(playouts: u32, rng: Rng, cancel: Cancel) -> Self {
        Self { playouts, rng, cancel, tree: Vec::new(), moves: MoveList::default() }
    }

    /// Adds a node for each of `self.moves`, in an order that breaks ties at random.
    fn grow(&mut self) -> Range<usize> {
        let start = self.tree.len();
        self.rng.shuffle(&mut self.moves);
        let can_huff = self.moves.iter().any(|mv| mv.huffed.is_some());
        let node = |mv: Move<W>| {
            let virtual_losses = if is_careless(&mv, can_huff) { CARELESS_LOSSES } else { 0 };
            Node { mv, children: 0..0, visits: 0, points: 0, virtual_losses }
        };
        self.tree.extend(self.moves.drain(..).map(node));
        start..self.tree.len()
    }

    /// The child with the highest upper confidence bound.
    fn select(&self, children: Range<usize>, parent_visits: u64) -> usize {
        // The exploration term is √(ln N / 2n), with ln N taken from the bit length.
        let half_log = u64::from(parent_visits.max(1).ilog2() + 1) * ONE * ONE * 35 / 100;
        let bound = |&index: &usize| match &self.tree[index] {
            Node { visits: 0, virtual_losses: 0, .. } => u64::MAX,
            Node { visits, points, virtual_losses, .. } => {
                points * ONE / (2 * (visits + virtual_losses)) + (half_log / (visits + virtual_losses)).isqrt()
            }
        };
        children.clone().max_by_key(bound).unwrap_or(children.start)
    }

    /// Walks from the root to a leaf, filling `path`, and plays the game out from there.
    fn simulate(
        &mut self,
        engine: &Engine<W>,
        history: &mut History<W>,
        root: Range<usize>,
        done: u64,
        path: &mut Vec<(usize, Side)>,
    ) -> Result<Outcome, Error> {
        let (mut children, mut visits) = (root, done);
        loop {
            let index = self.select(children, visits);
            path.push((index, history.position().turn));
            history.push(engine, &self.tree[index].mv);
            visits = self.tree[index].visits;
            if self.tree[index].children.is_empty() {
                if visits == 0 || self.tree.len() >= MAX_NODES {
                    let careful = engine.rules().capture.huffing;
                    let (outcome, _) = playout(engine, history, PLAYOUT_PLIES, careful, &mut self.rng, &mut self.moves);
                    return self.moves.check().map(|()| outcome);
                }
                if let Some(outcome) = history.options(engine, &mut self.moves)? {
                    return Ok(outcome);
                }
                self.tree[index].children = self.grow();
            }
            children = self.tree[index].children.clone();
        }
    }
}

impl<W: Word> Agent<W> for Mcts<W> {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        if moves.len() == 1 {
            return Ok(0);
        }
        self.tree.clear();
        self.moves.extend_from_slice(moves);
        let (root, plies) = (self.grow(), history.plies());
        let (mut path, cancel) = (Vec::new(), self.cancel.clone());
        for done in (0..self.playouts.into()).take_while(|_| !cancel.is_requested()) {
            let outcome = self.simulate(engine, history, root.clone(), done, &mut path);
            history.rewind(plies);
            let winner = outcome?.winner();
            for (index, mover) in path.drain(..) {
                self.tree[index].visits += 1;
                self.tree[index].points += winner.map_or(1, |winner| 2 * u64::from(winner == mover));
            }
        }
        let best = self.tree[root].iter().max_by_key(|node| (node.visits, node.points)).map(|node| node.mv);
        Ok(moves.iter().position(|mv| Some(*mv) == best).unwrap_or(0))
    }
}

/// Plays random moves until the game ends, or for `max_plies`, and counts them. A `careful` playout
/// never misses a capture or a huff, without which huffing games would be decided by noise.
///
/// It does not record every move in `history`, so the caller must rewind that afterwards.
pub fn playout<W: Word>(
    engine: &Engine<W>,
    history: &mut History<W>,
    max_plies: usize,
    careful: bool,
    rng: &mut Rng,
    scratch: &mut MoveList<W>,
) -> (Outcome, usize) {
    fast!(engine, W, |mode| {
        let (mut position, mut plies) = (*history.position(), 0);
        // Until the first king, no draw rule can count, so none is checked.
        while position.kings.is_empty() && plies < max_plies && !careful && engine.rules().men_cannot_draw() {
            let Some(mv) = engine.pick(mode, &position, rng, scratch) else { break };
            let before = position;
            (position, plies) = (engine.play_in(mode, &before, &mv), plies + 1);
            history.explore(engine, &before, &mv, position);
        }
        loop {
            let needs_care = careful && !engine.is_calm(mode, &position);
            let picked = if needs_care {
                pick_with_care(engine, &{ position }, rng, scratch)
            } else {
                engine.pick(mode, &position, rng, scratch)
            };
            let Some(mv) = picked else {
                return (Outcome::without_moves(engine.rules(), &position), plies);
            };
            if let Some(outcome) =
                history.ruling(engine).or((plies >= max_plies).then_some(Outcome::drawn(Termination::PlyCap)))
            {
                return (outcome, plies);
            }
            let before = position;
            (position, plies) = (engine.play_in(mode, &before, &mv), plies + 1);
            history.explore(engine, &before, &mv, position);
        }
    })
}

/// Whether `mv` invites a huff, or passes one up.
pub fn is_careless<W: Word>(mv: &Move<W>, can_huff: bool) -> bool {
    mv.marks.any() || (can_huff && mv.huffed.is_none())
}

fn pick_with_care<W: Word>(
    engine: &Engine<W>,
    position: &Position<W>,
    rng: &mut Rng,
    scratch: &mut MoveList<W>,
) -> Option<Move<W>> {
    engine.generate(position, scratch);
    let can_huff = scratch.iter().any(|mv| mv.huffed.is_some());
    scratch.retain(|mv| !is_careless(mv, can_huff));
    let picked = scratch.get(rng.below(scratch.len())).copied();
    scratch.clear();
    picked
}
