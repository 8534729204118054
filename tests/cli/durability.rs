//! Runs that are stopped, damaged, extended or shared out end with the same files.

use std::process::Stdio;

use crate::sandbox::{GREEDY, RANDOM, SEARCHER, Sandbox, contains_all, tournament, wait_until};

const COMMANDS: [&str; 4] = [
    "run t.toml",
    "run series.toml",
    "compare giant-pool --against english --levels 20,40 --games 12 --attribute",
    "sweep english --vary board.size=6,8 --levels 30 --games 12",
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with(
        "t.toml",
        tournament("variants = ['english', 'russian']; games = 10", &[RANDOM, GREEDY, SEARCHER]),
    );
    sandbox.write(
        "series.toml",
        tournament("variants = ['english']; best_of = 5; series = 4", &[RANDOM, GREEDY, SEARCHER]),
    );
    sandbox
}

#[test]
fn a_journal_with_gaps_and_a_torn_end_resumes() {
    for command in COMMANDS {
        let sandbox = sandbox();
        sandbox.ok(&format!("{command} --out whole"));
        let journal = sandbox.read("whole/games.jsonl");
        let lines: Vec<&str> = journal.split_inclusive('\n').collect();
        sandbox.write("torn/run.toml", sandbox.read("whole/run.toml"));
        sandbox.write("torn/games.jsonl", [lines[7], lines[0], lines[0], lines[3], &lines[9][..40]].concat());
        contains_all(&sandbox.exits(0, "report torn").1, &["incomplete"]);
        sandbox.assert_no_nan("torn");
        sandbox.ok(&format!("{command} --out torn"));
        sandbox.assert_same_files("whole", "torn");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_or_killed_run_resumes_and_keeps_others_out() {
    let sandbox = sandbox();
    let command = "run t.toml --games 400 --out";
    sandbox.ok(&format!("{command} whole"));
    let size = || sandbox.size("broken/games.jsonl");
    for signal in ["INT", "KILL"] {
        let (before, run) = (
            size(),
            sandbox.command(&format!("{command} broken")).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap(),
        );
        let send = |signal| crate::sandbox::signal(&run, signal);
        wait_until(|| size() > before + 2000);
        send("STOP");
        sandbox.refuses(&format!("{command} broken"), &["in use"]);
        send(signal);
        send("CONT");
        let output = run.wait_with_output().unwrap();
        if signal == "INT" {
            assert_eq!(output.status.code(), Some(130));
            contains_all(&String::from_utf8_lossy(&output.stdout), &["finished", "resumes"]);
        }
    }
    sandbox.ok(&format!("{command} broken"));
    sandbox.assert_same_files("whole", "broken");
}

#[test]
fn raising_games_extends_a_run_and_lowering_it_is_refused() {
    for command in ["run t.toml", "sweep english --vary board.size=6,8 --levels 30"] {
        let sandbox = sandbox();
        for (games, out) in [(4, "grown"), (14, "grown"), (14, "whole")] {
            sandbox.ok(&format!("{command} --games {games} --out {out}"));
        }
        match command.starts_with("run") {
            true => sandbox.assert_same_files("whole", "grown"),
            // The fresh games of the shorter sweep keep their numbers, so only the figures are the same.
            false => ["sweep.csv", "differences.csv"].iter().for_each(|table| {
                assert_eq!(sandbox.read(&format!("whole/{table}")), sandbox.read(&format!("grown/{table}")));
            }),
        }
        sandbox.refuses(&format!("{command} --games 4 --out grown"), &["longer run"]);
    }
}

#[test]
fn damage_and_strangers_in_a_journal_are_named() {
    let sandbox = sandbox();
    sandbox.ok("run t.toml --out out");
    sandbox.ok("run t.toml --out other --seed 2");
    let (journal, other) = (sandbox.read("out/games.jsonl"), sandbox.read("other/games.jsonl"));
    let third = journal.lines().nth(2).unwrap();
    for replacement in [&third[..50], &third.replace("\"plies\":", "\"plies\":1"), other.lines().nth(2).unwrap()] {
        sandbox.write("out/games.jsonl", journal.replace(third, replacement));
        sandbox.refuses("run t.toml --out out", &["damaged", "games.jsonl:3"]);
    }
}

#[test]
fn merged_shards_are_the_same_as_one_machine() {
    for command in COMMANDS {
        let sandbox = sandbox();
        sandbox.ok(&format!("{command} --out whole"));
        (1..=3).for_each(|index| drop(sandbox.ok(&format!("{command} --shard {index}/3 --out s{index}"))));
        sandbox.refuses("merge s1 s3 --out merged", &["missing shard 2/3"]);
        sandbox.ok("merge s3 s1 s2 s1 --out merged");
        sandbox.assert_same_files("whole", "merged");
    }
}

#[test]
fn shards_that_disagree_or_are_unfinished_are_refused() {
    let timed = ("timed", "kind = 'alphabeta'; move_ms = 1");
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['international']; games = 8", &[timed, SEARCHER]));
    for arguments in ["1/2 --out a", "1/2 --out again", "2/2 --out b", "2/2 --out foreign --seed 2"] {
        sandbox.ok(&format!("run t.toml --shard {arguments}"));
    }
    sandbox.refuses("merge a b again --out merged", &["conflicts"]);
    sandbox.refuses("merge a foreign --out merged", &["not the same run", "`seed`"]);
    sandbox.write("b/games.jsonl", "");
    sandbox.refuses("merge a b --out merged", &["shard 2/2", "lacks 4 games"]);
    assert!(!sandbox.path("merged").exists());
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new().command("show international").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

/// The memory is capped, since a slot for every game of the run would take gigabytes.
#[cfg(target_os = "linux")]
#[test]
fn a_small_share_of_a_huge_run_needs_little_memory() {
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english']; opening_plies = 1", &[RANDOM, GREEDY]));
    let script = "ulimit -d 400000; exec \"$0\" run t.toml --games 100000000 --shard 7/100000 --out out -q --jobs 1";
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", script, env!("CARGO_BIN_EXE_draughtslab")]).current_dir(sandbox.path("")).output();
    assert!(output.unwrap().status.success());
    assert_eq!(sandbox.rows("out/games.csv").len(), 1000);
    sandbox.refuses("merge out --out merged", &["missing shards 1/100000", "99,899 more"]);
}
