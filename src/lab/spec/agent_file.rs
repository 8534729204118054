//! An `[[agents]]` entry in TOML.

use toml::Value;

use crate::game::config::{Item, Table};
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
const DAY_MS: u64 = 86_400_000;
const COMMON_KEYS: [&str; 2] = ["name", "kind"];

/// The keys of a kind, beside `name` and `kind`.
pub fn keys(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Random | Kind::Greedy | Kind::Child | Kind::Casual | Kind::Club | Kind::Master | Kind::Custom => {
            &["oversight"]
        }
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
        Kind::Hub => {
            &["command", "dir", "options", "nodes", "depth", "move_ms", "base_ms", "increment_ms", "moves", "margin_ms"]
        }
        Kind::Dxp => &["command", "dir", "host", "port", "listen", "base_ms", "moves", "margin_ms"],
        Kind::Json => &["command", "dir", "move_ms", "margin_ms"],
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
        return Err(item.error(format!("`{key}` means nothing to an agent of kind \"{kind}\"")).help(help));
    }
    table.allow(&[&COMMON_KEYS, keys(kind)].concat(), outer)?;
    let name = table.read("name", |item| text(item, kind.name()))?.unwrap_or(kind.name());
    if let Some(item) = table.get("name").filter(|_| name.trim().is_empty()) {
        return Err(item.error("an agent's name is empty").help("give it a name, or remove the line"));
    }
    let strategy = match kind {
        Kind::Random => Strategy::Random,
        Kind::Greedy => Strategy::Greedy,
        Kind::AlphaBeta => Strategy::AlphaBeta(read_searcher(table, folder)?),
        Kind::Mcts => Strategy::Mcts {
            playouts: table.read("playouts", |item| item.integer(1..=100_000_000))?.unwrap_or(DEFAULT_PLAYOUTS),
        },
        Kind::Hub | Kind::Dxp | Kind::Json => Strategy::Outside(read_outside(table, kind, folder)?),
        Kind::Child => Strategy::Named(Rank::Child),
        Kind::Casual => Strategy::Named(Rank::Casual),
        Kind::Club => Strategy::Named(Rank::Club),
        Kind::Master => Strategy::Named(Rank::Master),
        Kind::Custom => Strategy::Custom(Custom::default()),
    };
    let oversight = table.read("oversight", |item| item.number(0.0..=1.0))?.unwrap_or(0.0);
    Ok(AgentSpec { oversight, ..AgentSpec::new(name, strategy) })
}

/// Any kind that this suggests takes the entry's other keys, if one does.
fn read_kind(table: &Table, outer: &[&str]) -> Result<Kind> {
    let item = table.get("kind");
    let typed = item.and_then(Item::as_text);
    if let Some(kind) = typed.and_then(Kind::from_name) {
        return Ok(kind);
    }
    let mut every_key = COMMON_KEYS.to_vec();
    for key in Kind::ALL.iter().flat_map(|&kind| keys(kind)) {
        if !every_key.contains(key) {
            every_key.push(key);
        }
    }
    table.allow(&every_key, outer)?;
    // Only a program can supply a custom agent.
    let offered = || Kind::ALL.iter().copied().filter(|&kind| kind != Kind::Custom);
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

/// Text, with an `example` that the key accepts.
fn text<'a>(item: &Item<'a>, example: &str) -> Result<&'a str> {
    item.as_text().ok_or_else(|| item.mismatch("text in quotes", Value::from(example)))
}

/// A table, with an `example` that the key accepts.
fn inner_table<'a>(item: &Item<'a>, example: &str) -> Result<Table<'a>> {
    if item.is_table() { item.table() } else { Err(item.mismatch("a table", example)) }
}

