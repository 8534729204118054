//! Everything that decides which games are played, and how.

pub mod agent_file;
mod amendments;
pub mod cost;
mod file;
mod fixtures;
mod growth;
pub mod level_file;
mod sprt_file;
mod studies;
mod study_file;

pub use file::Setting;
pub use file::TOURNAMENTS;
pub use fixtures::{Deal, Fixture, Fixtures, Matchup, Shard, Unit};

use std::collections::BTreeMap;

use crate::game::board::{Side, Wide};
use crate::game::config::Variant;
use crate::lab::openings::book::{self, Book};
use crate::lab::study::design::{Match, Method, Study};
use crate::players::agents::AgentSpec;
use crate::support::error::{Error, Result};
use crate::support::stats::sprt::Sprt;
use crate::support::text::{grouped, named_enum};

pub const MAX_AGENTS: usize = 100;
pub const MAX_VARIANTS: usize = 1024;
pub const MAX_GAMES: u64 = 100_000_000;

named_enum! {
    /// Who plays whom.
    pub enum Schedule {
        RoundRobin = "round-robin",
        Gauntlet = "gauntlet",
        SelfPlay = "self-play",
    }
}

named_enum! {
    /// Who has which colour.
    pub enum Seats {
        /// Each opening is played from both seats.
        Swapped = "swapped",
        /// The agent listed earlier always has White.
        Fixed = "fixed",
    }
}

/// How long each pairing plays in each variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// This many openings, each from both seats.
    Pairs(u64),
    /// This many series, each of which stops once it is decided.
    Series { count: u64, best_of: u64 },
}

impl Length {
    pub fn from_games(games: u64) -> Result<Self> {
        if games == 0 || games % 2 == 1 {
            let message = format!(
                "the number of games must be even and at least 2, not {games}: each opening is played from both seats"
            );
            return Err(Error::input(message).help(format!("use {}", (games / 2).saturating_add(1).saturating_mul(2))));
        }
        Ok(Self::Pairs(games / 2))
    }

    /// How many pairs or series a pairing plays.
    pub fn rounds(self) -> u64 {
        match self {
            Self::Pairs(count) | Self::Series { count, .. } => count,
        }
    }

    pub fn with_rounds(self, count: u64) -> Self {
        match self {
            Self::Pairs(_) => Self::Pairs(count),
            Self::Series { best_of, .. } => Self::Series { count, best_of },
        }
    }

    /// The most games that one pair or series has.
    pub fn unit_games(self) -> u64 {
        match self {
            Self::Pairs(_) => 2,
            Self::Series { best_of, .. } => best_of,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub name: String,
    pub seed: u64,
    pub variants: Vec<Variant>,
    pub agents: Vec<AgentSpec>,
    pub schedule: Schedule,
    pub seats: Seats,
    pub length: Length,
    /// Unless it is set, it depends on the pairing.
    pub opening_plies: Option<u32>,
    /// For each variant, its openings. Empty if the players draw them.
    pub books: Vec<Book>,
    /// What had to be read leniently in the file of openings.
    pub warnings: Vec<String>,
    pub max_plies: u32,
    /// Whether a variant other than the first is passed over if it cannot be played, in place of ending the run.
    pub skips_unplayable: bool,
    /// A test that stops the run once it has a verdict.
    pub sprt: Option<Sprt>,
    /// A comparison of the variants, which replaces the schedule.
    pub study: Option<Study>,
}

impl Plan {
    /// A round robin with the usual settings and, as yet, no agents.
    pub fn new(name: String, variants: Vec<Variant>, length: Length) -> Self {
        Self {
            name,
            seed: 1,
            variants,
            agents: Vec::new(),
            schedule: Schedule::RoundRobin,
            seats: Seats::Swapped,
            length,
            opening_plies: None,
            books: Vec::new(),
            warnings: Vec::new(),
            max_plies: 1000,
            skips_unplayable: false,
            sprt: None,
            study: None,
        }
    }

    pub fn matchups(&self) -> Vec<Matchup> {
        if let Some(study) = &self.study {
            return self.matchups_of(study);
        }
        let agents = self.agents.len();
        let pairings: Vec<[usize; 2]> = match self.schedule {
            Schedule::RoundRobin => (0..agents).flat_map(|a| (a + 1..agents).map(move |b| [a, b])).collect(),
            Schedule::Gauntlet => (1..agents).map(|b| [0, b]).collect(),
            Schedule::SelfPlay => (0..agents).map(|a| [a, a]).collect(),
        };
        (0..self.variants.len())
            .flat_map(|variant| pairings.iter().map(move |&agents| Matchup::new(variant, agents)))
            .collect()
    }

    /// Whether each game draws an opening of its own.
    pub fn opens_from_the_real_start(&self) -> bool {
        self.study.as_ref().is_some_and(|study| study.method == Method::RealStart)
    }

    /// The side to move at the start of opening number `opening`, from 0, of `variant`.
    fn side_to_start(&self, variant: usize, opening: u64) -> Side {
        let line = self.books.get(variant).map(|book| &book[(opening % book.len() as u64) as usize]);
        line.and_then(|line| book::side_to_start(line)).unwrap_or(self.variants[variant].rules.start::<Wide>().turn)
    }

    pub fn fixtures(&self) -> Fixtures {
        let matchups = self.matchups();
        let index: BTreeMap<Option<Match>, usize> = matchups.iter().map(|matchup| matchup.role).zip(0..).collect();
        let batches = self.study.iter().flat_map(|study| &study.batches).map(|&(of, pairs)| (index[&Some(of)], pairs));
        Fixtures::new(matchups, self.length, self.seats, &batches.collect::<Vec<_>>())
    }

    /// Refuses a plan with more games than a journal can index.
    pub fn check_size(&self) -> Result<()> {
        let games = self.fixtures().last_game();
        if games > MAX_GAMES {
            let message = format!("this would play {} games, and the limit is {}", grouped(games), grouped(MAX_GAMES));
            return Err(Error::input(message).help("play fewer games, agents or variants"));
        }
        Ok(())
    }
}
