//! The record of a finished game, and the store that keeps the records of a run.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::board::{Position, Side, Wide};
use crate::game::history::{Outcome, Termination};
use crate::game::notation::fen;
use crate::game::rules::Rules;
use crate::players::agents::SearchInfo;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::text::{Named, named_enum};

named_enum! {
    /// The result by seat.
    pub enum Winner {
        First = "first",
        Second = "second",
        Draw = "draw",
    }
}

impl Winner {
    /// The result of a game in which `first` moved first.
    pub fn by_colour(winner: Option<Side>, first: Side) -> Self {
        winner.map_or(Self::Draw, |side| if side == first { Self::First } else { Self::Second })
    }

    /// The score of `seat`, 0 or 1, in half points.
    pub fn half_points(self, seat: usize) -> u64 {
        match self {
            Self::Draw => 1,
            winner => 2 * u64::from(winner as usize == seat),
        }
    }
}

named_enum! {
    /// The rule of a tournament's `[adjudication]` that ended a game.
    pub enum Grounds {
        Resign = "resign",
        Draw = "draw",
        Tables = "tables",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record<'a> {
    pub game: u64,
    #[serde(borrow)]
    pub variant: Cow<'a, str>,
    pub pair: u64,
    #[serde(borrow)]
    pub first: Cow<'a, str>,
    #[serde(borrow)]
    pub second: Cow<'a, str>,
    pub winner: Winner,
    pub termination: Termination,
    pub plies: u32,
    /// The opening's number, from 1, within its variant.
    pub opening: u64,
    /// How many of the plies the opening dictated.
    pub opening_plies: u32,
    /// For an opening from the real start, an estimate of the sensible moves in all its turns together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening_choices: Option<u32>,
    /// The start position, where it is not the variant's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    /// Every move, separated by spaces.
    #[serde(borrow)]
    pub moves: Cow<'a, str>,
    /// What the mover reported at each ply, separated by spaces, up to the last ply that has a report.
    #[serde(borrow, default, skip_serializing_if = "str::is_empty")]
    pub reports: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjudication: Option<Grounds>,
    /// Ties the line to its run, and shows damage that leaves it valid JSON.
    pub check: u32,
}

impl Record<'_> {
    pub fn to_static(&self) -> Record<'static> {
        let [variant, first, second, moves, reports] =
            [&self.variant, &self.first, &self.second, &self.moves, &self.reports].map(|text| text.to_string().into());
        Record { variant, first, second, moves, reports, fen: self.fen.clone(), ..*self }
    }

    pub fn start(&self, rules: &Rules) -> Result<Position<Wide>> {
        self.fen.as_ref().map_or(Ok(rules.start()), |text| fen::parse(rules, text))
    }

    /// One for each ply.
    pub fn search_infos(&self) -> impl Iterator<Item = SearchInfo> {
        self.reports.split(' ').chain(std::iter::repeat("")).take(self.plies as usize).map(SearchInfo::parse)
    }

    /// How it ended, given the side that moved `first`.
    pub fn outcome(&self, first: Side) -> Outcome {
        match self.winner {
            Winner::First => Outcome::won(first, self.termination),
            Winner::Second => Outcome::won(!first, self.termination),
            Winner::Draw => Outcome::drawn(self.termination),
        }
    }

    /// Whether the game was drawn, and not just stopped at the ply cap.
    pub fn is_rule_draw(&self) -> bool {
        self.winner == Winner::Draw && self.termination != Termination::PlyCap
    }

    /// The same for two games with the same moves from the same position.
    pub fn line_of_play(&self) -> Seed {
        Seed(0).named(self.fen.as_deref().unwrap_or_default()).named(&self.moves)
    }

    /// What `check` should be in the run with this `fingerprint`.
    pub fn checksum(&self, fingerprint: u64) -> u32 {
        let texts = [&*self.variant, &self.first, &self.second, self.winner.name(), self.termination.name()];
        let reports = Some(&*self.reports).filter(|reports| !reports.is_empty());
        let texts = texts.into_iter().chain(reports).chain(self.adjudication.map(Grounds::name));
        let numbers = [fingerprint, self.game, self.pair, self.plies.into(), self.opening, self.opening_plies.into()];
        let numbers = numbers.into_iter().chain(self.opening_choices.map(u64::from));
        numbers.fold(texts.fold(self.line_of_play(), Seed::named), Seed::with).0 as u32
    }
}

/// What is known of a game without reading its record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
    /// Puts what it has written in the order of the games, so that its bytes do not depend on the threads.
    fn sort(&mut self) -> Result<()> {
        Ok(())
    }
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

    fn forget_after(&mut self, last_game: u64) {
        self.0.split_off(&(last_game + 1));
    }

    fn read_after(&self, game: u64, each: &mut dyn FnMut(&[Record]) -> Result<()>) -> Result<()> {
        const AT_ONCE: usize = 4096;
        let mut records = self.0.range(game + 1..).map(|(_, record)| record).peekable();
        while records.peek().is_some() {
            each(&records.by_ref().take(AT_ONCE).cloned().collect::<Vec<_>>())?;
        }
        Ok(())
    }
}
