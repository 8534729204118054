//! A command deletes or replaces only what it wrote, and only once the new work is sure to start.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use crate::sandbox::{GREEDY, RANDOM, SEARCHER, Sandbox, contains_all, tournament, wait_until};

fn sandbox() -> Sandbox {
    Sandbox::with("t.toml", tournament("variants = ['english']; games = 4", &[RANDOM, GREEDY]))
}

fn spawn(sandbox: &Sandbox, line: &str) -> Child {
    sandbox.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn force_leaves_what_no_run_wrote() {
    let sandbox = sandbox();
    let mine = ["mine/charts/2024/fig.xlsx", "mine/confirmation/letter.txt", "mine/sweep.csv", "mine/games.csv.part"];
    mine.iter().for_each(|name| sandbox.write(name, "precious"));
    for seed in [1, 2] {
        sandbox.ok(&format!("run t.toml --out mine --force --seed {seed}"));
    }
    sandbox.refuses("sweep english --vary board.size=6,8 --out mine --force", &["sweep.csv"]);
    assert!(mine.iter().all(|name| sandbox.read(name) == "precious"));

    for name in ["games.csv", "games.jsonl", "charts", "charts/ratings.png"] {
        let sandbox = self::sandbox();
        sandbox.write(&format!("out/{name}"), "precious");
        sandbox.refuses("run t.toml --out out --force", &[name]);
        assert_eq!(sandbox.files("out").into_values().collect::<Vec<_>>(), [b"precious"]);
    }
}

#[test]
fn force_does_not_replace_its_own_input() {
    let text = sandbox().read("t.toml");
    let sandbox = Sandbox::with("run.toml", &text);
    sandbox.refuses("run run.toml --out . --force", &["run.toml"]);
    assert_eq!(sandbox.read("run.toml"), text);
}

#[test]
fn force_leaves_nothing_of_any_kind_of_run() {
    let sandbox = sandbox();
    sandbox.write("series.toml", tournament("variants = ['english']; best_of = 3", &[RANDOM, GREEDY]));
    sandbox.write("alone.toml", tournament("variants = ['english']; games = 2; schedule = 'self-play'", &[RANDOM]));
    sandbox.ok("run alone.toml --out fresh");
    for command in [
        "run series.toml",
        "compare giant giant-flying-kings --against english --set draw.repetitions=2 --levels 9 --games 4 --attribute --endgames 2",
        "sweep english --vary board.size=6,8 --levels 9 --games 2",
    ] {
        sandbox.ok(&format!("{command} --out used --force"));
        sandbox.ok("run alone.toml --out used --force");
        sandbox.assert_same_files("fresh", "used");
    }
}

#[test]
fn a_run_that_cannot_start_changes_nothing() {
    let sandbox = sandbox();
    sandbox.ok("run t.toml --out out");
    let before = sandbox.files("out");
    sandbox.write(
        "typo.toml",
        tournament("variants = ['english']", &[RANDOM, ("e", "kind = 'hub'; command = ['./nope']")]),
    );
    sandbox.refuses("run typo.toml --out out --force", &["nope"]);
    assert!(sandbox.files("out") == before);
}

#[test]
fn an_edited_plan_does_not_relabel_games() {
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english']; games = 2", &[RANDOM, SEARCHER]));
    sandbox.ok("run t.toml --out out");
    let stored = sandbox.read("out/run.toml");
    sandbox.write("out/run.toml", stored.replace('\n', "\r\n") + "# A note.\r\n");
    sandbox.ok("report out");

    sandbox.write("out/run.toml", stored.replace("nodes = 100", "nodes = 900"));
    sandbox.write("t.toml", sandbox.read("t.toml").replace("nodes = 100", "nodes = 900"));
    for command in ["report out", "run t.toml --out out --games 4", "merge out --out merged"] {
        sandbox.refuses(command, &["run.toml has been edited"]);
    }
    sandbox.ok("run t.toml --out out --force");
}

#[cfg(unix)]
#[test]
fn a_run_whose_folder_was_replaced_leaves_the_new_one_alone() {
    let sandbox = sandbox();
    sandbox.write("long.toml", tournament("variants = ['english']; games = 100000", &[RANDOM, SEARCHER]));
    let first = spawn(&sandbox, "run long.toml --out out");
    wait_until(|| sandbox.size("out/games.jsonl") > 0);
    crate::sandbox::signal(&first, "STOP");
    fs::remove_dir_all(sandbox.path("out")).unwrap();
    sandbox.ok("run t.toml --out out");
    let second = sandbox.files("out");
    crate::sandbox::signal(&first, "CONT");
    let output = first.wait_with_output().unwrap();
    contains_all(&String::from_utf8_lossy(&output.stderr), &["moved, replaced or deleted"]);
    assert!(output.status.code() == Some(1) && sandbox.files("out") == second);
}

#[cfg(unix)]
#[test]
fn a_hang_up_stops_a_run_unless_it_is_ignored() {
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english']; games = 100000", &[RANDOM, SEARCHER]));
    for (trap, out) in [("trap '' HUP;", "ignored"), ("", "heard")] {
        let script = format!("{trap} exec \"$0\" run t.toml --out {out} -q >/dev/null");
        let mut shell = std::process::Command::new("sh");
        let mut run = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_draughtslab")])
            .current_dir(sandbox.path(""))
            .spawn()
            .unwrap();
        let size = || sandbox.size(&format!("{out}/games.jsonl"));
        wait_until(|| size() > 0);
        crate::sandbox::signal(&run, "HUP");
        if !trap.is_empty() {
            let before = size();
            wait_until(|| size() > before + 200_000);
        }
        // The tests may themselves be running under nohup.
        if !trap.is_empty() || hang_ups_are_ignored() {
            crate::sandbox::signal(&run, "TERM");
        }
        assert_eq!(run.wait().unwrap().code(), Some(130));
    }
}

#[cfg(unix)]
fn hang_ups_are_ignored() -> bool {
    std::process::Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success()
}

#[test]
fn training_replaces_only_its_own_files_and_only_when_asked() {
    let sandbox = Sandbox::with("v.toml", "board.size = 4");
    sandbox.refuses("train v.toml --games 1 --out v.toml --force", &["did not write it"]);
    for name in ["w.curve.csv", "w.curve.png"] {
        sandbox.write(name, "precious");
        sandbox.refuses("train v.toml --games 1 --out w --force", &[name]);
        fs::remove_file(sandbox.path(name)).unwrap();
    }
    sandbox.ok("train v.toml --games 1 --out w");
    fs::remove_file(sandbox.path("w")).unwrap();
    sandbox.refuses("train v.toml --games 1 --out w", &["w.curve.csv exists already"]);
    sandbox.ok("train v.toml --games 1 --out w --force");
}

#[cfg(unix)]
#[test]
fn interrupted_training_keeps_the_finished_weights() {
    let sandbox = Sandbox::new();
    sandbox.ok("train english --games 20 --out w/w.eval");
    let before = sandbox.files("w");
    // A draft exists a moment before it is locked, but an old one is emptied only under the lock.
    let draft = "w/.w.eval.draughtslab.part";
    sandbox.write(draft, "left by a killed training");
    let run = spawn(&sandbox, "train english --games 100000 --out w/w.eval --force");
    wait_until(|| sandbox.size(draft) == 0);
    sandbox.refuses("train english --games 1 --out w/w.eval --force", &["in use"]);
    crate::sandbox::signal(&run, "INT");
    let output = run.wait_with_output().unwrap();
    contains_all(&String::from_utf8_lossy(&output.stdout), &["Interrupted", "Nothing was written"]);
    assert!(output.status.code() == Some(130) && sandbox.files("w") == before);
}

#[test]
fn two_games_never_share_a_save_file() {
    let sandbox = Sandbox::new();
    let waiting = |save: &str| {
        let mut game = spawn(&sandbox, &format!("play international --side white --agent random{save}"));
        let mut lines = BufReader::new(game.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("Type a move")));
        game
    };
    let games = [waiting(""), waiting(""), waiting(" --save named.pdn")];
    sandbox.refuses("play english --save named.pdn", &["named.pdn", "in use"]);
    sandbox.write("named.pdn", "precious");
    for (mut game, mv) in games.into_iter().zip(["31-26", "35-30", "32-28"]) {
        writeln!(game.stdin.take().unwrap(), "{mv}").unwrap();
        assert!(game.wait().unwrap().success());
    }
    contains_all(&sandbox.read("reports/games/international-1.pdn"), &["1. 31-26"]);
    contains_all(&sandbox.read("reports/games/international-2.pdn"), &["1. 35-30"]);
    contains_all(&sandbox.read("named-2.pdn"), &["1. 32-28"]);
    assert_eq!(sandbox.read("named.pdn"), "precious");
}

