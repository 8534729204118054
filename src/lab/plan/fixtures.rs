//! Numbers the games of a plan.
//!
//! Games come in units, a pair or a series, and units in rounds, in which every matchup plays
//! one. More rounds only add numbers at the end, so a run can be extended, and a run that is cut
//! short has played every matchup equally. A comparison may go on with batches, each of one matchup.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::{Length, Plan, Seats};
use crate::game::board::Side;
use crate::lab::study::design::{Match, Purpose};
use crate::support::rng::Seed;
use crate::support::text::Named;

/// Two agents in one variant, as indices into the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matchup {
    pub variant: usize,
    pub agents: [usize; 2],
    /// It plays in the rounds that leave `phase` when divided by this. With 0, only in batches.
    pub stride: u64,
    pub phase: u64,
    /// Its place in a comparison.
    pub role: Option<Match>,
}

impl Matchup {
    pub fn new(variant: usize, agents: [usize; 2]) -> Self {
        Self { variant, agents, stride: 1, phase: 0, role: None }
    }

    pub fn is_adjudicated(&self) -> bool {
        self.role.is_some_and(|role| role.purpose == Purpose::Adjudicated)
    }

    fn turns_in(&self, rounds: u64) -> u64 {
        if self.stride == 0 { 0 } else { rounds.saturating_sub(self.phase).div_ceil(self.stride) }
    }
}

/// One pair or series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub index: u64,
    pub matchup: usize,
    pub round: u64,
    /// How many its matchup has before it.
    pub turn: u64,
}

pub struct Fixtures {
    pub matchups: Vec<Matchup>,
    length: Length,
    seats: Seats,
    /// The rounds after which the pattern of matchups repeats.
    period: u64,
    /// The round within the period and the matchup of each unit.
    pattern: Vec<(u64, usize)>,
    /// The units of all the rounds.
    in_rounds: u64,
    /// The first unit of each batch.
    batches: Vec<Unit>,
    /// By matchup, all its units.
    turns: Vec<u64>,
    units: u64,
}

fn least_common_multiple(a: u64, b: u64) -> u64 {
    (1..=b).map(|times| a * times).find(|multiple| multiple % b == 0).unwrap_or(a)
}

impl Fixtures {
    /// `batches` has a matchup's index and a number of units for each.
    pub(super) fn new(matchups: Vec<Matchup>, length: Length, seats: Seats, batches: &[(usize, u64)]) -> Self {
        let period = matchups.iter().map(|matchup| matchup.stride).fold(1, least_common_multiple);
        let slots = |(index, matchup): (usize, &Matchup)| {
            let Matchup { stride, phase, .. } = *matchup;
            (0..matchup.turns_in(period)).map(move |turn| (turn * stride + phase, index))
        };
        let mut pattern: Vec<(u64, usize)> = matchups.iter().enumerate().flat_map(slots).collect();
        pattern.sort_unstable();
        let mut turns: Vec<u64> = matchups.iter().map(|matchup| matchup.turns_in(length.rounds())).collect();
        let in_rounds = turns.iter().copied().fold(0, u64::saturating_add);
        let (mut units, mut firsts) = (in_rounds, Vec::new());
        for &(matchup, size) in batches {
            let round = length.rounds() + (units - in_rounds);
            firsts.push(Unit { index: units, matchup, round, turn: turns[matchup] });
            (units, turns[matchup]) = (units.saturating_add(size), turns[matchup].saturating_add(size));
        }
        Self { matchups, length, seats, period, pattern, in_rounds, batches: firsts, turns, units }
    }

    pub fn unit(&self, index: u64) -> Unit {
        if let Some(first) = self.batches[..self.batches.partition_point(|first| first.index <= index)].last() {
            let further = index - first.index;
            return Unit { index, matchup: first.matchup, round: first.round + further, turn: first.turn + further };
        }
        let per_period = self.pattern.len() as u64;
        let (round, matchup) = self.pattern[(index % per_period) as usize];
        let round = index / per_period * self.period + round;
        Unit { index, matchup, round, turn: round / self.matchups[matchup].stride }
    }

    /// The units of `shard`, or all of them, in order.
    pub fn share(&self, shard: Option<Shard>) -> impl Iterator<Item = Unit> {
        let mut deal = Deal::new(self, shard);
        std::iter::from_fn(move || deal.next(self))
    }

    /// The unit of game number `game`, which is from 1 to the last.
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
    pub fn last_game(&self) -> u64 {
        self.units.saturating_mul(self.length.unit_games())
    }

    /// Each match of a comparison, with all its pairs.
    pub fn matches(&self) -> impl Iterator<Item = (Match, u64)> {
        self.matchups.iter().zip(&self.turns).filter_map(|(matchup, &pairs)| Some((matchup.role?, pairs)))
    }

