//! Reads a tournament file into a specification.

use super::metric::Pace;
use super::openings::book;
use super::plan::{MAX_GAMES, Plan};
use super::schedule::{tournament_schedules, with_fixed_games};
use super::spec::{MAX_VARIANTS, Player, SELF_PLAY, Seats, Size, Spec, Task, agent_file, schema};
use crate::game::config::builtin::{Catalogue, embedded};
use crate::game::config::{Document, Item, Source, Table, Variant, check_format};
use crate::game::history::MAX_PLIES;
use crate::migrate::tournaments::RETIRED_KEYS;
use crate::players::agents::{AgentSpec, Kind};
use crate::players::endgame::MAX_PIECES;
use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::stats::sprt::{Model, Sprt};
use crate::support::text::suggestion;

const MAX_AGENTS: usize = 100;
const USUAL_PAIRS: u64 = 100;

pub const TOURNAMENTS: Catalogue = Catalogue(
    embedded!("tournaments": "house-rules", "flying-kings", "pool", "huffing", "draw-cures", "advice", "best-of-3", "best-of-5"),
);

/// Loads a tournament file or a built-in tournament, with `overrides` on every variant. Returns its id too.
pub fn load(path: &FilePath, overrides: &[String]) -> Result<(String, Spec)> {
    let (id, source) = locate(path)?;
    read(&id, &source, &path.folder(), overrides, &[]).map(|spec| (id, spec))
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

/// Whether a TOML file is a tournament rather than a variant.
pub fn is_tournament(table: &Table) -> bool {
    let (ours, theirs) = (schema::tournament(&[]), schema::variant());
    schema::keys(&ours).into_iter().any(|key| table.get(key).is_some() && !schema::keys(&theirs).contains(&key))
}

/// Reads a file whose paths start from `folder`, with `guests` after its own agents.
pub fn read(id: &str, source: &Source, folder: &FilePath, overrides: &[String], guests: &[AgentSpec]) -> Result<Spec> {
    let schema = schema::tournament(&[]);
    let keys = schema::keys(&schema);
    Document::read(source, |table| {
        if let Some(item) = table.get("extends") {
            let help = format!("name it in a tournament file, as variants = [\"{id}.toml\"], or give it to `compare`");
            return Err(item.error("this is a variant, not a tournament").help(help));
        }
        check_format(table)?;
        let retired: Vec<_> = RETIRED_KEYS.iter().filter(|(key, _)| table.get(key).is_some()).collect();
        table.allow(&keys.iter().copied().chain(retired.iter().map(|(key, _)| *key)).collect::<Vec<_>>(), &[])?;
        table.read("description", Item::text)?;
        let variants = || {
            let list = table.require("variants", "variants = [\"international\"] above the first table")?;
            read_variants(list, folder, overrides)
        };
        let usual = match table.get("compare") {
            Some(item) if !guests.is_empty() => {
                return Err(item.error("[compare] has its own agents, and takes no others"));
            }
            Some(item) => read_comparison(table, item, folder, variants()?)?,
            None => {
                let schedules = tournament_schedules();
                let schedule = table.read("schedule", |item| item.name_among(&schedules))?.unwrap_or(schedules[0]);
                let agents = read_agents(table, folder, guests, schedule, &keys)?;
                let task = Task::Tournament { schedule: schedule.into(), sprt: table.read("sprt", read_sprt)? };
                Spec::new(
                    task,
                    String::new(),
                    variants()?,
                    agents.into_iter().map(Player::of_agent).collect(),
                    Size::Usual,
                )
            }
        };
        let (size, best_of) = read_size(table)?;
        let mut spec = Spec {
            name: table.read("name", Item::text)?.unwrap_or(id).to_owned(),
            seed: table.read("seed", |item| item.integer(0..=Spec::MAX_SEED))?.unwrap_or(usual.seed),
            size,
            best_of,
            seats: table.read("seats", Item::choice)?.unwrap_or(usual.seats),
            opening_plies: table.read("opening_plies", |item| item.integer(0..=100))?,
            max_plies: table.read("max_plies", |item| item.integer(1..=MAX_PLIES))?.unwrap_or(usual.max_plies),
            warnings: retired
                .iter()
                .map(|(key, why)| format!("`{key}` has no effect, since {why}: remove it"))
                .collect(),
            ..usual
        };
        if let Some(item) = table.get("openings") {
            spec.books = read_books(item, folder, &spec.variants, spec.opening_plies, &mut spec.warnings)?;
            if table.get("games").or(table.get("best_of")).is_none() {
                let openings = spec.books.iter().map(Vec::len).max().unwrap_or(1) as u64;
                spec.size = Size::Rounds(if spec.seats == Seats::Fixed { openings.div_ceil(2) } else { openings });
            }
        }
        check(&spec, table).map(|()| spec)
    })
}

/// Refuses settings that contradict each other, and agents that cannot play.
fn check(spec: &Spec, table: &Table) -> Result<()> {
    let is_one_match = spec.players.len() == 2 && spec.variants.len() == 1 && spec.has_ratings();
    if let Some(item) = table.get("sprt").filter(|_| !is_one_match || spec.best_of.is_some()) {
        return Err(item
            .error("[sprt] tests two agents in one variant, by pairs of games")
            .help("keep two agents and one variant, and use `games` as the cap"));
    }
    if let Some(item) = table.get("max_plies").filter(|_| Some(spec.max_plies) <= spec.opening_plies) {
        return Err(item
            .error("`max_plies` ends every game within its opening")
            .help("make it larger than opening_plies"));
    }
    let size = table.get("games").or(table.get("series"));
    let planned = Plan::new(spec.clone(), Vec::new()).and_then(with_fixed_games);
    planned.map_err(|error| size.into_iter().fold(error, |error, item| error.at(item.location())))?;
    if spec.is_comparison() {
        return spec.check_players();
    }
    for (Player { name, agent, .. }, item) in
        spec.players.iter().zip(table.read("agents", Item::list)?.unwrap_or_default())
    {
        for variant in &spec.variants {
            let context = || format!("agent {name} cannot play {}", variant.id);
            agent.check(&variant.rules).map_err(|error| error.context(context()).at(item.location()))?;
        }
        if agent.kind() == Kind::Dxp && !spec.has_ratings() {
            return Err(item
                .error("a DXP engine plays one game at a time, so it cannot play itself")
                .help("run a second copy on another port"));
        }
    }
    Ok(())
}

/// The size, and the length of a series if there are series.
fn read_size(table: &Table) -> Result<(Size, Option<u64>)> {
    match (table.get("games"), table.get("best_of"), table.get("series")) {
        (Some(_), Some(best_of), _) => {
            Err(best_of.error("`best_of` takes the place of `games`, but both are set").help("remove one of them"))
        }
        (games, None, Some(series)) => {
            let help = if games.is_some() { "write best_of = 5 in place of `games`" } else { "add best_of = 5" };
            Err(series.error("`series` counts series, but `best_of` is not set").help(help))
        }
        (None, Some(best_of), series) => {
            let best_of = best_of.usually(5).integer(1..=Spec::MAX_BEST_OF)?;
            Ok((Size::Rounds(series.map_or(Ok(1), |item| item.integer(1..=MAX_GAMES))?), Some(best_of)))
        }
        (Some(games), ..) => {
            let count = games.integer(2..=MAX_GAMES)?;
            Ok((Size::from_games(count).map_err(|error| games.offering(error, [count + 1, count - 1]))?, None))
        }
        (None, ..) => Ok((Size::Rounds(USUAL_PAIRS), None)),
    }
}

/// The comparison of `variants` that the `[compare]` table, which is `item` of `file`, describes.
fn read_comparison(file: &Table, item: &Item, folder: &FilePath, mut variants: Vec<Variant>) -> Result<Spec> {
    if let Some(item) =
        ["agents", "schedule", "seats", "best_of", "sprt", "openings"].iter().find_map(|key| file.get(key))
    {
        return Err(item
            .error(format!("`{}` cannot be used with [compare], which arranges its own games", item.key()))
            .help("remove one of the two"));
    }
    let (table, here) = (item.table()?, |error: Error| error.at(item.location()));
    table.allow(&schema::keys(&schema::compare()), &[])?;
    let players =
        table.read("players", |item| item.usually("[\"club\"]").each(|player| Player::read(player, folder)))?;
    let (players, levels) =
        (players.unwrap_or_default(), table.read("levels", |item| item.each(|level| level.integer(Player::NODES)))?);
    let levels = levels.unwrap_or_else(|| if players.is_empty() { Player::USUAL_LEVELS.into() } else { Vec::new() });
    let weights = table.read("weights", |item| agent_file::read_weights(item, folder))?.unwrap_or_default();
    let training_games = table.read("training_games", |item| item.integer(1..=MAX_GAMES))?;
    let players = Player::roster(&levels, players).map_err(here)?;
    let players = players.into_iter().map(|player| player.with_evaluation(&weights, training_games)).collect();
    let endgames = table.read("endgames", |item| item.integer(2..=MAX_PIECES))?.unwrap_or(0);
    let mut spec = Spec::comparison(variants.remove(0), variants, players, endgames).map_err(here)?;
    spec.replicates = table.read("replicates", |item| item.integer(Spec::REPLICATE_RANGE))?.unwrap_or(spec.replicates);
    let number = |key| table.read(key, |item| item.number(Pace::RANGE));
    spec.pace = Pace {
        seconds_a_ply: number("pace")?.unwrap_or(spec.pace.seconds_a_ply),
        within_minutes: number("within")?.unwrap_or(spec.pace.within_minutes),
    };
    if table.read("attribute", Item::flag)? == Some(true) { spec.attributed().map_err(here) } else { Ok(spec) }
}

fn read_sprt(item: &Item) -> Result<Sprt> {
    const MAX_ELO: f64 = 200.0;
    /// Between the two hypotheses, in Elo.
    const USUAL_GAP: f64 = 10.0;
    const USUAL_RISK: f64 = 0.05;
    let table = item.table()?;
    table.allow(&schema::keys(&schema::sprt()), &[])?;
    let elo =
        |key, usual: f64| table.require(key, &format!("{key} = {usual}"))?.usually(usual).number(-MAX_ELO..=MAX_ELO);
    let given_elo1 = elo("elo1", USUAL_GAP).unwrap_or(USUAL_GAP);
    let elo0 = elo("elo0", if given_elo1 > 0.0 { 0.0 } else { (given_elo1 - USUAL_GAP).max(-MAX_ELO) })?;
    let elo1 = elo("elo1", (elo0 + USUAL_GAP).min(MAX_ELO))?;
    let risk = |key| {
        table.read(key, |item| item.usually(USUAL_RISK).number(0.0001..=0.4)).map(|risk| risk.unwrap_or(USUAL_RISK))
    };
    let model = table.read("model", Item::choice)?.unwrap_or(Model::Normalized);
    let sprt = Sprt { elo: [elo0, elo1], alpha: risk("alpha")?, beta: risk("beta")?, model };
    if sprt.elo[0] >= sprt.elo[1] {
        return Err(table
            .get("elo1")
            .unwrap_or(item)
            .error("`elo1` must be greater than `elo0`")
            .help("for a gain, try elo0 = 0 and elo1 = 10"));
    }
    Ok(sprt)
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

/// The path of a file, "all", or the lines of each variant's book.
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

fn read_agents(
    table: &Table,
    folder: &FilePath,
    guests: &[AgentSpec],
    schedule: &str,
    outer_keys: &[&str],
) -> Result<Vec<AgentSpec>> {
    const HELP: &str = "give each agent a name of its own";
    let list = if guests.is_empty() {
        Some(table.require("agents", "an [[agents]] table with a name and a kind")?)
    } else {
        table.get("agents")
    };
    let read = |item: &Item| agent_file::read(&item.table()?, folder, outer_keys);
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
    if agents.len() < 2 && schedule != SELF_PLAY {
        let message = format!("a {schedule} needs two agents or more");
        return Err(list
            .map_or(table.error(&message), |list| list.error(&message))
            .help("add an agent, or set schedule = \"self-play\""));
    }
    Ok(agents)
}