#[test]
fn a_report_on_recorded_games_is_not_replaced_by_a_namesakes() {
    let sandbox = Sandbox::with("a/club.pdn", "1. 32-28 19-23 1-0");
    sandbox.write("b/club.pdn", "1. 31-27 0-1");
    sandbox.ok("replay a/club.pdn --out out");
    let before = sandbox.files("out");
    sandbox.refuses("replay b/club.pdn --out out", &["another report"]);
    assert!(sandbox.files("out") == before);

    // The same file may change, and the same games may move.
    sandbox.write("a/club.pdn", "1. 33-28 1-0");
    sandbox.ok("replay a/club.pdn --out out");
    fs::rename(sandbox.path("a"), sandbox.path("c")).unwrap();
    sandbox.ok("replay c/club.pdn --out out");
}

#[test]
fn a_starter_file_does_not_replace_an_edited_schema() {
    let sandbox = Sandbox::with("variant.schema.json", "precious");
    for name in ["a.toml", "b.toml"] {
        sandbox.ok(&format!("new variant {name}"));
        assert!(sandbox.read(name).starts_with("#:schema ./variant.schema-2.json\n"));
    }
    assert_eq!(sandbox.read("variant.schema.json"), "precious");
}

#[test]
fn a_cached_file_under_another_name_is_not_trusted() {
    let sandbox = Sandbox::new();
    let solve = "solve english --set board.size=6 --pieces 4";
    let (answer, cached) = (sandbox.ok(solve), sandbox.files("reports/cache"));
    let path =
        |material| sandbox.path("reports/cache").join(cached.keys().find(|name| name.ends_with(material)).unwrap());
    fs::copy(path("2m1k-1m0k"), path("2m0k-1m1k")).unwrap();
    assert!(sandbox.ok(solve) == answer && sandbox.files("reports/cache") == cached);
}

