//! `run` and `report`.

use std::collections::HashSet;

use crate::sandbox::{GREEDY, RANDOM, SEARCHER, Sandbox, contains_all, number, tournament};

fn played(header: &str, agents: &[(&str, &str)]) -> (Sandbox, String) {
    let sandbox = Sandbox::with("t.toml", tournament(header, agents));
    let (_, warnings) = sandbox.exits(0, "run t.toml --out out");
    sandbox.assert_no_nan("out");
    (sandbox, warnings)
}

#[test]
fn files_are_the_same_at_any_number_of_jobs_and_can_be_made_again() {
    let agents = [RANDOM, SEARCHER, ("tree", "kind = 'mcts'; playouts = 10; oversight = 0.1")];
    let sandbox = Sandbox::with("t.toml", tournament("variants = ['english', 'giant-huffing']; games = 6", &agents));
    contains_all(&sandbox.ok("run t.toml --jobs 1"), &["searcher", "Report: reports/t/report.html"]);
    sandbox.ok("run t.toml --jobs 5 --out many");
    sandbox.assert_same_files("reports/t", "many");
    assert_eq!(sandbox.files("many/charts").len(), 14);

    for name in ["run.toml", "games.jsonl"] {
        sandbox.write(&format!("bare/{name}"), sandbox.read(&format!("many/{name}")));
    }
    sandbox.ok("report bare");
    sandbox.assert_same_files("bare", "many");
}

#[test]
fn standings_agree_with_the_games() {
    let (sandbox, _) = played("variants = ['english']; games = 10", &[RANDOM, GREEDY, SEARCHER]);
    let (games, standings) = (sandbox.rows("out/games.csv"), sandbox.rows("out/standings.csv"));
    assert_eq!(games.iter().map(|game| number(game, "game") as u32).collect::<Vec<_>>(), (1..=30).collect::<Vec<_>>());
    for standing in &standings {
        let wins = games.iter().filter(|game| game.get(&game["winner"]) == Some(&standing["agent"])).count();
        assert_eq!((number(standing, "games"), number(standing, "wins")), (20.0, wins as f64));
        assert!(
            number(standing, "elo_low") < number(standing, "elo")
                && number(standing, "elo") < number(standing, "elo_high")
        );
    }
    assert_eq!(standings[0]["agent"], "searcher");
    assert_eq!(sandbox.read("out/games.pdn").matches("[Variant \"english\"]").count(), 30);
}

#[test]
fn a_pairing_plays_the_same_games_whoever_else_takes_part() {
    let between_the_two = |agents: &[(&str, &str)]| {
        let games = played("variants = ['english']; games = 6", agents).0.rows("out/games.csv");
        let theirs = games.iter().filter(|game| game["first"] != "searcher" && game["second"] != "searcher");
        theirs.map(|game| ["first", "winner", "plies"].map(|column| game[column].clone())).collect::<Vec<_>>()
    };
    assert_eq!(between_the_two(&[RANDOM, GREEDY]), between_the_two(&[SEARCHER, GREEDY, RANDOM]));
}

#[test]
fn schedules_decide_who_meets_whom() {
    let pairings = |schedule: &str| {
        let (sandbox, _) =
            played(&format!("variants = ['english']; games = 2; schedule = '{schedule}'"), &[RANDOM, GREEDY, SEARCHER]);
        sandbox
            .rows("out/pairings.csv")
            .iter()
            .map(|row| format!("{} {}", row["agent"], row["opponent"]))
            .collect::<Vec<_>>()
    };
    assert_eq!(pairings("gauntlet"), ["random greedy", "random searcher"]);
    assert_eq!(pairings("self-play"), ["random random", "greedy greedy", "searcher searcher"]);
}

#[test]
fn a_series_alternates_seats_and_stops_once_decided() {
    let (sandbox, _) = played(
        "variants = ['international']; best_of = 5; series = 12",
        &[RANDOM, ("coach", "kind = 'alphabeta'; nodes = 500")],
    );
    let (games, series) = (sandbox.rows("out/games.csv"), sandbox.rows("out/series.csv"));
    assert!(series.iter().all(|series| series["games"] == "3" && series["result"] == "loss"), "{series:?}");
    assert!(
        games.chunks(3).all(|games| games[0]["first"] == games[1]["second"] && games[0]["first"] == games[2]["first"])
    );
    assert_eq!(series.iter().map(|series| &series["starter"]).collect::<HashSet<_>>().len(), 2);
}

#[test]
fn capped_games_are_not_rule_draws() {
    let (sandbox, warnings) = played("variants = ['international']; games = 4; max_plies = 10", &[RANDOM, GREEDY]);
    contains_all(&warnings, &["4 of 4 games reached the cap"]);
    let variant = &sandbox.rows("out/variants.csv")[0];
    assert_eq!(["ply_cap", "rule_draws", "draw_rate"].map(|column| number(variant, column)), [4.0, 0.0, 0.0]);
}

#[test]
fn copies_are_flagged_and_prove_nothing() {
    let tiny = "variants = [{ id = 'tiny', board = { size = 4 } }]; games = 400; opening_plies = 0";
    let (sandbox, warnings) =
        played(tiny, &[("a", "kind = 'alphabeta'; depth = 12"), ("b", "kind = 'alphabeta'; depth = 11")]);
    contains_all(&warnings, &["Copies are not evidence"]);
    assert!(number(&sandbox.rows("out/pairings.csv")[0], "copies") > 100.0);
}

#[test]
fn oversight_gives_huffing_something_to_punish() {
    let huffs = |oversight: f64| {
        let agent = format!("kind = 'alphabeta'; nodes = 300; oversight = {oversight}");
        let (sandbox, _) = played("variants = ['giant-huffing']; games = 10; schedule = 'self-play'", &[("a", &agent)]);
        sandbox.read("out/games.pdn").matches('^').count()
    };
    assert!(huffs(0.5) > huffs(0.0) + 20);
}

#[test]
fn two_agents_get_their_whole_difference_and_a_test_names_its_unit() {
    let header = "variants = ['english']; games = 400; sprt = { elo0 = 0, elo1 = 60 }";
    let sandbox = Sandbox::with("t.toml", tournament(header, &[SEARCHER, ("weak", "kind = 'alphabeta'; nodes = 20")]));
    let text = sandbox.ok("run t.toml --out out");
    let difference = format!("searcher minus weak, is {:+.0} (", number(&sandbox.rows("out/pairings.csv")[0], "elo"));
    for text in [text, sandbox.read("out/report.html")] {
        contains_all(&text, &[&difference, "favour 60 normalised Elo over 0"]);
    }
    sandbox.write("t.toml", sandbox.read("t.toml").replace("60 }", "60, model = 'logistic' }"));
    contains_all(&sandbox.ok("run t.toml --out logistic"), &["favour 60 Elo over 0"]);
}
