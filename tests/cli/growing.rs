//! Comparisons with any player, that count training as chance, and that grow by games, players and time.

use crate::laboratory::find;
use crate::sandbox::{Sandbox, contains_all, number};

const SMALL: &str = "extends = 'brazilian'\nboard.size = 6";
const SHORT_KINGS: &str = "compare small.toml --against small.toml --set kings.flying=false";

fn levels(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let mut levels: Vec<String> =
        sandbox.rows(&format!("{folder}/differences.csv")).iter().map(|row| row["level"].clone()).collect();
    levels.dedup();
    levels
}

#[test]
fn any_agent_from_a_file_plays_a_comparison_and_a_sweep() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    sandbox.write("agents/rash.toml", "kind = 'greedy'");
    sandbox.write("tree.toml", "kind = 'mcts'\nplayouts = 8");
    let text = sandbox.ok(&format!("{SHORT_KINGS} --players agents/rash.toml,tree.toml,child --games 20 --out out"));
    assert_eq!(levels(&sandbox, "out"), ["child", "rash", "tree"]);
    contains_all(&text, &["not measured", "version that thinks less"]);
    find(&sandbox.rows("out/metrics.csv"), &[("level", "tree"), ("metric", "skill")]);
    sandbox.ok("sweep small.toml --vary kings.flying=true,false --players agents/rash.toml --games 10 --out grid");
    assert!(sandbox.rows("grid/sweep.csv").iter().all(|row| row["level"] == "rash" && !row["fresh"].is_empty()));

    sandbox.refuses("compare nigerian --players clbu", &["did you mean `club`"]);
    sandbox.refuses("compare checkers", &["did you mean `english`, `american-pool`"]);
    sandbox.refuses("compare nigerian --players child,child", &["two players are named"]);
    sandbox.refuses("compare nigerian --players child --train", &["--train is for --levels"]);
    sandbox.write("nodes-8.toml", "kind = 'random'");
    sandbox.refuses("compare nigerian --levels 8 --players nodes-8.toml", &["rename it"]);
    sandbox.refuses("compare nigerian --time 10", &["90s, 10m or 2h"]);
    sandbox.write("agents/rash.toml", "kind = 'random'");
    sandbox.refuses(
        &format!("{SHORT_KINGS} --players agents/rash.toml --games 8 --out out"),
        &["`rash` is another agent"],
    );
}

#[test]
fn levels_and_players_are_added_to_a_stored_comparison_as_if_it_had_begun_with_them() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    sandbox.ok(&format!("{SHORT_KINGS} --levels 40 --games 8 --out grown"));
    let first = sandbox.read("grown/games.jsonl");
    sandbox.ok(&format!("{SHORT_KINGS} --players child --games 12 --out grown"));
    let all = format!("{SHORT_KINGS} --levels 10,40 --players child --games 12");
    sandbox.ok(&format!("{all} --out grown"));
    sandbox.ok(&format!("{all} --out whole"));
    assert!(sandbox.read("grown/games.jsonl").starts_with(&first));
    assert_eq!(levels(&sandbox, "grown"), ["child", "10", "40"]);
    assert_eq!(sandbox.read("grown/differences.csv"), sandbox.read("whole/differences.csv"));

    let before = sandbox.files("grown");
    sandbox.ok("report grown");
    assert!(sandbox.files("grown") == before);
    sandbox.write("grown/run.toml", sandbox.read("grown/run.toml").replacen("\"itself\"", "\"weaker\"", 1));
    sandbox.refuses("report grown", &["has been edited"]);
}

#[test]
fn the_usual_size_favours_the_strongest_level_and_says_its_cost() {
    let sandbox = Sandbox::with("small.toml", "extends = 'brazilian'\nboard.size = 4");
    contains_all(&sandbox.exits(0, &format!("{SHORT_KINGS} --levels 4,8 --out out")).1, &["games to go: about"]);
    let metrics = sandbox.rows("out/metrics.csv");
    let games = |level, metric| number(find(&metrics, &[("level", level), ("metric", metric)]), "games");
    assert!(games("8", "draw_rate") > 4.0 * games("4", "draw_rate").max(games("8", "skill")));
}

