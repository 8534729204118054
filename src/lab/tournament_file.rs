//! Reads a tournament file into a specification.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::metric::Pace;
use super::openings::book;
use super::plan::{MAX_GAMES, Plan};
use super::schedule::{tournament_schedules, with_fixed_games};
use super::spec::agent_file::AgentKeys;
use super::spec::{
    Adjudication, Anchor, GAUNTLET, KNOCKOUT, MAX_AGENTS, MAX_VARIANTS, Player, SELF_PLAY, SWISS, Seats, Size, Spec,
    Task, Tournament, agent_file, schema,
};
use crate::game::config::builtin::{Catalogue, embedded};
use crate::game::config::{Document, Item, Source, Table, Variant, check_format};
use crate::game::history::MAX_PLIES;
use crate::migrate::tournaments::RETIRED_KEYS;
use crate::players::agents::{AgentSpec, Kind};
use crate::players::endgame::{self, MAX_PIECES, Scope};
use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::stats::sprt::{Model, Sprt};
use crate::support::text::{Named, suggestion};

const USUAL_PAIRS: u64 = 100;
const USUAL_TIEBREAKS: u64 = 10;
const MAX_ELO: f64 = 200.0;
const USUAL_RISK: f64 = 0.05;

/// A draughtslab tournament.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("required" = ["variants"]))]
#[expect(dead_code, reason = "some keys have readers of their own, and some are only for people to read")]
pub struct TournamentKeys {
    #[schemars(range(min = 1))]
    format: Option<u32>,
    name: Option<String>,
    description: Option<String>,
    seed: Option<u64>,
    #[schemars(schema_with = "schema::variants")]
    variants: Option<IgnoredAny>,
    #[schemars(extend("enum" = tournament_schedules()))]
    schedule: Option<String>,
    /// How many of the first agents run a gauntlet.
    #[schemars(range(min = 1, max = MAX_AGENTS), example = 1)]
    challengers: Option<usize>,
    /// Those of a Swiss tournament.
    #[schemars(range(min = 1, max = MAX_AGENTS), example = 1)]
    rounds: Option<u32>,
    /// The most further pairs, or series, that a tied match of a knockout gets.
    #[schemars(range(max = 10_000), example = USUAL_TIEBREAKS)]
    tiebreaks: Option<u64>,
    anchor: Option<Anchor>,
    adjudication: Option<Adjudication>,
    #[schemars(with = "Option<String>", extend("enum" = Seats::names()))]
    seats: Option<Seats>,
    /// For each pairing in each variant.
    #[schemars(range(min = 2, max = MAX_GAMES), extend("multipleOf" = 2))]
    games: Option<u64>,
    #[schemars(range(min = 1, max = Spec::MAX_BEST_OF), example = 5)]
    best_of: Option<u64>,
    #[schemars(range(min = 1, max = MAX_GAMES))]
    series: Option<u64>,
    #[schemars(range(max = 100))]
    opening_plies: Option<u32>,
    #[schemars(schema_with = "schema::path_or_list::<Vec<String>>")]
    openings: Option<IgnoredAny>,
    /// Shuffles the book.
    opening_seed: Option<u64>,
    #[schemars(range(min = 1, max = MAX_PLIES))]
    max_plies: Option<u32>,
    #[schemars(with = "Option<Vec<AgentKeys>>")]
    agents: Option<IgnoredAny>,
    /// Keys for all the agents that take them.
    #[schemars(schema_with = "agent_file::defaults_schema")]
    each: Option<IgnoredAny>,
    sprt: Option<SprtKeys>,
    compare: Option<CompareKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SprtKeys {
    #[schemars(range(min = -MAX_ELO, max = MAX_ELO))]
    elo0: f64,
    #[schemars(range(min = -MAX_ELO, max = MAX_ELO))]
    elo1: f64,
    #[schemars(range(min = 0.0001, max = 0.4), example = USUAL_RISK)]
    alpha: Option<f64>,
    #[schemars(range(min = 0.0001, max = 0.4), example = USUAL_RISK)]
    beta: Option<f64>,
    #[schemars(with = "Option<String>", extend("enum" = Model::names()))]
    model: Option<Model>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("required" = []))]
