//! A plan is a specification and an append-only list of batches. It gives every game its number and its seed.
//!
//! A pairing plays rounds, and a round is a pair of games or a series. The pairings of a batch take turns, so a
//! run that is cut short has played them evenly. New batches only add numbers at the end.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::openings::book;
use super::spec::{Player, Seats, Size, Spec, Task, stored_as_text};
use crate::game::board::{Side, Wide};
use crate::game::config::Variant;
use crate::players::agents::{AgentSpec, Origin};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::text::{Named, grouped, named_enum};

pub const MAX_GAMES: u64 = 100_000_000;

named_enum! {
    pub enum Stage {
        Main = "main",
        /// Fresh games by freshly trained players. The best of many noisy figures is biased upwards, so only
        /// games that had no part in choosing it can confirm it.
        Confirm = "confirm",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Opponent {
    /// Self-play to the last move, which gives the metrics.
    Itself,
    /// A weaker form of the same player, which measures skill.
    Weaker,
    /// Self-play that stops once the result seems plain.
    Adjudicated,
    /// The player with this index, as in a tournament.
    #[serde(untagged)]
    Player(usize),
}

/// Who plays whom, and under which rules. The variant and the player are indices into the specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "StoredPairing", into = "StoredPairing")]
pub struct Pairing {
    pub stage: Stage,
    pub variant: usize,
    pub player: usize,
    pub opponent: Opponent,
    /// Which of the player's independent trainings plays, from 0.
    pub replicate: u32,
}

type StoredPairing = (Stage, usize, usize, Opponent, u32);

impl From<StoredPairing> for Pairing {
    fn from((stage, variant, player, opponent, replicate): StoredPairing) -> Self {
        Self { stage, variant, player, opponent, replicate }
    }
}

impl From<Pairing> for StoredPairing {
    fn from(Pairing { stage, variant, player, opponent, replicate }: Pairing) -> Self {
        (stage, variant, player, opponent, replicate)
    }
}

impl Pairing {
    /// The two players of a tournament's pairing.
    pub fn players(self) -> Option<[usize; 2]> {
        if let Opponent::Player(other) = self.opponent { Some([self.player, other]) } else { None }
    }

    /// In the main stage, and with the first training.
    pub fn new(variant: usize, player: usize, opponent: Opponent) -> Self {
        Self { stage: Stage::Main, variant, player, opponent, replicate: 0 }
    }
}

/// The rounds that each pairing should have played in all.
pub type Targets = BTreeMap<Pairing, u64>;

/// A figure for each kind of work, such as its forecast in seconds of one core.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    pub play: f64,
    pub training: f64,
}

impl Work {
    /// To the microsecond, which is how a plan stores it.
    pub fn rounded(self) -> Self {
        let [play, training] = [self.play, self.training].map(|seconds| (seconds.abs() * 1e6).round() / 1e6);
        Self { play, training }
    }

    /// The seconds on the clock that this forecast takes at these `rates`.
    pub fn at(self, rates: Self) -> f64 {
        self.play * rates.play + self.training * rates.training
    }
}

named_enum! {
    /// What decided the size of a batch. The intervals must allow for a size that the results chose.
    pub enum Sizing {
        /// A default or a budget did, with no regard to who won.
        Usual = "usual",
        Given = "given",
        Adaptive = "adaptive",
    }
}

/// The games that a scheduler asked for at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub sizing: Sizing,
    /// The further rounds of each pairing.
    pub rounds: Vec<(Pairing, u64)>,
    /// What it was charged against the budget. It is stored so that a change of the cost rates alters no old run.
    pub forecast: Option<Work>,
}

impl Batch {
    /// The rounds of each pairing, if they all have as many.
    fn even_rounds(&self) -> Option<u64> {
        let &(_, first) = self.rounds.first()?;
        self.rounds.iter().all(|&(_, rounds)| rounds == first).then_some(first)
    }
}

/// A pairing of the plan, with its two agents as indices into [`Plan::agents`], and all its rounds.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub pairing: Pairing,
    pub agents: [usize; 2],
    pub rounds: u64,
    /// The round of a Swiss tournament or a knockout that it belongs to, from 1. Any other run has only one.
    pub tournament_round: u32,
}

/// A part of a batch in which the same pairings play one round each, over and over.
#[derive(Clone, Debug)]
struct Cycle {
    batch: usize,
    first_round: u64,
    repeats: u64,
    /// Each entry's index, and the rounds that it has before this cycle.
    entries: Vec<(usize, u64)>,
}

