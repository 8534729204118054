//! Whole games and a training run, pinned by digest. A change that alters a move fails here until its
//! version is raised and `tests/data/digests.csv` has rows for that version. Old rows are never edited.

use crate::sandbox::{Sandbox, tournament};

/// Boards of 64, 128 and 256 bits, under plain rules and under each rule that adds or removes moves.
const RULES: [(&str, &str); 11] = [
    ("international", "extends = 'international'"),
    ("english", "extends = 'english'"),
    ("russian", "extends = 'russian'"),
    ("frisian", "extends = 'frisian'"),
    ("turkish", "extends = 'turkish'"),
    ("antidraughts", "extends = 'antidraughts'"),
    ("huffing", "extends = 'giant-huffing'"),
    ("pool", "extends = 'giant-pool'"),
    ("long-run", "extends = 'english', kings.max_run = 20"),
    ("128-bits", "extends = 'canadian', board.rows = 2"),
    ("256-bits", "board = { size = [16, 9], rows = 1, grid = 'orthogonal' }, capture.huffing = true"),
];

const AGENTS: [(&str, &str); 8] = [
    ("random", "kind = 'random'"),
    ("greedy", "kind = 'greedy'"),
    ("alphabeta", "kind = 'alphabeta'; nodes = 1500"),
    ("by-depth", "kind = 'alphabeta'; depth = 2; eval = { centre = 9 }"),
    ("careless", "kind = 'alphabeta'; nodes = 100; oversight = 0.3"),
    ("mcts", "kind = 'mcts'; playouts = 8"),
    ("child", "kind = 'child'"),
    ("casual", "kind = 'casual'"),
];

/// FNV-1a.
fn digest(bytes: &[u8]) -> String {
    let hash = bytes
        .iter()
        .fold(0xcbf2_9ce4_8422_2325u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

fn assert_pinned(rows: &[String]) {
    let pinned: Vec<&str> = include_str!("../data/digests.csv").lines().collect();
    let cases: std::collections::HashSet<_> = pinned.iter().map(|row| row.rsplit_once(',').unwrap().0).collect();
    assert_eq!(cases.len(), pinned.len(), "one version has two digests");
    let changed: Vec<&str> = rows.iter().map(String::as_str).filter(|row| !pinned.contains(row)).collect();
    assert!(changed.is_empty(), "raise the version, then add these rows with it:\n{}", changed.join("\n"));
}

/// A row for each of `agents`, from its games against itself.
fn rows_of_games(sandbox: &Sandbox, (id, rules): (&str, &str), agents: &[(&str, &str)]) -> Vec<String> {
    let header = format!("variants = [{{ id = '{id}', {rules} }}]; games = 2; max_plies = 200; schedule = 'self-play'");
    sandbox.write("t.toml", tournament(&header, agents));
    sandbox.ok("run t.toml --out out --force");
    let (plan, journal) =
        (sandbox.read("out/run.toml").parse::<toml::Table>().unwrap(), sandbox.read("out/games.jsonl"));
    let games: Vec<serde_json::Value> = journal.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let row = |(agent, _): &(&str, &str)| {
        let own = games.iter().filter(|game| game["first"] == *agent);
        let moves: String = own.map(|game| format!("{} {}", game["moves"], game["termination"])).collect();
        format!("{agent},{id},{},{}", plan["agents_version"], digest(moves.as_bytes()))
    };
    agents.iter().map(row).collect()
}

#[test]
fn every_agent_plays_the_pinned_games() {
    assert_pinned(&RULES.map(|rules| rows_of_games(&Sandbox::new(), rules, &AGENTS)).concat());
}

#[test]
fn stored_weights_and_tables_give_the_pinned_games() {
    let sandbox = Sandbox::with("w.eval", include_bytes!("../frozen/format-1-runs/small-killer.eval"));
    let agents = [
        ("learned", "kind = 'alphabeta'; nodes = 500; weights = 'w.eval'"),
        ("tables", "kind = 'alphabeta'; nodes = 200; endgames = 3"),
    ];
    let rules = "board.size = 6, kings.landing = 'adjacent-after-king'";
    assert_pinned(&rows_of_games(&sandbox, ("small-killer", rules), &agents));
}

#[test]
fn networks_give_the_pinned_games() {
    let sandbox = Sandbox::with("w.eval", include_bytes!("../frozen/format-2/small.eval"));
    let agents = [
        ("network", "kind = 'alphabeta'; nodes = 30000; weights = 'w.eval'"),
        ("club", "kind = 'club'"),
        ("master", "kind = 'master'"),
    ];
    assert_pinned(&rows_of_games(&sandbox, ("small", "extends = 'brazilian', board.size = 6"), &agents));
}

/// `thai` has two rows of men where its relative has three, so it takes every step of an adaptation.
#[test]
fn shipped_and_adapted_evaluations_give_the_pinned_games() {
    let rules = [("nigerian", "extends = 'nigerian'"), ("thai", "extends = 'thai'")];
    assert_pinned(&rules.map(|rules| rows_of_games(&Sandbox::new(), rules, &[("club", "kind = 'club'")])).concat());
}

/// The version is that of the training cache, which ends the names of its files.
#[test]
fn training_gives_the_pinned_weights() {
    let sandbox = Sandbox::with("v.toml", "extends = 'brazilian'\nboard.size = 6");
    sandbox.ok("compare v.toml --against v.toml --train --train-games 1 --levels 2 --games 2");
    let cached = sandbox.files("reports/cache").into_keys().next().unwrap();
    let version = cached.file_stem().unwrap().to_str().unwrap().rsplit_once("-v").unwrap().1;
    sandbox.ok("train v.toml --games 300 --out w.eval");
    assert_pinned(&[format!("training,small,{version},{}", digest(&std::fs::read(sandbox.path("w.eval")).unwrap()))]);
}
