//! Agents that a program writes.

use std::sync::Arc;

use super::game::Game;
use super::mv::Move;
use crate::game::board::Wide;
use crate::game::engine::{self, Engine};
use crate::game::history::{History, Termination};
use crate::players::agents::{self, Custom, Fault};
use crate::support::rng::Rng;

/// A player of any variant. A tournament makes a new one for every game.
///
/// ```
/// use draughtslab::{Agent, Context, Move};
///
/// /// Takes as much as it can, and otherwise plays at random.
/// struct Glutton;
///
/// impl Agent for Glutton {
///     fn choose(&mut self, context: &mut Context) -> Move {
///         let mut moves = context.game().moves();
///         let most = moves.iter().map(Move::captures).max();
///         moves.retain(|mv| Some(mv.captures()) == most);
///         moves.swap_remove(context.random(moves.len()))
///     }
/// }
/// ```
pub trait Agent {
    /// Picks one of the legal moves, of which there is at least one. Any other move forfeits the game.
    fn choose(&mut self, context: &mut Context) -> Move;
}

/// What an [`Agent`] has to go on.
#[derive(Debug)]
pub struct Context {
    game: Game,
    rng: Rng,
}

impl Context {
    /// The game so far. Clone it to look ahead.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// A number below `bound`, or 0 if that is 0. An agent that uses no other randomness plays the
    /// same games whenever the tournament has the same seed.
    pub fn random(&mut self, bound: usize) -> usize {
        self.rng.below(bound)
    }
}

struct Seated<A> {
    agent: A,
    engine: Arc<Engine<Wide>>,
    rng: Rng,
}

pub(super) fn custom<A: Agent + Send + 'static>(make: impl Fn() -> A + Send + Sync + 'static) -> Custom {
    Custom(Some(Arc::new(move |engine, seed| Box::new(Seated { agent: make(), engine, rng: seed.rng() }))))
}

impl<A: Agent + Send> agents::Agent<Wide> for Seated<A> {
    fn choose(
        &mut self,
        _: &Engine<Wide>,
        history: &mut History<Wide>,
        moves: &[engine::Move<Wide>],
    ) -> Result<usize, Fault> {
        // The history is lent, since a copy would cost more as the game goes on.
        let lent = std::mem::replace(history, History::new(&self.engine, *history.position()));
        let mut context = Context { game: Game::resume(lent, self.engine.clone())?, rng: self.rng.clone() };
        let chosen = self.agent.choose(&mut context);
        (*history, self.rng) = (context.game.history, context.rng);
        moves
            .iter()
            .position(|mv| *mv == chosen.inner)
            .ok_or_else(|| Fault::Forfeit(Termination::IllegalMove, format!("it played {chosen}")))
    }
}