impl Cycle {
    fn round(&self, repeat: u64, place: usize) -> Round {
        let (cluster, (entry, before)) = (self.first_round + repeat * self.entries.len() as u64, self.entries[place]);
        Round { index: cluster + place as u64, batch: self.batch, entry, turn: before + repeat, cluster }
    }
}

/// One pair of games, or one series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    index: u64,
    pub batch: usize,
    pub entry: usize,
    /// How many rounds its pairing has before it.
    pub turn: u64,
    /// The same for rounds that may draw their openings with the same random numbers.
    pub cluster: u64,
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub spec: Spec,
    pub batches: Vec<Batch>,
    /// In the order in which the batches first name them.
    pub entries: Vec<Entry>,
    /// Every agent that a pairing seats, with each training and each weaker form apart.
    pub agents: Vec<AgentSpec>,
    entry_index: BTreeMap<Pairing, usize>,
    agent_index: BTreeMap<(Stage, String), usize>,
    cycles: Vec<Cycle>,
    all_rounds: u64,
    pub origin: Origin,
}

impl Plan {
    pub fn new(spec: Spec, batches: Vec<Batch>) -> Result<Self> {
        if !spec.is_consistent() {
            return Err(Error::input("the settings of this run contradict each other"));
        }
        let (entries, agents, entry_index, agent_index, cycles) = Default::default();
        let origin = spec.origin();
        let mut plan = Self {
            spec,
            origin,
            batches: Vec::new(),
            entries,
            agents,
            entry_index,
            agent_index,
            cycles,
            all_rounds: 0,
        };
        batches.into_iter().try_for_each(|batch| plan.push(batch)).map(|()| plan)
    }

    /// The same games under `asked`, which has no mismatch with its specification.
    pub fn continued_as(mut self, asked: Spec) -> Result<Self> {
        let (stored, spec) = (&self.spec, self.spec.continued_as(asked)?);
        // What a tournament gains may stand anywhere in its lists. Seeds come from names, so no game changes.
        let pairings = self.batches.iter_mut().flat_map(|batch| &mut batch.rounds).map(|(pairing, _)| pairing);
        for pairing in pairings {
            let Some(players) = pairing.players().filter(|_| spec.tournament().is_some()) else { continue };
            let [player, other] = players.map(|index| spec.player_named(&stored.players[index].name).unwrap_or(index));
            let variant = spec.variants.iter().position(|variant| variant.id == stored.variants[pairing.variant].id);
            *pairing = Pairing::new(variant.unwrap_or(pairing.variant), player, Opponent::Player(other));
        }
        Self::new(spec, self.batches)
    }

    pub fn variant_index(&self, id: &str) -> Option<usize> {
        self.spec.variants.iter().position(|known| known.id == id)
    }

    /// The index of the variant with this id, which joins the run if it is new.
    pub fn enter_variant(&mut self, variant: &Variant) -> usize {
        self.variant_index(&variant.id).unwrap_or_else(|| {
            self.spec.variants.push(variant.clone());
            self.spec.variants.len() - 1
        })
    }

    /// The same for a player.
    pub fn enter_player(&mut self, player: &Player) -> usize {
        self.spec.player_named(&player.name).unwrap_or_else(|| {
            self.spec.players.push(player.clone());
            self.spec.players.len() - 1
        })
    }

    /// The batch that brings each pairing up to its target, unless they are all there.
    pub fn batch_for(&self, targets: impl IntoIterator<Item = (Pairing, u64)>) -> Option<Batch> {
        let lacking = |(pairing, target): (Pairing, u64)| {
            let more = target.saturating_sub(self.rounds(pairing));
            // A target of zero keeps a new pairing's place in the order.
            (more > 0 || !self.entry_index.contains_key(&pairing)).then_some((pairing, more))
        };
        let rounds: Vec<(Pairing, u64)> = targets.into_iter().filter_map(lacking).collect();
        let sizing = match self.spec.size {
            Size::Adaptive => Sizing::Adaptive,
            Size::Usual if self.batches.is_empty() => Sizing::Usual,
            _ => Sizing::Given,
        };
        rounds.iter().any(|&(_, more)| more > 0).then_some(Batch { sizing, rounds, forecast: None })
    }

