//! A plan in TOML: a user's tournament file, or the `run.toml` that a run keeps.

use super::{Length, MAX_AGENTS, MAX_GAMES, MAX_VARIANTS, Plan, Schedule, Seats, agent_file, sprt_file, study_file};
use crate::game::config::builtin::{Catalogue, embedded};
use crate::game::config::{Document, Item, Source, Table, Variant, check_format};
use crate::game::history::MAX_PLIES;
use crate::lab::openings::book;
use crate::players::agents::{AgentSpec, Kind};
use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::text::{Named, suggestion};

pub const TOURNAMENTS: Catalogue = Catalogue(
    embedded!("tournaments": "house-rules", "flying-kings", "pool", "huffing", "draw-cures", "advice", "best-of-3", "best-of-5"),
);

const KEYS: [&str; 17] = [
    "format",
    "name",
    "description",
    "seed",
    "variants",
    "schedule",
    "seats",
    "games",
    "best_of",
    "series",
    "opening_plies",
    "openings",
    "quick_openings",
    "max_plies",
    "agents",
    "sprt",
    "compare",
];

/// What a plan is read in the light of.
pub struct Setting<'a> {
    /// Names a plan that does not name itself.
    pub id: &'a str,
    /// Where its paths start from.
    pub folder: &'a FilePath,
    pub overrides: &'a [String],
    pub guests: &'a [AgentSpec],
    /// Keys that are the caller's to read.
    pub also_known: &'a [&'a str],
}

impl Plan {
    /// TOML has no larger integer.
    pub const MAX_SEED: u64 = i64::MAX as u64;

    /// Loads a tournament file or a built-in tournament, with `overrides` on every variant. Returns its id too.
    pub fn load(path: &FilePath, overrides: &[String]) -> Result<(String, Self)> {
        let (id, source) = Self::locate(path)?;
        Self::from_source(&id, &source, &path.folder(), overrides, &[]).map(|plan| (id, plan))
    }

    /// The id and text of a tournament. `path` may be the name of a built-in.
    pub fn locate(path: &FilePath) -> Result<(String, Source)> {
        let reference = path.to_string();
        match TOURNAMENTS.find(&reference).filter(|_| !path.is_file()) {
            Some((id, text)) => Ok((id.to_owned(), Source::text(format!("built-in {id}"), text))),
            None if path.is_bare_name() => {
                let error = Error::input(format!("`{reference}` is neither a built-in tournament nor a file"));
                Err(error.help(suggestion(&reference, &TOURNAMENTS.ids())))
            }
            None => Ok((path.stem(), Source::read(path)?)),
        }
    }

    /// Reads a user's file, with `guests` after its own agents.
    pub fn from_source(
        id: &str,
        source: &Source,
        folder: &FilePath,
        overrides: &[String],
        guests: &[AgentSpec],
    ) -> Result<Self> {
        Document::read(source, |table| {
            if let Some(item) = table.get("extends") {
                let help =
                    format!("name it in a tournament file, as variants = [\"{id}.toml\"], or give it to `compare`");
                return Err(item.error("this is a variant, not a tournament").help(help));
            }
            Self::read_playable(table, Setting { id, folder, overrides, guests, also_known: &[] })
        })
    }

    /// Reads a plan, and checks that its agents can play it.
    fn read_playable(table: &Table, setting: Setting) -> Result<Self> {
        let mut plan = Self::read(table, setting)?;
        plan.check_players()?;
        if table.get("quick_openings").is_some() {
            plan.warnings.push("`quick_openings` has no effect, since the players draw the openings: remove it".into());
        }
        for (agent, item) in plan.agents.iter().zip(table.read("agents", Item::list)?.unwrap_or_default()) {
            for variant in &plan.variants {
                agent.check(&variant.rules).map_err(|error| {
                    error.context(format!("agent {} cannot play {}", agent.name, variant.id)).at(item.location())
                })?;
            }
            if agent.kind() == Kind::Dxp && plan.schedule == Schedule::SelfPlay {
                return Err(item
                    .error("a DXP engine plays one game at a time, so it cannot play itself")
                    .help("run a second copy on another port"));
            }
        }
        Ok(plan)
    }

    /// Whether a TOML file is a tournament rather than a variant.
    pub fn is_described_by(table: &Table) -> bool {
        KEYS[3..].iter().any(|key| table.get(key).is_some())
    }

