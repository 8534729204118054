//! Arguments that several commands share.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use crate::api::Game;
use crate::game::archive::{self, Entry, Readings};
use crate::game::config::{Document, Source, Variant};
use crate::host::disk;
use crate::host::folder::Folder;
use crate::lab::metric::Pace;
use crate::lab::spec::{Player, Spec, agent_file};
use crate::players::agents::AgentSpec;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::text::{Named, listed, suggestion};

/// Parses a flag whose values are those of a named enum.
pub fn named<T: Named>(text: &str) -> std::result::Result<T, String> {
    T::from_name(text).ok_or_else(|| suggestion(text, &T::names()))
}

/// A number of `unit`s, which have so many `seconds`, or a time with a unit of its own.
fn amount_of(unit: &'static str, seconds: f64) -> impl Fn(&str) -> std::result::Result<f64, String> + Clone {
    move |text| {
        let amount = text.parse().ok().or_else(|| Some(humantime::parse_duration(text).ok()?.as_secs_f64() / seconds));
        let range = Pace::RANGE;
        amount
            .filter(|amount| range.contains(amount))
            .ok_or_else(|| format!("give from {} to {} {unit}", range.start(), range.end()))
    }
}

/// Who plays a comparison, and at what pace people would.
#[derive(clap::Args)]
pub struct Players {
    /// Who plays: child, casual, club, master, a TOML file with one agent's keys, or a PDN file to fit a player to
    #[arg(long, value_name = "PLAYER,...", value_delimiter = ',')]
    players: Vec<String>,
    /// Play with a plain search instead, which looks at so many positions (nodes) for each move
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = clap::value_parser!(u64).range(Player::NODES))]
    levels: Vec<u64>,
    /// With --games, how many times a player that learns the rules is trained afresh
    #[arg(long, value_name = "N", default_value_t = Spec::REPLICATES, value_parser = replicates())]
    replicates: u32,
    #[command(flatten)]
    pace: PaceArgs,
}

#[derive(clap::Args)]
pub struct PaceArgs {
    /// The seconds that a person takes for one move, by which the length of a game is turned into minutes
    #[arg(long, value_name = "SECONDS", default_value_t = Pace::default().seconds_a_ply, value_parser = amount_of("seconds", 1.0))]
    pace: f64,
    /// `finish_rate` is the share of games that end within this many minutes
    #[arg(long, value_name = "MINUTES", default_value_t = Pace::default().within_minutes, value_parser = amount_of("minutes", 60.0))]
    within: f64,
}

impl PaceArgs {
    pub fn get(&self) -> Pace {
        Pace { seconds_a_ply: self.pace, within_minutes: self.within }
    }
}

