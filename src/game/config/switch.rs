//! The value of a switch in TOML.

use itertools::Itertools;

use super::item::Item;
use crate::game::board::Geometry;
use crate::game::rules::{Domain, EndgameRule, MAX_DRAW_MOVES, MAX_ENDGAME_RULES, Material, SWITCHES, Switch, Value};
use crate::support::error::Result;
use crate::support::text::listed;

pub fn read(item: &Item, domain: &Domain) -> Result<Value> {
    match domain {
        Domain::Flag => item.flag().map(Value::Flag),
        Domain::Count(range) => item.integer(range.clone()).map(Value::Count),
        Domain::Occurrences(most) => match item.integer(0..=*most)? {
            1 => Err(item.refusal(format!("`{} = 1` would draw the start position; 0 is off", item.key()), [2])),
            times => Ok(Value::Count(times)),
        },
        Domain::Choice(names) => item.name_among(&names()).map(Value::Choice),
        Domain::Choices(names) => read_choices(item, &names()).map(Value::Choices),
        Domain::Set(names) => read_set(item, &names()).map(Value::Choices),
        Domain::Size => read_size(item).map(Value::Size),
        Domain::Position => item.text().map(|fen| Value::Position(fen.to_owned())),
        Domain::Endgames => read_endgames(item).map(Value::Endgames),
    }
}

pub fn write(value: Value) -> toml::Value {
    let table = |rule: &EndgameRule| rule.entries().map(|(key, value)| (key.to_owned(), write(value))).collect();
    match value {
        Value::Flag(flag) => flag.into(),
        Value::Count(count) => count.into(),
        Value::Choice(name) => name.into(),
        Value::Choices(names) => names.into(),
        Value::Size([width, height]) if width == height => width.into(),
        Value::Size(sides) => sides.to_vec().into(),
        Value::Position(fen) => fen.into(),
        Value::Endgames(rules) => rules.iter().map(table).collect::<Vec<toml::Table>>().into(),
    }
}

fn read_size(item: &Item) -> Result<[u32; 2]> {
    const WANTED: &str = "a side from 4 to 16, or [width, height]";
    if let Some(text) = item.as_text() {
        let sides: Option<Vec<u32>> =
            text.split(['x', 'X', '×', '*', ',']).map(|side| side.trim().parse().ok()).collect();
        return Err(match sides.as_deref() {
            Some([width, height]) if width != height => item.mismatch(WANTED, format!("[{width}, {height}]")),
            sides => item.mismatch_among(WANTED, sides.and_then(<[u32]>::first)),
        });
    }
    if !item.is_list() {
        return item.integer(Geometry::SIDES).map(|side| [side, side]);
    }
    item.each(|side| side.integer(Geometry::SIDES))?.try_into().map_err(|sides: Vec<u32>| {
        item.mismatch_among(WANTED, sides.first_chunk().map(|[width, height]| format!("[{width}, {height}]")))
    })
}

fn read_choices(item: &Item, names: &[&'static str]) -> Result<Vec<&'static str>> {
    let chosen = item.each(|item| item.name_among(names))?;
    match chosen.iter().enumerate().find(|&(index, name)| chosen[..index].contains(name)) {
        Some((_, name)) => Err(item.error(format!("`{}` lists \"{name}\" twice", item.key())).help("give each once")),
        None => Ok(chosen),
    }
}

fn read_set(item: &Item, names: &[&'static str]) -> Result<Vec<&'static str>> {
    let chosen = read_choices(item, names)?;
    if chosen.is_empty() {
        let known = listed(names.iter().map(|name| format!("\"{name}\"")), "and");
        return Err(item.error(format!("`{}` is empty", item.key())).help(format!("list one or more of {known}")));
    }
    Ok(names.iter().copied().filter(|name| chosen.contains(name)).collect())
}

/// `keys` as a file would list them, with the name of a table in place of all its switches.
pub fn abridged(keys: &[String]) -> Vec<&'static str> {
    let is_listed = |switch: &Switch| keys.iter().any(|key| key == switch.key);
    let is_whole = |table| SWITCHES.iter().all(|switch| switch.parts().0 != table || is_listed(switch));
    let name = |switch: &Switch| if is_whole(switch.parts().0) { switch.parts().0 } else { switch.key };
    SWITCHES.iter().filter(|switch| is_listed(switch)).map(name).dedup().collect()
}

fn read_endgames(item: &Item) -> Result<Vec<EndgameRule>> {
    let rules = item.each(read_endgame)?;
    if rules.len() > MAX_ENDGAME_RULES {
        let message = format!("`draw.endgames` has {} entries, and the limit is {MAX_ENDGAME_RULES}", rules.len());
        return Err(item.error(message).help("one entry can cover a range, with min_pieces and pieces"));
    }
    Ok(rules)
}

fn read_endgame(item: &Item) -> Result<EndgameRule> {
    let table = item.table()?;
    table.allow(&EndgameRule::keys(), &[])?;
    let count = |key| table.read(key, |item| item.integer(1..=256));
    let rule = EndgameRule {
        material: table.read("material", Item::choice)?.unwrap_or_default(),
        min_pieces: count("min_pieces")?.unwrap_or(0),
        pieces: count("pieces")?,
        min_kings: count("min_kings")?.unwrap_or(0),
        long_diagonal: table.read("long_diagonal", Item::flag)?.unwrap_or(false),
        starts_on_diagonal: table.read("starts_on_diagonal", Item::flag)?.unwrap_or(false),
        restart: table.read("restart", Item::flag)?.unwrap_or(false),
        restarts_king_moves: table.read("restarts_king_moves", Item::flag)?.unwrap_or(false),
        moves: table.require("moves", "moves = 16")?.usually(16).integer(0..=MAX_DRAW_MOVES)?,
    };
    if rule.pieces.is_none() && rule.min_pieces == 0 && rule.min_kings == 0 {
        return Err(item.error("this endgame rule does not say how many pieces it is about").help("add pieces = 3"));
    }
    if rule.pieces.is_some_and(|most| most < rule.min_pieces.max(rule.min_kings)) {
        return Err(item
            .error("no material fits this endgame rule")
            .help("make `pieces` at least min_pieces and min_kings"));
    }
    let diagonals = [("long_diagonal", rule.long_diagonal), ("starts_on_diagonal", rule.starts_on_diagonal)];
    if let Some((key, _)) = diagonals.iter().find(|(_, is_set)| *is_set && rule.material != Material::LoneKing) {
        return Err(item
            .error(format!("`{key}` is about a lone king"))
            .help("remove it, or set material = \"lone-king\""));
    }
    if rule.long_diagonal && rule.starts_on_diagonal {
        let error = item.error("the two sides cannot both hold the long diagonal");
        return Err(error.help("remove `long_diagonal` or `starts_on_diagonal`"));
    }
    Ok(rule)
}