    /// Refuses a batch that would bring more games than a journal can index.
    pub fn check_room(&self, batch: &Batch) -> Result<()> {
        let rounds = batch.rounds.iter().fold(self.all_rounds, |sum, &(_, more)| sum.saturating_add(more));
        match rounds.saturating_mul(self.spec.games_per_round()) {
            ..=MAX_GAMES => Ok(()),
            games => {
                let message =
                    format!("this would play {} games, and the limit is {}", grouped(games), grouped(MAX_GAMES));
                Err(Error::input(message).help("play fewer games, agents or variants"))
            }
        }
    }

    pub fn push(&mut self, batch: Batch) -> Result<()> {
        self.check_room(&batch)?;
        let known = self.entries.len();
        let counts: Vec<(usize, u64)> =
            batch.rounds.iter().map(|&(pairing, more)| Ok((self.enter(pairing)?, more))).collect::<Result<_>>()?;
        if self.spec.has_rounds() {
            self.number_tournament_round(known);
        }
        // More of the same joins the last batch, so that an extended tournament is stored as an unbroken one is.
        let pairings = |batch: &Batch| batch.rounds.iter().map(|&(pairing, _)| pairing).collect::<Vec<_>>();
        let is_alike = |last: &&mut Batch| {
            let is_even = last.even_rounds().and(batch.even_rounds()).is_some();
            is_even
                && last.sizing == batch.sizing
                && (last.sizing == Sizing::Given || (last.sizing == Sizing::Usual && last.forecast.is_none()))
                && pairings(last) == pairings(&batch)
        };
        match self.batches.last_mut().filter(is_alike) {
            Some(last) => last.rounds.iter_mut().zip(&counts).for_each(|((_, rounds), (_, more))| *rounds += more),
            None => self.batches.push(batch),
        }
        // All its pairings take turns until the one with the fewest rounds is done, and then the rest go on.
        let mut done = 0;
        for level in counts.iter().map(|&(_, more)| more).filter(|&more| more > 0).collect::<BTreeSet<u64>>() {
            let (repeats, mut entries) = (level - done, Vec::new());
            for &(entry, _) in counts.iter().filter(|&&(_, more)| more >= level) {
                entries.push((entry, self.entries[entry].rounds));
                self.entries[entry].rounds += repeats;
            }
            let first_round = self.all_rounds;
            self.all_rounds += repeats * entries.len() as u64;
            self.cycles.push(Cycle { batch: self.batches.len() - 1, first_round, repeats, entries });
            done = level;
        }
        Ok(())
    }

    /// The entries after the `known` ones have come in one batch, and are the next round of their variants.
    fn number_tournament_round(&mut self, known: usize) {
        let (earlier, new) = self.entries.split_at_mut(known);
        let last: BTreeMap<usize, u32> =
            earlier.iter().map(|entry| (entry.pairing.variant, entry.tournament_round)).collect();
        new.iter_mut().for_each(|entry| entry.tournament_round += last.get(&entry.pairing.variant).unwrap_or(&0));
    }

    /// The index of the entry for `pairing`, which is made if it is new.
    fn enter(&mut self, pairing: Pairing) -> Result<usize> {
        if let Some(&known) = self.entry_index.get(&pairing) {
            return Ok(known);
        }
        let is_valid = pairing.variant < self.spec.variants.len() && pairing.replicate < *Spec::REPLICATE_RANGE.end();
        let agents = self.agents_of(pairing).filter(|_| is_valid);
        let agents = agents.ok_or_else(|| Error::input("a batch names a variant or a player that the run lacks"))?;
        let agents = agents.map(|agent| {
            *self.agent_index.entry((pairing.stage, agent.name.clone())).or_insert_with(|| {
                self.agents.push(agent);
                self.agents.len() - 1
            })
        });
        self.entry_index.insert(pairing, self.entries.len());
        self.entries.push(Entry { pairing, agents, rounds: 0, tournament_round: 1 });
        Ok(self.entries.len() - 1)
    }

