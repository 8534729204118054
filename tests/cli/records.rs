//! `replay`, and openings from files.

use serde_json::{Value, json};

use crate::sandbox::{GREEDY, RANDOM, Sandbox, contains_all, number, repository_ids, tournament};

pub fn replayed(pdn: impl AsRef<[u8]>, status: i32, flags: &str) -> Value {
    Sandbox::with("games.pdn", pdn).exits(status, format!("replay games.pdn --json {flags}").trim()).0.parse().unwrap()
}

/// Replays games that must be legal, and must give exactly one warning with each of `warnings` in it.
#[track_caller]
pub fn legal(pdn: impl AsRef<[u8]>, flags: &str, warnings: &[&str]) -> Value {
    let result = replayed(pdn, 0, flags);
    let found = result["warnings"].as_array().unwrap();
    assert_eq!(found.len(), warnings.len(), "{result}");
    found.iter().zip(warnings).for_each(|(found, part)| contains_all(found["message"].as_str().unwrap(), &[part]));
    result
}

/// Why the first bad game is bad.
pub fn problem(pdn: &str, flags: &str) -> String {
    replayed(pdn, 1, flags)["problems"][0]["message"].as_str().unwrap().to_owned()
}

/// The rows of `games.csv`, each cut down to `columns` and joined by spaces.
pub fn measured(pdn: &str, flags: &str, columns: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::with("games.pdn", pdn);
    sandbox.ok(format!("replay games.pdn --out out {flags}").trim());
    let rows = sandbox.rows("out/games.csv");
    rows.iter().map(|row| columns.iter().map(|&column| row[column].as_str()).collect::<Vec<_>>().join(" ")).collect()
}

