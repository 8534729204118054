//! Positions and moves as `board.js` takes them, so that the rules exist only in the engine.

use serde_json::{Value, json};

use crate::game::board::{Geometry, Position, Square, Wide, Word};
use crate::game::engine::{Engine, Move};
use crate::game::notation::{diagram, move_text};
use crate::support::text::listed;

pub fn layout(geometry: &Geometry) -> Value {
    let cells: Vec<(i32, i32)> = geometry.squares().iter().map(|&square| geometry.cell(square)).collect();
    json!({ "size": [geometry.width, geometry.height], "cells": cells })
}

pub fn numbers(geometry: &Geometry, squares: impl IntoIterator<Item = Square>) -> Vec<u16> {
    squares.into_iter().map(|square| geometry.number(square)).collect()
}

/// A position that no move led to.
pub fn still(geometry: &Geometry, position: &Position<Wide>) -> Value {
    let board: String = geometry.squares().iter().map(|&square| diagram::letter(position, square)).collect();
    json!({
        "board": board, "marks": numbers(geometry, position.marks.squares()),
        "path": [], "taken": [], "huffed": null, "returned": null, "move": "", "words": "",
    })
}

/// The position after the legal move `mv`.
pub fn after(engine: &Engine<Wide>, before: &Position<Wide>, mv: &Move<Wide>) -> Value {
    let geometry = engine.geometry();
    let (mut frame, text) = (still(geometry, &engine.play(before, mv)), move_text::text(engine, before, mv));
    if !mv.is_huff_alone() {
        frame["path"] = numbers(geometry, engine.route(before, mv)).into();
    }
    frame["taken"] = numbers(geometry, mv.victims().squares()).into();
    frame["huffed"] = mv.huffed.map(|square| geometry.number(square)).into();
    frame["returned"] = mv.returned.map(|square| geometry.number(square)).into();
    frame["words"] = format!("{}.", words(engine, before, mv)).into();
    frame["move"] = text.into();
    frame
}

fn words(engine: &Engine<Wide>, before: &Position<Wide>, mv: &Move<Wide>) -> String {
    let geometry = engine.geometry();
    let piece = |square: Square| if before.kings.has(square) { "king" } else { "man" };
    let (from, to) = (geometry.number(mv.from), geometry.number(mv.to));
    let movement = match &numbers(geometry, mv.victims().squares())[..] {
        [] => format!("moves a {} from {from} to {to}", piece(mv.from)),
        victims => {
            format!("captures on {} with the {} from {from}, landing on {to}", listed(victims, "and"), piece(mv.from))
        }
    };
    let deeds = [
        mv.huffed
            .map(|square| format!("huffs the {} on {} for missing a capture", piece(square), geometry.number(square))),
        (!mv.is_huff_alone()).then_some(movement),
        engine.crowns(before, mv).then(|| "crowns it".into()),
        mv.returned.map(|square| format!("gives a man back on {}", geometry.number(square))),
        mv.marks.any().then(|| "misses a capture".into()),
    ];
    format!("{} {}", before.turn.title(), listed(deeds.into_iter().flatten(), "and"))
}
