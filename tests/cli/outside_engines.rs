//! Hub and DXP engines, well behaved and not. The mock engines are shell scripts and threads.

#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};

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

/// Runs two games of international draughts against `agent`, which must end with `status`. Returns standard error.
fn run_against(sandbox: &Sandbox, status: i32, agent: &str) -> String {
    let header = "variants = ['international']; games = 2; opening_plies = 0";
    sandbox.write("t.toml", tournament(header, &[("mock", agent), RANDOM]));
    sandbox.exits(status, "run t.toml --out out").1
}

/// An engine that plays legal moves, and runs `on_go` before each.
fn legal_engine(on_go: &str) -> String {
    format!(
        "#!/bin/sh\nexec 3>&1\nwhile read -r line; do case $line in go*) {on_go};; esac; echo \"$line\"; done |\n\
         '{}' hub international --agent random",
        env!("CARGO_BIN_EXE_draughtslab")
    )
}

const SCRIPT: &str = "kind = 'hub'; command = ['sh', 'mock.sh']";

#[test]
fn a_clock_runs_out_although_each_move_is_within_the_margin() {
    let sandbox = Sandbox::with("mock.sh", legal_engine("sleep 0.4"));
    contains_all(
        &run_against(&sandbox, 0, &format!("{SCRIPT}; base_ms = 100")),
        &["expected `done`, but none came in"],
    );
    let games = sandbox.rows("out/games.csv");
    assert!(games.len() == 2 && games.iter().all(|game| game["termination"] == "time" && number(game, "plies") <= 3.0));
}

#[test]
fn a_forfeit_gives_the_position_what_was_expected_and_the_engines_last_words() {
    let sandbox = mock("echo 'error message=\"no book\"'; seq 9000 >&2; echo done move=1-50", "");
    let text = run_against(&sandbox, 0, &format!("{SCRIPT}; move_ms = 20000"));
    contains_all(&text, &["(illegal-move) in W:W31", "32-28", "but it sent `done move=1-50`", "it said: no book"]);
    contains_all(&text, &["its standard error ends: 8996 | 8997 | 8998 | 8999 | 9000"]);
}

#[test]
fn a_capture_without_its_victims_is_answered_with_the_right_form() {
    let sandbox = mock("echo done move=28x19", "move_ms = 20000");
    let text = sandbox.exits(0, "run t.toml --out out --set board.start=W:W28:B23").1;
    contains_all(&text, &["in W:W28:B23: expected 28x19x23 (a capture is its start, its end, then each piece taken)"]);
}

#[test]
fn an_engine_that_dies_at_the_start_is_quoted() {
    let free_port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let dxp = format!("kind = 'dxp'; command = ['sh', 'mock.sh']; listen = true; port = {free_port}");
    for agent in [SCRIPT, &dxp] {
        let sandbox = Sandbox::with("mock.sh", r"printf 'cannot open \033data/eval' >&2; exit 3");
        contains_all(&run_against(&sandbox, 2, agent), &["did not start", "status: 3", r"cannot open \u{1b}data/eval"]);
    }
}

#[test]
fn a_hub_error_is_shown_once_even_if_the_engine_plays_on() {
    let sandbox = Sandbox::with("mock.sh", legal_engine("echo 'error message=\"no bitbases\"' >&3"));
    let text = run_against(&sandbox, 0, &format!("{SCRIPT}; move_ms = 20000"));
    assert_eq!(text.matches("played on: no bitbases").count(), 1, "{text}");
    assert!(!text.contains("forfeits"), "{text}");
}

#[test]
fn an_engine_runs_in_its_dir() {
    for command in ["'./home/engine'", "'./engine'", "'sh', 'engine'"] {
        let sandbox = Sandbox::with("lab/home/engine", legal_engine("touch was-here"));
        std::fs::set_permissions(sandbox.path("lab/home/engine"), PermissionsExt::from_mode(0o755)).unwrap();
        let agent = format!("kind = 'hub'; command = [{command}]; dir = 'home'; move_ms = 20000");
        let file = tournament("variants = ['international']; games = 2; max_plies = 20", &[("mock", &agent), RANDOM]);
        sandbox.write("lab/t.toml", &file);
        assert!(!sandbox.exits(0, "run lab/t.toml --out out").1.contains("forfeits"));
        assert!(sandbox.path("lab/home/was-here").exists());
        sandbox.ok("report out");
        sandbox.write("lab/t.toml", file.replace("dir = 'home'", "dir = 'hmoe'"));
        sandbox.refuses("run lab/t.toml --out other", &["lab/hmoe, is not a folder"]);
    }
}

