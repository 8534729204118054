//! `draw.endgames` in TOML and in words.

use toml::{Table, Value};

use super::Item;
use super::switch::MAX_DRAW_MOVES;
use crate::game::rules::{EndgameRule, MAX_ENDGAME_RULES, Material};
use crate::support::error::Result;
use crate::support::text::{Named, counted};

const KEYS: [&str; 7] = ["material", "min_pieces", "pieces", "min_kings", "long_diagonal", "restart", "moves"];

pub fn read(item: &Item) -> Result<Vec<EndgameRule>> {
    let rules = item.each(read_rule)?;
    if rules.len() > MAX_ENDGAME_RULES {
        let message = format!("`draw.endgames` has {} entries, and the limit is {MAX_ENDGAME_RULES}", rules.len());
        return Err(item.error(message).help("one entry can cover a range, with min_pieces and pieces"));
    }
    Ok(rules)
}

fn read_rule(item: &Item) -> Result<EndgameRule> {
    let table = item.table()?;
    table.allow(&KEYS, &[])?;
    let count = |key| table.read(key, |item| item.integer(1..=256));
    let rule = EndgameRule {
        material: table.read("material", Item::choice)?.unwrap_or(Material::LoneKing),
        min_pieces: count("min_pieces")?.unwrap_or(0),
        pieces: count("pieces")?,
        min_kings: count("min_kings")?.unwrap_or(0),
        long_diagonal: table.read("long_diagonal", Item::flag)?.unwrap_or(false),
        restart: table.read("restart", Item::flag)?.unwrap_or(false),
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
    if rule.long_diagonal && rule.material != Material::LoneKing {
        return Err(item
            .error("`long_diagonal` is about a lone king")
            .help("remove it, or set material = \"lone-king\""));
    }
    Ok(rule)
}

pub fn value(rule: &EndgameRule) -> Value {
    let count = |count: u32| (count > 0).then(|| count.into());
    let values: [Option<Value>; 7] = [
        (rule.material != Material::LoneKing).then(|| rule.material.name().into()),
        count(rule.min_pieces),
        rule.pieces.and_then(count),
        count(rule.min_kings),
        rule.long_diagonal.then(|| true.into()),
        rule.restart.then(|| true.into()),
        Some(rule.moves.into()),
    ];
    Value::Table(KEYS.iter().zip(values).filter_map(|(key, value)| Some((key.to_string(), value?))).collect::<Table>())
}

pub fn words(rule: &EndgameRule) -> String {
    let pieces = match (rule.min_pieces, rule.pieces) {
        (0, None) => "any pieces".to_owned(),
        (0, Some(most)) => format!("at most {}", counted(most.into(), "piece")),
        (least, None) => format!("{least} or more pieces"),
        (least, Some(most)) if least == most => counted(most.into(), "piece"),
        (least, Some(most)) => format!("{least} to {most} pieces"),
    };
    let kings = match (rule.min_kings, rule.material) {
        (0, Material::LoneKing) | (1, _) => " that include a king".to_owned(),
        (0, _) => String::new(),
        (kings, _) => format!(" that include {kings} kings"),
    };
    let material = match rule.material {
        Material::LoneKing if rule.long_diagonal => {
            format!("a lone king holding the long diagonal against {pieces}{kings}")
        }
        Material::LoneKing => format!("a lone king against {pieces}{kings}"),
        Material::BothKings => format!("{pieces}{kings} on the board, with a king on each side,"),
        Material::Any => format!("{pieces}{kings} on the board"),
    };
    match (rule.moves, rule.restart) {
        (0, _) => format!("{material} is a draw at once"),
        (moves, false) => format!("{material} is a draw after {} each", counted(moves.into(), "move")),
        (moves, true) => {
            format!("{material} is a draw after {} each with no capture or crowning", counted(moves.into(), "move"))
        }
    }
}
