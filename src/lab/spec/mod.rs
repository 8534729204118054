//! The specification of a run: all that the user asks for, whichever command or file it came from.

/// Lets serde store a type as the text that people type for it, by `#[serde(try_from = "String", into = "String")]`.
macro_rules! stored_as_text {
    ($name:ident) => {
        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> std::result::Result<Self, String> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(value: $name) -> Self {
                value.to_string()
            }
        }
    };
}
pub(super) use stored_as_text;

pub mod agent_file;
mod goals;
mod grid;
mod growth;
mod human_keys;
mod mixtures;
mod player;
pub mod schema;
mod tournament;

pub use goals::{Goals, Meets, Relation, Want};
pub use grid::{Best, Grid};
pub use mixtures::Attribution;
pub use player::Player;
pub use tournament::{Adjudication, Anchor, GAUNTLET, KNOCKOUT, SELF_PLAY, SWISS, Tournament};

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::metric::{Metric, Pace, Unit};
use super::openings::book::Book;
use crate::game::board::{Wide, Word};
use crate::game::config::{Document, Source, Table, Variant};
use crate::game::rules::play_alike;
use crate::players::agents::Origin;
use crate::players::training::Shipped;
use crate::support::error::{Error, Result};
use crate::support::stats::sprt::Sprt;
use crate::support::text::{listed, named_enum};

pub const MAX_AGENTS: usize = 100;
pub const MAX_VARIANTS: usize = 1024;

named_enum! {
    /// Who has which colour.
    pub enum Seats {
        /// Each opening is played from both seats.
        Swapped = "swapped",
        /// The agent listed earlier always has White.
        Fixed = "fixed",
    }
}

/// How many games are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Size {
    /// The fixed default of a comparison. Nobody chose it, so a look at the results at this size is a planned one.
    Usual,
    /// The results so far choose the next games.
    Adaptive,
    /// This many pairs of games, or series, for each pairing.
    Rounds(u64),
}

impl Size {
    pub fn from_games(games: u64) -> Result<Self> {
        if games == 0 || games % 2 == 1 {
            let message = format!(
                "the number of games must be even and at least 2, not {games}: each opening is played from both seats"
            );
            return Err(Error::input(message).help(format!("use {}", (games / 2).saturating_add(1).saturating_mul(2))));
        }
        Ok(Self::Rounds(games / 2))
    }

    pub fn rounds(self) -> Option<u64> {
        if let Self::Rounds(rounds) = self { Some(rounds) } else { None }
    }
}

/// The question that a run answers, with the settings that only that question has.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "kebab-case")]
pub enum Task {
    #[serde(rename = "run")]
    Tournament(Tournament),
    /// The variants are the baseline, then the subjects, then the mixtures of an attribution.
    Compare {
        subjects: usize,
        /// One for each subject, or none.
        attributions: Vec<Attribution>,
        /// The report compares exact endings of up to this many pieces. 0 for none.
        endgames: u32,
        /// Whether the report is a map of all the variants, in place of a page on each.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        atlas: bool,
    },
    /// The variants are the baseline, then the points of the grid.
    Sweep(Grid),
    /// The first variant is the game as it is, and the first player is the one that the rules are for.
    Design(Goals),
    /// The first variant is the even game, and the first player is the strong one.
    Handicap,
}

