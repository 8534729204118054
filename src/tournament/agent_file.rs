//! An `[[agents]]` entry in TOML.

use crate::agents::{AgentSpec, Kind, Limits, Strategy, Terms};
use crate::config::{Item, Table};
use crate::error::Result;
use crate::text::Named;

const DEFAULT_NODES: u64 = 10_000;
const DEFAULT_PLAYOUTS: u32 = 1000;
const COMMON_KEYS: [&str; 3] = ["name", "kind", "oversight"];

fn own_keys(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Random | Kind::Greedy => &[],
        Kind::AlphaBeta => &["nodes", "depth", "move_ms", "eval"],
        Kind::Mcts => &["playouts"],
    }
}

/// Reads one entry. `outer` are the keys that belong at the top of the file.
pub fn read(table: &Table, _folder: &std::path::Path, outer: &[&str]) -> Result<AgentSpec> {
    let every_key: Vec<&str> =
        COMMON_KEYS.iter().chain(Kind::ALL.iter().flat_map(|&kind| own_keys(kind))).copied().collect();
    table.allow(&every_key, outer)?;
    let kind: Kind = table.require("kind", "kind = \"alphabeta\"")?.choice()?;
    if let Some((key, item)) =
        table.entries().find(|(key, _)| !COMMON_KEYS.contains(key) && !own_keys(kind).contains(key))
    {
        let help = match own_keys(kind) {
            [] => format!("remove `{key}`"),
            keys => format!("remove `{key}`; this kind takes: {}", keys.join(", ")),
        };
        return Err(item.error(format!("`{key}` means nothing to an agent of kind \"{kind}\"")).help(help));
    }
    let name = table.read("name", Item::text)?.unwrap_or(kind.name());
    if let Some(item) = table.get("name").filter(|_| name.trim().is_empty()) {
        return Err(item.error("an agent's name is empty").help("give it a name, or remove the line"));
    }
    let strategy = match kind {
        Kind::Random => Strategy::Random,
        Kind::Greedy => Strategy::Greedy,
        Kind::AlphaBeta => Strategy::AlphaBeta {
            limits: read_limits(table)?,
            terms: table.read("eval", read_terms)?.unwrap_or_default(),
        },
        Kind::Mcts => Strategy::Mcts {
            playouts: table.read("playouts", |item| item.integer(1..=100_000_000))?.unwrap_or(DEFAULT_PLAYOUTS),
        },
    };
    let oversight = table.read("oversight", |item| item.number(0.0..=1.0))?.unwrap_or(0.0);
    Ok(AgentSpec { name: name.to_owned(), strategy, oversight })
}

fn read_limits(table: &Table) -> Result<Limits> {
    let limits = Limits {
        nodes: table.read("nodes", |item| item.integer(1..=Limits::MAX_NODES))?,
        depth: table.read("depth", |item| item.integer(1..=Limits::MAX_DEPTH))?,
        move_ms: table.read("move_ms", |item| item.integer(1..=86_400_000))?,
    };
    Ok(if limits == Limits::default() { Limits::nodes(DEFAULT_NODES) } else { limits })
}

fn read_terms(item: &Item) -> Result<Terms> {
    let table = item.table()?;
    table.allow(&Terms::KEYS, &[])?;
    let mut terms = Terms::default();
    for (term, key) in terms.0.iter_mut().zip(Terms::KEYS) {
        *term = table.read(key, |item| item.integer(-1000..=1000))?;
    }
    Ok(terms)
}

pub fn write(agent: &AgentSpec) -> toml::Table {
    let mut table = toml::Table::new();
    let mut put = |key: &str, value: Option<toml::Value>| table.extend(value.map(|value| (key.to_owned(), value)));
    let whole = |number: Option<u64>| number.map(|number| (number as i64).into());
    put("name", Some(agent.name.as_str().into()));
    put("kind", Some(agent.kind().name().into()));
    put("oversight", (agent.oversight > 0.0).then(|| agent.oversight.into()));
    match &agent.strategy {
        Strategy::Random | Strategy::Greedy => {}
        Strategy::AlphaBeta { limits, terms } => {
            put("nodes", whole(limits.nodes));
            put("depth", limits.depth.map(Into::into));
            put("move_ms", whole(limits.move_ms));
            let set: toml::Table = Terms::KEYS
                .iter()
                .zip(terms.0)
                .filter_map(|(key, term)| Some((key.to_string(), term?.into())))
                .collect();
            put("eval", (!set.is_empty()).then(|| set.into()));
        }
        Strategy::Mcts { playouts } => put("playouts", Some((*playouts).into())),
    }
    table
}