    /// The two agents of a pairing, if the run has those players.
    pub fn agents_of(&self, pairing: Pairing) -> Option<[AgentSpec; 2]> {
        let player = self.spec.players.get(pairing.player)?;
        let opponent = match pairing.opponent {
            Opponent::Player(other) => {
                return Some([player.agent.clone(), self.spec.players.get(other)?.agent.clone()]);
            }
            Opponent::Weaker => player.weaker()?,
            Opponent::Itself | Opponent::Adjudicated => player.agent.clone(),
        };
        // The first training of the usual seed is the one that the named players have everywhere.
        let training_seed = match (self.seed(pairing.stage), pairing.replicate) {
            (Seed(1), 0) => 1,
            (seed, replicate) => seed.named("training").with(replicate.into()).0,
        };
        let mark = if pairing.replicate == 0 { String::new() } else { format!("#{}", pairing.replicate + 1) };
        let trained = |agent: AgentSpec| AgentSpec {
            name: format!("{}{mark}", agent.name),
            training_seed,
            origin: self.origin,
            ..agent
        };
        Some([player.agent.clone(), opponent].map(trained))
    }

    fn seed(&self, stage: Stage) -> Seed {
        match stage {
            Stage::Main => Seed(self.spec.seed),
            Stage::Confirm => Seed(Seed(self.spec.seed).named("confirmation").0 >> 1),
        }
    }

    pub fn entry_of(&self, pairing: Pairing) -> Option<usize> {
        self.entry_index.get(&pairing).copied()
    }

    /// All the rounds that the batches give `pairing`.
    pub fn rounds(&self, pairing: Pairing) -> u64 {
        self.entry_of(pairing).map_or(0, |entry| self.entries[entry].rounds)
    }

    /// The same for each training that has any, whichever one `pairing` names.
    pub fn rounds_by_training(&self, pairing: Pairing) -> impl Iterator<Item = u64> {
        let trainings = Pairing { replicate: 0, ..pairing }..=Pairing { replicate: u32::MAX, ..pairing };
        self.entry_index.range(trainings).map(|(_, &entry)| self.entries[entry].rounds).filter(|&rounds| rounds > 0)
    }

    /// The rounds that `pairing` has in each batch that gives it any.
    pub fn rounds_by_batch(&self, pairing: Pairing) -> impl Iterator<Item = u64> {
        let all = self.batches.iter().flat_map(|batch| &batch.rounds);
        all.filter(move |&&(known, rounds)| known == pairing && rounds > 0).map(|&(_, rounds)| rounds)
    }

    /// What decided the size of each batch of `stage`.
    pub fn sizings(&self, stage: Stage) -> impl Iterator<Item = Sizing> {
        let is_of_stage = move |batch: &&Batch| batch.rounds.first().is_some_and(|(pairing, _)| pairing.stage == stage);
        self.batches.iter().filter(is_of_stage).map(|batch| batch.sizing)
    }

    /// The same for those in which `player` plays.
    pub fn sizings_of(&self, stage: Stage, player: usize) -> impl Iterator<Item = Sizing> {
        let is_own = move |(pairing, _): &(Pairing, u64)| (pairing.stage, pairing.player) == (stage, player);
        self.batches.iter().filter(move |batch| batch.rounds.iter().any(is_own)).map(|batch| batch.sizing)
    }

    /// Whether results have chosen any of the games of `player`.
    pub fn is_adaptive(&self, stage: Stage, player: usize) -> bool {
        self.sizings_of(stage, player).any(|sizing| sizing == Sizing::Adaptive)
    }

    /// Whether the lists and tallies of a report have the games of `pairing`. They leave out those that only
    /// check the winner of a sweep, so that every point is shown alike.
    pub fn is_listed(&self, pairing: Pairing) -> bool {
        pairing.stage == Stage::Main || !matches!(self.spec.task, Task::Sweep(_))
    }

    /// The highest game number.
    pub fn last_game(&self) -> u64 {
        self.all_rounds * self.spec.games_per_round()
    }

    /// The round of game number `game`, which is from 1 to the last.
    pub fn round_of(&self, game: u64) -> Round {
        let index = (game - 1) / self.spec.games_per_round();
        let cycle = &self.cycles[self.cycles.partition_point(|cycle| cycle.first_round <= index) - 1];
        let (offset, length) = (index - cycle.first_round, cycle.entries.len() as u64);
        cycle.round(offset / length, (offset % length) as usize)
    }

    pub fn pairing_of(&self, game: u64) -> Pairing {
        self.entries[self.round_of(game).entry].pairing
    }

    /// The numbers of the games that `round` may play. A series that ends early leaves some unused.
    pub fn games(&self, round: Round) -> Range<u64> {
        let first = round.index * self.spec.games_per_round() + 1;
        first..first + self.spec.games_per_round()
    }

