//! `draughtslab hub`, as another program drives it.

use std::fs::File;
use std::io::Write;
use std::process::{Child, Stdio};

use crate::sandbox::{Sandbox, contains_all, wait_until};

/// Each of these asks for a search that would take hours.
const LONG_SEARCHES: [(&str, &str); 3] = [
    ("", "level depth=64\ngo think\n"),
    ("", "level infinite\ngo analyze\n"),
    (" --agent mcts --playouts 100000000", "go\n"),
];

/// A server whose input stays open.
struct Session {
    sandbox: Sandbox,
    server: Child,
}

impl Session {
    fn start(arguments: &str, input: &str) -> Self {
        let sandbox = Sandbox::new();
        let output = File::create(sandbox.path("output")).unwrap();
        let mut server =
            sandbox.command(&format!("hub {arguments}")).stdin(Stdio::piped()).stdout(output).spawn().unwrap();
        server.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
        Self { sandbox, server }
    }

    /// The output, once it has `count` answers to `go`.
    fn answers(&self, count: usize) -> String {
        wait_until(|| self.sandbox.read("output").lines().filter(|line| line.starts_with("done")).count() == count);
        self.sandbox.read("output")
    }

    fn assert_exits(&mut self) {
        let server = std::cell::RefCell::new(&mut self.server);
        wait_until(|| server.borrow_mut().try_wait().unwrap().is_some());
        assert!(self.server.wait().unwrap().success());
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = (self.server.kill(), self.server.wait());
    }
}

#[test]
fn the_server_writes_victims_and_survives_nonsense() {
    let session = "hub\ninit\n\u{1b}nonsense =\"\npos pos=Wxx\ngo think\npos moves=\"32-28 19-23\"\nlevel depth=2\ngo think\n\
                   pos\nlevel infinite\ngo analyze\nping\nstop\nquit\n";
    let text = Sandbox::new().fed("hub international", session);
    contains_all(&text, &["value=normal", "wait ready error message=", "done move=28x19x23 pong done move=3"]);
}

#[test]
fn stop_and_quit_are_heard_behind_other_commands() {
    for (flags, search) in LONG_SEARCHES {
        let arguments = format!("international{flags}");
        let session = Session::start(&arguments, &format!("{search}new-game\npos\n{search}init\nstop\n"));
        assert_eq!(session.answers(2).matches("done move=").count(), 2);
        let mut session = Session::start(&arguments, &format!("{search}new-game\nquit\n"));
        session.assert_exits();
        contains_all(&session.answers(1), &["done move="]);
    }
}

#[test]
fn the_server_stops_when_its_input_closes() {
    for (flags, search) in LONG_SEARCHES {
        let mut session = Session::start(&format!("international{flags}"), &format!("{search}new-game\n{search}"));
        session.server.stdin.take();
        session.assert_exits();
        assert_eq!(session.answers(2).matches("done move=").count(), 2);
    }
}

#[test]
fn a_stop_does_not_cut_the_next_search_short() {
    let search = "new-game\nlevel nodes=20000\ngo think\n".repeat(4);
    let alone = Session::start("international", &search).answers(4);
    let after_stop = Session::start("international", &format!("level infinite\ngo\nstop\n{search}")).answers(5);
    assert!(after_stop.ends_with(&alone), "{after_stop}\n{alone}");
}

#[test]
fn every_go_is_answered_with_done() {
    let no_pieces_to_move = format!("pos pos=Wb{}", "e".repeat(49));
    for position in ["pos pos=Wxx", "pos moves=1-50", &no_pieces_to_move] {
        let output = Session::start("international", &format!("{position}\ngo think\n")).answers(1);
        assert!(output.starts_with("error message=") && output.ends_with("\ndone\n"), "{output}");
    }
}

#[test]
fn a_level_that_is_no_number_is_refused_and_starts_no_endless_search() {
    let output = Session::start("international", "level depth=deep\ngo think\n").answers(1);
    contains_all(&output, &["depth must be a number", "done move="]);
}

#[test]
fn level_holds_under_oversight() {
    let arguments = "international --set capture.compulsory=false --oversight 0.5 --depth 64";
    contains_all(&Session::start(arguments, "level depth=1\ngo think\n").answers(1), &["done move="]);
}

#[test]
fn every_go_is_answered_among_mangled_requests() {
    const COMMANDS: [&str; 8] = ["pos", "pos", "level", "level", "set-param", "new-game", "hub", "\"é\0"];
    const KEYS: [&str; 10] = ["pos", "moves", "nodes", "depth", "time", "inc", "move-time", "infinite", "name", ""];
    let men = format!("W{}{}{}", "b".repeat(20), "e".repeat(10), "w".repeat(20));
    let (kings, empty) = (format!("B{}", "WeBe".repeat(12) + "ee"), format!("W{}", "e".repeat(50)));
    let values =
        [&*men, &kings, &empty, &men[..50], "\"32-28 19-23\"", "\"32-28", "0x0x0", "0", "-1", "1e999", "nan", ""];
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let mut input = String::new();
    for _ in 0..600 {
        input += COMMANDS[below(COMMANDS.len())];
        (0..below(4)).for_each(|_| input += &format!(" {}={}", KEYS[below(KEYS.len())], values[below(values.len())]));
        input += "\ngo think\nstop\n";
    }
    let output = Sandbox::new().fed("hub international --nodes 50", &input);
    let count = |start: &str| output.lines().filter(|line| line.starts_with(start)).count();
    assert!(count("done") == 600 && count("done move=") > 50 && count("error") > 50, "{output}");
}