    pub fn read(table: &Table, Setting { id, folder, overrides, guests, also_known }: Setting) -> Result<Self> {
        check_format(table)?;
        table.allow(&[&KEYS, also_known].concat(), &[])?;
        table.read("description", Item::text)?;
        let schedule = table.read("schedule", Item::choice)?.unwrap_or(Schedule::RoundRobin);
        let study = table.get("compare");
        let agents = match study {
            None => read_agents(table, folder, guests, schedule)?,
            Some(item) if !guests.is_empty() => {
                return Err(item.error("[compare] has its own agents, and takes no others"));
            }
            Some(_) => Vec::new(),
        };
        let name = table.read("name", Item::text)?.unwrap_or(id).to_owned();
        let variants = table.require("variants", "variants = [\"international\"] above the first table")?;
        let usual = Self::new(name, read_variants(variants, folder, overrides)?, read_length(table)?);
        let mut plan = Self {
            seed: table.read("seed", |item| item.integer(0..=Self::MAX_SEED))?.unwrap_or(usual.seed),
            agents,
            schedule,
            seats: table.read("seats", Item::choice)?.unwrap_or(usual.seats),
            opening_plies: table.read("opening_plies", |item| item.integer(0..=100))?,
            max_plies: table.read("max_plies", |item| item.integer(1..=MAX_PLIES))?.unwrap_or(usual.max_plies),
            sprt: table.read("sprt", sprt_file::read)?,
            ..usual
        };
        if let Some(item) = table.get("openings") {
            plan.books = read_books(item, folder, &plan.variants, plan.opening_plies, &mut plan.warnings)?;
            if table.get("games").or(table.get("best_of")).is_none() {
                let openings = plan.books.iter().map(Vec::len).max().unwrap_or(1) as u64;
                plan.length = Length::Pairs(if plan.seats == Seats::Fixed { openings.div_ceil(2) } else { openings });
            }
        }
        if let Some(study) = study {
            if let Some(item) =
                ["agents", "schedule", "seats", "best_of", "sprt", "openings"].iter().find_map(|key| table.get(key))
            {
                return Err(item
                    .error(format!("`{}` cannot be used with [compare], which arranges its own games", item.key()))
                    .help("remove one of the two"));
            }
            plan = study_file::read(study, folder, plan)?;
        }
        if let Some(item) = table
            .get("sprt")
            .filter(|_| plan.agents.len() != 2 || plan.matchups().len() != 1 || table.get("best_of").is_some())
        {
            return Err(item
                .error("[sprt] tests two agents in one variant, by pairs of games")
                .help("keep two agents and one variant, and use `games` as the cap"));
        }
        if let Some(item) = table.get("max_plies").filter(|_| Some(plan.max_plies) <= plan.opening_plies) {
            return Err(item
                .error("`max_plies` ends every game within its opening")
                .help("make it larger than opening_plies"));
        }
        let size = table.get("games").or(table.get("series"));
        plan.check_size().map_err(|error| size.into_iter().fold(error, |error, item| error.at(item.location())))?;
        Ok(plan)
    }

    /// The whole plan, with every variant spelt out.
    pub fn to_table(&self) -> toml::Table {
        let mut table = toml::Table::new();
        let mut put = |key: &str, value: toml::Value| table.insert(key.to_owned(), value);
        let whole = |number: u64| toml::Value::from(number as i64);
        put("name", self.name.as_str().into());
        put("seed", whole(self.seed));
        match self.length {
            Length::Pairs(pairs) => put("games", whole(2 * pairs)),
            Length::Series { count, best_of } => put("best_of", whole(best_of)).or(put("series", whole(count))),
        };
        if self.seats != Seats::Swapped {
            put("seats", self.seats.name().into());
        }
        if let Some(plies) = self.opening_plies {
            put("opening_plies", plies.into());
        }
        put("max_plies", self.max_plies.into());
        if !self.books.is_empty() {
            put("openings", self.books.clone().into());
        }
        if let Some(sprt) = &self.sprt {
            put("sprt", sprt_file::write(sprt).into());
        }
        match &self.study {
            Some(study) => put("compare", study_file::write(study).into()),
            None => put("schedule", self.schedule.name().into())
                .or(put("agents", self.agents.iter().map(agent_file::write).collect::<Vec<_>>().into())),
        };
        put("variants", self.variants.iter().map(Variant::to_listed_table).collect::<Vec<toml::Table>>().into());
        table
    }
}

