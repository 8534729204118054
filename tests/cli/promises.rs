//! What was stored with a release opens whole in every later one, and the README's commands work.
//! The files under `tests/frozen` are never edited: a new format gets a new folder beside them.

use std::collections::BTreeMap;
use std::path::Path;

use crate::sandbox::{Row, Sandbox, contains_all, number};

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

/// The last command of `commands.txt` for each folder that they wrote.
fn commands(sandbox: &Sandbox) -> BTreeMap<String, String> {
    let lines = sandbox.read("commands.txt");
    lines.lines().map(|command| (command.rsplit(' ').next().unwrap().to_owned(), command.to_owned())).collect()
}

/// Only failed fits are gone. Intervals and verdicts follow today's methods.
#[test]
fn every_kind_of_format_1_run_gives_the_same_figures() {
    let sandbox = thawed("format-1-runs");
    for folder in commands(&sandbox).keys() {
        let stored = sandbox.files(folder);
        sandbox.ok(&format!("report {folder}"));
        let now = sandbox.files(folder);
        for (name, bytes) in stored {
            let (then, now) = (String::from_utf8(bytes).unwrap(), String::from_utf8_lossy(&now[&name]));
            let is_kept = match name.file_name().unwrap().to_str().unwrap() {
                table @ ("metrics.csv" | "differences.csv") => {
                    // That point of the sweep is the baseline itself, and so its differences are now exactly zero.
                    let is_noise = |line: &str| table == "differences.csv" && line.starts_with("kings.flying=false,");
                    let figures = then.lines().filter(|line| !line.contains(",king_value,") && !is_noise(line));
                    let columns = if table == "metrics.csv" { 4 } else { 5 };
                    figures
                        .map(|line| line.split(',').take(columns).collect::<Vec<_>>().join(","))
                        .all(|then| now.contains(&then))
                }
                // In an exact tie, the smaller change now comes first.
                "sweep.csv" => then.lines().all(|line| now.contains(line.split_once(',').unwrap().1)),
                _ => {
                    then.lines().count() == now.lines().count()
                        && now.lines().zip(then.lines()).all(|(now, then)| now.starts_with(then))
                }
            };
            assert!(is_kept, "{folder}/{}", name.display());
        }
    }
    let long = thawed("format-1-long-run");
    contains_all(&long.ok("export long --out plies.csv"), &["of 8 games"]);
}

#[test]
fn an_earlier_run_does_not_go_on_and_is_left_as_it_was() {
    for format in ["format-1-runs", "format-2-runs"] {
        let sandbox = thawed(format);
        for (folder, command) in commands(&sandbox) {
            let mut stored = sandbox.files(&folder);
            sandbox.refuses(&command, &["cannot go on", "`report` still reads it", "--out"]);
            stored.insert(".lock".into(), Vec::new());
            assert!(sandbox.files(&folder).iter().all(|(name, bytes)| stored.get(name) == Some(bytes)), "{command}");
            sandbox.ok(&format!("{command} --force"));
            assert!(!sandbox.path(&folder).join("confirmation").exists());
        }
    }
}

#[test]
fn an_earlier_design_or_handicap_is_exported_whole_and_replaced_only_by_force() {
    let sandbox = thawed("format-2-runs");
    for folder in ["design", "handicap"] {
        let journals = sandbox.files(folder).into_iter().filter(|(name, _)| name.ends_with("games.jsonl"));
        let games: usize = journals.map(|(_, bytes)| bytes.iter().filter(|&&byte| byte == b'\n').count()).sum();
        sandbox.ok(&format!("export {folder} --out {folder}.csv"));
        assert_eq!(sandbox.rows(&format!("{folder}.csv")).iter().filter(|ply| ply["ply"] == "1").count(), games);
        let command = format!("compare small.toml --against small.toml --levels 9 --games 2 --out {folder}");
        sandbox.refuses(&command, &["cannot go on", "--force"]);
        sandbox.ok(&format!("{command} --force"));
        assert!(["stages", "brief.toml"].iter().all(|name| !sandbox.path(folder).join(name).exists()));
    }
}

#[test]
fn a_tournament_file_cannot_select_a_retired_method() {
    let file = "variants = ['english', 'russian']\n[compare]\nlevels = [9]\n";
    Sandbox::with("t.toml", format!("{file}subjects = 1")).refuses("check t.toml", &["unknown key", "subjects"]);
    let schema: serde_json::Value = serde_json::from_str(&Sandbox::new().ok("schema tournament")).unwrap();
    assert!(schema["properties"]["compare"]["properties"]["weights"].is_object());
}

#[test]
fn earlier_shards_merge_into_a_folder_with_all_their_games() {
    for format in ["format-1-runs", "format-2-runs", "format-3-runs"] {
        let sandbox = thawed(format);
        sandbox.refuses("merge shard-1 --out merged", &["missing shard 2/2"]);
        sandbox.ok("merge shard-1 shard-2 --out merged");
        let mut games = [sandbox.rows("shard-1/games.csv"), sandbox.rows("shard-2/games.csv")].concat();
        games.sort_by_key(|game| number(game, "game") as u64);
        assert_eq!(sandbox.rows("merged/games.csv"), games);
        let merged = sandbox.files("merged");
        sandbox.ok("report merged");
        assert!(sandbox.files("merged") == merged);
    }
}

