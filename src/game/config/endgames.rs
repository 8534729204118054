//! `draw.endgames` in TOML.

use super::item::Item;
use crate::game::rules::{EndgameRule, MAX_DRAW_MOVES, MAX_ENDGAME_RULES, Material};
use crate::support::error::Result;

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
    table.allow(&EndgameRule::KEYS, &[])?;
    let count = |key| table.read(key, |item| item.integer(1..=256));
    let rule = EndgameRule {
        material: table.read("material", Item::choice)?.unwrap_or(Material::LoneKing),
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
