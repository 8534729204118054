//! `analyse`, the figures of `replay --out`, and the reasons that `play` gives.

use serde_json::{Value, json};

use crate::sandbox::{Row, Sandbox, contains_all, number};

fn mistakes(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    let found: Value = serde_json::from_str(&sandbox.ok(&format!("analyse {arguments} --json"))).unwrap();
    found["mistakes"].as_array().unwrap().clone()
}

#[test]
fn a_shot_is_marked_and_an_exchange_is_not() {
    let sandbox = Sandbox::with("g.pdn", "1. 32-28 19-23 2. 28x19 14x23 *\n\n1. 33-28 18-22 2. 39-33 *");
    let [mistake] = &mistakes(&sandbox, "g.pdn --variant international")[..] else { panic!("not one mistake") };
    assert_eq!([&mistake["game"], &mistake["ply"], &mistake["move"]], [&json!(2), &json!(3), &json!("39-33")]);
    assert!(mistake["refutation"][0] == "22-27" && (0.1..=0.6).contains(&mistake["loss"].as_f64().unwrap()));

    let line: Vec<&str> = mistake["line"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
    sandbox.write("better.pdn", format!("33-28 18-22 {} {} *", mistake["better"].as_str().unwrap(), line.join(" ")));
    sandbox.ok("replay better.pdn --variant international");

    contains_all(
        &sandbox.ok("analyse g.pdn --variant international --out page"),
        &["Move 2 (ply 3), White: 39-33", "1 mistake in 2"],
    );
    contains_all(&sandbox.read("page/report.html"), &["The course of game 2", "22-27", "No mistakes were found"]);
    assert!(sandbox.rows("page/mistakes.csv").len() == 1 && sandbox.path("page/charts/course-2.png").exists());
    sandbox.refuses("analyse better.pdn --variant international --out page", &["another report"]);
    sandbox.write("g.pdn", "1. 32-28 *");
    sandbox.ok("analyse g.pdn --variant international --out page");
    assert!(!sandbox.path("page/charts/course-2.png").exists());
}

#[test]
fn moves_are_named_as_the_file_names_them_and_illegal_games_are_left_out() {
    let sandbox = Sandbox::with("v.toml", "extends = 'russian'\nboard.size = 6");
    sandbox.write("g.pdn", "[FEN \"W:Wc3:Be5\"]\n1. c3-d4 e5:c3 0-1\n\n1. a1-f6 *");
    let (text, _) = sandbox.exits(1, "analyse g.pdn --variant v.toml --out page -q");
    contains_all(&text, &["c3-d4 costs", "Better was c3-b4", "in 1 game"]);
    [text, sandbox.read("page/report.html")].iter().for_each(|text| contains_all(text, &["Game 2 is left out"]));
}

#[test]
fn a_heading_says_who_won() {
    let game = |tags: &str, moves: &str| format!("[White \"W\"] [Black \"B\"] {tags} {moves}\n\n");
    let (black_starts, white_starts) = ("[GameType \"21,B,4,4,N1,0\"]", "[GameType \"21,W,4,4,N2,0\"]");
    let cases = [
        (black_starts, "1-0", "won by Black"),
        (black_starts, "0-1", "won by White"),
        (white_starts, "1-0", "won by White"),
        (black_starts, "1/2-1/2", "drawn"),
        (black_starts, "0-0", "lost by both"),
        (black_starts, "*", "with no result"),
        (black_starts, "[FEN \"B:W4:B1\"] 1. 1x6 *", "won by Black"),
    ];
    let sandbox = Sandbox::with("g.pdn", cases.map(|(tags, moves, _)| game(tags, moves)).concat());
    sandbox.write("v.toml", "extends = 'english'\nboard.size = 4");
    for flags in ["", " --variant v.toml"] {
        let text = sandbox.ok(&format!("analyse g.pdn --out page -q{flags}"));
        for (number, (.., words)) in (1..).zip(cases) {
            let heading = format!("Game {number}: W (White) against B (Black), {words},");
            [&text, &sandbox.read("page/report.html")].iter().for_each(|text| contains_all(text, &[&heading]));
        }
    }
}

/// Ten different games of two plies, all won by the first player, in which no piece is taken.
fn short_games() -> Vec<String> {
    let replies = |first| {
        ["16-21", "17-21", "17-22", "18-22", "20-24"].map(|reply| format!("[GameType \"20\"] 1. {first} {reply} 2-0\n"))
    };
    ["31-26", "35-30"].into_iter().flat_map(replies).collect()
}

fn measure(pdn: String) -> (Sandbox, Vec<Row>) {
    let sandbox = Sandbox::with("g.pdn", pdn);
    sandbox.ok("replay g.pdn --out out");
    sandbox.assert_no_nan("out");
    let metrics = sandbox.rows("out/metrics.csv");
    (sandbox, metrics)
}

#[test]
fn a_game_without_moves_counts_only_for_its_result() {
    let bare = "[GameType \"20\"] [Result \"0-2\"] 0-2\n".repeat(30);
    let (sandbox, metrics) = measure(short_games().concat() + &bare);
    let metric = |name: &str, column| number(metrics.iter().find(|row| row["metric"] == name).unwrap(), column);
    assert_eq!([metric("first_score", "estimate"), metric("first_score", "games")], [0.25, 40.0]);
    assert!(metric("first_score", "high") < 0.43, "the bare results are taken for copies of one game");
    assert_eq!([metric("plies", "estimate"), metric("plies", "games")], [2.0, 10.0]);
    assert_eq!([metric("pieces_at_40", "estimate"), metric("pieces_at_40", "high")], [40.0; 2]);
    let variant = &sandbox.rows("out/variants.csv")[0];
    assert_eq!(
        ["games", "second_wins", "plies", "plies_min", "resigned"].map(|name| number(variant, name)),
        [40.0, 30.0, 2.0, 2.0, 10.0]
    );
    let last = &sandbox.rows("out/games.csv")[39];
    assert_eq!(["winner", "termination", "plies", "first_colour"].map(|name| &last[name]), ["second", "", "", "white"]);
    contains_all(&sandbox.read("out/report.html"), &["no moves for 30 of 40 games"]);

    let (sandbox, metrics) = measure(bare);
    assert_eq!(
        metrics.iter().map(|row| &row["metric"]).collect::<Vec<_>>(),
        ["draw_rate", "first_score", "decisive_rate"]
    );
    assert_eq!(["plies", "plies_median"].map(|name| sandbox.rows("out/variants.csv")[0][name].clone()), ["", ""]);
    assert!(!sandbox.read("out/report.html").contains("shortest win"));
}

#[test]
fn no_figure_is_given_from_too_few_different_games() {
    let (sandbox, metrics) = measure(short_games()[..9].concat().repeat(2));
    assert!(metrics.is_empty(), "{metrics:?}");
    contains_all(&sandbox.read("out/report.html"), &["too few games"]);
    let variant = &sandbox.rows("out/variants.csv")[0];
    assert_eq!(["games", "first_score", "plies_high", "plies_max"].map(|name| &variant[name]), ["18", "", "", "2"]);

    // One draw among them gives no length of a drawn game.
    let (_, metrics) = measure(short_games().concat() + "[GameType \"20\"] 1. 32-28 1-1");
    let has = |name: &str| metrics.iter().any(|row| row["metric"] == name);
    assert!(has("won_plies") && !has("drawn_plies"));
}

#[test]
fn a_hint_says_why_and_a_finished_game_offers_its_analysis() {
    let hint = |fen: &str| Sandbox::new().fed(&format!("play international --side white --fen {fen}"), "hint\n");
    contains_all(&hint("W:W28:B22,1"), &["Try 28x17.", "your only move"]);
    contains_all(&hint("W:W32,37,38,42,43,48:B1,2,3,4,5,6"), &["It loses nothing", "Play might go on"]);
    contains_all(&hint("W:W7,50:B21,26"), &["It leads to a king"]);
    let sandbox = Sandbox::new();
    let text = sandbox.fed("play english --set board.size=6 --agent child --side white --save g.pdn", "resign\n");
    contains_all(&text, &["draughtslab analyse g.pdn"]);
    contains_all(&sandbox.ok("analyse g.pdn"), &["in 1 game"]);
}