/// The limits that are set, or else `usual`.
fn read_limits(table: &Table, usual: Limits, read_base_ms: fn(&Item) -> Result<u64>) -> Result<Limits> {
    let clock_keys: Vec<&str> =
        ["base_ms", "increment_ms", "moves"].into_iter().filter(|key| table.get(key).is_some()).collect();
    if let Some((key, item)) = clock_keys.first().zip(table.get("move_ms")) {
        let removed = if *key == "base_ms" { &["move_ms"][..] } else { &clock_keys };
        let help = format!("remove {}", listed(removed.iter().map(|key| format!("`{key}`")), "and"));
        return Err(item.error(format!("`{key}` and `move_ms` are two kinds of clock")).help(help));
    }
    let read_clock = || -> Result<Clock> {
        Ok(Clock {
            increment_ms: table.read("increment_ms", |item| item.integer(0..=DAY_MS))?.unwrap_or(0),
            moves: table.read("moves", |item| item.integer(0..=999))?.unwrap_or(0),
            base_ms: read_base_ms(table.require("base_ms", "base_ms = 60000  # the time on the clock at the start")?)?,
        })
    };
    let limits = Limits {
        nodes: table.read("nodes", |item| item.integer(1..=Limits::MAX_NODES))?,
        depth: table.read("depth", |item| item.integer(1..=Limits::MAX_DEPTH))?,
        move_ms: table.read("move_ms", |item| item.integer(1..=DAY_MS))?,
        clock: (!clock_keys.is_empty()).then(read_clock).transpose()?,
    };
    Ok(if limits == Limits::default() { usual } else { limits })
}

