//! `variants`, `show`, `diff`, `check`, `moves` and `perft`.

use crate::sandbox::{Sandbox, contains_all};

#[test]
fn every_file_in_the_repository_is_built_in_and_valid() {
    let sandbox = Sandbox::new();
    let listing = sandbox.ok("variants");
    for folder in ["variants", "tournaments"] {
        for file in std::fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let path = file.unwrap().path();
            let id = path.file_stem().unwrap().to_str().unwrap();
            contains_all(&sandbox.ok(&format!("check {id}")), &["ok"]);
            assert_eq!(listing.lines().any(|line| line.starts_with(&format!("{id} "))), folder == "variants", "{id}");
        }
    }
}

#[test]
fn show_gives_words_or_a_file_that_stands_alone() {
    let sandbox = Sandbox::new();
    contains_all(&sandbox.ok("show nigerian"), &["men cannot capture backward", "46", "25 moves each"]);
    sandbox.write("copy.toml", sandbox.ok("show russian --set board.size=[10,8] --toml"));
    contains_all(&sandbox.ok("diff copy.toml russian --set board.size=[10,8]"), &["the same rules"]);
}

#[test]
fn diff_names_every_switch_that_differs() {
    let text = Sandbox::new().ok("diff international nigerian");
    let keys: Vec<&str> = text
        .lines()
        .filter(|line| !line.starts_with(' '))
        .filter_map(|line| line.split(':').next())
        .filter(|key| !key.is_empty())
        .collect();
    assert_eq!(
        keys,
        [
            "board.long_diagonal",
            "men.capture_backward",
            "kings.landing",
            "capture.maximum",
            "draw.repetitions",
            "draw.endgames"
        ]
    );
    assert_eq!(text.matches("cannot matter").count(), 1);
}

#[test]
fn a_file_extends_another_by_a_path_from_itself() {
    let sandbox = Sandbox::with("rules/child.toml", "extends = '../base/parent.toml'\n[capture]\nmaximum = false");
    sandbox.write("base/parent.toml", "[board]\nsize = 8\nfirst = 'black'");
    let same = "international --set board.size=8 --set board.first=black --set capture.maximum=false";
    contains_all(&sandbox.ok(&format!("diff rules/child.toml {same}")), &["the same rules"]);
}

#[test]
fn moves_and_perft_have_forms_for_scripts() {
    let sandbox = Sandbox::new();
    let json = sandbox.ok("moves english --set crowning.mid_chain=continue --fen W:W11:B6,7 --json");
    assert_eq!(json.trim(), r#"[{"move":"11x2x9","fen":"B:WK9:B"}]"#);
    assert_eq!(sandbox.ok("perft international 5 --jobs 1"), "27117\n");
    let divided = sandbox.ok("perft english 3 --divide");
    assert_eq!((divided.lines().count(), divided.lines().last()), (8, Some("302")));
}

#[test]
fn no_output_carries_a_control_character() {
    let name = r#""a\u001b[2J\u009b2J\u202e\u007f\t\"\\\nz""#;
    let sandbox = Sandbox::with("v.toml", format!("name = {name}\ndescription = {name}\nsource = {name}"));
    sandbox.write("bad.toml", format!("[capture]\nprefer = {name}"));
    sandbox.write("g.pdn", "[Variant \"a\u{9b}\u{202e}\"]\n[Rules \"board.size = 10\"]\n1. 32-28 *");
    for (status, line) in [
        (0, "show v.toml --toml"),
        (0, "show v.toml"),
        (2, "check bad.toml"),
        (0, "replay g.pdn"),
        (0, "replay g.pdn --json"),
    ] {
        let (stdout, stderr) = sandbox.exits(status, line);
        assert!(!(stdout + &stderr).contains(|c: char| c == '\u{202e}' || (c.is_control() && c != '\n')), "{line}");
    }
    let shown: toml::Table = sandbox.ok("show v.toml --toml").parse().unwrap();
    assert_eq!(shown["name"], name.parse().unwrap());
}

#[test]
fn rules_are_the_same_however_they_are_written() {
    let sandbox = Sandbox::new();
    let (three, two) = ("{ pieces = 3, moves = 16 }", "{ pieces = 2, moves = 5 }");
    for (a, b) in [
        ("board.start = 'W:W21-24:B1-4'", "board.start = 'W:B4,3,2,1:W21,22,23,24'\nboard.rows = 1"),
        ("board.start = 'B:W29-32:B1-4'", "board.rows = 1\nboard.first = 'black'"),
        (&format!("draw.endgames = [{three}, {two}]"), &format!("draw.endgames = [{two}, {three}]")),
    ] {
        sandbox.write("a.toml", format!("board.size = 8\n{a}"));
        sandbox.write("b.toml", format!("board.size = 8\n{b}"));
        contains_all(&sandbox.ok("diff a.toml b.toml"), &["the same rules"]);
        sandbox.ok("train a.toml --games 1 --out w.eval --force");
        let game =
            sandbox.command("play b.toml --weights w.eval --nodes 9").stdin(std::process::Stdio::null()).output();
        assert!(game.as_ref().is_ok_and(|game| game.status.success() && game.stderr.is_empty()), "{game:?}");
    }
}