const DESIGN: &str = "design english --set board.size=6 --want plies<45 --allow kings.flying";
const HANDICAP: &str = "handicap english --set board.size=4 --weak child";

#[test]
fn a_design_or_handicap_that_cannot_start_changes_nothing() {
    let sandbox = Sandbox::with("absent.toml", "kind = 'json'\ncommand = ['./absent']");
    for (out, command) in [("d", format!("{DESIGN} --players")), ("h", format!("{HANDICAP} --strong"))] {
        sandbox.ok(&format!("{command} casual --out {out}"));
        let before = sandbox.files(out);
        sandbox.refuses(&format!("{command} absent.toml --out {out} --force"), &["absent"]);
        assert!(sandbox.files(out) == before);
    }
}

#[test]
fn what_the_user_wrote_or_edited_in_a_folder_is_kept() {
    let sandbox = sandbox();
    let (design, handicap) = (format!("{DESIGN} --players child"), format!("{HANDICAP} --strong casual"));
    for (command, edited) in [(&*design, "design-1.toml"), (&handicap, "handicap.toml"), ("run t.toml", "games.csv")] {
        let (out, command) = (format!("of-{edited}"), format!("{command} --out of-{edited}"));
        sandbox.ok(&command);
        let (edited, made) = (format!("{out}/{edited}"), format!("{out}/design-3.toml"));
        let text = sandbox.read(&edited) + "# Mine.\n";
        [&edited, &made].iter().for_each(|name| sandbox.write(name, &text));
        for again in [format!("report {out}"), command.clone()] {
            contains_all(&sandbox.exits(0, &again).1, &[&edited, "left as it is"]);
        }
        sandbox.refuses(&format!("{command} --force"), &[&edited, "never replaced"]);
        assert!(sandbox.read(&edited) == text && sandbox.read(&made) == text);
    }
    contains_all(&sandbox.exits(0, "run t.toml --games 6 --out of-games.csv").1, &["games.new.csv"]);
    assert_eq!(sandbox.rows("of-games.csv/games.new.csv").len(), 6);
}

