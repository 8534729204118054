//! An `[[agents]]` entry in TOML.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Value;

use super::{human_keys, schema};
use crate::game::config::{Item, Table};
use crate::players::agents::human::{CASUAL, Judgement, Parameter};
use crate::players::agents::learned::Weights;
use crate::players::agents::outside::{Outside, Protocol, dxp_time_ms};
use crate::players::agents::{AgentSpec, Clock, Custom, Kind, Limits, Rank, Searcher, Strategy, Term, Terms};
use crate::players::endgame::MAX_PIECES;
use crate::support::error::Result;
use crate::support::filesystem::FilePath;
use crate::support::text::{Named, closest, listed};

const DEFAULT_NODES: u64 = 10_000;
const DEFAULT_PLAYOUTS: u32 = 1000;
const DEFAULT_HOST: &str = "127.0.0.1";
const DEFAULT_PORT: u16 = 27531;
const HUB_COMMAND: &str = "[\"scan\", \"hub\"]";
const USUAL_OPTIONS: &str = "{ book = false }";
const DAY_MS: u64 = 86_400_000;
const COMMON_KEYS: [&str; 2] = ["name", "kind"];

/// The keys of every kind of agent. People write them, and `run.toml` stores them.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AgentKeys {
    name: Option<String>,
    #[schemars(with = "Option<String>", extend("enum" = offered().map(Kind::name).collect::<Vec<_>>()))]
    kind: Option<Kind>,
    /// In a tournament, a player's file that gives all the other keys.
    file: Option<String>,
    #[schemars(range(min = 0, max = 1))]
    oversight: Option<f64>,
    #[schemars(range(min = 1, max = 100_000_000))]
    playouts: Option<u32>,
    #[schemars(range(min = 1, max = Limits::MAX_NODES))]
    nodes: Option<u64>,
    #[schemars(range(min = 1, max = Limits::MAX_DEPTH))]
    depth: Option<u32>,
    #[schemars(range(min = 1, max = DAY_MS))]
    move_ms: Option<u64>,
    #[schemars(range(min = 1, max = DAY_MS))]
    base_ms: Option<u64>,
    #[schemars(range(max = DAY_MS))]
    increment_ms: Option<u64>,
    #[schemars(range(max = 999))]
    moves: Option<u64>,
    #[schemars(range(max = MAX_PIECES))]
    endgames: Option<u32>,
    #[serde(default)]
    #[schemars(schema_with = "terms_schema", extend("examples" = [{ "king": 150 }]))]
    eval: Option<Terms>,
    #[serde(default)]
    #[schemars(schema_with = "schema::path_or_list::<String>")]
    weights: Option<Vec<StoredWeights>>,
    #[schemars(with = "Option<String>", extend("enum" = Judgement::names()))]
    judgement: Option<Judgement>,
    #[schemars(range(min = 0, max = 1))]
    lapse: Option<f64>,
    #[schemars(range(min = 0.001, max = 100), example = 0.1)]
    noise: Option<f64>,
    #[schemars(range(min = -10, max = 10))]
    habit: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    misses_plain: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    misses_backward: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    misses_distant: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    resigns: Option<f64>,
    #[schemars(range(min = 0, max = 1))]
    agrees: Option<f64>,
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    intervals: Option<BTreeMap<Parameter, [f64; 2]>>,
    note: Option<String>,
    command: Option<Vec<String>>,
    #[schemars(example = &".")]
    dir: Option<String>,
    #[schemars(range(max = DAY_MS))]
    margin_ms: Option<u64>,
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    options: Option<toml::Table>,
    #[schemars(example = DEFAULT_HOST)]
    host: Option<String>,
    #[schemars(range(min = 1))]
    port: Option<u16>,
    listen: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct StoredWeights {
    digest: i64,
}

fn terms_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let weight = serde_json::json!({ "type": "integer", "minimum": -1000, "maximum": 1000 });
    let terms: serde_json::Map<_, _> = Term::ALL.iter().map(|term| (term.to_string(), weight.clone())).collect();
    schemars::json_schema!({ "type": "object", "properties": terms, "additionalProperties": false })
}

