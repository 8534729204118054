//! Without a book, every figure describes the game from its start.

use serde_json::Value;

use crate::laboratory::find;
use crate::sandbox::{GREEDY, RANDOM, SEARCHER, Sandbox, contains_all, number, tournament};

/// So short a game that a few dictated plies would decide it.
const RACE: &str = "extends = 'english'\nboard.size = [4, 6]\nwin.goal = 'first-king'";
const CASUAL: (&str, &str) = ("casual", "kind = 'casual'");
const CHILD: (&str, &str) = ("child", "kind = 'child'");

fn first_score(sandbox: &Sandbox, header: &str, agents: &[(&str, &str)]) -> f64 {
    sandbox.write("t.toml", tournament(&format!("variants = ['race.toml']; games = 2000; {header}"), agents));
    sandbox.ok("run t.toml --out out --force");
    number(&sandbox.rows("out/variants.csv")[0], "first_score")
}

#[test]
fn an_unfair_start_shows_in_run_and_compare_as_it_does_with_no_opening() {
    let sandbox = Sandbox::with("race.toml", RACE);
    let truth = first_score(&sandbox, "schedule = 'self-play'; opening_plies = 0", &[CASUAL]);
    assert!((0.25..0.4).contains(&truth), "{truth}");
    for header in ["schedule = 'self-play'", "schedule = 'self-play'; opening_plies = 4"] {
        let score = first_score(&sandbox, header, &[CASUAL]);
        assert!((score - truth).abs() < 0.04, "{header}: {score} for {truth}");
    }
    sandbox.ok("compare race.toml --against race.toml --players casual --games 2000 --out compared");
    let score = number(find(&sandbox.rows("compared/metrics.csv"), &[("metric", "first_score")]), "estimate");
    assert!((score - truth).abs() < 0.04, "{score} for {truth}");

    let [usual, bare] = ["", "opening_plies = 0"].map(|header| first_score(&sandbox, header, &[CASUAL, CHILD]));
    assert_eq!(usual, bare);
    let searching = first_score(&sandbox, "schedule = 'self-play'", &[("deep", "kind = 'alphabeta'; nodes = 2000")]);
    assert!(searching < 0.2, "{searching}");
}

#[test]
fn odds_on_a_small_board_score_what_they_do_from_the_printed_position() {
    let sandbox = Sandbox::with("strong.toml", "kind = 'alphabeta'\nnodes = 300");
    let command = "handicap giant --set board.size=6 --strong strong.toml --weak child --out out --json";
    let found: Value = serde_json::from_str(&sandbox.ok(command)).unwrap();
    let header = "variants = ['out/handicap.toml']; seats = 'fixed'; games = 2000; seed = 7; opening_plies = 0";
    sandbox.write("t.toml", tournament(header, &[("strong", "kind = 'alphabeta'; nodes = 300"), CHILD]));
    sandbox.ok("run t.toml --out check");
    let truth = number(&sandbox.rows("check/pairings.csv")[0], "score");
    assert!((found["score"].as_f64().unwrap() - truth).abs() < 0.05, "{found} for {truth}");
}

#[test]
fn an_opening_between_two_agents_is_played_from_both_seats() {
    let other = ("other", "kind = 'alphabeta'; nodes = 50");
    for (header, agents, plies) in [("", [SEARCHER, other], 6), ("opening_plies = 5", [RANDOM, GREEDY], 5)] {
        let header = format!("variants = ['international']; games = 60; max_plies = 20; {header}");
        let sandbox = Sandbox::with("t.toml", tournament(&header, &agents));
        sandbox.ok("run t.toml --out out");
        let games: Vec<Value> = sandbox.read("out/games.jsonl").lines().map(|line| line.parse().unwrap()).collect();
        let opening = |game: &Value| game["moves"].as_str().unwrap().split(' ').take(plies).collect::<String>();
        for pair in games.chunks(2) {
            assert_eq!((opening(&pair[0]), &pair[0]["first"]), (opening(&pair[1]), &pair[1]["second"]));
            assert_eq!(pair[0]["opening_plies"], plies);
        }
        assert!(games.iter().map(opening).collect::<std::collections::HashSet<_>>().len() >= 28);
    }
}

#[test]
fn a_file_that_sets_quick_openings_still_runs() {
    let header = "variants = ['english']; games = 2; quick_openings = false";
    let sandbox = Sandbox::with("t.toml", tournament(header, &[RANDOM, GREEDY]));
    contains_all(&sandbox.exits(0, "run t.toml").1, &["`quick_openings` has no effect"]);
}
