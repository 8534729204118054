//! Agents that a program or a host brings, which see the game in the one word that fits every board.

use std::fmt;
use std::sync::Arc;

use super::player::{Agent, Factory, Fault};
use crate::game::board::{Wide, Word};
use crate::game::engine::{Engine, Move};
use crate::game::history::{History, Outcome};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;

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
    pub fn maker(&self) -> Result<Arc<Make>> {
        self.0.clone().ok_or_else(|| {
            Error::input("a custom agent exists only in the program that wrote it").help("choose another kind")
        })
    }
}

pub fn widened<W: Word>(make: Arc<Make>, engine: &Engine<W>) -> Factory<W> {
    let wide = Arc::new(Engine::new(engine.rules()));
    Box::new(move |_, seed| Box::new(Widened { player: make(wide.clone(), seed), engine: wide.clone(), history: None }))
}

struct Widened {
    player: Box<dyn Agent<Wide>>,
    engine: Arc<Engine<Wide>>,
    /// Kept from move to move, since copying it anew would cost more as the game goes on.
    history: Option<History<Wide>>,
}

impl<W: Word> Agent<W> for Widened {
    fn choose(
        &mut self,
        _: &Engine<W>,
        history: &mut History<W>,
        moves: &[Move<W>],
    ) -> std::result::Result<usize, Fault> {
        let widened = self.history.get_or_insert_with(|| History::new(&self.engine, history.position_at(0).cast()));
        widened.catch_up(&self.engine, history);
        self.player.choose(&self.engine, widened, &moves.iter().map(Move::cast).collect::<Vec<_>>())
    }

    fn finish(&mut self, outcome: Outcome) {
        self.player.finish(outcome);
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.player.take_warnings()
    }
}