/// The schema of `[each]`. It has no `properties` of its own, since it is checked as a part of each agent.
pub fn defaults_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({ "allOf": [generator.subschema_for::<AgentKeys>()] })
}

/// The kinds that a file may name. Only a program can supply a custom agent.
fn offered() -> impl Iterator<Item = Kind> {
    Kind::ALL.iter().copied().filter(|&kind| kind != Kind::Custom)
}

/// The keys of a kind, beside `name` and `kind`.
pub fn keys(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Random
        | Kind::Greedy
        | Kind::Child
        | Kind::Casual
        | Kind::Club
        | Kind::Master
        | Kind::Perfect
        | Kind::Custom => &["oversight"],
        Kind::AlphaBeta => &[
            "nodes",
            "depth",
            "move_ms",
            "base_ms",
            "increment_ms",
            "moves",
            "eval",
            "weights",
            "endgames",
            "oversight",
        ],
        Kind::Mcts => &["playouts", "oversight"],
        Kind::Human => &human_keys::KEYS,
        Kind::Hub | Kind::Json => {
            &["command", "dir", "options", "nodes", "depth", "move_ms", "base_ms", "increment_ms", "moves", "margin_ms"]
        }
        Kind::Dxp => &["command", "dir", "host", "port", "listen", "base_ms", "moves", "margin_ms"],
    }
}

fn takes(kind: Kind, key: &str) -> bool {
    COMMON_KEYS.contains(&key) || keys(kind).contains(&key)
}

/// Reads one entry, whose paths start from `folder`. `outer` are the keys that belong at the top of the file.
pub fn read(table: &Table, folder: &FilePath, outer: &[&str]) -> Result<AgentSpec> {
    let kind = read_kind(table, outer)?;
    let foreign = |key: &str| !takes(kind, key) && Kind::ALL.iter().any(|&other| takes(other, key));
    if let Some((key, item)) = table.entries().find(|(key, _)| foreign(key)) {
        let help = format!("remove `{key}`; this kind takes: {}", keys(kind).join(", "));
        return Err(item.error(format!("`{key}` does not apply to an agent of kind \"{kind}\"")).help(help));
    }
    table.allow(&[&COMMON_KEYS, keys(kind)].concat(), outer)?;
    if let Some(item) = table.get("name").filter(|item| item.as_text().is_some_and(|name| name.trim().is_empty())) {
        return Err(item.error("an agent's name is empty").help("give it a name, or remove the line"));
    }
    // These have more to say about a wrong value than the schema has.
    table.read("command", check_command)?;
    table.read("base_ms", |item| if kind == Kind::Dxp { check_dxp_time(item) } else { Ok(()) })?;
    let model = (kind == Kind::Human).then(|| human_keys::read(table)).transpose()?;
    let given: AgentKeys = schema::read(table, outer)?;
    let strategy = match kind {
        Kind::Random => Strategy::Random,
        Kind::Greedy => Strategy::Greedy,
        Kind::AlphaBeta => Strategy::AlphaBeta(read_searcher(table, &given, folder)?),
        Kind::Mcts => Strategy::Mcts { playouts: given.playouts.unwrap_or(DEFAULT_PLAYOUTS) },
        Kind::Hub | Kind::Dxp | Kind::Json => Strategy::Outside(read_outside(table, &given, kind, folder)?),
        Kind::Human => Strategy::human(model.clone().unwrap_or_else(|| CASUAL.clone())),
        Kind::Child => Strategy::Named(Rank::Child),
        Kind::Casual => Strategy::Named(Rank::Casual),
        Kind::Club => Strategy::Named(Rank::Club),
        Kind::Master => Strategy::Named(Rank::Master),
        Kind::Perfect => Strategy::Perfect(Custom::default()),
        Kind::Custom => Strategy::Custom(Custom::default()),
    };
    let name = given.name.as_deref().unwrap_or(kind.name());
    // A human player's oversight is a part of its model.
    Ok(AgentSpec {
        oversight: given.oversight.filter(|_| model.is_none()).unwrap_or(0.0),
        ..AgentSpec::new(name, strategy)
    })
}

