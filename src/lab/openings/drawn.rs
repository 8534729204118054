//! Openings that the players draw themselves, from the real start. No line is thrown out for being
//! uneven, so an edge that the start gives is kept.
//!
//! A player whose games vary by themselves plays as it always does. Any other would play much the same
//! game each time, so it picks at random among the moves that seem nearly as good as its best.

use super::Opening;
use crate::game::board::Word;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::History;
use crate::players::agents::{Agent, AgentSpec, AlphaBeta, Entrant, Evaluator, Fault, Limits, MAN};
use crate::players::named;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::services::Services;

/// Long enough to give thousands of distinct openings on 8×8.
const USUAL_PLIES: u32 = 6;
/// A move is sensible if it seems at most this much worse than the best.
const TOLERANCE: i32 = MAN / 4;
/// Enough to see a simple shot.
const LEAST_NODES: u64 = 200;
/// With more, an opening would take longer than it is worth.
const MOST_NODES: u64 = 50_000;

/// The length of the openings between two agents, unless the user sets it. Their games need none to
/// differ if either varies by itself. Self-play still has one, in which the sensible moves are counted.
pub fn usual_plies([first, second]: [&AgentSpec; 2]) -> u32 {
    let needs_none = first.name != second.name && (first.varies_by_itself() || second.varies_by_itself());
    if needs_none { 0 } else { USUAL_PLIES }
}

/// An agent that is ready to play one variant, and to open its games.
pub struct Opener<W> {
    pub entrant: Entrant<W>,
    varies_by_itself: bool,
    /// Its own evaluation and half of its budget, or a short search for a player that has neither.
    evaluator: Evaluator<W>,
    nodes: u64,
}

impl<W: Word> Opener<W> {
    /// `agent` has been trained for the variant, if it needs that.
    pub fn new(agent: &AgentSpec, entrant: Entrant<W>, engine: &Engine<W>) -> Result<Self> {
        let searcher = named::searcher(agent);
        let nodes = searcher.as_ref().map_or(0, |searcher| searcher.limits.expected_nodes() / 2);
        Ok(Self {
            entrant,
            varies_by_itself: agent.varies_by_itself(),
            evaluator: searcher.unwrap_or_default().evaluator(engine)?,
            nodes: nodes.clamp(LEAST_NODES, MOST_NODES),
        })
    }

    /// A sensible move at random, and whether it is the first that was tried.
    fn sensible_move(
        &self,
        search: &mut Option<AlphaBeta<W>>,
        engine: &Engine<W>,
        history: &mut History<W>,
        lawful: &[Move<W>],
        seed: Seed,
    ) -> Result<(Move<W>, bool)> {
        let limits = Limits::nodes(self.nodes);
        let search = search
            .get_or_insert_with(|| AlphaBeta::new(self.evaluator.clone(), limits, seed.rng(), &Services::default()));
        let mut order: Vec<usize> = (0..lawful.len()).collect();
        seed.with(history.plies() as u64).rng().shuffle(&mut order);
        search.set_limits(limits);
        let best = search.analyse(engine, history, lawful)?;
        search.set_limits(Limits::nodes(self.nodes / 2));
        let mut chosen = best.best;
        for &index in order.iter().take_while(|&&index| index != best.best) {
            if search.analyse(engine, history, &lawful[index..=index])?.score >= best.score - TOLERANCE {
                chosen = index;
                break;
            }
        }
        Ok((lawful[chosen], chosen == order[0]))
    }
}

/// An opening of up to `plies` plies between `openers`, by seat. If asked, it also estimates the sensible moves
/// of all its turns together: a turn counts all its moves if one that is tried at random is sensible, and else none.
pub fn draw<W: Word>(
    engine: &Engine<W>,
    openers: [&Opener<W>; 2],
    plies: u32,
    seed: Seed,
    counts_choices: bool,
) -> Result<(Opening<W>, Option<u32>)> {
    let mut opening = Opening { start: engine.rules().start(), moves: Vec::new() };
    let (mut history, mut legal, mut choices) = (History::new(engine, opening.start), MoveList::default(), 0);
    let mut searches = [None, None];
    // In self-play one search serves both seats, and keeps what it has learned.
    let distinct_openers = if std::ptr::eq(openers[0], openers[1]) { 1 } else { 2 };
    while opening.moves.len() < plies as usize && history.options(engine, &mut legal)?.is_none() {
        let ply = history.plies();
        let opener = openers[ply % 2];
        let mut chosen = None;
        if counts_choices || !opener.varies_by_itself {
            let lawful: Vec<Move<W>> = legal.iter().copied().filter(|mv| mv.marks.is_empty()).collect();
            let search = &mut searches[ply % distinct_openers];
            let (mv, is_first_tried) = opener.sensible_move(search, engine, &mut history, &lawful, seed)?;
            choices += if is_first_tried { lawful.len() as u32 } else { 0 };
            chosen = Some(mv).filter(|_| !opener.varies_by_itself);
        }
        let mv = match chosen {
            Some(mv) => mv,
            None => {
                let mut player = opener.entrant.player(engine, seed.named("own move").with(ply as u64));
                legal[player.choose(engine, &mut history, &legal).map_err(Fault::into_error)?]
            }
        };
        opening.moves.push(mv);
        history.push(engine, &mv);
    }
    Ok((opening, counts_choices.then_some(choices)))
}