/// A DXP engine that drops its connection when another arrives. `reply` is given each message and the
/// socket. The receiver hears of each connection.
fn exclusive_dxp_mock(reply: impl Fn(&str, &mut TcpStream) + Clone + Send + 'static) -> (u16, Receiver<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (port, (connected, connections)) = (listener.local_addr().unwrap().port(), mpsc::channel());
    std::thread::spawn(move || {
        let mut current = None;
        for mut socket in listener.incoming().map(Result::unwrap) {
            let _ = current.replace(socket.try_clone().unwrap()).map(|older| older.shutdown(Shutdown::Both));
            let (_, reply) = (connected.send(()), reply.clone());
            std::thread::spawn(move || {
                for message in BufReader::new(socket.try_clone().unwrap()).split(0).map_while(Result::ok) {
                    reply(&String::from_utf8(message).unwrap(), &mut socket);
                }
            });
        }
    });
    (port, connections)
}

fn accept_and_send(socket: &mut TcpStream, message: &str) {
    write!(socket, "A{:32}0\0{message}\0", "mock").unwrap();
}

fn resign(message: &str, socket: &mut TcpStream) {
    if message.starts_with('R') {
        accept_and_send(socket, "E10");
    }
}

fn terminations(sandbox: &Sandbox) -> Vec<String> {
    sandbox.rows("out/games.csv").iter().map(|game| game["termination"].clone()).collect()
}

#[test]
fn a_dxp_engine_has_one_connection_for_every_variant() {
    let (port, connections) = exclusive_dxp_mock(resign);
    let header = "variants = ['international', { id = 'thin', extends = 'international', board.rows = 3 }]; games = 4";
    let agent = format!("kind = 'dxp'; port = {port}");
    let sandbox = Sandbox::with("t.toml", tournament(header, &[("mock", &agent), RANDOM]));
    sandbox.ok("run t.toml --out out --jobs 4");
    assert_eq!(terminations(&sandbox), ["resigned"; 8]);
    assert_eq!(connections.try_iter().count(), 1);

    sandbox.write("t.toml", tournament(header, &[("mock", &agent), ("twin", &agent)]));
    sandbox.refuses("run t.toml --out other", &["agent twin", "already plays as mock"]);
}

#[test]
fn a_dxp_engine_that_hangs_up_between_games_forfeits_nothing() {
    let (port, _) = exclusive_dxp_mock(|message, socket| match message.starts_with('E') {
        true => drop(socket.shutdown(Shutdown::Both)),
        false => resign(message, socket),
    });
    let sandbox = Sandbox::new();
    run_against(&sandbox, 0, &format!("kind = 'dxp'; port = {port}"));
    assert_eq!(terminations(&sandbox), ["resigned"; 2]);
}

#[test]
fn a_dxp_engine_gets_no_fresh_clock_by_stopping_a_game() {
    let (asked, clocks) = mpsc::channel();
    let (port, _) = exclusive_dxp_mock(move |message, socket| match message.split_at(1) {
        ("R", request) => {
            let (colour, clock) = (&request[34..35], &request[35..41]);
            asked.send(clock.to_owned()).unwrap();
            let first_move = if colour == "W" { "M0000322800" } else { "M0000162100" };
            accept_and_send(socket, if clock.ends_with("040") { first_move } else { "E10" });
        }
        ("M", _) => write!(socket, "E20\0").unwrap(),
        _ => {}
    });
    run_against(&Sandbox::new(), 0, &format!("kind = 'dxp'; port = {port}; base_ms = 180000; moves = 40"));
    assert_eq!(clocks.try_iter().collect::<Vec<_>>(), ["003040", "002039", "003040", "002039"]);
}

#[test]
fn a_finished_run_is_refused_once_its_engine_has_changed() {
    let sandbox = mock("echo done move=1-50", "");
    sandbox.ok("run t.toml --out out");
    sandbox.ok("run t.toml --out out");
    sandbox.write("mock.sh", sandbox.read("mock.sh") + "\n# Version 2.");
    sandbox.refuses("run t.toml --out out", &["another version of mock", "another name", "--force"]);
    sandbox.ok("report out");
}
