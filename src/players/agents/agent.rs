//! The trait that every agent implements, and the agents that wrap another one.

use std::fmt;
use std::sync::Arc;

use super::info::SearchInfo;
use super::limits::Limits;
use crate::game::board::{Position, Wide, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::{History, Outcome, Termination};
use crate::support::error::Error;
use crate::support::rng::{Rng, Seed};

/// Why a player made no move.
#[derive(Debug)]
pub enum Fault {
    /// It loses this game, for the reason given.
    Forfeit(Termination, String),
    /// The work cannot go on.
    Error(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Fault {
    /// For callers with no game to forfeit.
    pub fn into_error(self) -> Error {
        match self {
            Self::Forfeit(_, reason) => Error::failure(format!("the agent failed: {reason}")),
            Self::Error(error) => error,
        }
    }
}

/// How a player feels about going on with the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    PlaysOn,
    /// It would accept a draw.
    WouldAgree,
    OffersDraw,
    Resigns,
}

/// An agent at the board for one game.
pub trait Agent<W: Word>: Send {
    /// Appends the legal moves that the player wants to choose among: one at least, if there are any.
    fn shortlist(&mut self, engine: &Engine<W>, position: &Position<W>, moves: &mut MoveList<W>) {
        engine.generate(position, moves);
    }

    /// Picks one of `moves`, which is not empty, by its index. `history` is left as it was found.
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault>;

    /// Takes what it has to report about the move that it has just chosen.
    fn take_info(&mut self) -> SearchInfo {
        SearchInfo::default()
    }

    /// As of its last turn. A referee may end the game on it, in place of the move that was chosen.
    fn stance(&self) -> Stance {
        Stance::PlaysOn
    }

    /// Called with the number of its game in a run, before any move.
    fn begin(&mut self, _game: u64) {}

    /// Replaces the limits of a player that has any.
    fn set_limits(&mut self, _limits: Limits) {}

    /// Called with the outcome when its game ends.
    fn finish(&mut self, _outcome: Outcome) {}

    /// Takes the warnings for the user about problems that did not forfeit the game.
    fn take_warnings(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// Makes a player for each game, from its seed.
pub(super) type Factory<W> = Box<dyn Fn(&Engine<W>, Seed) -> Box<dyn Agent<W>> + Send + Sync>;

/// Lets any agent miss a capture, as a person does.
pub struct Oversight<W> {
    pub player: Box<dyn Agent<W>>,
    pub chance: f64,
    pub rng: Rng,
}

impl<W: Word> Agent<W> for Oversight<W> {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        let seen: Vec<usize> = (0..moves.len()).filter(|&index| moves[index].victims().is_empty()).collect();
        if seen.is_empty() || seen.len() == moves.len() || !self.rng.chance(self.chance) {
            return self.player.choose(engine, history, moves);
        }
        // A player who has not seen the capture does not see the huff coming either.
        let innocent: Vec<Move<W>> = seen.iter().map(|&index| Move { marks: W::EMPTY, ..moves[index] }).collect();
        Ok(seen[self.player.choose(engine, history, &innocent)?])
    }

    fn take_info(&mut self) -> SearchInfo {
        self.player.take_info()
    }

    fn stance(&self) -> Stance {
        self.player.stance()
    }

    fn set_limits(&mut self, limits: Limits) {
        self.player.set_limits(limits);
    }
}

/// In hundredths of the usual budget: even steps of a fifth, over a factor of four.
const SHARES: [u64; 8] = [55, 65, 77, 92, 109, 130, 154, 183];

/// A searcher whose budget differs from move to move.
///
/// A fixed budget ends most searches at one depth. At some depths a player finds combinations that its
/// equal could not see coming, and draws drop. A range of budgets mixes the depths.
pub struct Varied<P> {
    pub player: P,
    pub nodes: u64,
    pub rng: Rng,
}

impl<W: Word, P: Agent<W>> Agent<W> for Varied<P> {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        self.player.set_limits(Limits::nodes(self.nodes * SHARES[self.rng.below(SHARES.len())] / 100));
        self.player.choose(engine, history, moves)
    }

    fn take_info(&mut self) -> SearchInfo {
        self.player.take_info()
    }
}

pub type Make = dyn Fn(Arc<Engine<Wide>>, Seed) -> Box<dyn Agent<Wide>> + Send + Sync;

/// Makes a player for each game. A stored run knows only that there was such an agent.
#[derive(Clone, Default)]
pub struct Custom(pub Option<Arc<Make>>);

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Custom")
    }
}

impl Custom {
    pub fn maker(&self) -> Result<Arc<Make>, Error> {
        self.0.clone().ok_or_else(|| {
            Error::input("a custom agent exists only in the program that wrote it").help("choose another kind")
        })
    }
}

pub fn widened<W: Word>(make: Arc<Make>, engine: &Engine<W>) -> Factory<W> {
    let wide = Arc::new(Engine::new(engine.rules()));
    Box::new(move |_, seed| Box::new(Widened { player: make(wide.clone(), seed), engine: wide.clone(), history: None }))
}

/// An agent that a program or a host brings. It sees the game in the one word that fits every board.
struct Widened {
    player: Box<dyn Agent<Wide>>,
    engine: Arc<Engine<Wide>>,
    /// Kept from move to move, since copying it anew would cost more as the game goes on.
    history: Option<History<Wide>>,
}

impl<W: Word> Agent<W> for Widened {
    fn choose(&mut self, _: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        let widened = self.history.get_or_insert_with(|| History::new(&self.engine, history.position_at(0).cast()));
        widened.catch_up(&self.engine, history);
        self.player.choose(&self.engine, widened, &moves.iter().map(Move::cast).collect::<Vec<_>>())
    }

    fn take_info(&mut self) -> SearchInfo {
        self.player.take_info()
    }

    fn begin(&mut self, game: u64) {
        self.player.begin(game);
    }

    fn finish(&mut self, outcome: Outcome) {
        self.player.finish(outcome);
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.player.take_warnings()
    }
}
