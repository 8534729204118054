//! Bad input gets status 2, and a message with the file, the line, the cause and a suggestion.

use crate::sandbox::{GREEDY, RANDOM, Sandbox, contains_all, tournament};

#[test]
fn a_bad_variant_file_is_explained() {
    let cases: [(&str, &[&str]); 12] = [
        ("[men]\ncapture_backwards = false", &["v.toml:2", "unknown key", "`men.capture_backward`"]),
        ("[capture]\nflying = true", &["v.toml:2", "goes under [kings]"]),
        ("[board]\nsize = 8\nextends = 'english'", &["v.toml:3", "move `extends` to the top"]),
        ("\n[kings]\nflying = 'yes'", &["v.toml:3", "true or false", "write flying = true"]),
        ("[kings]\nlanding = 'adjecent'", &["v.toml:2", "write landing = \"adjacent\""]),
        ("[board]\nsize = '10x8'", &["v.toml:2", "write size = [10, 8]"]),
        ("[board]\nsize = 18", &["v.toml:2", "4 to 16"]),
        ("name = “Mine”", &["v.toml:1", "name = \"Mine\""]),
        ("extends = 'giant-huffing'\n[capture]\ncompulsory = false", &["v.toml:3", "huffing", "help:"]),
        ("[board]\nsize = 8\nrows = 4", &["v.toml:3", "do not fit", "3 or less"]),
        ("[board]\nstart = 'W:W31,51:B1'", &["v.toml:2", "square 51"]),
        ("extends = 'englsh'", &["v.toml:1", "`english`"]),
    ];
    for (text, parts) in cases {
        Sandbox::with("v.toml", text).refuses("check v.toml", parts);
    }
}

#[test]
fn a_cycle_of_extends_is_named() {
    let sandbox = Sandbox::with("a.toml", "extends = 'b.toml'");
    sandbox.write("b.toml", "\nextends = './a.toml'");
    sandbox.refuses("show a.toml", &["b.toml:2", "a.toml → b.toml → a.toml"]);
}

#[test]
fn bad_arguments_are_explained() {
    let sandbox = Sandbox::new();
    sandbox.refuses("moves international --set board.sise=8", &["--set board.sise=8", "`board.size`"]);
    sandbox.refuses("moves international --fen W:W31,31:B1", &["square 31", "twice"]);
    sandbox.refuses("moves international --fen W:W3:B10", &["square 3", "crowning row", "K3"]);
    sandbox.refuses("perft international 99", &["1 to 64"]);
    sandbox.refuses("run house-rules --games 7", &["even", "use 8"]);
}

#[test]
fn a_bad_tournament_is_refused_before_anything_is_written() {
    let english = "variants = ['english']";
    let cases: [(String, &[&str]); 6] = [
        (tournament(english, &[RANDOM, RANDOM]), &["t.toml:8", "two agents are named `random`"]),
        (tournament(english, &[RANDOM, ("b", "kind = 'mcts'; nodes = 5")]), &["t.toml:10", "playouts"]),
        (
            tournament(english, &[RANDOM, ("b", "kind = 'greedy'; games = 10")]),
            &["t.toml:10", "move `games` to the top"],
        ),
        (tournament(english, &[RANDOM]), &["two agents or more"]),
        (tournament("variants = ['english']; games = 2; best_of = 3", &[RANDOM, GREEDY]), &["t.toml:3", "best_of"]),
        (tournament("variants = ['missing.toml']", &[RANDOM, GREEDY]), &["t.toml:1", "missing.toml"]),
    ];
    for (text, parts) in cases {
        let sandbox = Sandbox::with("t.toml", text);
        sandbox.refuses("run t.toml", parts);
        assert!(!sandbox.path("reports").exists());
    }
}

#[test]
fn a_folder_with_another_run_is_overwritten_only_when_asked() {
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english']; games = 2", &[RANDOM, GREEDY]));
    sandbox.ok("run t.toml --out out");
    sandbox.write("out/notes.txt", "mine");
    let before = sandbox.files("out");
    sandbox.refuses("run t.toml --out out --seed 2", &["different run", "`seed`", "--force"]);
    assert!(sandbox.files("out") == before);
    sandbox.ok("run t.toml --out out --seed 2 --force");
    assert!(sandbox.read("out/run.toml").contains("seed = 2") && sandbox.read("out/notes.txt") == "mine");

    sandbox.write("other/games.csv", "precious");
    sandbox.refuses("run t.toml --out other", &["games.csv"]);
}

#[test]
fn games_in_place_of_a_series_are_announced() {
    let sandbox = Sandbox::new();
    contains_all(&sandbox.exits(0, "run best-of-3 --games 2 --out pairs").1, &["warning", "best_of = 3", "--series"]);
    assert!(!sandbox.exits(0, "run best-of-3 --series 1 --out series").1.contains("best_of"));
    contains_all(&sandbox.read("series/run.toml"), &["best_of = 3", "rounds = 1"]);
    sandbox.refuses("run house-rules --series 1", &["best_of", "--games"]);
}

#[test]
fn only_a_near_miss_gets_a_suggestion() {
    let sandbox = Sandbox::new();
    sandbox.refuses("show english --set capture.hufing=true", &["did you mean `capture.huffing`"]);
    let (_, message) = sandbox.exits(2, "show english --set capture.stack=true");
    assert!(message.contains("lists every switch") && !message.contains("did you mean"), "{message}");
}
