//! Openings from the real start: each side picks at random among the moves that seem nearly as good as
//! its best. No line is thrown out for being uneven, so an edge that the start gives is kept.

use super::Opening;
use crate::game::board::Word;
use crate::game::engine::{Engine, MoveList};
use crate::game::history::History;
use crate::players::agents::{AgentSpec, AlphaBeta, Evaluator, Limits, MAN, Player};
use crate::players::named;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::services::Services;

/// A move is sensible if it seems at most this much worse than the best.
const TOLERANCE: i32 = MAN / 4;
/// From enough to see a simple shot, to where an opening would take longer than it is worth.
const NODES: [u64; 2] = [200, 50_000];

/// Judges moves as one player would, or by a short search for a player that has none of its own.
pub struct Opener<W> {
    evaluator: Evaluator<W>,
    nodes: u64,
}

impl<W: Word> Opener<W> {
    /// `agent` has been made ready for the variant.
    pub fn new(agent: &AgentSpec, engine: &Engine<W>) -> Result<Self> {
        let searcher = named::searcher(agent);
        let nodes = searcher.as_ref().map_or(0, |searcher| searcher.limits.expected_nodes() / 2);
        Ok(Self { evaluator: searcher.unwrap_or_default().evaluator(engine)?, nodes: nodes.clamp(NODES[0], NODES[1]) })
    }

    /// An opening of up to `plies` plies, and an estimate of the sensible moves in all its turns
    /// together: a turn counts its legal moves if the first that was tried is sensible, and else none.
    pub fn open(&self, engine: &Engine<W>, plies: u32, seed: Seed) -> Result<(Opening<W>, u32)> {
        let mut opening = Opening { start: engine.rules().start(), moves: Vec::new() };
        let (mut history, mut legal, mut choices) = (History::new(engine, opening.start), MoveList::default(), 0);
        let mut judge =
            AlphaBeta::new(self.evaluator.clone(), Limits::nodes(self.nodes), seed.rng(), &Services::default());
        while opening.moves.len() < plies as usize && history.options(engine, &mut legal)?.is_none() {
            legal.retain(|mv| mv.marks.is_empty());
            let mut order: Vec<usize> = (0..legal.len()).collect();
            seed.with(history.plies() as u64).rng().shuffle(&mut order);
            judge.set_limits(Limits::nodes(self.nodes));
            let best = judge.analyse(engine, &mut history, &legal)?;
            judge.set_limits(Limits::nodes(self.nodes / 2));
            let mut chosen = best.best;
            for &index in order.iter().take_while(|&&index| index != best.best) {
                if judge.analyse(engine, &mut history, &legal[index..=index])?.score >= best.score - TOLERANCE {
                    chosen = index;
                    break;
                }
            }
            choices += if chosen == order[0] { legal.len() as u32 } else { 0 };
            opening.moves.push(legal[chosen]);
            history.push(engine, &legal[chosen]);
        }
        Ok((opening, choices))
    }
}