const MESSY: &str = r#"% Saved by a club's program.
[Event "The "big" one"] [White "Zoë"]
[Site "C:\"]
{A comment (with a bracket} 1.32-28! 19 - 23?! $4 (1... 18-23 (1... 17-22 {or} 2. 28x17) 2. 33-29)
2. 28:19 14x 23 ; the exchange
3. 37-32* 2-0

[FEN "B:W31-33,K50:B1-3:H0:F7"]
7... 1- 6 8. d4-e5 1/2-1/2 33-28 17-22 *
"#;

#[test]
fn files_are_read_as_people_save_them() {
    let legal = |pdn: &[u8]| replayed(pdn, 0, "")["legal"].clone();
    let messy = MESSY;
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(messy.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let windows = encoding_rs::WINDOWS_1252.encode(messy).0.into_owned();
    for pdn in [
        messy.as_bytes(),
        format!("\u{feff}{}", messy.replace('\n', "\r\n")).as_bytes(),
        messy.replace('\n', "\r").as_bytes(),
        &utf16,
        &windows,
    ] {
        assert_eq!(legal(pdn), 3);
    }
}

#[test]
fn names_in_a_windows_code_page_are_decoded() {
    let pdn = "[Event \"Чемпионат города по русским шашкам\"]\n[White \"Сергей Иванов\"]\n[GameType \"25\"]\n1. c3-d4 f6-e5 2. d4:f6 g7:e5 0-1";
    let sandbox = Sandbox::with("games.pdn", encoding_rs::WINDOWS_1251.encode(pdn).0);
    sandbox.ok("replay games.pdn --out out");
    let game = &sandbox.rows("out/games.csv")[0];
    assert_eq!(
        ["variant", "first", "winner", "termination"].map(|column| &game[column]),
        ["russian", "Сергей Иванов", "second", "resigned"]
    );
}

#[test]
fn a_bad_game_is_reported_and_the_rest_are_read() {
    let game = |moves: &str| format!("[Event \"x\"]\n[GameType \"20\"]\n{moves}\n\n");
    let games = [
        "1. 32-28 19-23 *",
        "1. 32-28 19-23\n2. 37-32 *",
        "1. 32-28 {oops",
        "1. 32-28 (19-23",
        "1. 32-28 nonsense *",
        "1. 33-29 *",
    ];
    let result = replayed(games.map(game).concat(), 1, "");
    assert_eq!((&result["games"], &result["legal"]), (&json!(6), &json!(2)));
    let places: Vec<Value> = result["problems"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| json!([problem["game"], problem["ply"], problem["line"]]))
        .collect();
    assert_eq!(places, [json!([2, 3, 8]), json!([3, 2, 12]), json!([4, 2, 16]), json!([5, 2, 20])]);
    contains_all(result["problems"][0]["message"].as_str().unwrap(), &["a capture is due: 28x19"]);
}

#[test]
fn game_types_bring_their_numbering() {
    let variant = |pdn: &str| replayed(pdn, 0, "")["variants"][0]["variant"].clone();
    assert_eq!(variant("[GameType \"24\"]\n1. 10-14 23-19 2. 14x23 28x19 *"), "spanish");
    assert_eq!(variant("[GameType \"31\"]\n[FEN \"B:W1:B32\"]\n1. 32-28 1-5 *"), "thai");
    assert_eq!(variant("[GameType \"23,W,8,8,A0,0\"]\n1. c3-d4 *"), "american-pool");
    assert_eq!(variant("[GameType \"20,W,10,10,N1,0\"]\n1. 32-28 *"), "international");
    replayed("[GameType \"0\"]\n1. e4 *", 1, "");
}

#[test]
fn untagged_games_get_the_rules_that_fit_the_file() {
    let english = "1. 11-15 22-18 2. 15x22 25x18 3. 8-11 *\n";
    assert_eq!(replayed(english, 0, "")["variants"][0]["variant"], "english");
    assert_eq!(
        replayed(format!("{english}1. 11-15 22-18 2. 8-11 *"), 1, "")["legal"],
        1,
        "a missed capture is not read as huffing"
    );
    replayed(english, 1, "--variant international");
}

#[test]
fn play_may_go_on_past_a_draw() {
    replayed(format!("[GameType \"21\"]\n[FEN \"B:WK32:BK1\"]\n{} *", "1-5 32-28 5-1 28-32 ".repeat(30)), 0, "");
}

#[test]
fn what_a_run_writes_reads_back_whole() {
    let listing = Sandbox::new().ok("variants");
    let ids: Vec<String> =
        listing.lines().skip(1).map(|line| format!("'{}'", line.split(' ').next().unwrap())).collect();
    assert_eq!(ids.len(), repository_ids("variants").len());
    let header = format!("variants = [{}, 'odd.toml']; games = 4", ids.join(", "));
    let sandbox = Sandbox::with("t.toml", tournament(&header, &[RANDOM, ("say \"hi\" \\", "kind = 'greedy'")]));
    sandbox.write(
        "odd.toml",
        "extends = 'russian'\nboard = { size = [7, 9], rows = 2 }\ncapture.huffing = true\ncrowning.pool = true",
    );
    sandbox.ok("run t.toml --out run");
    std::fs::remove_file(sandbox.path("odd.toml")).unwrap();
    let (summary, warnings) = sandbox.exits(0, "replay run/games.pdn --out again");
    contains_all(&summary, &[&format!("{0} games, {0} legal", 4 * (ids.len() + 1))]);
    assert_eq!(warnings, "");
    let essentials = |folder: &str| {
        let games = sandbox.rows(&format!("{folder}/games.csv"));
        games
            .iter()
            .map(|game| ["variant", "first", "winner", "termination", "plies"].map(|column| game[column].clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(essentials("run"), essentials("again"));
    sandbox.assert_no_nan("again");
    sandbox.refuses("replay run/games.pdn --out run", &["another report"]);
}

#[test]
fn openings_come_from_files_or_from_every_line() {
    let run = |sandbox: &Sandbox, keys: &str| {
        sandbox.write("t.toml", tournament(&format!("variants = ['english']; {keys}"), &[RANDOM, GREEDY]));
        sandbox.ok("run t.toml --out out --force");
        contains_all(&sandbox.ok("replay out/games.pdn"), &["legal"]);
        sandbox.rows("out/games.csv")
    };
    let sandbox = Sandbox::with("book.pdn", "1. 11-15 23-19 2. 8-11 * 1. 11-15 23-19 2. 9-14 * 1. 9-13 22-18 *");
    let games = run(&sandbox, "openings = 'book.pdn'; opening_plies = 2");
    assert_eq!(games.iter().map(|game| number(game, "opening")).collect::<Vec<_>>(), [1.0, 1.0, 2.0, 2.0]);
    assert_eq!(sandbox.read("out/games.pdn").matches("1. 9-13 22-18").count(), 2);

    sandbox.write("book.fen", "# endings\nW:WK29,K31:BK5\n\nB:W21-24:B1-4\n");
    assert_eq!(
        run(&sandbox, "openings = 'book.fen'").iter().map(|game| &game["first_colour"]).collect::<Vec<_>>(),
        ["white", "white", "black", "black"]
    );
    std::fs::remove_file(sandbox.path("book.fen")).unwrap();
    sandbox.ok("report out");

    assert_eq!(run(&sandbox, "openings = 'all'; opening_plies = 3").len(), 2 * 216);
    sandbox.write("book.fen", "W:W29:B5\nW:W29:B55");
    sandbox.write("t.toml", tournament("variants = ['english']; openings = 'book.fen'", &[RANDOM, GREEDY]));
    sandbox.refuses("run t.toml", &["book.fen:2", "square 55"]);
}

#[test]
fn an_ambiguous_capture_stands_only_if_the_sequel_settles_it() {
    let game = |moves: &str| format!("[GameType \"20\"]\n[FEN \"W:WK4:B13,20,32,37\"]\n1. {moves} *");
    legal(game("4x15 37-41"), "", &["read as 4x27x38x15, as the later moves require"]);
    let resigned = "[FEN \"B:WK4:B13,20,32,37,K45\"]\n1... 45-50 2. 4x15 1-0";
    legal(resigned, "--variant international", &["nothing shows which"]);
    contains_all(
        replayed(game("4x15"), 1, "")["problems"][0]["message"].as_str().unwrap(),
        &["4x27x38x15 or 4x31x42x15"],
    );
}