fn read_length(table: &Table) -> Result<Length> {
    match (table.get("games"), table.get("best_of"), table.get("series")) {
        (Some(_), Some(best_of), _) => {
            Err(best_of.error("`best_of` takes the place of `games`, but both are set").help("remove one of them"))
        }
        (games, None, Some(series)) => {
            let help = if games.is_some() { "write best_of = 5 in place of `games`" } else { "add best_of = 5" };
            Err(series.error("`series` counts series, but `best_of` is not set").help(help))
        }
        (None, Some(best_of), series) => Ok(Length::Series {
            best_of: best_of.usually(5).integer(1..=9999)?,
            count: series.map_or(Ok(1), |item| item.integer(1..=MAX_GAMES))?,
        }),
        (Some(games), ..) => {
            let count = games.integer(2..=MAX_GAMES)?;
            Length::from_games(count).map_err(|error| games.offering(error, [count + 1, count - 1]))
        }
        (None, ..) => Ok(Length::Pairs(100)),
    }
}

/// Reads between 1 and `limit` entries whose names, as `name` gives them, all differ.
fn read_distinct<T>(
    list: &Item,
    limit: usize,
    read: impl Fn(&Item) -> Result<T>,
    name: impl Fn(&T) -> &str,
    help: &str,
) -> Result<Vec<T>> {
    let (items, key) = (list.list()?, list.key());
    if !(1..=limit).contains(&items.len()) {
        return Err(list.error(format!("`{key}` has {} entries", items.len())).help(format!("give from 1 to {limit}")));
    }
    let mut entries: Vec<T> = Vec::new();
    for item in &items {
        let entry = read(item)?;
        if entries.iter().any(|earlier| name(earlier) == name(&entry)) {
            let place = item.table().ok().and_then(|table| table.get("name").cloned()).unwrap_or_else(|| item.clone());
            return Err(place.error(format!("two {key} are named `{}`", name(&entry))).help(help));
        }
        entries.push(entry);
    }
    Ok(entries)
}

/// People name a file, or "all". `run.toml` has the lines themselves, so that it stands alone.
fn read_books(
    item: &Item,
    folder: &FilePath,
    variants: &[Variant],
    plies: Option<u32>,
    warnings: &mut Vec<String>,
) -> Result<Vec<book::Book>> {
    if !item.is_list() {
        return variants.iter().map(|variant| book::load(item, folder, variant, plies, warnings)).collect();
    }
    let books = item.each(|book| book.each(|line| line.text().map(str::to_owned))).unwrap_or_default();
    if books.len() != variants.len() || books.iter().any(Vec::is_empty) {
        return Err(item.mismatch_among("the path of a PDN or FEN file, or \"all\"", None::<&str>));
    }
    Ok(books)
}

fn read_variants(list: &Item, folder: &FilePath, overrides: &[String]) -> Result<Vec<Variant>> {
    let read = |item: &Item| match item.is_table() {
        true => Variant::from_table(&item.table()?, folder)?.with_overrides(overrides),
        false => Variant::resolve(item.text()?, folder, overrides).map_err(|error| error.at(item.location())),
    };
    read_distinct(
        list,
        MAX_VARIANTS,
        read,
        |variant| &variant.id,
        "a variant's id is its file's stem: list it once, or rename one file",
    )
}

fn read_agents(table: &Table, folder: &FilePath, guests: &[AgentSpec], schedule: Schedule) -> Result<Vec<AgentSpec>> {
    const HELP: &str = "give each agent a name of its own";
    let list = if guests.is_empty() {
        Some(table.require("agents", "an [[agents]] table with a name and a kind")?)
    } else {
        table.get("agents")
    };
    let read = |item: &Item| agent_file::read(&item.table()?, folder, &KEYS);
    let mut agents =
        list.map_or(Ok(Vec::new()), |list| read_distinct(list, MAX_AGENTS, read, |agent| &agent.name, HELP))?;
    for guest in guests {
        if guest.name.trim().is_empty()
            || agents.len() == MAX_AGENTS
            || agents.iter().any(|agent| agent.name == guest.name)
        {
            return Err(Error::input(format!("the agent `{}` cannot be added", guest.name))
                .help(format!("{HELP}, and have at most {MAX_AGENTS}")));
        }
        agents.push(guest.clone());
    }
    if agents.len() < 2 && schedule != Schedule::SelfPlay {
        let message = format!("a {schedule} needs two agents or more");
        return Err(list
            .map_or(table.error(&message), |list| list.error(&message))
            .help("add an agent, or set schedule = \"self-play\""));
    }
    Ok(agents)
}