/// The same for an entry of a tournament whose `[each]` table has keys for all the agents that take them.
pub fn read_with_defaults(table: &Table, each: &Table, folder: &FilePath, outer: &[&str]) -> Result<AgentSpec> {
    const TIME_KEYS: [&str; 4] = ["move_ms", "base_ms", "increment_ms", "moves"];
    let kind = read_kind(&table.with_defaults(each, |key| key == "kind"), outer)?;
    let namesake = table.get("name").and_then(|item| Some((item, Rank::from_name(item.as_text()?)?)));
    if let Some((item, rank)) = namesake.filter(|(_, rank)| table.get("kind").is_none() && rank.name() != kind.name()) {
        let error =
            item.error(format!("this agent is only called {rank}, and would be of kind \"{kind}\" from [each]"));
        return Err(error.help(format!("add kind = \"{rank}\"")));
    }
    // An agent's own time limit replaces a shared one of the other kind.
    let clashes = |key: &str| match table.get("move_ms") {
        Some(_) => TIME_KEYS.contains(&key),
        None => key == "move_ms" && table.get("base_ms").is_some(),
    };
    let mut agent = read(&table.with_defaults(each, |key| takes(kind, key) && !clashes(key)), folder, outer)?;
    add_shared_settings(&mut agent.strategy, each, outer).map(|()| agent)
}

/// An agent's own `options` or `eval` add to the shared ones, since a test usually changes one of many.
fn add_shared_settings(strategy: &mut Strategy, each: &Table, outer: &[&str]) -> Result<()> {
    match (strategy, each.get("options")) {
        (Strategy::AlphaBeta(Searcher { terms, .. }), _) => {
            let shared = schema::read::<AgentKeys>(each, outer)?.eval.unwrap_or_default();
            *terms = shared.into_iter().chain(terms.clone()).collect();
        }
        (Strategy::Outside(Outside { protocol: Protocol::Json(own), .. }), Some(shared)) => {
            *own = shared.table()?.to_values()?.into_iter().chain(own.clone()).collect();
        }
        (Strategy::Outside(Outside { protocol: Protocol::Hub(own), .. }), Some(shared)) => {
            let others = read_options(shared)?.into_iter().filter(|(name, _)| own.iter().all(|(set, _)| set != name));
            *own = others.chain(own.clone()).collect();
        }
        _ => {}
    }
    Ok(())
}

/// Refuses a key of `[each]` that none of the `agents` takes, since it would be dropped in silence.
pub fn check_defaults(each: &Table, agents: &[AgentSpec]) -> Result<()> {
    let is_unused = |key: &str| key == "name" || !agents.iter().any(|agent| takes(agent.kind(), key));
    let Some((key, item)) = each.entries().find(|(key, _)| is_unused(key)) else { return Ok(()) };
    Err(item.error(format!("none of these agents can take `{key}` from [each]")).help(format!("remove `{key}`")))
}

/// Any kind that this suggests takes the entry's other keys, if one does.
fn read_kind(table: &Table, outer: &[&str]) -> Result<Kind> {
    let item = table.get("kind");
    let typed = item.and_then(Item::as_text);
    if let Some(kind) = typed.and_then(Kind::from_name) {
        return Ok(kind);
    }
    table.allow(&schema::keys(&schema::of::<AgentKeys>()), outer)?;
    let fits = |kind: &Kind| {
        let lacks_command = matches!(kind, Kind::Hub | Kind::Json) && table.get("command").is_none();
        table.entries().all(|(key, _)| takes(*kind, key)) && !lacks_command
    };
    let fitting: Vec<&str> = offered().filter(fits).map(Kind::name).collect();
    let usual = if fits(&Kind::AlphaBeta) { None } else { fitting.first().copied() };
    let meant = typed.and_then(|typed| closest(typed, &fitting)).or(usual).unwrap_or(Kind::AlphaBeta.name());
    let item = table.require("kind", &format!("kind = \"{meant}\""))?;
    Err(item.mismatch(&listed(offered().map(|kind| format!("\"{kind}\"")), "or"), format!("\"{meant}\"")))
}

