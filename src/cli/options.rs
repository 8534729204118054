//! Arguments that several commands share.

use crate::api::Game;
use crate::game::archive::{self, Entry, Readings};
use crate::game::config::{Document, Source, Variant};
use crate::host::disk;
use crate::lab::metric::Pace;
use crate::lab::spec::{Player, Spec, agent_file};
use crate::players::agents::AgentSpec;
use crate::support::error::{Error, Result};
use crate::support::text::{Named, suggestion};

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
    /// Who plays: child, casual, club, master, or a TOML file with one agent's keys
    #[arg(long, value_name = "PLAYER,...", value_delimiter = ',')]
    players: Vec<String>,
    /// Or strengths to play at, as budgets of nodes a move
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = clap::value_parser!(u64).range(Player::NODES))]
    levels: Vec<u64>,
    /// How many independent trainings share the games of a player that trains; --time chooses its own
    #[arg(long, value_name = "N", default_value_t = Spec::REPLICATES, value_parser = replicates())]
    replicates: u32,
    #[command(flatten)]
    pace: PaceArgs,
}

#[derive(clap::Args)]
pub struct PaceArgs {
    /// The seconds that people take for a ply, which give `minutes`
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

/// A named player or an agent's file, as `flag` gives it.
pub fn player(flag: &str, reference: &str) -> Result<Player> {
    Player::load(reference.trim(), &disk::here()).map_err(|error| error.context(flag))
}

fn replicates() -> clap::builder::RangedI64ValueParser<u32> {
    let range = Spec::REPLICATE_RANGE;
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

impl Players {
    /// Those that the flags name, or the `usual` levels if they name nobody.
    pub fn load(&self, usual: &[u64]) -> Result<Vec<Player>> {
        let named = self.players.iter().map(|reference| player("--players", reference)).collect::<Result<Vec<_>>>()?;
        Player::roster(if self.levels.is_empty() && named.is_empty() { usual } else { &self.levels }, named)
    }

    /// `spec` with the trainings and the pace that the flags give, if its players can play it.
    pub fn apply(&self, spec: Spec) -> Result<Spec> {
        spec.check_players()?;
        Ok(Spec { replicates: self.replicates, pace: self.pace.get(), ..spec })
    }
}

#[derive(clap::Args)]
pub struct Overrides {
    /// Override a switch, such as board.size=8; may be repeated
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
    /// A PDN file
    pub file: std::path::PathBuf,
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
        let mut readings = Readings::default();
        archive::read(&disk::at(&self.file), forced.as_ref(), None, |entry| {
            entry.reading.iter().for_each(|reading| readings.add(reading));
            each(&entry)
        })?;
        Ok(readings)
    }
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
    /// Sizes the process's thread pool, which can be done once.
    pub fn start(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        pool.build_global().map_err(|cause| Error::failure(format!("cannot start the threads: {cause}")))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Agent")]
pub struct AgentOptions {
    /// child, casual, club or master; or random, greedy, alphabeta or mcts
    #[arg(long, value_name = "KIND", default_value = "alphabeta")]
    agent: String,
    /// The budget of alphabeta in nodes a move [default: 10000]
    #[arg(long, value_name = "N")]
    nodes: Option<i64>,
    /// Its limit in plies
    #[arg(long, value_name = "N")]
    depth: Option<i64>,
    /// Its limit in milliseconds a move
    #[arg(long, value_name = "N")]
    move_ms: Option<i64>,
    /// A file from `train` for it to evaluate with
    #[arg(long, value_name = "FILE")]
    weights: Option<String>,
    /// Let it use exact tables of up to N pieces
    #[arg(long, value_name = "N")]
    endgames: Option<i64>,
    /// The budget of mcts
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
        let source = Source::argument("the agent's flags".into(), table.to_string());
        Document::read(&source, |table| agent_file::read(table, &disk::here(), &[]))
    }
}
