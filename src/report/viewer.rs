//! The page's game viewer. It is given every position, so the rules exist only in the engine.

use serde_json::{Value, json};

use super::page::Page;
use crate::game::board::{Position, Square, Wide, Word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::notation::diagram;
use crate::lab::analysis::{Outcomes, replay};
use crate::lab::play::{Record, Winner};
use crate::support::error::Result;
use crate::support::text::{printable, shortened};

/// Enough for every built-in, without making the page of a large sweep heavy.
const MAX_VARIANTS: usize = 32;
const MAX_PLIES: u32 = 2000;

/// Adds a section that steps through the telling games of `variants`, if they have any.
pub fn add<'a>(page: &mut Page, variants: impl IntoIterator<Item = (&'a Variant, &'a Outcomes)>) -> Result<()> {
    let mut games = Vec::new();
    for (variant, outcomes) in variants.into_iter().take(MAX_VARIANTS) {
        let engine = Engine::<Wide>::new(&variant.rules);
        for highlight in outcomes.highlights.iter().filter(|highlight| highlight.record.plies <= MAX_PLIES) {
            games.push(game(&engine, &highlight.title, &highlight.record)?);
        }
    }
    if !games.is_empty() {
        // Nothing in a name can close the script element once every `<` is an escape.
        let data =
            Value::from(games).to_string().replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
        page.heading("Watch some games");
        page.markup(format!(
            "{}<script type=\"application/json\" id=\"games\">{data}</script>\n<script>\n{}</script>",
            include_str!("viewer.html"),
            include_str!("viewer.js")
        ));
    }
    Ok(())
}

fn game(engine: &Engine<Wide>, title: &str, record: &Record) -> Result<Value> {
    let geometry = engine.geometry();
    let numbers = |squares: &mut dyn Iterator<Item = Square>| -> Vec<u16> {
        squares.map(|square| geometry.number(square)).collect()
    };
    let board = |position: &Position<Wide>| -> String {
        geometry.squares().iter().map(|&square| diagram::letter(position, square)).collect()
    };
    let (mut plies, mut texts) = (Vec::new(), record.moves.split(' '));
    let history = replay(engine, record, |history, _, mv| {
        let (before, after) = (history.position(), engine.play(history.position(), mv));
        plies.push(json!({
            "move": texts.next(),
            "board": board(&after),
            "path": numbers(&mut engine.route(before, mv).into_iter().chain(mv.returned)),
            "taken": numbers(&mut mv.taken.squares()),
        }));
        Ok(())
    })?;
    let first = history.position_at(0).turn;
    let name = |name: &str| shortened(&printable(name), 40);
    let result = match record.winner {
        Winner::Draw => "Drawn".to_owned(),
        winner => format!("{} wins", if winner == Winner::First { first } else { !first }.title()),
    };
    Ok(json!({
        "title": format!("{}: {title}", name(&record.variant)),
        "players": format!("Game {}. {}: {}. {}: {}.", record.game, first.title(), name(&record.first), (!first).title(), name(&record.second)),
        "result": format!("{result} ({}).", record.termination),
        "size": [geometry.width, geometry.height],
        "cells": geometry.squares().iter().map(|&square| geometry.cell(square)).collect::<Vec<_>>(),
        "start": board(history.position_at(0)),
        "plies": plies,
    }))
}