#[expect(dead_code, reason = "`players` and `weights` have readers of their own")]
struct CompareKeys {
    #[schemars(inner(range(min = *Player::NODES.start(), max = *Player::NODES.end())))]
    levels: Option<Vec<u64>>,
    #[schemars(schema_with = "Player::list_schema")]
    players: Option<IgnoredAny>,
    attribute: Option<bool>,
    atlas: Option<bool>,
    #[schemars(range(min = 2, max = MAX_PIECES))]
    endgames: Option<u32>,
    #[schemars(range(min = *Spec::REPLICATE_RANGE.start(), max = *Spec::REPLICATE_RANGE.end()))]
    replicates: Option<u32>,
    #[schemars(range(min = *Pace::RANGE.start(), max = *Pace::RANGE.end()))]
    pace: Option<f64>,
    #[schemars(range(min = *Pace::RANGE.start(), max = *Pace::RANGE.end()))]
    within: Option<f64>,
    #[schemars(schema_with = "schema::path_or_list::<String>")]
    weights: Option<IgnoredAny>,
    #[schemars(range(min = 1, max = MAX_GAMES))]
    training_games: Option<u64>,
}

pub const TOURNAMENTS: Catalogue = Catalogue(
    embedded!("tournaments": "house-rules", "flying-kings", "pool", "huffing", "draw-cures", "atlas", "advice", "best-of-3", "best-of-5"),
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
    let (ours, theirs) = (schema::of::<TournamentKeys>(), schema::variant());
    schema::keys(&ours).into_iter().any(|key| table.get(key).is_some() && !schema::keys(&theirs).contains(&key))
}

/// Reads a file whose paths start from `folder`, with `guests` after its own agents.
pub fn read(id: &str, source: &Source, folder: &FilePath, overrides: &[String], guests: &[AgentSpec]) -> Result<Spec> {
    let schema = schema::of::<TournamentKeys>();
    let keys = schema::keys(&schema);
    Document::read(source, |table| {
        if let Some(item) = table.get("extends") {
            let help = format!("name it in a tournament file, as variants = [\"{id}.toml\"], or give it to `compare`");
            return Err(item.error("this is a variant, not a tournament").help(help));
        }
        check_format(table)?;
        let retired: Vec<_> = RETIRED_KEYS.iter().filter(|(key, _)| table.get(key).is_some()).collect();
        table.read("sprt", check_hypotheses)?;
        let given: TournamentKeys = schema::read(&table.without(retired.iter().map(|(key, _)| *key)), &[])?;
        let variants = || {
            let list = table.require("variants", "variants = [\"international\"] above the first table")?;
            read_variants(list, folder, overrides)
        };
        let usual = match table.get("compare").zip(given.compare.as_ref()) {
            Some((item, _)) if !guests.is_empty() => {
                return Err(item.error("[compare] has its own agents, and takes no others"));
            }
            Some((item, compare)) => read_comparison(table, item, compare, folder, variants()?)?,
            None => {
                let schedule = given.schedule.as_deref().unwrap_or(tournament_schedules()[0]);
                let agents = read_agents(table, folder, guests, schedule, &keys)?;
                let task = Task::Tournament(read_settings(table, &given, schedule, &agents)?);
                let players = agents.into_iter().map(Player::of_agent).collect();
                Spec::new(task, String::new(), variants()?, players, Size::Usual)
            }
        };
        let mut spec = Spec {
            size: read_size(table, &given)?,
            name: given.name.unwrap_or(id.into()),
            seed: given.seed.unwrap_or(usual.seed),
            best_of: given.best_of,
            seats: given.seats.unwrap_or(usual.seats),
            opening_plies: given.opening_plies,
            max_plies: given.max_plies.unwrap_or(usual.max_plies),
            warnings: retired
                .iter()
                .map(|(key, why)| format!("`{key}` has no effect, since {why}: remove it"))
                .collect(),
            ..usual
        };
        if let Some(item) = table.get("openings") {
            spec.books = read_books(item, folder, &spec.variants, spec.opening_plies, &mut spec.warnings)?;
            if let Some(seed) = given.opening_seed {
                spec.books.iter_mut().for_each(|book| Seed(seed).rng().shuffle(book));
            }
            if table.get("games").or(table.get("best_of")).is_none() && !spec.has_rounds() {
                let openings = spec.books.iter().map(Vec::len).max().unwrap_or(1) as u64;
                spec.size = Size::Rounds(if spec.seats == Seats::Fixed { openings.div_ceil(2) } else { openings });
            }
        }
        if let Some(item) = table.get("opening_seed").filter(|_| spec.books.is_empty()) {
            return Err(item.error("`opening_seed` shuffles a book, but `openings` is not set").help("use `seed`"));
        }
        table.read("adjudication", |item| check_tables(item, &mut spec))?;
        check(&spec, table).map(|()| spec)
    })
}

