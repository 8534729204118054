//! Numbers the games of a plan.
//!
//! Games come in units, a pair or a series, and units in rounds, in which every matchup plays
//! one. More rounds only add numbers at the end, so a run can be extended, and a run that is cut
//! short has played every matchup equally.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::{Length, Plan};
use crate::support::rng::Seed;

/// Two agents in one variant, as indices into the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matchup {
    pub variant: usize,
    pub agents: [usize; 2],
    /// It plays in one round out of this many, which is a power of two.
    pub stride: u64,
}

/// One pair or series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub index: u64,
    pub matchup: usize,
    pub round: u64,
}

pub struct Fixtures {
    pub matchups: Vec<Matchup>,
    length: Length,
    /// The rounds after which the pattern of matchups repeats.
    period: u64,
    /// The round within the period and the matchup of each unit.
    pattern: Vec<(u64, usize)>,
}

impl Fixtures {
    pub(super) fn new(matchups: Vec<Matchup>, length: Length) -> Self {
        let period = matchups.iter().map(|matchup| matchup.stride).max().unwrap_or(1);
        let slots = (0..period).flat_map(|round| (0..matchups.len()).map(move |matchup| (round, matchup)));
        let pattern = slots.filter(|&(round, matchup)| round % matchups[matchup].stride == 0).collect();
        Self { matchups, length, period, pattern }
    }

    pub fn units(&self) -> u64 {
        let rounds = self.length.rounds();
        let rest = self.pattern.partition_point(|&(round, _)| round < rounds % self.period);
        rounds / self.period * self.pattern.len() as u64 + rest as u64
    }

    pub fn unit(&self, index: u64) -> Unit {
        let per_period = self.pattern.len() as u64;
        let (round, matchup) = self.pattern[(index % per_period) as usize];
        Unit { index, matchup, round: index / per_period * self.period + round }
    }

    /// The units of `shard`, or all of them, in order.
    pub fn share(&self, shard: Option<Shard>) -> impl Iterator<Item = Unit> {
        let mut deal = Deal::new(self, shard);
        std::iter::from_fn(move || deal.next(self))
    }

    /// The unit of game number `game`, which is at least 1.
    pub fn unit_of(&self, game: u64) -> Unit {
        self.unit((game - 1) / self.length.unit_games())
    }

    /// The variant of game number `game`, as an index into the plan.
    pub fn variant_of(&self, game: u64) -> usize {
        self.matchups[self.unit_of(game).matchup].variant
    }

    /// The numbers of the games that `unit` may play. A series that ends early leaves some unused.
    pub fn games(&self, unit: Unit) -> Range<u64> {
        let first = unit.index * self.length.unit_games() + 1;
        first..first + self.length.unit_games()
    }

    /// The highest game number.
    #[cfg_attr(target_family = "wasm", expect(dead_code))]
    pub fn last_game(&self) -> u64 {
        self.units() * self.length.unit_games()
    }

    /// Where and by whom game number `game` is played.
    pub fn game(&self, plan: &Plan, game: u64) -> Fixture {
        let unit = self.unit_of(game);
        let Matchup { variant, agents, stride } = self.matchups[unit.matchup];
        let (leg, count) = (game - self.games(unit).start, unit.round / stride);
        // Sorted names make a pairing's games the same wherever its agents stand in the file.
        let mut names = agents.map(|agent| plan.agents[agent].name.as_str());
        let swapped = names[0] > names[1];
        names.sort_unstable();
        let seed = Seed(plan.seed).named(&plan.variants[variant].id).named(names[0]).named(names[1]).with(count);
        let lot = match self.length {
            Length::Pairs(_) => 0,
            Length::Series { .. } => seed.named("lot").0 % 2,
        };
        let pairs = self.length.unit_games().div_ceil(2);
        Fixture {
            variant,
            first: ((leg + lot + u64::from(swapped)) % 2) as usize,
            agents,
            pair: unit.index * pairs + leg / 2 + 1,
            opening: count * pairs + leg / 2,
            seed: seed.with(leg),
        }
    }

    /// How many openings a matchup plays at most.
    pub fn openings(&self, matchup: &Matchup) -> u64 {
        self.length.rounds().div_ceil(matchup.stride) * self.length.unit_games().div_ceil(2)
    }
}

/// Deals the units of a share in order, so that every share gets its part of every matchup, fast or slow.
pub enum Deal {
    Whole {
        next: u64,
    },
    /// With the next round of each matchup.
    Share {
        count: u64,
        due: BinaryHeap<Reverse<(u64, usize)>>,
    },
}

impl Deal {
    pub fn new(fixtures: &Fixtures, shard: Option<Shard>) -> Self {
        let Some(Shard { index, count }) = shard else { return Self::Whole { next: 0 } };
        let first = |(matchup, Matchup { stride, .. }): (usize, &Matchup)| {
            let turn = (index - 1 + count - matchup as u64 % count) % count;
            Reverse((turn * stride, matchup))
        };
        Self::Share { count, due: fixtures.matchups.iter().enumerate().map(first).collect() }
    }

    pub fn next(&mut self, fixtures: &Fixtures) -> Option<Unit> {
        let Fixtures { matchups, length, period, pattern } = fixtures;
        match self {
            Self::Whole { next } => {
                let unit = Some(fixtures.unit(*next)).filter(|unit| unit.round < length.rounds())?;
                *next += 1;
                Some(unit)
            }
            Self::Share { count, due } => {
                let Reverse((round, matchup)) = due.pop().filter(|Reverse((round, _))| *round < length.rounds())?;
                due.push(Reverse((round + *count * matchups[matchup].stride, matchup)));
                let place = pattern.partition_point(|&slot| slot < (round % period, matchup));
                Some(Unit { index: round / period * pattern.len() as u64 + place as u64, matchup, round })
            }
        }
    }
}

/// One game, before it is played.
#[derive(Clone, Copy, Debug)]
pub struct Fixture {
    pub variant: usize,
    /// The matchup's agents.
    pub agents: [usize; 2],
    /// Which of the two moves first.
    pub first: usize,
    pub pair: u64,
    pub opening: u64,
    pub seed: Seed,
}

impl Fixture {
    /// The agents by seat.
    pub fn seats(&self) -> [usize; 2] {
        [self.agents[self.first], self.agents[1 - self.first]]
    }
}

/// Share `index`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    const MAX_COUNT: u64 = 100_000;
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.trim().parse().ok()?, count.trim().parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= Self::MAX_COUNT => {
                Ok(Self { index, count })
            }
            _ => Err(format!("a shard is I/N with I from 1 to N, and N at most {}, such as 2/8", Self::MAX_COUNT)),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shards that are stored must stay the same shares.
    #[test]
    fn a_shard_has_every_nth_turn_of_each_matchup() {
        let matchups = [1, 4, 1, 2].map(|stride| Matchup { variant: 0, agents: [0, 0], stride });
        let fixtures = Fixtures::new(matchups.into(), Length::Pairs(23));
        for (index, count) in [(1, 1), (1, 3), (3, 3), (2, 7), (30, 40)] {
            let is_dealt =
                |unit: &Unit| (unit.round / matchups[unit.matchup].stride + unit.matchup as u64) % count + 1 == index;
            assert!(fixtures.share(Some(Shard { index, count })).eq(fixtures.share(None).filter(is_dealt)));
        }
    }
}
