//! Hub and DXP engines, well behaved and not. The mock engines are shell scripts and threads.

#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};

use crate::sandbox::{RANDOM, Sandbox, contains_all, number, tournament, wait_until};

/// Speaks Hub, and runs `on_go` when asked for a move. It notes its own process and a child's in `pids`.
fn mock(on_go: &str, keys: &str) -> Sandbox {
    let script = format!(
        "sleep 60 >/dev/null & echo $$ $! >> pids\nwhile read -r command rest; do case $command in\n\
         hub) echo wait;; init) echo ready;; ping) echo pong;; go) {on_go};;\nesac; done"
    );
    let sandbox = Sandbox::with("mock.sh", script);
    let agent = format!("kind = 'hub'; command = ['sh', 'mock.sh']; {keys}");
    sandbox.write("t.toml", tournament("variants = ['international']; games = 4", &[("mock", &agent), RANDOM]));
    sandbox
}

fn assert_no_process_is_left(sandbox: &Sandbox) {
    let is_running = |pid: &str| {
        Command::new("ps")
            .args(["-o", "stat=", "-p", pid])
            .output()
            .unwrap()
            .stdout
            .first()
            .is_some_and(|&state| state != b'Z')
    };
    wait_until(|| !sandbox.read("pids").split_whitespace().any(is_running));
}

#[test]
fn each_kind_of_misbehaviour_forfeits_only_that_game() {
    let (patient, hasty) = ("move_ms = 20000", "base_ms = 10; increment_ms = 5; margin_ms = 20");
    let cases = [
        ("echo done move=1-50", patient, "illegal-move"),
        ("exit 3", patient, "crash"),
        ("sleep 60", hasty, "time"),
        ("yes info depth=1", patient, "flood"),
        ("yes | tr -d '\\n'", patient, "flood"),
    ];
    for (on_go, clock, termination) in cases {
        let sandbox = mock(on_go, clock);
        contains_all(&sandbox.exits(0, "run t.toml --out out").1, &["mock forfeits game"]);
        let games = sandbox.rows("out/games.csv");
        assert!(
            games.len() == 4
                && games.iter().all(|game| game["termination"] == termination && game[&game["winner"]] == "random"),
            "{games:?}"
        );
        assert_eq!(sandbox.read("pids").lines().count(), 4, "it is restarted for each game");
        assert_no_process_is_left(&sandbox);
    }
}

#[test]
fn no_engine_outlives_a_killed_run() {
    let sandbox = mock("touch thinking; sleep 60", "move_ms = 50000");
    let mut run = sandbox.command("run t.toml").stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| sandbox.path("thinking").exists());
    run.kill().unwrap();
    run.wait().unwrap();
    assert_no_process_is_left(&sandbox);
}

#[test]
fn an_engine_that_cannot_play_is_refused_at_the_start() {
    let sandbox = mock("exit", "");
    sandbox.refuses("run t.toml --out out --set board.size=8", &["agent mock", "cannot play these rules"]);
    sandbox.refuses("run t.toml --out out --set capture.huffing=true", &["no way to write a huff"]);
    sandbox.write(
        "t.toml",
        tournament(
            "variants = ['international']",
            &[("a", "kind = 'hub'; command = ['true && touch hacked']"), RANDOM],
        ),
    );
    sandbox.refuses("run t.toml --out out", &["cannot start"]);
    assert!(!sandbox.path("hacked").exists() && !sandbox.path("out/games.jsonl").exists());
}

#[test]
fn the_projects_own_agent_plays_through_hub() {
    for variant in ["international", "frisian", "english"] {
        let agent = format!(
            "kind = 'hub'; command = [{:?}, 'hub', '{variant}']; nodes = 500",
            env!("CARGO_BIN_EXE_draughtslab")
        );
        let sandbox = Sandbox::with(
            "t.toml",
            tournament(&format!("variants = ['{variant}']; games = 4"), &[("served", &agent), RANDOM]),
        );
        assert_eq!(sandbox.exits(0, "run t.toml --out out").1, "");
        assert!(number(&sandbox.rows("out/pairings.csv")[0], "score") > 0.8);
    }
}

/// Accepts games on loopback, and answers each with `reply` in place of a move.
fn dxp_mock(reply: &'static str) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut socket in listener.incoming().take(4).map(Result::unwrap) {
            for message in BufReader::new(socket.try_clone().unwrap()).split(0).map_while(Result::ok) {
                if message.starts_with(b"R01") && message.len() == 94 {
                    write!(socket, "Chello\0A{:32}0\0{reply}\0", "mock").unwrap();
                }
            }
        }
    });
    port
}

#[test]
fn a_dxp_engine_can_give_up_or_forfeit() {
    for (reply, termination) in [("E10", "resigned"), ("M0000015000", "illegal-move"), ("M", "illegal-move")] {
        let agent = format!("kind = 'dxp'; port = {}", dxp_mock(reply));
        let sandbox =
            Sandbox::with("t.toml", tournament("variants = ['international']; games = 4", &[("mock", &agent), RANDOM]));
        sandbox.ok("run t.toml --out out");
        assert!(sandbox.rows("out/games.csv").iter().all(|game| game["termination"] == termination));
    }
}

#[test]
fn a_dxp_engine_that_stops_without_giving_up_is_not_counted_as_beaten() {
    let agent = format!("kind = 'dxp'; port = {}", dxp_mock("E20"));
    let sandbox =
        Sandbox::with("t.toml", tournament("variants = ['international']; games = 2", &[("mock", &agent), RANDOM]));
    contains_all(&sandbox.exits(1, "run t.toml --out out").1, &["will not play on"]);
    assert!(!sandbox.path("out/games.jsonl").exists());
}
