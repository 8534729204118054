//! What was stored with a release opens whole in every later one, and the README's commands work.
//! The files under `tests/frozen` are never edited: a new format gets a new folder beside them.

use std::path::Path;

use crate::sandbox::{Sandbox, contains_all};

fn thawed(format: &str) -> Sandbox {
    fn copy(from: &Path, name: &str, sandbox: &Sandbox) {
        for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
            let name = format!("{name}/{}", entry.file_name().to_str().unwrap());
            match entry.path() {
                folder if folder.is_dir() => copy(&folder, &name, sandbox),
                file => sandbox.write(&name, std::fs::read(file).unwrap()),
            }
        }
    }
    let sandbox = Sandbox::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen").join(format), ".", &sandbox);
    sandbox
}

#[test]
fn format_1_folders_give_the_same_games_and_keep_their_columns() {
    let sandbox = thawed("format-1");
    for (folder, tables) in [
        ("run", &["standings", "pairings", "variants"][..]),
        ("comparison", &["metrics", "differences", "attribution"]),
    ] {
        let (games, header) = (format!("{folder}/games.csv"), |table| {
            sandbox.read(&format!("{folder}/{table}.csv")).lines().next().unwrap().to_owned()
        });
        let (stored, headers) = (sandbox.read(&games), tables.iter().map(header).collect::<Vec<_>>());
        sandbox.ok(&format!("report {folder}"));
        assert_eq!(sandbox.read(&games).lines().count(), stored.lines().count());
        assert!(sandbox.read(&games).lines().zip(stored.lines()).all(|(now, then)| now.starts_with(then)));
        assert!(tables.iter().map(header).zip(headers).all(|(now, then)| now.starts_with(&then)));
    }
}

#[test]
fn format_1_variants_tournaments_and_weights_still_play() {
    let sandbox = thawed("format-1");
    contains_all(&sandbox.ok("diff variant.toml every-switch.toml"), &["the same rules"]);
    assert_eq!(sandbox.ok("perft variant.toml 8"), sandbox.read("perft-8.txt"));
    sandbox.ok("run tournament.toml --out fresh");
    assert_eq!(sandbox.rows("fresh/games.csv").len(), sandbox.rows("run/games.csv").len());
}

/// Each is cut down to two games, and run from a copy of the repository's tournaments.
#[test]
fn the_readmes_commands_run() {
    let sandbox = Sandbox::with("tournaments/house-rules.toml", include_str!("../../tournaments/house-rules.toml"));
    let commands: Vec<&str> = include_str!("../../README.md")
        .lines()
        .filter_map(|line| line.strip_prefix("cargo run --release -- "))
        .collect();
    assert!(commands.len() >= 2);
    for command in commands {
        contains_all(&sandbox.ok(&format!("{} --games 2", command.split('#').next().unwrap().trim())), &["Report: "]);
    }
}