fn replicates() -> clap::builder::RangedI64ValueParser<u32> {
    let range = Spec::REPLICATE_RANGE;
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

impl Players {
    pub fn names_nobody(&self) -> bool {
        self.players.is_empty() && self.levels.is_empty()
    }

    /// Those that the flags name, or else the `usual` ones.
    pub fn load(&self, usual: Vec<Player>, player: impl Fn(&str, &str) -> Result<Player>) -> Result<Vec<Player>> {
        let named = self.players.iter().map(|reference| player("--players", reference)).collect::<Result<Vec<_>>>()?;
        Player::roster(&self.levels, if self.names_nobody() { usual } else { named })
    }

    /// `spec` with the trainings and the pace that the flags give, if its players can play it.
    pub fn apply(&self, spec: Spec) -> Result<Spec> {
        spec.check_players()?;
        Ok(Spec { replicates: self.replicates, pace: self.pace.get(), ..spec })
    }
}

#[derive(clap::Args)]
pub struct Overrides {
    /// Change one rule, such as board.size=8. It may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub assignments: Vec<String>,
}

impl Overrides {
    /// The overrides as the end of a folder's name.
    pub fn suffix(&self) -> String {
        self.assignments.iter().map(|assignment| format!("-{assignment}")).collect()
    }

    pub fn load(&self, reference: &str) -> Result<Variant> {
        Variant::resolve(reference, &disk::here(), &self.assignments)
    }
}

#[derive(clap::Args)]
pub struct VariantArg {
    /// A built-in variant, or the path of a variant file
    variant: String,
    #[command(flatten)]
    pub overrides: Overrides,
}

impl VariantArg {
    pub fn load(&self) -> Result<Variant> {
        self.overrides.load(&self.variant)
    }

    pub fn is_changed(&self) -> bool {
        !self.overrides.assignments.is_empty()
    }

    /// The game that the overrides change, or else the one that it extends.
    pub fn based_on(&self) -> Result<Option<Variant>> {
        match self.is_changed() {
            true => Variant::load(&self.variant).map(Some),
            false => Variant::parent_of(&self.variant, &disk::here()),
        }
    }
}

#[derive(clap::Args)]
pub struct GameFile {
    /// A PDN file, which may be gzipped, or the folder of a run
    pub file: PathBuf,
    /// Only this game: the Nth of a file, or the one with that number in a run
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub game: Option<u64>,
    /// The rules of every game [default: what its tags say, or else the built-in that fits]
    #[arg(long)]
    variant: Option<String>,
    #[command(flatten)]
    overrides: Overrides,
}

impl GameFile {
    /// Gives each game to `each`, and returns the rules that they were read under.
    pub fn read(&self, mut each: impl FnMut(&Entry) -> Result<()>) -> Result<Readings> {
        if self.variant.is_none() && !self.overrides.assignments.is_empty() {
            return Err(Error::input("--set needs a variant to change").help("add --variant"));
        }
        let forced = self.variant.as_deref().map(|reference| self.overrides.load(reference)).transpose()?;
        let (mut readings, mut found, last) = (Readings::default(), 0, Cell::new(0));
        let is_wanted = |number: u64| {
            last.set(number);
            self.game.is_none_or(|game| game == number)
        };
        read_games(&self.file, forced.as_ref(), is_wanted, |entry| {
            found += 1;
            entry.reading.iter().for_each(|reading| readings.add(reading));
            each(&entry)
        })?;
        match (self.game.filter(|_| last.get() > 0), found) {
            (Some(game), 0) => Err(Error::input(format!("{} has no game {game}", self.file.display()))
                .help(format!("its last game is number {}", last.get()))),
            (None, 0) => Err(Error::input(format!("{} holds no games yet", self.file.display()))),
            _ => Ok(readings),
        }
    }
}

/// The names of `files` without their folders, to say what a report was made from.
pub fn names_of(files: &[PathBuf]) -> String {
    listed(files.iter().map(|file| file.file_name().unwrap_or(file.as_os_str()).display()), "and")
}

/// Gives `each` the games of a PDN file or of a run's folder whose number `is_wanted`.
pub fn read_games(
    path: &Path,
    forced: Option<&Variant>,
    is_wanted: impl Fn(u64) -> bool,
    mut each: impl FnMut(Entry) -> Result<()>,
) -> Result<()> {
    if path.is_dir() {
        return Folder::open(path, &Cancel::default())?.read_games(forced, is_wanted, each);
    }
    archive::read(&disk::at(path), forced, None, |entry| if is_wanted(entry.number) { each(entry) } else { Ok(()) })
}

#[derive(clap::Args)]
pub struct Fen {
    /// Start from this position, such as W:W31,K32:B1-5
    #[arg(long)]
    pub fen: Option<String>,
}

impl Fen {
    pub fn game(&self, variant: &Variant) -> Result<Game> {
        self.fen
            .as_ref()
            .map_or_else(|| variant.start(), |fen| variant.start_from(fen).map_err(|error| error.context("--fen")))
    }
}

#[derive(clap::Args)]
pub struct Jobs {
    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    fn pool(&self) -> rayon::ThreadPoolBuilder {
        rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into())
    }

    /// Sizes the process's thread pool, which can be done once.
    pub fn start(&self) -> Result<()> {
        self.pool().build_global().map_err(no_threads)
    }

    /// Does `work` on threads of its own, so that the process's pool can still be sized.
    pub fn within<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.pool().build().map_err(no_threads)?.install(work)
    }
}

fn no_threads(cause: rayon::ThreadPoolBuildError) -> Error {
    Error::failure(format!("cannot start the threads: {cause}"))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Agent")]
pub struct AgentOptions {
    /// child, casual, club or master; random, greedy, alphabeta, mcts or perfect; or a player's TOML file
    #[arg(long, value_name = "KIND", default_value = "alphabeta")]
    agent: String,
    /// How many positions alphabeta searches for a move [default: 10000]
    #[arg(long, value_name = "N")]
    nodes: Option<i64>,
    /// The most plies that it looks ahead
    #[arg(long, value_name = "N")]
    depth: Option<i64>,
    /// The most milliseconds that it takes for a move
    #[arg(long, value_name = "N")]
    move_ms: Option<i64>,
    /// A file from `train` for it to evaluate with
    #[arg(long, value_name = "FILE")]
    weights: Option<String>,
    /// Let it use exact tables of up to N pieces
    #[arg(long, value_name = "N")]
    endgames: Option<i64>,
    /// How many random games mcts plays for a move
    #[arg(long, value_name = "N")]
    playouts: Option<i64>,
    /// The chance of overlooking a capture, where the rules let it be missed
    #[arg(long, value_name = "P")]
    oversight: Option<f64>,
}

impl AgentOptions {
    /// Goes by way of an `[[agents]]` entry, so that flags and files are checked alike.
    pub fn spec(&self) -> Result<AgentSpec> {
        let numbers = [
            ("nodes", self.nodes),
            ("depth", self.depth),
            ("move_ms", self.move_ms),
            ("endgames", self.endgames),
            ("playouts", self.playouts),
        ];
        let others = [
            ("kind", Some(self.agent.as_str().into())),
            ("oversight", self.oversight.map(Into::into)),
            ("weights", self.weights.as_deref().map(Into::into)),
        ];
        let entries = numbers.map(|(key, number)| (key, number.map(toml::Value::from))).into_iter().chain(others);
        let table: toml::Table = entries.filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        if disk::at(&self.agent).has_extension("toml") {
            return match table.keys().find(|key| *key != "kind") {
                Some(key) => {
                    Err(Error::input(format!("{} gives the whole agent, so `{key}` belongs in that file", self.agent)))
                }
                None => Player::load(&self.agent, &disk::here()).map(|player| player.agent),
            };
        }
        let source = Source::argument("the agent's flags".into(), table.to_string());
        Document::read(&source, |table| agent_file::read(table, &disk::here(), &[]))
    }
}