impl Task {
    pub fn tournament(schedule: &str) -> Self {
        Self::Tournament(Tournament { schedule: schedule.into(), ..Tournament::default() })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spec {
    #[serde(flatten)]
    pub task: Task,
    pub name: String,
    pub seed: u64,
    pub size: Size,
    /// With this, a round is a series of up to so many games in place of a pair.
    pub best_of: Option<u64>,
    /// The independent trainings that share a fixed number of games, for a player that trains.
    pub replicates: u32,
    /// A comparison gives no figure from fewer games. A run stores it, so that its report keeps the figures it had.
    #[serde(default)]
    pub fewest_games: u64,
    pub seats: Seats,
    /// Unless it is set, it depends on the pairing.
    pub opening_plies: Option<u32>,
    pub max_plies: u32,
    pub pace: Pace,
    /// The openings of each variant. Empty if the players draw them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub books: Vec<Book>,
    pub players: Vec<Player>,
    #[serde(with = "stored_variants")]
    pub variants: Vec<Variant>,
    /// What had to be read leniently in the user's files.
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// What a reader of the report should know about the method by which the games were played.
    #[serde(skip)]
    pub cautions: Vec<String>,
}

impl Spec {
    /// TOML has no larger integer.
    pub const MAX_SEED: u64 = i64::MAX as u64;
    pub const MAX_BEST_OF: u64 = 9999;
    pub const REPLICATES: u32 = 5;
    pub const REPLICATE_RANGE: RangeInclusive<u32> = 1..=100;
    const FEWEST_GAMES: u64 = 10;

    /// With the usual settings.
    pub fn new(task: Task, name: String, variants: Vec<Variant>, players: Vec<Player>, size: Size) -> Self {
        Self {
            task,
            name,
            seed: 1,
            size,
            best_of: None,
            replicates: Self::REPLICATES,
            fewest_games: Self::FEWEST_GAMES,
            seats: Seats::Swapped,
            opening_plies: None,
            max_plies: 1000,
            pace: Pace::default(),
            books: Vec::new(),
            players,
            variants,
            warnings: Vec::new(),
            cautions: Vec::new(),
        }
    }

    /// Compares each of `subjects` with `baseline`. One that shares the baseline's id gets another.
    pub fn comparison(baseline: Variant, subjects: Vec<Variant>, players: Vec<Player>, endgames: u32) -> Result<Self> {
        if subjects.is_empty() {
            return Err(Error::input("a comparison needs a baseline and at least one more variant")
                .help("list the baseline first"));
        }
        let task = Task::Compare { subjects: subjects.len(), attributions: Vec::new(), endgames, atlas: false };
        let mut variants = vec![baseline];
        for mut subject in subjects {
            if subject.id == variants[0].id {
                subject.id.push_str(if subject.rules == variants[0].rules { "-again" } else { "-changed" });
            }
            if subject.name == variants[0].name && subject.rules != variants[0].rules {
                subject = subject.named_as_changed();
            }
            if variants.iter().any(|other| other.id == subject.id) {
                return Err(Error::input(format!("two variants are named `{}`", subject.id))
                    .help("list each once, or rename a file"));
            }
            variants.push(subject);
        }
        let name = Self::title(&variants.iter().map(Variant::id).collect::<Vec<_>>());
        Ok(Self::new(task, name, variants, players, Size::Usual))
    }

    /// What a comparison of rule sets with these `names` is called. The baseline's comes first.
    pub fn title(names: &[&str]) -> String {
        format!("{} against {}", listed(&names[1..], "and"), names[0])
    }

    pub fn design(base: Variant, player: Player, goals: Goals) -> Self {
        let name = format!("Designing from {}", base.id);
        Self::new(Task::Design(goals), name, vec![base], vec![player], Size::Adaptive)
    }

    pub fn handicap(base: Variant, strong: Player, weak: Player) -> Self {
        let name = format!("Odds for {} against {} in {}", strong.name, weak.name, base.id);
        Self { seats: Seats::Fixed, ..Self::new(Task::Handicap, name, vec![base], vec![strong, weak], Size::Adaptive) }
    }

    /// Adds to a comparison the rule sets between the baseline and each subject.
    pub fn attributed(mut self) -> Result<Self> {
        if let Task::Compare { subjects, attributions, .. } = &mut self.task {
            let mixed = (1..=*subjects).map(|subject| mixtures::mix(&mut self.variants, subject));
            *attributions = mixed.collect::<Result<_>>()?;
        }
        if self.variants.len() > MAX_VARIANTS {
            let message =
                format!("attribution would play {} rule sets, and the limit is {MAX_VARIANTS}", self.variants.len());
            return Err(Error::input(message).help("compare fewer variants at a time"));
        }
        Ok(self)
    }

    /// Whether it sets variants against a baseline, as `compare` and `sweep` do.
    pub fn is_comparison(&self) -> bool {
        matches!(self.task, Task::Compare { .. } | Task::Sweep(_))
    }

    pub fn is_atlas(&self) -> bool {
        matches!(self.task, Task::Compare { atlas: true, .. })
    }

    /// Whether the variant at this index needs games. One that is the same game as the baseline is known to be the
    /// same without any, and plays only if the user asks for a number of them.
    pub fn needs_games(&self, variant: usize) -> bool {
        let differs = |variant: usize| !play_alike(&self.variants[0].rules, &self.variants[variant].rules);
        match self.task {
            Task::Compare { subjects, atlas: false, .. } if self.size.rounds().is_none() && variant <= subjects => {
                if variant == 0 {
                    (1..=subjects).any(differs)
                } else {
                    differs(variant)
                }
            }
            _ => true,
        }
    }

    /// The least and the most that `metric` can be under the variant at this index.
    pub fn range(&self, metric: Metric, variant: usize) -> [f64; 2] {
        let ([lowest, highest], most_plies) = (metric.range(), f64::from(self.max_plies));
        match metric.unit() {
            Unit::Plies => [lowest, most_plies],
            Unit::Minutes => [lowest, most_plies * self.pace.seconds_a_ply / 60.0],
            Unit::Pieces => [lowest, self.variants[variant].rules.start::<Wide>().occupied().count().into()],
            _ => [lowest, highest],
        }
    }

    /// Whether the scheduler finds variants of its own to play, as `design` and `handicap` do.
    pub fn is_search(&self) -> bool {
        matches!(self.task, Task::Design(_) | Task::Handicap)
    }

    /// Whether it is a tournament in which agents meet each other.
    pub fn has_ratings(&self) -> bool {
        self.tournament().is_some_and(|tournament| tournament.schedule != SELF_PLAY)
    }

    pub fn tournament(&self) -> Option<&Tournament> {
        if let Task::Tournament(tournament) = &self.task { Some(tournament) } else { None }
    }

    /// Whether it is a Swiss tournament or a knockout.
    pub fn has_rounds(&self) -> bool {
        self.tournament().is_some_and(Tournament::has_rounds)
    }

    /// How many of the first players run a gauntlet.
    pub fn challengers(&self) -> usize {
        self.tournament().map_or(0, Tournament::challengers)
    }

    pub fn sprt(&self) -> Option<Sprt> {
        self.tournament()?.sprt
    }

    pub fn anchor(&self) -> Option<&Anchor> {
        self.tournament()?.anchor.as_ref()
    }

    pub fn adjudication(&self) -> Option<Adjudication> {
        self.tournament()?.adjudication
    }

    pub fn player_names(&self) -> Vec<&str> {
        self.players.iter().map(|player| player.name.as_str()).collect()
    }

    /// A comparison treats its rule sets alike, so that none is played better for having a shipped evaluation:
    /// every one adapts, or if one of them has no relative, every one trains from nothing. An atlas gives no verdicts,
    /// and describes each game as the named players play it anywhere.
    pub fn origin(&self) -> Origin {
        if !self.is_comparison() || self.is_atlas() {
            return Origin::Shipped;
        }
        let has_relative = |variant: &Variant| Shipped::exists_for(&variant.rules);
        if self.variants.iter().all(has_relative) { Origin::Adapted } else { Origin::Nothing }
    }

    /// How many variants are compared with the first.
    pub fn subjects(&self) -> usize {
        if let Task::Compare { subjects, .. } = self.task { subjects } else { self.variants.len() - 1 }
    }

    pub fn attributions(&self) -> &[Attribution] {
        if let Task::Compare { attributions, .. } = &self.task { attributions } else { &[] }
    }

    pub fn games_per_round(&self) -> u64 {
        self.best_of.unwrap_or(2)
    }

    pub fn player_named(&self, name: &str) -> Option<usize> {
        self.players.iter().position(|player| player.name == name)
    }

    /// The indices of the players, weakest first.
    pub fn by_strength(&self) -> Vec<usize> {
        let mut players: Vec<usize> = (0..self.players.len()).collect();
        players.sort_by_key(|&player| self.players[player].strength());
        players
    }

    /// Whether a report answers its questions for `player`: any that has a name, and the highest numbered level.
    pub fn is_headline(&self, player: &Player) -> bool {
        player.nodes.is_none() || self.players.iter().all(|other| other.nodes <= player.nodes)
    }

    /// Refuses players who cannot play one of the variants.
    pub fn check_players(&self) -> Result<()> {
        for player in &self.players {
            for variant in &self.variants {
                let context = || format!("{} cannot play {}", player.name, variant.id);
                player.agent.check(&variant.rules).map_err(|error| error.context(context()))?;
            }
        }
        Ok(())
    }

    /// Whether its indices and counts fit together, which those of a damaged file may not.
    pub fn is_consistent(&self) -> bool {
        let (variants, players) = (self.variants.len(), self.players.len());
        let fits_task = match &self.task {
            Task::Tournament(tournament) => {
                (tournament.sprt.is_none() || (players == 2 && self.best_of.is_none()))
                    && tournament.challengers() < players
                    && (!tournament.has_rounds() || (2..=MAX_AGENTS).contains(&players))
            }
            Task::Compare { subjects, attributions, .. } => {
                (1..variants).contains(subjects)
                    && [0, *subjects].contains(&attributions.len())
                    && attributions.iter().all(|attribution| attribution.is_consistent(variants))
            }
            Task::Sweep(grid) => grid.is_consistent(variants),
            Task::Design(goals) => !goals.want.is_empty(),
            Task::Handicap => players == 2,
        };
        fits_task
            && variants.min(players) > 0
            && (1..=Self::MAX_BEST_OF).contains(&self.games_per_round())
            && Self::REPLICATE_RANGE.contains(&self.replicates)
    }
}

/// Reads a stored table with the reader of the file that people write.
fn read_stored<T>(table: &toml::Table, read: impl Fn(&Table) -> Result<T>) -> std::result::Result<T, String> {
    Document::read(&Source::text("", table.to_string()), read).map_err(|error| error.message().to_owned())
}

/// A run stores each variant as a variant file that sets every switch.
pub mod stored_variants {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::game::config::Variant;
    use crate::support::filesystem::FilePath;

    pub fn serialize<S: Serializer>(variants: &[Variant], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(variants.iter().map(Variant::to_listed_table))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Variant>, D::Error> {
        let tables = Vec::<toml::Table>::deserialize(deserializer)?;
        tables.iter().map(read).collect::<Result<_, _>>().map_err(D::Error::custom)
    }

    pub fn read(table: &toml::Table) -> Result<Variant, String> {
        super::read_stored(table, |table| Variant::from_table(table, &FilePath::default()))
    }
}
