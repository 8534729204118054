//! Games and moves as the library's users see them, with no bitboards in sight.

use std::fmt;
use std::sync::Arc;

use super::mv::Move;
use crate::game::board::{Side, Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{self, Engine, MAX_PERFT_DEPTH, MoveList};
use crate::game::explain;
use crate::game::history::{History, Outcome};
use crate::game::notation::{fen, move_text};
use crate::support::error::{Error, Result};

/// A game under some variant's rules, with the history that its draw rules need.
///
/// ```
/// let mut game = draughtslab::Variant::load("english")?.start()?;
/// game.play("11-15")?;
/// game.play("22-18")?;
/// assert_eq!(game.moves()[0].to_string(), "15x22");
/// # Ok::<(), draughtslab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) engine: Arc<Engine<Wide>>,
    pub(crate) history: History<Wide>,
    pub(crate) legal: Vec<engine::Move<Wide>>,
    outcome: Option<Outcome>,
}

impl Variant {
    /// A game at the start position.
    pub fn start(&self) -> Result<Game> {
        let engine = Engine::new(&self.rules);
        Game::resume(History::new(&engine, self.rules.start()), Arc::new(engine))
    }

    /// A game that starts from a FEN such as `W:W31,K32:B1-5`.
    pub fn start_from(&self, fen: &str) -> Result<Game> {
        let engine = Engine::new(&self.rules);
        Game::resume(History::new(&engine, fen::parse(&self.rules, fen)?), Arc::new(engine))
    }

    pub(crate) fn start_at(&self, fen: Option<&str>) -> Result<Game> {
        fen.map_or_else(|| self.start(), |fen| self.start_from(fen))
    }
}

impl Game {
    pub(crate) fn resume(history: History<Wide>, engine: Arc<Engine<Wide>>) -> Result<Self> {
        let mut game = Self { engine, history, legal: Vec::new(), outcome: None };
        game.refresh().map(|()| game)
    }

    /// The legal moves. There are none once the game is over.
    pub fn moves(&self) -> Vec<Move> {
        self.legal.iter().map(|&mv| Move::new(&self.engine, self.history.position(), mv)).collect()
    }

    /// Plays one of [`Self::moves`]. Any other is refused, and changes nothing.
    ///
    /// ```
    /// let mut game = draughtslab::Variant::load("english")?.start()?;
    /// let first = game.moves().remove(0);
    /// game.make(&first)?;
    /// assert!(game.make(&first).is_err());
    /// # Ok::<(), draughtslab::Error>(())
    /// ```
    pub fn make(&mut self, mv: &Move) -> Result<()> {
        // On another board, the same bits are other squares.
        if self.legal.contains(&mv.inner) && *mv == Move::new(&self.engine, self.history.position(), mv.inner) {
            return self.push(&mv.inner);
        }
        Err(Error::input(format!("{mv} is not one of this position's moves")))
    }

    /// Plays the move that some text names, such as `"32-28"`. A refused move changes nothing, and the error says why.
    pub fn play(&mut self, mv: impl fmt::Display) -> Result<()> {
        self.push(&self.read(&mv.to_string())?)
    }

    /// The legal move that `text` names.
    pub(crate) fn read(&self, text: &str) -> Result<engine::Move<Wide>> {
        explain::parse(&self.engine, self.history.position(), &self.legal, text)
    }

    /// The text of one of the position's moves.
    pub(crate) fn text(&self, mv: &engine::Move<Wide>) -> String {
        move_text::text(&self.engine, self.history.position(), mv)
    }

    pub(crate) fn push(&mut self, mv: &engine::Move<Wide>) -> Result<()> {
        let plies = self.history.plies();
        self.history.push(&self.engine, mv);
        self.refresh().inspect_err(|_| self.history.rewind(plies))
    }

    /// Takes back moves until `plies` are left.
    pub(crate) fn rewind(&mut self, plies: usize) -> Result<()> {
        self.history.rewind(plies);
        self.refresh()
    }

    fn refresh(&mut self) -> Result<()> {
        let mut legal = MoveList::default();
        self.outcome = self.history.options(&self.engine, &mut legal)?;
        self.legal = std::mem::take(&mut legal);
        Ok(())
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.history.position().turn
    }

    /// How many men `side` has.
    pub fn men(&self, side: Side) -> usize {
        let position = self.history.position();
        (position.pieces(side) & !position.kings).count() as usize
    }

    /// How many kings `side` has.
    pub fn kings(&self, side: Side) -> usize {
        let position = self.history.position();
        (position.pieces(side) & position.kings).count() as usize
    }

    /// The position as a FEN.
    pub fn fen(&self) -> String {
        self.history.position().fen(self.engine.geometry())
    }

    /// The result, once the game is over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Counts the move sequences of `depth` plies from here, ignoring draw rules.
    pub fn perft(&self, depth: u32) -> Result<u64> {
        if depth == 0 { Ok(1) } else { Ok(self.divide(depth)?.iter().map(|(_, leaves)| leaves).sum()) }
    }

    /// [`Self::perft`] for each first move.
    pub(crate) fn divide(&self, depth: u32) -> Result<Vec<(String, u64)>> {
        if !(1..=MAX_PERFT_DEPTH).contains(&depth) {
            return Err(Error::input(format!("the depth must be from 1 to {MAX_PERFT_DEPTH}, not {depth}")));
        }
        with_word!(self.engine.geometry(), W => {
            let (engine, position) = (Engine::<W>::new(self.engine.rules()), self.history.position().cast());
            let counts = engine::divide(&engine, &position, depth)?;
            Ok(counts.iter().map(|(mv, leaves)| (move_text::text(&engine, &position, mv), *leaves)).collect())
        })
    }
}