fn read_settings(table: &Table, given: &TournamentKeys, schedule: &str, agents: &[AgentSpec]) -> Result<Tournament> {
    for (key, owner) in [("challengers", GAUNTLET), ("rounds", SWISS), ("tiebreaks", KNOCKOUT)] {
        if let Some(item) = table.get(key).filter(|_| schedule != owner) {
            let help = format!("set schedule = \"{owner}\", or remove `{key}`");
            return Err(item.error(format!("`{key}` does not apply to a {schedule} tournament")).help(help));
        }
    }
    let count = agents.len();
    if let Some(item) = table.get("challengers").filter(|_| given.challengers >= Some(count)) {
        return Err(
            item.refusal(format!("with {count} agents, that many challengers would have nobody to play"), [count - 1])
        );
    }
    let most_rounds = count.next_multiple_of(2) as u32 - 1;
    if let Some(item) = table.get("rounds").filter(|_| given.rounds > Some(most_rounds)) {
        return Err(item.refusal(
            format!("{count} agents can play at most {most_rounds} rounds without meeting twice"),
            [most_rounds],
        ));
    }
    if let Some((item, anchor)) = table.get("anchor").zip(given.anchor.as_ref()) {
        let names: Vec<&str> = agents.iter().map(|agent| agent.name.as_str()).collect();
        if schedule == SELF_PLAY {
            return Err(item.error("self-play has no ratings to anchor").help("remove `anchor`"));
        } else if !names.contains(&anchor.agent.as_str()) {
            let error = item.error(format!("the anchor `{}` is not one of the agents", anchor.agent));
            return Err(error.help(suggestion(&anchor.agent, &names)));
        }
    }
    // That many rounds can leave one agent that has won them all.
    let usual_rounds = count.next_power_of_two().ilog2();
    Ok(Tournament {
        schedule: schedule.into(),
        sprt: given.sprt.as_ref().map(SprtKeys::test),
        challengers: given.challengers,
        rounds: (schedule == SWISS).then(|| given.rounds.unwrap_or(usual_rounds)),
        tiebreaks: (schedule == KNOCKOUT).then(|| given.tiebreaks.unwrap_or(USUAL_TIEBREAKS)),
        anchor: given.anchor.clone(),
        adjudication: given.adjudication.filter(|&adjudication| adjudication != Adjudication::default()),
    })
}

/// Refuses tables that no variant has, or that are too large. A variant that has none is played out, with a warning.
fn check_tables(adjudication: &Item, spec: &mut Spec) -> Result<()> {
    let table = adjudication.table()?;
    let Some((item, pieces)) = table.get("tables").zip(spec.adjudication().and_then(|given| given.tables)) else {
        return Ok(());
    };
    let has_any = spec.variants.iter().any(|variant| endgame::check_solvable(&variant.rules).is_ok());
    for Variant { id, rules, .. } in &spec.variants {
        match endgame::check_solvable(rules) {
            Err(error) if has_any => spec.warnings.push(format!("no tables adjudicate {id}: {}", error.message())),
            Err(error) => return Err(error.context(id).at(item.location()).help("remove `tables`")),
            Ok(()) => drop(
                endgame::requirements(rules, Scope::of(pieces), &Services::default())
                    .map_err(|error| item.offering(error.context(id), (2..pieces).rev()))?,
            ),
        }
    }
    Ok(())
}

