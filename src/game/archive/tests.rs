//! PDN round trips under random rules, and the reader on mangled text.

use super::*;
use crate::game::board::Wide;
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::notation::{move_text, pdn};
use crate::game::rules::{Role, differences};
use crate::support::rng::{Rng, Seed};

fn random_variant(rng: &mut Rng) -> Variant {
    let choices: [(&str, &[&str]); 18] = [
        ("board.size", &["4", "[5,6]", "7", "8", "[12,6]"]),
        ("board.grid", &["diagonal", "diagonal", "orthogonal"]),
        ("board.long_diagonal", &["left", "right"]),
        ("board.first", &["white", "black"]),
        ("men.capture_backward", &["true", "false"]),
        ("kings.flying", &["true", "false"]),
        ("kings.landing", &["any", "continuing", "adjacent"]),
        ("capture.huffing", &["true", "false"]),
        ("capture.maximum", &["true", "false"]),
        ("capture.prefer", &["[]", "[earliest-king]"]),
        ("capture.removal", &["end", "immediate"]),
        ("capture.orthogonal", &["true", "false"]),
        ("crowning.mid_chain", &["pass", "stop", "continue"]),
        ("men.steps", &["[diagonal]", "[diagonal, forward, sideways]"]),
        ("men.line_moves", &["true", "false"]),
        ("kings.steps", &["[diagonal]", "[diagonal, straight]"]),
        ("kings.captures", &["[diagonal]", "[straight]"]),
        ("crowning.pool", &["true", "false"]),
    ];
    let overrides = choices.map(|(key, values)| format!("{key}={}", values[rng.below(values.len())]));
    Variant::built_in("russian").unwrap().with_overrides(&overrides).unwrap()
}

/// A random game from a few plies in, as moves and as PDN.
fn random_game(variant: &Variant, rng: &mut Rng) -> (Vec<Move<Wide>>, String) {
    let (engine, mut scratch) = (Engine::<Wide>::new(&variant.rules), MoveList::default());
    let (mut position, mut start) = (variant.rules.start(), variant.rules.start());
    let (mut moves, mut texts, mut losses, skipped) = (Vec::new(), Vec::new(), Vec::new(), rng.below(3));
    for ply in 0..120 {
        let Some(mv) = engine.pick(crate::game::engine::General, &position, rng, &mut scratch) else { break };
        moves.push(mv);
        texts.push(move_text::text(&engine, &position, &mv));
        let next = engine.play(&position, &mv);
        losses.push(position.enemy.count_ones() as i16 - next.own.count_ones() as i16);
        position = next;
        if ply < skipped {
            (start, moves, texts, losses) = (position, Vec::new(), Vec::new(), Vec::new());
        }
    }
    assert_eq!(move_text::losses(&texts.join(" ")), losses);
    let mut writer = pdn::Writer::default();
    Style::of(variant).write(&mut writer, Some(&start.fen(engine.geometry())), &texts.join(" "), &[], None);
    (moves, writer.into_text())
}

fn entries(bytes: &[u8]) -> Vec<Entry> {
    let mut entries = Vec::new();
    let keep = |entry| {
        entries.push(entry);
        Ok(())
    };
    file::read_from(bytes, "games", None, None, keep).unwrap();
    entries
}

#[test]
fn random_games_under_random_rules_read_back() {
    let mut rng = Seed(1).rng();
    for _ in 0..200 {
        let variant = random_variant(&mut rng);
        let (moves, text) = random_game(&variant, &mut rng);
        let [entry] = &entries(text.as_bytes())[..] else { panic!("{text}") };
        assert_eq!(entry.warnings, [], "{text}");
        assert_eq!(
            entry.reading.as_ref().unwrap().variant.to_listed_table()["draw"],
            variant.to_listed_table()["draw"]
        );
        assert_eq!(entry.checked.as_ref().map(|game| &game.moves).ok(), Some(&moves), "{:?}\n{text}", entry.checked);
    }
}

#[test]
fn every_built_in_reads_back_as_itself() {
    let (mut rng, mut typed) = (Seed(3).rng(), Vec::new());
    for id in VARIANTS.ids() {
        let variant = Variant::built_in(id).unwrap();
        let (moves, text) = random_game(&variant, &mut rng);
        let read = |text: &str| {
            let [entry] = &entries(text.as_bytes())[..] else { panic!("{text}") };
            assert_eq!(entry.warnings, [], "{text}");
            assert_eq!(entry.checked.as_ref().map(|game| &game.moves).ok(), Some(&moves), "{text}");
            entry.reading.as_ref().unwrap().variant.clone()
        };
        let is_same = |found: Variant| found.id == id && differences(&found.rules, &variant.rules).is_empty();
        let own_tag = format!("[Variant \"{id}\"]\n");
        assert!(text.contains(&own_tag) && is_same(read(&text)), "{text}");
        if !text.contains("[GameType") {
            assert!(is_same(read(&text.replace(&own_tag, &format!("[Variant \"{}\"]\n", variant.name)))), "{text}");
            continue;
        }
        typed.push(id);
        let standard = read(&text.replace(&own_tag, ""));
        // The standard's tags give the start as a position, and have no way to give draw rules.
        let roles: Vec<Role> =
            differences(&standard.rules, &variant.rules).iter().map(|change| change.switch.role()).collect();
        match id {
            "frysk" => assert_eq!((standard.id(), roles), ("frisian", vec![Role::Start])),
            "lounge-english" => assert_eq!((standard.id(), roles), ("english", vec![Role::Draws])),
            _ => assert!(is_same(standard), "{text}"),
        }
    }
    assert_eq!(typed.len(), 21, "{typed:?}");
}

#[test]
fn a_mangled_game_never_takes_the_next_one_with_it() {
    let mut rng = Seed(2).rng();
    let next = b"\n\n[GameType \"21\"]\n1. 11-15 *\n";
    for _ in 0..200 {
        let mut bytes = random_game(&random_variant(&mut rng), &mut rng).1.into_bytes();
        for _ in 0..4 {
            let (place, junk) = (rng.below(bytes.len()), b"[]{}()\"\\$%;.-x^@/:\n\xff\xd00");
            bytes[place] = junk[rng.below(junk.len())];
        }
        let entries = entries(&[&bytes[..], next].concat());
        assert!(
            entries.last().unwrap().checked.as_ref().is_ok_and(|game| game.moves.len() == 1),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}
