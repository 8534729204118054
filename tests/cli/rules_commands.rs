//! `variants`, `show`, `diff`, `check`, `moves` and `perft`.

use crate::sandbox::{Sandbox, contains_all, repository_ids, tournament};

#[test]
fn every_file_in_the_repository_is_built_in_and_valid() {
    let sandbox = Sandbox::new();
    let listing = sandbox.ok("variants");
    for folder in ["variants", "tournaments"] {
        for id in repository_ids(folder) {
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

/// What `show ARGUMENTS --toml` lists under `assumed`, joined by spaces.
fn assumed(sandbox: &Sandbox, arguments: &str) -> String {
    let shown: toml::Table = sandbox.ok(&format!("show {arguments} --toml")).parse().unwrap();
    let names = shown.get("assumed").map(|names| names.as_array().unwrap().clone()).unwrap_or_default();
    names.iter().map(|name| name.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn assumptions_are_inherited_until_a_switch_is_set() {
    let sandbox = Sandbox::with("a.toml", "extends = 'tanzanian'\nassumed = ['kings.flying']\nkings.flying = false");
    sandbox.write("b.toml", "extends = 'a.toml'\ndraw.king_moves = 15");
    assert_eq!(assumed(&sandbox, "a.toml"), "kings.flying draw.king_moves draw.repetitions");
    assert_eq!(assumed(&sandbox, "b.toml"), "kings.flying draw.repetitions");
    assert_eq!(assumed(&sandbox, "b.toml --set kings.flying=false"), "draw.repetitions");
    sandbox.write("copy.toml", sandbox.ok("show b.toml --toml"));
    assert_eq!(assumed(&sandbox, "copy.toml"), "kings.flying draw.repetitions");
}

#[test]
fn the_built_ins_assume_what_the_manual_says() {
    let manual = include_str!("../../docs/rules.md");
    let rows = manual.lines().skip_while(|line| *line != "| built-ins | assume |").take_while(|line| !line.is_empty());
    let quoted = |cell: &'static str| cell.split('`').skip(1).step_by(2).collect::<Vec<_>>();
    let rows: Vec<_> = rows.map(|row| row.split('|').map(quoted).collect::<Vec<_>>()).collect();
    let sandbox = Sandbox::new();
    for id in repository_ids("variants").iter().map(String::as_str) {
        let row = rows.iter().find(|cells| cells[1].contains(&if id.starts_with("giant") { "giant" } else { id }));
        assert_eq!(assumed(&sandbox, id), row.map(|cells| cells[2].join(" ")).unwrap_or_default(), "{id}");
    }
}

#[test]
fn an_assumption_must_name_a_switch_or_a_table() {
    for (list, help) in [("['draws']", "`draw`?"), ("['king_moves']", "`draw.king_moves`?"), ("'draw'", "[\"draw\"]")] {
        Sandbox::with("v.toml", format!("assumed = {list}")).refuses("show v.toml", &["v.toml:1", help]);
    }
    let schema: serde_json::Value = serde_json::from_str(&Sandbox::new().ok("schema variant")).unwrap();
    let names = schema["properties"]["assumed"]["items"]["enum"].as_array().unwrap();
    assert!(names.contains(&"draw".into()) && names.contains(&"capture.must_continue".into()));
}

#[test]
fn assumed_rules_are_marked_and_not_credited_to_the_source() {
    let sandbox = Sandbox::new();
    let shown = |arguments| sandbox.ok(arguments).split_whitespace().collect::<Vec<_>>().join(" ");
    let sheet = |id| {
        sandbox.ok(&format!("show {id} --sheet sheet.html"));
        sandbox.read("sheet.html")
    };
    contains_all(&shown("show giant"), &["garden set, except for the assumed rules", "Assumed: all of [draw]"]);
    contains_all(&shown("show english --set kings.flying=true"), &["WCDF rules, except for your changes"]);
    contains_all(&shown("diff giant international"), &["with no capture (assumed) international:"]);
    for text in [shown("show giant"), sheet("giant")] {
        contains_all(&text, &["with no capture (assumed)", "is a draw (assumed)"]);
        assert!(!text.contains("at once (assumed)"));
    }
    contains_all(&sheet("ghanaian"), &["corner (assumed)", "and then move (assumed)", "does not state the rules"]);
    assert!(!(shown("show english") + &sheet("english")).contains("assumed"));
}

#[test]
fn a_run_stores_what_its_variants_assume() {
    let header = "variants = ['giant']; schedule = 'self-play'; games = 2";
    let sandbox = Sandbox::with("t.toml", tournament(header, &[("a", "kind = 'random'")]));
    sandbox.ok("run t.toml --out out");
    let plan: toml::Table = sandbox.read("out/run.toml").parse().unwrap();
    let mut stored = plan["variants"][0].as_table().unwrap().clone();
    stored.remove("id");
    sandbox.write("stored.toml", stored.to_string());
    assert_eq!(assumed(&sandbox, "stored.toml"), "draw");
}

#[test]
fn a_sheet_leaves_a_beginner_nothing_to_guess() {
    let sandbox = Sandbox::new();
    let sheet = |id| {
        sandbox.ok(&format!("show {id} --sheet sheet.html"));
        sandbox.read("sheet.html")
    };
    let basics = [
        "comes off the board",
        "taken all your opponent's pieces",
        "second piece on top",
        "backward as well as forward",
    ];
    contains_all(&sheet("giant"), &basics);
    contains_all(&sheet("giant-huffing"), &["Miss this jump", "A dashed ring"]);
    contains_all(&sheet("giant-pool"), &["A plus (+)"]);
    contains_all(&sheet("turkish"), &["may not turn straight back", "A man moves straight forward"]);
    assert!(!sheet("italian").contains("and jumps on"));
    contains_all(&sheet("dameo"), &["go diagonally forward or straight forward over an unbroken line"]);
    assert!(!sheet("frisian").contains("need not take the most"));
}

#[test]
fn the_sheet_and_diff_know_when_a_chain_may_stop() {
    let sandbox = Sandbox::new();
    for (id, may_stop) in
        [("old-french", true), ("english", false), ("italian --set capture.must_continue=false", false)]
    {
        sandbox.ok(&format!("show {id} --sheet sheet.html"));
        let sheet = sandbox.read("sheet.html");
        assert_eq!(
            (sheet.contains("may stop after"), sheet.contains("as long as it can")),
            (may_stop, !may_stop),
            "{id}"
        );
    }
    let cannot_matter =
        |id| sandbox.ok(&format!("diff {id} {id} --set capture.must_continue=false")).contains("cannot matter");
    assert_eq!(["international", "frisian", "english", "malaysian"].map(cannot_matter), [true, true, false, false]);
}
