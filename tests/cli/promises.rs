//! What was stored with a release opens whole in every later one, and the README's commands work.
//! The files under `tests/frozen` are never edited: a new format gets a new folder beside them.

use std::path::Path;

use crate::sandbox::{Sandbox, contains_all};

pub fn thawed(format: &str) -> Sandbox {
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

/// `commands.txt` has the commands that wrote these folders. Each finds its run finished, and keeps every figure of its
/// tables. Only failed fits are gone, and verdicts now allow for any number of looks.
#[test]
fn every_kind_of_format_1_run_is_taken_up_and_gives_the_same_figures() {
    let sandbox = thawed("format-1-runs");
    let trained = sandbox.read("commands.txt").lines().find(|line| line.contains("--train")).unwrap().to_owned();
    sandbox.refuses(&trained, &["no longer in the cache"]);
    thawed("format-1-runs").ok("report trained");
    for (name, bytes) in thawed("format-1-cache").files(".") {
        sandbox.write(&format!("reports/cache/{}", name.display()), bytes);
    }
    for command in sandbox.read("commands.txt").lines() {
        let folder = command.rsplit(' ').next().unwrap();
        let stored = sandbox.files(folder);
        contains_all(&sandbox.exits(0, command).1, &["already has"]);
        let now = sandbox.files(folder);
        for (name, bytes) in stored {
            let (then, now) = (String::from_utf8(bytes).unwrap(), String::from_utf8_lossy(&now[&name]));
            let is_kept = match name.file_name().unwrap().to_str().unwrap() {
                table @ ("metrics.csv" | "differences.csv") => {
                    let figures = then.lines().filter(|line| !line.contains(",king_value,"));
                    let columns = if table == "metrics.csv" { 7 } else { 5 };
                    figures
                        .map(|line| line.split(',').take(columns).collect::<Vec<_>>().join(","))
                        .all(|then| now.contains(&then))
                }
                _ => {
                    then.lines().count() == now.lines().count()
                        && now.lines().zip(then.lines()).all(|(now, then)| now.starts_with(then))
                }
            };
            assert!(is_kept, "{folder}/{}", name.display());
        }
    }
}

#[test]
fn format_1_shards_merge_and_runs_extend_as_if_new() {
    let sandbox = thawed("format-1-runs");
    sandbox.ok("merge shard-1 shard-2 --out merged");
    sandbox.ok("run shards.toml --out whole");
    sandbox.assert_same_files("merged", "whole");
    for out in ["series", "fresh"] {
        sandbox.ok(&format!("run series.toml --series 5 --out {out}"));
    }
    sandbox.assert_same_files("series", "fresh");
}

#[test]
fn a_format_1_sweep_gains_games_and_players_by_its_own_method() {
    let sandbox = thawed("format-1-runs");
    let (command, stored) = (
        "sweep english --set board.size=6 --vary kings.flying=true,false --out sweep",
        sandbox.read("sweep/games.jsonl"),
    );
    sandbox.ok(&format!("{command} --levels 20 --games 8"));
    sandbox.ok(&format!("{command} --players child --games 4"));
    let journal = sandbox.read("sweep/games.jsonl");
    assert!(journal.starts_with(&stored) && journal.lines().count() == 3 * stored.lines().count());
    assert!(!journal.contains("opening_choices"));
}

#[test]
fn what_was_stored_before_a_built_in_was_corrected_still_plays() {
    let sandbox = thawed("format-1-runs");
    contains_all(
        &sandbox.exits(0, "run killer.toml --games 6 --out killer").1,
        &["have been corrected", "keeps the old"],
    );
    assert_eq!(sandbox.rows("killer/games.csv").len(), 6);
    assert!(sandbox.read("killer/run.toml").contains("moves = 16"));
    sandbox.ok("run killer.toml --out fresh");
    assert!(!sandbox.read("fresh/run.toml").contains("moves = 16"));
    contains_all(&sandbox.fed("play killer --weights killer.eval --nodes 50 --side black", ""), &["White plays"]);
}

#[test]
fn format_2_variants_and_saved_games_keep_their_rules() {
    let sandbox = thawed("format-2-runs");
    contains_all(&sandbox.ok("diff variant.toml every-switch.toml"), &["the same rules"]);
    assert_eq!(sandbox.ok("perft variant.toml 5"), sandbox.read("perft-5.txt"));
    contains_all(&sandbox.ok("replay saved.pdn"), &["by the Rules tag", "1 legal"]);
    sandbox.ok("check design/design-1.toml handicap/handicap.toml");
}

/// Runs `commands`, after which every stored file of `folder` is as it was, but for further columns.
fn assert_kept(sandbox: &Sandbox, folder: &str, commands: impl FnOnce()) {
    let stored = sandbox.files(folder);
    commands();
    for (name, bytes) in stored {
        let (then, now) = (String::from_utf8(bytes).unwrap(), sandbox.read(&format!("{folder}/{}", name.display())));
        assert_eq!(then.lines().count(), now.lines().count(), "{folder}/{}", name.display());
        now.lines().zip(then.lines()).for_each(|(now, then)| assert!(now.starts_with(then), "{now}\n{then}"));
    }
}

/// `commands.txt` has the commands that wrote most of these folders. The others had a time limit, or are a design.
#[test]
fn every_kind_of_format_2_folder_is_taken_up_and_gives_the_same_figures() {
    let sandbox = thawed("format-2-runs");
    let commands = sandbox.read("commands.txt");
    for folder in ["seats", "long", "grown", "trained", "sweep", "shard-1", "shard-2"] {
        assert_kept(&sandbox, folder, || {
            let last = commands.lines().rfind(|command| command.ends_with(folder)).unwrap();
            contains_all(&sandbox.exits(0, last).1, &["already has"]);
        });
    }
    for folder in ["timed", "design", "handicap"] {
        assert_kept(&sandbox, folder, || drop(sandbox.ok(&format!("report {folder}"))));
    }
}

#[test]
fn format_2_shards_merge_and_a_stopped_design_goes_on() {
    let sandbox = thawed("format-2-runs");
    sandbox.ok("merge shard-1 shard-2 --out merged");
    sandbox.ok("compare small.toml --set kings.flying=true --against small.toml --players child --games 8 --out whole");
    sandbox.assert_same_files("merged", "whole");

    let journal = "design/stages/02-confirm/games.jsonl";
    assert_kept(&sandbox, "design", || {
        sandbox.write(journal, sandbox.read(journal).split_inclusive('\n').take(2000).collect::<String>());
        sandbox.ok(
            "design small.toml --set board.size=4 --want plies<5 --players child --allow win.min_pieces --out design",
        );
    });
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