    /// The rounds of `shard`, or all of them, in order. Every shard gets its part of every pairing, fast or slow.
    pub fn share(&self, shard: Option<Shard>) -> impl Iterator<Item = Round> + Send {
        let Shard { index, count } = shard.unwrap_or(Shard { index: 1, count: 1 });
        self.cycles.iter().flat_map(move |cycle| {
            let first_repeat =
                |&(entry, before): &(usize, u64)| (index - 1 + count - (before + entry as u64) % count) % count;
            let mut firsts: Vec<(u64, usize)> = cycle.entries.iter().map(first_repeat).zip(0..).collect();
            firsts.sort_unstable();
            let turns = (0..).map(move |dealt: usize| {
                let (first, place) = firsts[dealt % firsts.len()];
                (first + (dealt / firsts.len()) as u64 * count, place)
            });
            turns.take_while(|&(repeat, _)| repeat < cycle.repeats).map(|(repeat, place)| cycle.round(repeat, place))
        })
    }

    /// Where and by whom game number `game` is played.
    pub fn fixture(&self, game: u64) -> Fixture {
        let (spec, round) = (&self.spec, self.round_of(game));
        let entry @ Entry { pairing, agents, .. } = self.entries[round.entry];
        let leg = game - self.games(round).start;
        // A player has nothing to learn by swapping seats with itself, unless a book is to be played from both.
        let shares_opening = spec.seats == Seats::Swapped && (agents[0] != agents[1] || !spec.books.is_empty());
        let games_per_opening = if shares_opening { 2 } else { 1 };
        let turn = self.turns_before(entry) + round.turn;
        let opening = turn * spec.games_per_round().div_ceil(games_per_opening) + leg / games_per_opening;
        // Sorted names make a pairing's games the same wherever its agents stand in the file.
        let mut names = agents.map(|agent| self.agents[agent].name.as_str());
        let swapped = u64::from(names[0] > names[1]);
        names.sort_unstable();
        let (seed, opening_seed) = self.seeds(pairing, names, round.turn);
        let first = match (spec.seats, pairing.opponent) {
            (Seats::Fixed, _) => u64::from(self.side_to_start(pairing.variant, opening) == Side::Black),
            _ if spec.best_of.is_some() => leg + swapped + seed.named("lot").0 % 2,
            (_, Opponent::Weaker) if spec.books.is_empty() => leg,
            _ => leg + swapped,
        };
        // The two agents take turns to draw the first move of an opening that they share.
        let opens_first = (if shares_opening { opening + swapped } else { first } % 2) as usize;
        Fixture {
            pairing,
            agents,
            first: (first % 2) as usize,
            pair: round.index * spec.games_per_round().div_ceil(2) + leg / 2 + 1,
            opening,
            openers: [agents[opens_first], agents[1 - opens_first]],
            opening_seed: opening_seed.with(opening),
            seed: seed.with(leg),
        }
    }

    /// Each round of a tournament goes on to fresh openings, as if its pairings had played all the earlier ones.
    fn turns_before(&self, entry: Entry) -> u64 {
        u64::from(entry.tournament_round - 1) * self.spec.size.rounds().unwrap_or(0)
    }

    /// The seeds of a round's games and of its openings.
    fn seeds(&self, pairing: Pairing, names: [&str; 2], turn: u64) -> (Seed, Seed) {
        let (stage, player) = (self.seed(pairing.stage), &self.spec.players[pairing.player]);
        let purpose = match pairing.opponent {
            Opponent::Player(_) => {
                let rules = stage.named(&self.spec.variants[pairing.variant].id);
                return (rules.named(names[0]).named(names[1]).with(turn), rules.named("opening"));
            }
            Opponent::Itself => "whole",
            Opponent::Weaker => "skill",
            Opponent::Adjudicated => "adjudicated",
        };
        // Common random numbers: neither the rules nor any name is in this seed.
        let kind = stage.named(player.agent.kind().name()).with(player.nodes.unwrap_or(0));
        let seed = kind.named(purpose).with(pairing.replicate.into()).with(turn);
        (seed, seed.named("opening"))
    }