#[test]
fn the_luck_of_training_widens_the_intervals() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    let command = "compare small.toml --against small.toml --set board.long_diagonal=right --set capture.removal=immediate \
                   --train --train-games 40 --replicates 3 --levels 20 --games 600";
    sandbox.ok(&format!("{command} --out out --jobs 1"));
    assert_eq!(sandbox.files("reports/cache").len(), 6);
    let differences = sandbox.rows("out/differences.csv");
    assert!(differences.iter().all(|row| row["verdict"] == "unclear" || row["verdict"] == "same"));
    // The games alone would reach two standard errors.
    let draws = find(&sandbox.rows("out/metrics.csv"), &[("metric", "draw_rate")]).clone();
    let rate = number(&draws, "estimate");
    assert!(
        draws["trainings"] == "3" && number(&draws, "high") - rate > 2.5 * (rate * (1.0 - rate) / 600.0).sqrt(),
        "{draws:?}"
    );

    (1..=2).for_each(|index| drop(sandbox.ok(&format!("{command} --shard {index}/2 --out s{index}"))));
    sandbox.ok("merge s1 s2 --out merged");
    sandbox.assert_same_files("out", "merged");
}

/// The limits are far off, so that only the answers stop these runs.
#[test]
fn a_timed_comparison_stops_once_its_questions_are_settled() {
    let sandbox = Sandbox::with(
        "race.toml",
        "extends = 'english'\nwin.goal = 'first-king'\nboard.start = 'W:W13,29,30,31,32:B4,8'",
    );
    sandbox.write("rash.toml", "kind = 'greedy'");
    let command = "compare race.toml --against english --players rash.toml --time 1h --out out";
    let text = sandbox.ok(command);
    assert!(!text.contains("not settled") && text.contains("shorter games"), "{text}");
    let before = sandbox.files("out");
    contains_all(&sandbox.exits(0, command).1, &["already has"]);
    sandbox.ok("report out");
    assert!(sandbox.files("out") == before);

    let text = sandbox.ok("sweep english --vary board.size=4,6,8 --metric plies --levels 10 --time 1h --out grid");
    contains_all(&text, &["“The board is 4×4” has the shortest", "confirms the winner"]);
}

#[test]
fn adjudication_saves_time_where_games_drag_on_and_its_wrong_calls_are_corrected() {
    let rules = "extends = 'brazilian'\nboard.size = 6\ndraw = { king_moves = 100, repetitions = 0, endgames = [] }";
    let sandbox = Sandbox::with("slow.toml", rules);
    sandbox.write("rash.toml", "kind = 'alphabeta'\ndepth = 2");
    let command = "compare slow.toml --against slow.toml --set men.capture_backward=false --players rash.toml";
    sandbox.ok(&format!("{command} --time 1h --out quick"));
    let games = sandbox.rows("quick/games.csv");
    assert!(games.iter().filter(|game| game["termination"] == "adjudicated").count() > 10);
    sandbox.ok(&format!("{command} --games 2000 --seed 2 --out whole"));
    for metric in ["decisive_rate", "first_score", "plies"] {
        let [quick, whole] = ["quick", "whole"]
            .map(|folder| find(&sandbox.rows(&format!("{folder}/metrics.csv")), &[("metric", metric)]).clone());
        assert!(
            number(&quick, "low") < number(&whole, "high") && number(&whole, "low") < number(&quick, "high"),
            "{quick:?} {whole:?}"
        );
    }
    sandbox.ok("replay quick/games.pdn");
}

#[test]
fn a_run_whose_time_is_up_goes_on_from_there() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    let command = format!("{SHORT_KINGS} --levels 20 --games 200 --out out");
    sandbox.ok(&command);
    let whole = sandbox.files("out");
    let journal = sandbox.read("out/games.jsonl");
    sandbox.write("out/games.jsonl", journal.split_inclusive('\n').take(50).collect::<String>());
    contains_all(&sandbox.exits(0, "report out").1, &["incomplete: 550"]);
    sandbox.ok(&format!("{command} --time 1h"));
    assert!(sandbox.files("out") == whole);
    contains_all(
        &sandbox.exits(0, &format!("{SHORT_KINGS} --levels 20 --games 2000000 --time 1s --out out")).1,
        &["incomplete"],
    );
    assert!(sandbox.read("out/games.jsonl").starts_with(&journal));

    // No machine trains a master from nothing in a second.
    let (text, warnings) = sandbox.exits(0, "compare canadian --players master --time 1s --out empty");
    contains_all(&(text + &warnings), &["No game has been played", "longer --time"]);
    sandbox.assert_no_nan("empty");
    let before = sandbox.files("out");
    contains_all(
        &sandbox.exits(1, "compare canadian --players master --time 1s --out out --force").1,
        &["keeps the old one"],
    );
    assert!(sandbox.files("out") == before);
}