/// The limits that are set, or else `usual`.
fn read_limits(table: &Table, given: &AgentKeys, usual: Limits) -> Result<Limits> {
    let clock_keys: Vec<&str> =
        ["base_ms", "increment_ms", "moves"].into_iter().filter(|key| table.get(key).is_some()).collect();
    if let Some((key, item)) = clock_keys.first().zip(table.get("move_ms")) {
        let removed = if *key == "base_ms" { &["move_ms"][..] } else { &clock_keys };
        let help = format!("remove {}", listed(removed.iter().map(|key| format!("`{key}`")), "and"));
        return Err(item.error(format!("`{key}` and `move_ms` are two kinds of clock")).help(help));
    }
    if !clock_keys.is_empty() {
        table.require("base_ms", "base_ms = 60000  # the time on the clock at the start")?;
    }
    let (increment_ms, moves) = (given.increment_ms.unwrap_or(0), given.moves.unwrap_or(0));
    let clock = given.base_ms.map(|base_ms| Clock { base_ms, increment_ms, moves });
    let limits = Limits { nodes: given.nodes, depth: given.depth, move_ms: given.move_ms, clock };
    Ok(if limits == Limits::default() { usual } else { limits })
}

fn read_searcher(table: &Table, given: &AgentKeys, folder: &FilePath) -> Result<Searcher> {
    if let Some(item) = table.get("eval").filter(|_| table.get("weights").is_some()) {
        return Err(item
            .error("`eval` adjusts the default evaluation, which `weights` replaces")
            .help("keep one of them"));
    }
    Ok(Searcher {
        limits: read_limits(table, given, Limits::nodes(DEFAULT_NODES))?,
        terms: given.eval.clone().unwrap_or_default(),
        weights: table.read("weights", |item| read_weights(item, folder))?.unwrap_or_default(),
        endgames: given.endgames.unwrap_or(0),
        ..Searcher::default()
    })
}

/// People name one file or several. `run.toml` has only their digests.
pub fn read_weights(item: &Item, folder: &FilePath) -> Result<Vec<Weights>> {
    let one = |item: &Item| {
        if let Some(path) = item.as_text() {
            return Weights::load(&folder.join(path)).map_err(|error| error.at(item.location()));
        }
        match item.table().ok().and_then(|table| table.get("digest").cloned()) {
            Some(digest) => Ok(Weights::placeholder(digest.integer(0..=u64::MAX)?)),
            None => Err(item
                .error("`weights` must be a path in quotes, or a list of them")
                .help("name a file that `draughtslab train` wrote")),
        }
    };
    if item.is_list() { item.each(one) } else { Ok(vec![one(item)?]) }
}

fn read_outside(table: &Table, given: &AgentKeys, kind: Kind, folder: &FilePath) -> Result<Outside> {
    let (protocol, usual) = if kind == Kind::Hub {
        table.require("command", &format!("command = {HUB_COMMAND}"))?;
        let options = table.read("options", read_options)?.unwrap_or_default();
        (Protocol::Hub(options), Limits { move_ms: Some(100), ..Limits::default() })
    } else if kind == Kind::Json {
        table.require("command", "command = [\"python3\", \"agent.py\"]")?;
        let options = table.read("options", |item| item.usually(USUAL_OPTIONS).table()?.to_values())?;
        (Protocol::Json(options.unwrap_or_default()), Limits::default())
    } else {
        let host = given.host.as_deref().unwrap_or(DEFAULT_HOST).to_owned();
        let (port, listen) = (given.port.unwrap_or(DEFAULT_PORT), given.listen.unwrap_or(false));
        let clock = Some(Clock { base_ms: 60_000, increment_ms: 0, moves: 75 });
        (Protocol::Dxp { host, port, listen }, Limits { clock, ..Limits::default() })
    };
    if let Some(item) = table.get("dir").filter(|_| given.command.is_none()) {
        return Err(item.error("`dir` is where `command` runs, and there is none").help("remove `dir`"));
    }
    if let Some(item) = table.get("dir").filter(|item| item.as_text() == Some("")) {
        return Err(item.mismatch("a folder's path in quotes", "\".\""));
    }
    Ok(Outside {
        protocol,
        command: given.command.clone().unwrap_or_default(),
        folder: folder.path.clone(),
        dir: given.dir.clone(),
        limits: read_limits(table, given, usual)?,
        margin_ms: given.margin_ms,
    })
}

