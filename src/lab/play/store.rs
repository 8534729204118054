//! Where the records of an experiment are kept.

use std::collections::BTreeMap;

use super::record::{Record, Winner};
use crate::support::error::Result;

/// What is known of a game without reading its record.
#[derive(Clone, Copy, Debug)]
pub struct Stored {
    pub winner: Winner,
    /// The same for two games with the same moves.
    pub line_of_play: u32,
}

impl Stored {
    pub fn of(record: &Record) -> Self {
        Self { winner: record.winner, line_of_play: record.line_of_play().0 as u32 }
    }
}

pub trait Store: Send + Sync {
    fn get(&self, game: u64) -> Option<Stored>;
    fn games(&self) -> u64;
    /// Adds a game that is not there yet. It may wait in memory until the next [`Self::flush`].
    fn add(&mut self, record: Record) -> Result<()>;
    fn flush(&mut self) -> Result<()>;
    /// Leaves out every game after number `last_game`.
    fn forget_after(&mut self, last_game: u64);
    /// Hands over the records in the order of their numbers, many at a time.
    fn read(&self, each: &mut dyn FnMut(&[Record]) -> Result<()>) -> Result<()> {
        self.read_after(0, each)
    }
    /// The same for the games after number `game`.
    fn read_after(&self, game: u64, each: &mut dyn FnMut(&[Record]) -> Result<()>) -> Result<()>;
}

#[derive(Debug, Default)]
pub struct MemoryStore(BTreeMap<u64, Record<'static>>);

impl Store for MemoryStore {
    fn get(&self, game: u64) -> Option<Stored> {
        self.0.get(&game).map(Stored::of)
    }

    fn games(&self) -> u64 {
        self.0.len() as u64
    }

    fn add(&mut self, record: Record) -> Result<()> {
        self.0.insert(record.game, record.to_static());
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    fn forget_after(&mut self, last_game: u64) {
        self.0.split_off(&(last_game + 1));
    }

    fn read_after(&self, game: u64, each: &mut dyn FnMut(&[Record]) -> Result<()>) -> Result<()> {
        const BATCH: usize = 4096;
        let mut records = self.0.range(game + 1..).map(|(_, record)| record).peekable();
        while records.peek().is_some() {
            each(&records.by_ref().take(BATCH).cloned().collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