    /// The side to move at the start of opening number `opening`, from 0, of `variant`.
    fn side_to_start(&self, variant: usize, opening: u64) -> Side {
        let line = self.spec.books.get(variant).and_then(|book| book.get(opening as usize % book.len().max(1)));
        line.and_then(|line| book::side_to_start(line))
            .unwrap_or(self.spec.variants[variant].rules.start::<Wide>().turn)
    }

    /// How many openings of a book the pairings of `variant` play at most.
    pub fn openings(&self, variant: usize) -> u64 {
        let entries = self.entries.iter().filter(|entry| entry.pairing.variant == variant);
        let rounds = entries.map(|&entry| self.turns_before(entry) + entry.rounds);
        let per_round = self.spec.games_per_round().div_ceil(if self.spec.seats == Seats::Fixed { 1 } else { 2 });
        rounds.max().unwrap_or(0).max(1) * per_round
    }
}

/// One game, before it is played.
#[derive(Clone, Copy, Debug)]
pub struct Fixture {
    pub pairing: Pairing,
    pub agents: [usize; 2],
    /// Which of the two agents moves first.
    pub first: usize,
    pub pair: u64,
    pub opening: u64,
    /// The agents that draw the opening, by seat.
    pub openers: [usize; 2],
    pub opening_seed: Seed,
    pub seed: Seed,
}

impl Fixture {
    /// The agents by seat.
    pub fn seats(&self) -> [usize; 2] {
        [self.agents[self.first], self.agents[1 - self.first]]
    }
}

/// Share `index`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        const MAX_COUNT: u64 = 100_000;
        let numbers = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.trim().parse().ok()?, count.trim().parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= MAX_COUNT => Ok(Self { index, count }),
            _ => Err(format!("write a shard as I/N, with I from 1 to N, and N at most {MAX_COUNT}, such as 2/8")),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

stored_as_text!(Shard);

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(batches: &[&[u64]]) -> Plan {
        let players = [10, 20, 30].map(Player::of_nodes).into();
        let variants = vec![Variant::built_in("english").unwrap()];
        let spec = Spec::new(Task::tournament("self-play"), String::new(), variants, players, Size::Adaptive);
        let mut plan = Plan::new(spec, Vec::new()).unwrap();
        for targets in batches {
            let pairings = (0..).map(|player| Pairing::new(0, player, Opponent::Itself));
            plan.push(plan.batch_for(pairings.zip(targets.iter().copied())).unwrap()).unwrap();
        }
        plan
    }

    #[test]
    fn pairings_take_turns_and_a_new_batch_only_adds_numbers() {
        let players = |plan: Plan| plan.share(None).map(|round| round.entry).collect::<Vec<_>>();
        assert_eq!(players(plan(&[&[3, 1, 2]])), [0, 1, 2, 0, 2, 0]);
        assert_eq!(players(plan(&[&[3, 1, 2], &[2, 3, 3]])), [0, 1, 2, 0, 2, 0, 1, 2, 1]);
    }

    #[test]
    fn a_comparison_gives_every_rule_set_the_same_kind_of_training() {
        let origins = |ids: &[&str]| {
            let mut variants = ids.iter().map(|id| Variant::built_in(id).unwrap());
            let club = Player::load("club", &Default::default()).unwrap();
            let spec = Spec::comparison(variants.next().unwrap(), variants.collect(), vec![club], 0).unwrap();
            let plan = Plan::new(spec, Vec::new()).unwrap();
            let pairings = (0..ids.len()).map(|variant| Pairing::new(variant, 0, Opponent::Weaker));
            pairings.flat_map(|pairing| plan.agents_of(pairing).unwrap()).map(|agent| agent.origin).collect::<Vec<_>>()
        };
        assert_eq!(origins(&["international", "killer"]), [Origin::Adapted; 4]);
        assert_eq!(origins(&["international", "killer", "canadian"]), [Origin::Nothing; 6]);
    }

    /// Stored shards must stay the same shares.
    #[test]
    fn a_shard_has_every_nth_round_of_each_pairing() {
        let plan = plan(&[&[23, 5, 12], &[30, 9, 12]]);
        assert!(plan.share(None).all(|round| plan.games(round).all(|game| plan.round_of(game) == round)));
        for (index, count) in [(1, 1), (1, 3), (3, 3), (2, 7), (30, 40)] {
            let is_dealt = |round: &Round| (round.turn + round.entry as u64) % count + 1 == index;
            assert!(plan.share(Some(Shard { index, count })).eq(plan.share(None).filter(is_dealt)));
        }
    }
}