/// Refuses settings that contradict each other, and agents that cannot play.
fn check(spec: &Spec, table: &Table) -> Result<()> {
    let is_one_match = spec.players.len() == 2 && spec.variants.len() == 1 && spec.has_ratings();
    if let Some(item) = table.get("sprt").filter(|_| spec.has_rounds()) {
        return Err(item.error("[sprt] decides for itself how long a match is").help("remove `schedule`"));
    }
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

fn read_size(table: &Table, given: &TournamentKeys) -> Result<Size> {
    match (table.get("games"), table.get("best_of"), table.get("series")) {
        (Some(_), Some(best_of), _) => {
            Err(best_of.error("`best_of` takes the place of `games`, but both are set").help("remove one of them"))
        }
        (games, None, Some(series)) => {
            let help = if games.is_some() { "write best_of = 5 in place of `games`" } else { "add best_of = 5" };
            Err(series.error("`series` counts series, but `best_of` is not set").help(help))
        }
        (None, Some(_), _) => Ok(Size::Rounds(given.series.unwrap_or(1))),
        (Some(games), ..) => {
            let count = given.games.unwrap_or_default();
            Size::from_games(count).map_err(|error| games.offering(error, [count + 1, count - 1]))
        }
        (None, ..) => Ok(Size::Rounds(USUAL_PAIRS)),
    }
}

/// The comparison of `variants` that the `[compare]` table, which is `item` of `file`, describes.
fn read_comparison(
    file: &Table,
    item: &Item,
    given: &CompareKeys,
    folder: &FilePath,
    mut variants: Vec<Variant>,
) -> Result<Spec> {
    let of_agents = ["agents", "each", "anchor", "adjudication", "sprt", "openings"];
    let of_schedules = ["schedule", "seats", "best_of", "challengers", "rounds", "tiebreaks"];
    if let Some(item) = of_agents.iter().chain(&of_schedules).find_map(|key| file.get(key)) {
        return Err(item
            .error(format!("`{}` cannot be used with [compare], which arranges its own games", item.key()))
            .help("remove one of the two"));
    }
    let (table, here) = (item.table()?, |error: Error| error.at(item.location()));
    let read_players = |item: &Item| item.usually("[\"club\"]").each(|player| Player::read(player, folder));
    let players = table.read("players", read_players)?.unwrap_or_default();
    let usual_levels: &[u64] = if players.is_empty() { &Player::USUAL_LEVELS } else { &[] };
    let players = Player::roster(given.levels.as_deref().unwrap_or(usual_levels), players).map_err(here)?;
    let weights = table.read("weights", |item| agent_file::read_weights(item, folder))?.unwrap_or_default();
    let players = players.into_iter().map(|player| player.with_evaluation(&weights, given.training_games)).collect();
    let mut spec =
        Spec::comparison(variants.remove(0), variants, players, given.endgames.unwrap_or(0)).map_err(here)?;
    if let Task::Compare { atlas, .. } = &mut spec.task {
        *atlas = given.atlas == Some(true);
    }
    if let Some(item) = ["attribute", "endgames"].iter().find_map(|key| table.get(key)).filter(|_| spec.is_atlas()) {
        return Err(item.error(format!("an atlas has no use for `{}`", item.key())).help("remove one of the two"));
    }
    spec.replicates = given.replicates.unwrap_or(spec.replicates);
    spec.pace.seconds_a_ply = given.pace.unwrap_or(spec.pace.seconds_a_ply);
    spec.pace.within_minutes = given.within.unwrap_or(spec.pace.within_minutes);
    if given.attribute == Some(true) { spec.attributed().map_err(here) } else { Ok(spec) }
}

/// Checks `elo0` and `elo1` together, since what to suggest for each depends on the other.
fn check_hypotheses(item: &Item) -> Result<()> {
    /// Between the two hypotheses, in Elo.
    const USUAL_GAP: f64 = 10.0;
    let table = item.table()?;
    table.allow(&schema::keys(&schema::of::<SprtKeys>()), &[])?;
    let elo =
        |key, usual: f64| table.require(key, &format!("{key} = {usual}"))?.usually(usual).number(-MAX_ELO..=MAX_ELO);
    let given_elo1 = elo("elo1", USUAL_GAP).unwrap_or(USUAL_GAP);
    let elo0 = elo("elo0", if given_elo1 > 0.0 { 0.0 } else { (given_elo1 - USUAL_GAP).max(-MAX_ELO) })?;
    if elo0 >= elo("elo1", (elo0 + USUAL_GAP).min(MAX_ELO))? {
        let error = table.get("elo1").unwrap_or(item).error("`elo1` must be greater than `elo0`");
        return Err(error.help("for a gain, try elo0 = 0 and elo1 = 10"));
    }
    Ok(())
}

impl SprtKeys {
    fn test(&self) -> Sprt {
        let [alpha, beta] = [self.alpha, self.beta].map(|risk| risk.unwrap_or(USUAL_RISK));
        Sprt { elo: [self.elo0, self.elo1], alpha, beta, model: self.model.unwrap_or(Model::Normalized) }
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

/// An entry that names a player's file, and may rename the player.
fn read_from_file(entry: &Table, folder: &FilePath) -> Result<AgentSpec> {
    if let Some((key, item)) = entry.entries().find(|(key, _)| !["file", "name"].contains(key)) {
        return Err(item
            .error(format!("`file` gives the whole agent, so `{key}` belongs in that file"))
            .help(format!("remove `{key}`")));
    }
    let file = entry.require("file", "file = \"ada.toml\"")?;
    let agent = Player::load(file.text()?, folder).map_err(|error| error.at(file.location()))?.agent;
    let name = entry.read("name", |item| item.text().map(str::to_owned))?.filter(|name| !name.trim().is_empty());
    Ok(AgentSpec { name: name.unwrap_or(agent.name), ..agent })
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
    let each = table.read("each", Item::table)?;
    each.iter().try_for_each(|each| each.allow(&schema::keys(&schema::of::<AgentKeys>()), outer_keys))?;
    let read = |item: &Item| match &each {
        _ if item.table()?.get("file").is_some() => read_from_file(&item.table()?, folder),
        Some(each) => agent_file::read_with_defaults(&item.table()?, each, folder, outer_keys),
        None => agent_file::read(&item.table()?, folder, outer_keys),
    };
    let mut agents =
        list.map_or(Ok(Vec::new()), |list| read_distinct(list, MAX_AGENTS, read, |agent| &agent.name, HELP))?;
    each.iter().try_for_each(|each| agent_file::check_defaults(each, &agents))?;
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