fn read_searcher(table: &Table, folder: &FilePath) -> Result<Searcher> {
    if let Some(item) = table.get("eval").filter(|_| table.get("weights").is_some()) {
        return Err(item
            .error("`eval` adjusts the default evaluation, which `weights` replaces")
            .help("keep one of them"));
    }
    Ok(Searcher {
        limits: read_limits(table, Limits::nodes(DEFAULT_NODES), |item| item.integer(1..=DAY_MS))?,
        terms: table.read("eval", read_terms)?.unwrap_or_default(),
        weights: table.read("weights", |item| read_weights(item, folder))?.unwrap_or_default(),
        endgames: table.read("endgames", |item| item.integer(0..=MAX_PIECES))?.unwrap_or(0),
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

fn write_weights(weights: &[Weights]) -> Option<Value> {
    let entry = |weights: &Weights| toml::Table::from_iter([("digest".to_owned(), (weights.digest as i64).into())]);
    (!weights.is_empty()).then(|| weights.iter().map(entry).collect::<Vec<_>>().into())
}

fn read_terms(item: &Item) -> Result<Terms> {
    let table = inner_table(item, "{ king = 150 }")?;
    table.allow(&Term::names(), &[])?;
    let given = Term::ALL.iter().filter_map(|&term| Some((term, table.get(term.name())?)));
    given.map(|(term, item)| Ok((term, item.integer(-1000..=1000)?))).collect()
}

fn read_outside(table: &Table, kind: Kind, folder: &FilePath) -> Result<Outside> {
    const EXAMPLE: &str = "[\"scan\", \"hub\"]";
    let command = |item: &Item| match item.each(|word| word.text().map(str::to_owned)) {
        Ok(words) if !words.is_empty() => Ok(words),
        _ => {
            let words = item.as_text().map(|line| Value::from(line.split_whitespace().collect::<Vec<_>>()));
            Err(item
                .usually(EXAMPLE)
                .mismatch_among("a list of the program and its arguments, since no shell reads it", words))
        }
    };
    let option = |(name, item): (&str, &Item)| Ok((name.to_owned(), item.scalar()?));
    let (protocol, usual) = if kind == Kind::Hub {
        table.require("command", &format!("command = {EXAMPLE}"))?;
        let options =
            table.read("options", |item| inner_table(item, "{ book = false }")?.entries().map(option).collect())?;
        (Protocol::Hub(options.unwrap_or_default()), Limits { move_ms: Some(100), ..Limits::default() })
    } else if kind == Kind::Json {
        table.require("command", "command = [\"python3\", \"agent.py\"]")?;
        (Protocol::Json, Limits::default())
    } else {
        let host = table.read("host", |item| text(item, DEFAULT_HOST))?.unwrap_or(DEFAULT_HOST).to_owned();
        let (port, listen) = (
            table.read("port", |item| item.integer(1..=u16::MAX))?.unwrap_or(27531),
            table.read("listen", Item::flag)?.unwrap_or(false),
        );
        (
            Protocol::Dxp { host, port, listen },
            Limits { clock: Some(Clock { base_ms: 60_000, increment_ms: 0, moves: 75 }), ..Limits::default() },
        )
    };
    let limits =
        read_limits(table, usual, if kind == Kind::Dxp { read_dxp_time } else { |item| item.integer(1..=DAY_MS) })?;
    Ok(Outside {
        protocol,
        command: table.read("command", command)?.unwrap_or_default(),
        folder: folder.path.clone(),
        dir: read_dir(table)?,
        limits,
        margin_ms: table.read("margin_ms", |item| item.integer(0..=DAY_MS))?,
    })
}

fn read_dxp_time(item: &Item) -> Result<u64> {
    item.integer(1..=DAY_MS).ok().filter(|&ms| ms == dxp_time_ms(ms)).ok_or_else(|| {
        let meant = item.scalar().ok().and_then(|text| text.parse().ok()).filter(|&ms| ms >= 600).unwrap_or(60_000);
        item.mismatch("whole minutes, or hundredths of one minute, since that is all DXP can say", dxp_time_ms(meant))
    })
}

fn read_dir(table: &Table) -> Result<Option<String>> {
    let Some(item) = table.get("dir") else { return Ok(None) };
    if table.get("command").is_none() {
        return Err(item.error("`dir` is where `command` runs, and there is none").help("remove `dir`"));
    }
    match item.as_text() {
        Some(dir) if !dir.is_empty() => Ok(Some(dir.to_owned())),
        _ => Err(item.mismatch("a folder's path in quotes", "\".\"")),
    }
}

pub fn write(agent: &AgentSpec) -> toml::Table {
    let whole = |number: Option<u64>| number.map(|number| Value::from(number as i64));
    let limits = |limits: &Limits| {
        let clock = |part: fn(Clock) -> u64| whole(limits.clock.map(part).filter(|&number| number > 0));
        [
            ("nodes", whole(limits.nodes)),
            ("depth", limits.depth.map(Into::into)),
            ("move_ms", whole(limits.move_ms)),
            ("base_ms", clock(|clock| clock.base_ms)),
            ("increment_ms", clock(|clock| clock.increment_ms)),
            ("moves", clock(|clock| clock.moves)),
        ]
    };
    let table = |table: toml::Table| (!table.is_empty()).then(|| table.into());
    let mut entries = vec![
        ("name", Some(agent.name.as_str().into())),
        ("kind", Some(agent.kind().name().into())),
        ("oversight", (agent.oversight > 0.0).then(|| agent.oversight.into())),
    ];
    match &agent.strategy {
        Strategy::Random | Strategy::Greedy | Strategy::Named(_) | Strategy::Custom(_) => {}
        Strategy::Mcts { playouts } => entries.push(("playouts", Some((*playouts).into()))),
        Strategy::AlphaBeta(searcher) => {
            let terms = searcher.terms.iter().map(|(term, &weight)| (term.to_string(), weight.into()));
            entries.extend(limits(&searcher.limits));
            entries.push(("endgames", (searcher.endgames > 0).then(|| searcher.endgames.into())));
            entries.extend([("eval", table(terms.collect())), ("weights", write_weights(&searcher.weights))]);
        }
        Strategy::Outside(outside) => {
            entries.extend(limits(&outside.limits));
            entries.extend([
                ("command", (!outside.command.is_empty()).then(|| outside.command.clone().into())),
                ("dir", outside.dir.as_deref().map(Into::into)),
                ("margin_ms", whole(outside.margin_ms)),
            ]);
            match &outside.protocol {
                Protocol::Hub(options) => entries.push((
                    "options",
                    table(options.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect()),
                )),
                Protocol::Json => {}
                Protocol::Dxp { host, port, listen } => {
                    entries.extend([
                        ("host", Some(host.as_str().into())),
                        ("port", Some(u32::from(*port).into())),
                        ("listen", Some((*listen).into())),
                    ]);
                }
            }
        }
    }
    entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

#[cfg(test)]
mod tests;