    /// Where and by whom game number `game` is played.
    pub fn game(&self, plan: &Plan, game: u64) -> Fixture {
        let unit = self.unit_of(game);
        let matchup @ Matchup { variant, agents, role, .. } = self.matchups[unit.matchup];
        let (leg, pairs) = (game - self.games(unit).start, self.length.unit_games().div_ceil(2));
        let (pair, is_adjudicated) = (unit.index * pairs + leg / 2 + 1, matchup.is_adjudicated());
        let counts_choices = role.is_some_and(|role| role.purpose == Purpose::Whole);
        // A player has nothing to learn by swapping seats with itself, unless a book is to be played from both.
        let shares_opening = self.seats == Seats::Swapped && (agents[0] != agents[1] || !plan.books.is_empty());
        let games_an_opening = if shares_opening { 2 } else { 1 };
        let opening = unit.turn * self.length.unit_games().div_ceil(games_an_opening) + leg / games_an_opening;
        // Sorted names make a pairing's games the same wherever its agents stand in the file.
        let mut names = agents.map(|agent| plan.agents[agent].name.as_str());
        let swapped = u64::from(names[0] > names[1]);
        names.sort_unstable();
        let (seed, opening_seed, first) = match plan.study.as_ref().zip(role) {
            Some((study, role)) => {
                // Neither the rules nor any name is in the seed.
                let level = &study.levels[role.level];
                let player = Seed(plan.seed).named(level.agent.kind().name()).with(level.nodes.unwrap_or(0));
                let seed = player.named(role.purpose.name()).with(role.replicate.into()).with(unit.turn);
                let first = if plan.opens_from_the_real_start() { leg } else { leg + swapped };
                (seed, seed.named("opening"), first)
            }
            None => {
                let rules = Seed(plan.seed).named(&plan.variants[variant].id);
                let seed = rules.named(names[0]).named(names[1]).with(unit.turn);
                let first = match (self.seats, self.length) {
                    (Seats::Fixed, _) => u64::from(plan.side_to_start(variant, opening) == Side::Black),
                    (Seats::Swapped, Length::Pairs(_)) => leg + swapped,
                    (Seats::Swapped, Length::Series { .. }) => leg + swapped + seed.named("lot").0 % 2,
                };
                (seed, rules.named("opening"), first)
            }
        };
        // The two agents take turns to draw the first move of an opening that they share.
        let opens_first = (if shares_opening { opening + swapped } else { first } % 2) as usize;
        Fixture {
            variant,
            agents,
            first: (first % 2) as usize,
            pair,
            opening,
            openers: [agents[opens_first], agents[1 - opens_first]],
            opening_seed: opening_seed.with(opening),
            counts_choices,
            seed: seed.with(leg),
            is_adjudicated,
        }
    }

    /// How many openings the matchups of `variant` play at most.
    pub fn openings(&self, variant: usize) -> u64 {
        let turns = self.matchups.iter().zip(&self.turns).filter(|(matchup, _)| matchup.variant == variant);
        let in_a_unit = self.length.unit_games().div_ceil(if self.seats == Seats::Fixed { 1 } else { 2 });
        turns.map(|(_, &turns)| turns).max().unwrap_or(0).max(1) * in_a_unit
    }
}

/// Deals the units of a share in order, so that every share gets its part of every matchup, fast or slow.
pub struct Deal {
    shares: u64,
    /// The next round of each matchup, while a share has rounds to play.
    due: BinaryHeap<Reverse<(u64, usize)>>,
    /// After those, the next unit.
    next: u64,
}

impl Deal {
    pub fn new(fixtures: &Fixtures, shard: Option<Shard>) -> Self {
        let Some(Shard { index, count }) = shard else { return Self { shares: 1, due: BinaryHeap::new(), next: 0 } };
        let first = |(matchup, Matchup { stride, phase, .. }): (usize, &Matchup)| {
            let turn = (index - 1 + count - matchup as u64 % count) % count;
            (*stride > 0).then_some(Reverse((turn * stride + phase, matchup)))
        };
        let due = fixtures.matchups.iter().enumerate().filter_map(first).collect();
        Self { shares: count, due, next: fixtures.in_rounds + index - 1 }
    }

    pub fn next(&mut self, fixtures: &Fixtures) -> Option<Unit> {
        let Fixtures { matchups, length, period, pattern, units, .. } = fixtures;
        if let Some(&Reverse((round, matchup))) = self.due.peek().filter(|Reverse((round, _))| *round < length.rounds())
        {
            self.due.pop();
            self.due.push(Reverse((round + self.shares * matchups[matchup].stride, matchup)));
            let place = pattern.partition_point(|&slot| slot < (round % period, matchup));
            return Some(fixtures.unit(round / period * pattern.len() as u64 + place as u64));
        }
        let unit = (self.next < *units).then(|| fixtures.unit(self.next))?;
        self.next += self.shares;
        Some(unit)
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
    /// The agents that draw the opening, by seat.
    pub openers: [usize; 2],
    pub opening_seed: Seed,
    pub counts_choices: bool,
    pub seed: Seed,
    pub is_adjudicated: bool,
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
        let matchups = [1, 4, 1, 2].map(|stride| Matchup { stride, ..Matchup::new(0, [0, 0]) });
        let fixtures = Fixtures::new(matchups.into(), Length::Pairs(23), Seats::Swapped, &[]);
        for (index, count) in [(1, 1), (1, 3), (3, 3), (2, 7), (30, 40)] {
            let is_dealt =
                |unit: &Unit| (unit.round / matchups[unit.matchup].stride + unit.matchup as u64) % count + 1 == index;
            assert!(fixtures.share(Some(Shard { index, count })).eq(fixtures.share(None).filter(is_dealt)));
        }
    }

    #[test]
    fn every_turn_of_rounds_and_batches_is_dealt_once() {
        let matchup = |(stride, phase)| Matchup { stride, phase, ..Matchup::new(0, [0, 0]) };
        let matchups = [(3, 0), (3, 2), (10, 4), (0, 0)].map(matchup);
        let fixtures = Fixtures::new(matchups.into(), Length::Pairs(35), Seats::Swapped, &[(3, 4), (1, 2), (3, 1)]);
        let mut dealt: Vec<Unit> = (1..=3).flat_map(|index| fixtures.share(Some(Shard { index, count: 3 }))).collect();
        dealt.sort_by_key(|unit| unit.index);
        assert!(fixtures.share(None).eq(dealt.iter().copied()));
        for (matchup, turns) in [12, 13, 4, 5].into_iter().enumerate() {
            assert!(dealt.iter().filter(|unit| unit.matchup == matchup).map(|unit| unit.turn).eq(0..turns));
        }
    }
}