#[test]
fn no_input_is_replaced_however_it_is_reached() {
    let sandbox = sandbox();
    sandbox.ok(&format!("{DESIGN} --players child --out d"));
    sandbox.ok("run t.toml --out r");
    sandbox.write("heir.toml", "extends = 'd/design-1.toml'");
    sandbox.write("book.toml", format!("openings = 'r/games.pdn'\nopening_plies = 2\n{}", sandbox.read("t.toml")));
    let before = [sandbox.files("d"), sandbox.files("r")];
    for variant in ["d/design-1.toml", "heir.toml"] {
        sandbox.refuses(&format!("design {variant} --want plies>5 --players child --out d --force"), &["is an input"]);
    }
    sandbox.refuses("run book.toml --out r --force", &["games.pdn is an input"]);
    assert!([sandbox.files("d"), sandbox.files("r")] == before);
}

#[test]
fn a_sheet_or_an_export_is_replaced_only_while_it_is_as_it_was_written() {
    let sandbox = sandbox();
    [1, 2].iter().for_each(|seed| drop(sandbox.ok(&format!("run t.toml --seed {seed} --out run-{seed}"))));
    for (file, commands) in [
        ("rules.html", ["show giant --sheet rules.html", "show english --sheet rules.html"]),
        ("plies.csv", ["export run-1 --out plies.csv", "export run-2 --out plies.csv"]),
    ] {
        let [first, second] = commands.map(|command| (sandbox.ok(command), sandbox.read(file)).1);
        assert_ne!(first, second);
        sandbox.write(file, second.clone() + "A note.");
        commands.iter().for_each(|command| sandbox.refuses(command, &[file, "as it was written"]));
        assert_eq!(sandbox.read(file), second + "A note.");
    }
}

#[test]
fn an_edited_report_on_recorded_games_is_kept() {
    let sandbox = Sandbox::with("club.pdn", "[Variant \"english\"]\n1. 11-15 22-18 1-0");
    sandbox.ok("replay club.pdn --out out");
    sandbox.write("out/games.csv", "precious");
    sandbox.ok("replay club.pdn --out out");
    assert_eq!(sandbox.read("out/games.csv"), "precious");
}

#[test]
fn the_cache_is_the_users_and_work_goes_on_without_it() {
    let sandbox = Sandbox::with("blocked", "not a folder");
    let compare = "compare english --set board.size=4 --against giant --train --train-games 1 --levels 2 --games 2";
    let output = sandbox.command(compare).env("DRAUGHTSLAB_CACHE", "blocked/cache").output().unwrap();
    let warnings = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && warnings.matches("going on without the cache").count() == 1, "{warnings}");

    if cfg!(target_os = "linux") {
        let mut solve = sandbox.command("solve english --set board.size=4 --pieces 2");
        solve.env_remove("DRAUGHTSLAB_CACHE").env("XDG_CACHE_HOME", sandbox.path("home"));
        assert!(solve.output().unwrap().status.success());
        assert!(!sandbox.files("home/draughtslab").is_empty() && !sandbox.path("reports/cache").exists());
    }
}

#[cfg(unix)]
#[test]
fn the_command_that_is_suggested_after_an_interruption_quotes_its_path() {
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english']; games = 100000", &[RANDOM, SEARCHER]));
    let run = spawn(&sandbox, "run t.toml --out my~games;x");
    wait_until(|| sandbox.size("my games;x/games.jsonl") > 0);
    crate::sandbox::signal(&run, "INT");
    let output = run.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("draughtslab report 'my games;x'"));
}
