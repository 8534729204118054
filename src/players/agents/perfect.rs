//! The agent that plays a solved game, and the judges that the solver is given.

use std::sync::Arc;

use super::agent::{Agent, Fault, Make};
use super::evaluator::Evaluator;
use super::human::Lookahead;
use crate::game::board::{Wide, Word};
use crate::game::engine::{Engine, Move};
use crate::game::history::History;
use crate::game::rules::Rules;
use crate::players::solver::{Judges, Perfect, Proof};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

pub fn judges<W: Word>(evaluator: Evaluator<W>) -> Judges<W> {
    Box::new(move |engine, tables| Box::new(Lookahead::new(engine, evaluator.clone()).with_tables(tables)))
}

/// Solves the game, or takes its proof from the cache, and gives what makes a player of it for each game.
pub fn perfect_players<W: Word>(
    rules: &Rules,
    evaluator: impl FnOnce(&Engine<W>) -> Result<Evaluator<W>>,
    services: &Services,
    observer: &dyn Observer,
) -> Result<Arc<Make>> {
    let (engine, cancel) = (Arc::new(Engine::<W>::new(rules)), services.cancel.clone());
    let proof = Arc::new(Proof::for_play(&engine, || evaluator(&engine).map(judges), services, observer)?);
    Ok(Arc::new(move |_, seed| {
        let player = Perfect::new(proof.clone(), seed.rng(), cancel.clone());
        Box::new(Narrowed { player, engine: engine.clone(), history: None })
    }))
}

/// A proof is held in the narrowest word, whatever that of the game.
struct Narrowed<W> {
    player: Perfect<W>,
    engine: Arc<Engine<W>>,
    history: Option<History<W>>,
}

impl<W: Word> Agent<Wide> for Narrowed<W> {
    fn choose(
        &mut self,
        _: &Engine<Wide>,
        game: &mut History<Wide>,
        moves: &[Move<Wide>],
    ) -> std::result::Result<usize, Fault> {
        let history = self.history.get_or_insert_with(|| History::new(&self.engine, game.position_at(0).cast()));
        history.catch_up(&self.engine, game);
        Ok(self.player.choose(&self.engine, history, &moves.iter().map(Move::cast).collect::<Vec<_>>())?)
    }
}
