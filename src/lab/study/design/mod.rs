//! The design of a comparison: which rule sets play, with which players, and how often.
//!
//! The plan's variants are the baseline, then the subjects, then any rule sets in between.

mod level;
mod metric;
mod mixtures;
mod sweep;

pub use level::{Level, Match, Purpose, Strides};
pub use metric::{Metric, Unit};
pub use mixtures::{Attribution, mix};
pub use sweep::{Best, Sweep};

use std::ops::RangeInclusive;

use crate::players::agents::learned::Weights;
use crate::players::agents::{AgentSpec, Kind, Limits, Searcher, Strategy};
use crate::players::named;
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;

/// How games are begun and seeded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// That of format 1, which its stored runs keep: openings chosen to be even, and seeds from names.
    EvenOpenings,
    /// Games from the real start, with the same random numbers under every rule set.
    #[default]
    RealStart,
}

/// How plies become minutes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    pub seconds_a_ply: f64,
    /// `finish_rate` is the share of games that end within this many minutes.
    pub within_minutes: f64,
}

impl Pace {
    pub const RANGE: RangeInclusive<f64> = 0.01..=100_000.0;
}

impl Default for Pace {
    fn default() -> Self {
        Self { seconds_a_ply: 5.0, within_minutes: 15.0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Study {
    pub method: Method,
    /// Those that it began with, then those that were added.
    pub levels: Vec<Level>,
    pub added_levels: usize,
    /// How many variants are compared with the baseline.
    pub subjects: usize,
    /// One for each subject, or none.
    pub attributions: Vec<Attribution>,
    pub sweep: Option<Sweep>,
    /// The games from which the numbered levels learn their evaluation, if they do.
    pub training_games: Option<u64>,
    /// Or else weights for them that are given, for every variant.
    pub weights: Vec<Weights>,
    /// The independent trainings among which a level that trains shares its planned rounds.
    pub replicates: u32,
    /// Whether it began at the one size that nobody chooses, so that a look at that size is not a peek.
    pub is_usual_size: bool,
    /// Pairs of games that were added after the planned rounds, in order.
    pub batches: Vec<(Match, u64)>,
    /// Whether some of those were chosen by the results so far.
    pub is_adaptive: bool,
    pub pace: Pace,
    /// The report compares exact endings of up to this many pieces. 0 for none.
    pub endgames: u32,
}

/// A match that plays in the planned rounds which leave `phase` when divided by `stride`.
#[derive(Clone, Copy, Debug)]
pub struct Turns {
    pub of: Match,
    pub stride: u64,
    pub phase: u64,
}

impl Study {
    pub const LEVELS: [u64; 3] = [200, 800, 3200];
    pub const MAX_LEVELS: usize = 12;
    /// Puts a difference in draws within about 3 points.
    pub const USUAL_ROUNDS: u64 = 768;
    pub const REPLICATES: u32 = 5;
    /// With fewer, the spread between them is all but unknown.
    pub const REPLICATE_RANGE: RangeInclusive<u32> = 2..=100;

    /// With a level for each of `nodes`, and then `players`.
    pub fn new(nodes: &[u64], players: Vec<Level>, subjects: usize) -> Result<Self> {
        let (numbered, players): (Vec<Level>, Vec<Level>) =
            players.into_iter().partition(|level| level.nodes.is_some());
        let mut nodes: Vec<u64> =
            nodes.iter().copied().chain(numbered.iter().filter_map(|level| level.nodes)).collect();
        nodes.sort_unstable();
        nodes.dedup();
        if let Some(level) = nodes.iter().find(|level| !Level::NODES.contains(level)) {
            return Err(
                Error::input(format!("{level} nodes a move is no level")).help("give from 2 to a million million")
            );
        }
        if subjects == 0 {
            return Err(Error::input("a comparison needs a baseline and at least one more variant")
                .help("list the baseline first"));
        }
        let levels = nodes.into_iter().map(Level::of_nodes).chain(players).collect();
        let study = Self { levels, subjects, replicates: Self::REPLICATES, ..Self::default() };
        study.check_levels().map(|()| study)
    }

    pub fn check_levels(&self) -> Result<()> {
        if !(1..=Self::MAX_LEVELS).contains(&self.levels.len()) {
            return Err(Error::input(format!("a comparison takes from 1 to {} levels", Self::MAX_LEVELS))
                .help("three is usual"));
        }
        for (index, level) in self.levels.iter().enumerate() {
            if self.level_named(&level.name) != Some(index) {
                return Err(Error::input(format!("two players are named `{}`", level.name))
                    .help("list each once, or rename a file"));
            }
            let has_numbers = self.levels.iter().any(|level| level.nodes.is_some());
            if level.name.contains(['#', '/']) || (has_numbers && level.name.starts_with("nodes-")) {
                return Err(Error::input(format!(
                    "`{}` could be taken for one of the comparison's own agents",
                    level.name
                ))
                .help("rename it, with no # or / and no nodes- in front"));
            }
            if level.agent.kind() == Kind::Dxp {
                return Err(Error::input(format!(
                    "{} plays one game at a time over DXP, so it cannot play itself",
                    level.name
                ))
                .help("use kind = \"hub\" or \"json\""));
            }
        }
        Ok(())
    }

    pub fn level_named(&self, name: &str) -> Option<usize> {
        self.levels.iter().position(|level| level.name == name)
    }

    /// The indices of the levels, weakest first.
    pub fn by_strength(&self) -> Vec<usize> {
        let mut levels: Vec<usize> = (0..self.levels.len()).collect();
        levels.sort_by_key(|&level| self.levels[level].order());
        levels
    }

    /// Whether a report answers the questions for `level`: every player, and the highest of the numbers.
    pub fn is_headline(&self, level: usize) -> bool {
        let nodes = self.levels[level].nodes;
        nodes.is_none() || self.levels.iter().all(|other| other.nodes <= nodes)
    }

    pub fn trains(&self, level: usize) -> bool {
        named::searcher(&self.player(level, 1)).is_some_and(|searcher| searcher.training_games.is_some())
    }

    /// How many times less the opponent of `level` thinks, in the games that measure skill.
    pub fn skill_ratio(&self, level: usize) -> u64 {
        // A child with four times the slips would hardly score.
        if self.method == Method::EvenOpenings || self.levels[level].agent.kind() == Kind::Child { 2 } else { 4 }
    }

    pub fn measures_skill(&self, level: usize) -> bool {
        self.levels[level].agent.weakened(2).is_some()
    }

    /// The player of `level`, thinking `ratio` times less.
    pub fn player(&self, level: usize, ratio: u64) -> AgentSpec {
        let Level { name, nodes, agent, .. } = &self.levels[level];
        if let Some(nodes) = nodes.map(|nodes| (nodes / ratio).max(1)) {
            let (limits, weights, training_games) = (Limits::nodes(nodes), self.weights.clone(), self.training_games);
            let searcher = Searcher { limits, weights, training_games, ..Searcher::default() };
            return AgentSpec::new(format!("nodes-{nodes}"), Strategy::AlphaBeta(searcher));
        }
        let weaker = agent.weakened(ratio).filter(|_| ratio > 1);
        weaker.map_or_else(|| agent.clone(), |weaker| AgentSpec { name: format!("{name}/{ratio}"), ..weaker })
    }

    /// The two agents of a match, in a plan with this `seed`.
    pub fn agents(&self, of: Match, seed: u64) -> [AgentSpec; 2] {
        // The first training of the usual seed is the one that the named players have everywhere.
        let training_seed = match (seed, of.replicate) {
            (1, 0) => 1,
            _ => Seed(seed).named("training").with(of.replicate.into()).0,
        };
        let mark = if of.replicate == 0 { String::new() } else { format!("#{}", of.replicate + 1) };
        let ratio = if of.purpose == Purpose::Skill { self.skill_ratio(of.level) } else { 1 };
        [1, ratio].map(|ratio| self.player(of.level, ratio)).map(|agent| AgentSpec {
            name: format!("{}{mark}", agent.name),
            training_seed,
            ..agent
        })
    }

    /// A mixture plays this many times fewer games, since an effect averages over many of them.
    pub fn mixture_stride(&self, variants: usize) -> u64 {
        let mixtures = (variants - 1 - self.subjects) / self.subjects;
        (mixtures as u64 / 2).clamp(1, 8).next_power_of_two()
    }

    /// The matches of the planned rounds, in a plan with this many `variants`.
    pub fn turns(&self, variants: usize) -> Vec<Turns> {
        let mut turns = Vec::new();
        for variant in 0..variants {
            let rarity = if variant <= self.subjects { 1 } else { self.mixture_stride(variants) };
            for (level, Level { strides, .. }) in self.levels.iter().enumerate() {
                let replicates = if self.trains(level) { (self.replicates / rarity as u32).max(2) } else { 1 };
                let skill = if self.measures_skill(level) { strides.skill } else { 0 };
                for (purpose, stride) in [(Purpose::Whole, strides.whole * rarity), (Purpose::Skill, skill * rarity)] {
                    turns.extend((0..replicates).filter(|_| stride > 0).map(|replicate| Turns {
                        of: Match { variant, level, purpose, replicate },
                        stride: stride * u64::from(replicates),
                        phase: stride * u64::from(replicate),
                    }));
                }
            }
        }
        turns
    }
}
