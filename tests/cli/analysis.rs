//! `analyse`, and the reasons that `play` gives.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, contains_all};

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