#[test]
fn weights_from_before_a_built_in_was_corrected_still_play() {
    let sandbox = thawed("format-1-runs");
    contains_all(&sandbox.fed("play killer --weights killer.eval --nodes 50 --side black", ""), &["White plays"]);
}

#[test]
fn files_that_may_have_been_edited_before_there_was_a_ledger_are_kept() {
    let sandbox = thawed("format-2-runs");
    ["design/design-1.toml", "design/designs.csv"].iter().for_each(|name| sandbox.write(name, "# Mine."));
    sandbox.ok("report design");
    assert_eq!([sandbox.read("design/design-1.toml"), sandbox.read("design/previous/designs.csv")], ["# Mine."; 2]);
    assert_eq!(sandbox.rows("design/designs.csv").len(), 1);
}

#[test]
fn format_2_variants_and_saved_games_keep_their_rules() {
    let sandbox = thawed("format-2-runs");
    contains_all(&sandbox.ok("diff variant.toml every-switch.toml"), &["the same rules"]);
    assert_eq!(sandbox.ok("perft variant.toml 5"), sandbox.read("perft-5.txt"));
    contains_all(&sandbox.ok("replay saved.pdn"), &["by the Rules tag", "1 legal"]);
    sandbox.ok("check design/design-1.toml handicap/handicap.toml");
}

/// Runs `commands`, after which every stored file of `folder` is as it was, but for further columns and for intervals.
fn assert_kept(sandbox: &Sandbox, folder: &str, commands: impl FnOnce()) {
    let mut stored = sandbox.files(folder);
    stored.remove(Path::new(".written"));
    commands();
    for (name, bytes) in stored {
        let (then, now) = (String::from_utf8(bytes).unwrap(), sandbox.read(&format!("{folder}/{}", name.display())));
        // The comments of a variant file are the report's words.
        let [then, now] = [then, now]
            .map(|text| text.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect::<String>());
        assert_eq!(then.lines().count(), now.lines().count(), "{folder}/{}", name.display());
        // An interval follows today's methods, and so does the verdict that rests on it.
        let is_method = |column: &str| {
            ["low", "high", "needed", "verdict", "reverse", "reverses", "clear", "notable"]
                .iter()
                .any(|end| column.ends_with(end))
        };
        let table = name.to_str().unwrap();
        if ["metrics.csv", "differences.csv", "attribution.csv", "interactions.csv"].contains(&table) {
            let rows = csv::Reader::from_reader(then.as_bytes()).into_deserialize::<Row>().map(Result::unwrap);
            for (then, now) in rows.zip(sandbox.rows(&format!("{folder}/{table}"))) {
                assert!(
                    then.iter().all(|(column, cell)| is_method(column) || now[column] == *cell),
                    "{now:?}\n{then:?}"
                );
            }
            continue;
        }
        now.lines().zip(then.lines()).for_each(|(now, then)| assert!(now.starts_with(then), "{now}\n{then}"));
    }
}

#[test]
fn every_kind_of_format_2_folder_gives_the_same_figures() {
    let sandbox = thawed("format-2-runs");
    for folder in commands(&sandbox).keys().map(String::as_str).chain(["timed", "design", "handicap"]) {
        assert_kept(&sandbox, folder, || drop(sandbox.ok(&format!("report {folder}"))));
    }
}

#[test]
fn every_kind_of_format_3_folder_gives_the_same_figures() {
    ["format-3-runs", "format-3-tournaments"].map(thawed).iter().for_each(assert_tables_come_back);
    thawed("format-3-tournaments").ok("check swiss.toml knockout.toml gauntlet.toml");
}

#[test]
fn a_fitted_player_still_plays_and_its_comparison_gives_the_same_figures() {
    let sandbox = thawed("format-3-players");
    assert_tables_come_back(&sandbox);
    contains_all(&sandbox.fed("play english --agent fitted.toml --side white", ""), &["Black plays"]);
}

#[test]
fn a_perfect_players_games_and_stored_books_still_open() {
    let sandbox = thawed("format-3-proofs");
    assert_tables_come_back(&sandbox);
    for book in ["pdn", "fen"] {
        sandbox.ok(&format!("run book-{book}.toml --out {book}"));
        assert_eq!(sandbox.rows(&format!("{book}/games.csv")).len(), 6);
    }
}

fn assert_tables_come_back(sandbox: &Sandbox) {
    for folder in commands(sandbox).keys() {
        // Otherwise a report that wrote nothing would pass.
        let tables =
            sandbox.files(folder).into_keys().filter(|name| name.extension().is_some_and(|kind| kind == "csv"));
        let tables: Vec<_> = tables.map(|name| sandbox.path(folder).join(name)).collect();
        assert_kept(sandbox, folder, || {
            tables.iter().for_each(|table| std::fs::remove_file(table).unwrap());
            sandbox.ok(&format!("report {folder}"));
        });
    }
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