fn read_options(item: &Item) -> Result<Vec<(String, String)>> {
    let table = item.usually(USUAL_OPTIONS).table()?;
    table.entries().map(|(name, value)| Ok((name.to_owned(), value.scalar()?))).collect()
}

fn check_command(item: &Item) -> Result<()> {
    if item.each(Item::text).is_ok_and(|words| !words.is_empty()) {
        return Ok(());
    }
    let words = item.as_text().map(|line| Value::from(line.split_whitespace().collect::<Vec<_>>()));
    let wanted = "a list of the program and its arguments, since no shell reads it";
    Err(item.usually(HUB_COMMAND).mismatch_among(wanted, words))
}

fn check_dxp_time(item: &Item) -> Result<()> {
    if item.integer(1..=DAY_MS).is_ok_and(|ms| ms == dxp_time_ms(ms)) {
        return Ok(());
    }
    let meant = item.scalar().ok().and_then(|text| text.parse().ok()).filter(|&ms| ms >= 600).unwrap_or(60_000);
    Err(item.mismatch("whole minutes, or hundredths of one minute, since that is all DXP can say", dxp_time_ms(meant)))
}

impl AgentKeys {
    fn of_limits(Limits { nodes, depth, move_ms, clock }: Limits) -> Self {
        let [base_ms, increment_ms, moves] =
            clock.map_or([0; 3], |clock| [clock.base_ms, clock.increment_ms, clock.moves]).map(unless_default);
        Self { nodes, depth, move_ms, base_ms, increment_ms, moves, ..Self::default() }
    }

    fn of_searcher(searcher: &Searcher) -> Self {
        let digests = searcher.weights.iter().map(|weights| StoredWeights { digest: weights.digest as i64 });
        Self {
            endgames: unless_default(searcher.endgames),
            eval: unless_default(searcher.terms.clone()),
            weights: (!searcher.weights.is_empty()).then(|| digests.collect()),
            ..Self::of_limits(searcher.limits)
        }
    }

    fn of_outside(Outside { protocol, command, dir, limits, margin_ms, .. }: Outside) -> Self {
        let keys = Self { command: unless_default(command), dir, margin_ms, ..Self::of_limits(limits) };
        match protocol {
            Protocol::Hub(options) => {
                let options = options.into_iter().map(|(name, value)| (name, value.into())).collect();
                Self { options: unless_default(options), ..keys }
            }
            Protocol::Dxp { host, port, listen } => {
                Self { host: Some(host), port: Some(port), listen: Some(listen), ..keys }
            }
            Protocol::Json(options) => Self { options: unless_default(options), ..keys },
        }
    }
}

fn unless_default<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}

pub fn write(agent: &AgentSpec) -> toml::Table {
    let keys = match &agent.strategy {
        Strategy::Random
        | Strategy::Greedy
        | Strategy::Named(_)
        | Strategy::Human(_)
        | Strategy::Perfect(_)
        | Strategy::Custom(_) => AgentKeys::default(),
        &Strategy::Mcts { playouts } => AgentKeys { playouts: Some(playouts), ..AgentKeys::default() },
        Strategy::AlphaBeta(searcher) => AgentKeys::of_searcher(searcher),
        Strategy::Outside(outside) => AgentKeys::of_outside(outside.clone()),
    };
    let (name, kind) = (Some(agent.name.clone()), Some(agent.kind()));
    let keys = AgentKeys { name, kind, oversight: unless_default(agent.oversight), ..keys };
    let mut table = toml::Table::try_from(keys).unwrap_or_default();
    if let Strategy::Human(person) = &agent.strategy {
        table.extend(human_keys::write(&person.model));
    }
    table
}

#[cfg(test)]
mod tests;
