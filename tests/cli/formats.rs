//! Swiss tournaments, knockouts and gauntlets, tournaments that grow, and adjudication.

use std::collections::HashSet;

use crate::sandbox::{GREEDY, RANDOM, Row, SEARCHER, Sandbox, contains_all, number, tournament};

const SMALL: &str = "variants = [{ id = 'small', extends = 'english', board = { size = 6, rows = 2 } }]";
const FIELD: [(&str, &str); 5] = [SEARCHER, ("casual", "kind = 'casual'"), ("child", "kind = 'child'"), GREEDY, RANDOM];

fn sandbox(keys: &str, agents: &[(&str, &str)]) -> Sandbox {
    Sandbox::with("t.toml", tournament(&format!("{SMALL}; {keys}"), agents))
}

/// After a loss of the journal's end, and on other threads, the run in `out` comes out the same.
fn assert_resumes(sandbox: &Sandbox) {
    sandbox.ok("run t.toml --out again --jobs 3");
    sandbox.assert_same_files("out", "again");
    let journal = sandbox.read("again/games.jsonl");
    sandbox.write("again/games.jsonl", journal.split_inclusive('\n').take(5).collect::<String>());
    sandbox.ok("run t.toml --out again --jobs 2");
    sandbox.assert_same_files("out", "again");
}

#[test]
fn a_swiss_tournament_repeats_no_pairing_and_no_bye() {
    let sandbox = sandbox("schedule = 'swiss'; rounds = 3; games = 4", &FIELD);
    contains_all(&sandbox.ok("run t.toml --out out --jobs 1"), &["Buchholz", "won with", "from 3 rounds"]);
    let matches = sandbox.rows("out/matches.csv");
    let pairings: HashSet<_> = matches.iter().map(|played| (&played["agent"], &played["opponent"])).collect();
    assert_eq!((matches.len(), pairings.len()), (9, 9));
    let games = sandbox.rows("out/games.csv");
    assert!(["1", "2", "3"].iter().all(|round| games.iter().filter(|game| game["round"] == *round).count() == 8));
    let points: Vec<f64> = sandbox.rows("out/swiss.csv").iter().map(|row| number(row, "points")).collect();
    assert!(points.iter().sum::<f64>() == 9.0 && points.is_sorted_by(|a, b| a >= b));
    assert_resumes(&sandbox);

    sandbox.refuses("run t.toml --out out --games 8", &["pairings of its rounds"]);
    sandbox.write("t.toml", sandbox.read("t.toml").replace("rounds = 3", "rounds = 4"));
    sandbox.ok("run t.toml --out out");
    assert_eq!(sandbox.rows("out/games.csv")[..24], games);
    sandbox.write("t.toml", sandbox.read("t.toml").replace("rounds = 4", "rounds = 6"));
    sandbox.refuses("check t.toml", &["at most 5 rounds"]);
}

#[test]
fn a_knockout_gives_byes_to_the_top_seeds_and_ends_with_one_winner() {
    let sandbox = sandbox("schedule = 'knockout'; games = 6", &FIELD);
    contains_all(&sandbox.ok("run t.toml --out out --jobs 1"), &["Semi-final", "won the final"]);
    let matches = sandbox.rows("out/matches.csv");
    let byes: HashSet<&str> =
        matches.iter().filter(|played| played["decided_by"] == "bye").map(|played| &*played["agent"]).collect();
    assert_eq!((matches.len(), byes), (7, HashSet::from(["searcher", "casual", "child"])));
    let finalists = [&matches[6]["agent"], &matches[6]["opponent"]];
    assert!(matches[4..6].iter().all(|semi| finalists.contains(&&semi["winner"])));
    assert!(sandbox.read("out/charts/bracket.svg").contains("1. searcher"));
    assert_resumes(&sandbox);
}

#[test]
fn a_match_that_stays_tied_goes_to_the_higher_seed() {
    let keys = "schedule = 'knockout'; games = 2; tiebreaks = 3; max_plies = 2";
    let sandbox = sandbox(keys, &[RANDOM, GREEDY]);
    contains_all(&sandbox.ok("run t.toml --out out"), &["random won the final", "as the higher seed"]);
    assert_eq!(sandbox.rows("out/games.csv").len(), 8);
}

#[test]
fn a_gauntlet_is_about_its_challengers() {
    let sandbox = sandbox("schedule = 'gauntlet'; challengers = 2; games = 20", &FIELD);
    contains_all(&sandbox.ok("run t.toml --out out"), &["searcher in small", "casual in small", "All of them"]);
    let pairings = sandbox.rows("out/pairings.csv");
    assert!(pairings.len() == 6 && pairings.iter().all(|row| !["searcher", "casual"].contains(&&*row["opponent"])));
    contains_all(&sandbox.read("out/report.html"), &["searcher scored", "against 3 opponents"]);
}

#[test]
fn a_tournament_gains_an_agent_and_a_variant_without_playing_anything_again() {
    let file = |variants, agents| tournament(&format!("variants = {variants}; games = 4"), agents);
    let sandbox = Sandbox::with("t.toml", file("['russian']", &[GREEDY, RANDOM]));
    sandbox.ok("run t.toml --out out");
    let journal = sandbox.read("out/games.jsonl");
    sandbox.write("t.toml", file("['english', 'russian']", &[SEARCHER, GREEDY, RANDOM]));
    contains_all(&sandbox.exits(0, "run t.toml --out out").1, &["already has 4 games"]);
    assert!(sandbox.read("out/games.jsonl").starts_with(&journal));
    sandbox.ok("run t.toml --out fresh");
    for table in ["standings.csv", "pairings.csv", "overall.csv"] {
        assert_eq!(sandbox.read(&format!("out/{table}")), sandbox.read(&format!("fresh/{table}")));
    }
    sandbox.write("t.toml", file("['english', 'russian']", &[SEARCHER, RANDOM]));
    sandbox.refuses("run t.toml --out out", &["greedy is gone"]);
}

#[test]
fn an_anchor_shifts_every_table() {
    let keys = "variants = ['english', 'russian']; games = 10; anchor = { agent = 'greedy', elo = 1500 }";
    let sandbox = Sandbox::with("t.toml", tournament(keys, &[SEARCHER, GREEDY, RANDOM]));
    sandbox.ok("run t.toml --out out");
    let rows = [sandbox.rows("out/standings.csv"), sandbox.rows("out/overall.csv")].concat();
    let elos = |agent| rows.iter().filter(move |row| row["agent"] == agent).map(|row| number(row, "elo"));
    assert!(elos("greedy").eq([1500.0; 3]) && elos("searcher").all(|elo| elo > 1500.0));
    sandbox.write("t.toml", tournament(&keys.replace("greedy", "gredy"), &[GREEDY, RANDOM]));
    sandbox.refuses("run t.toml", &["not one of the agents", "greedy"]);
}

#[test]
fn adjudication_cuts_games_short_and_says_on_what_grounds() {
    let agents = [SEARCHER, ("deep", "kind = 'alphabeta'; nodes = 400")];
    let sandbox = sandbox("games = 40", &agents);
    sandbox.ok("run t.toml --out whole");
    let whole = sandbox.rows("whole/games.csv");
    assert!(!whole[0].contains_key("adjudication"));
    for (grounds, rule) in [("resign", "{score=200,moves=2}"), ("draw", "{score=30,moves=3,after=10}"), ("tables", "4")]
    {
        sandbox.write("t.toml", tournament(&format!("{SMALL}; games = 40; adjudication.{grounds} = {rule}"), &agents));
        let report = sandbox.ok(&format!("run t.toml --out {grounds}"));
        let games = sandbox.rows(&format!("{grounds}/games.csv"));
        let (called, others): (Vec<(&Row, &Row)>, Vec<_>) =
            games.iter().zip(&whole).partition(|(game, _)| game["termination"] == "adjudicated");
        assert!(!called.is_empty() && others.iter().all(|(game, whole)| game["plies"] == whole["plies"]));
        for (game, whole) in &called {
            assert!(game["adjudication"] == grounds && number(game, "plies") < number(whole, "plies"));
            assert!(grounds == "tables" || (game["winner"] == "draw") == (grounds == "draw"));
        }
        contains_all(&report, &[&format!("Adjudication ended {} of 40 games", called.len())]);
        let counted = number(&sandbox.rows(&format!("{grounds}/variants.csv"))[0], &format!("adjudicated_{grounds}"));
        assert_eq!(counted, called.len() as f64);
    }
    sandbox.write("t.toml", tournament("variants = ['giant-huffing']; adjudication.tables = 3", &agents));
    sandbox.refuses("check t.toml", &["giant-huffing", "remove `tables`"]);
}

#[test]
fn a_trained_agent_reports_its_scores_in_men() {
    let sandbox = Sandbox::with("book.fen", "W:W31-50:B1-19");
    let keys = "variants = ['international']; openings = 'book.fen'; max_plies = 1";
    sandbox.write("t.toml", tournament(keys, &[("a", "kind = 'master'"), ("b", "kind = 'master'")]));
    sandbox.ok("run t.toml --out out");
    sandbox.ok("export out --out plies.csv");
    let scores: Vec<f64> = sandbox.rows("plies.csv").iter().map(|ply| number(ply, "eval")).collect();
    assert!(scores.len() == 2 && scores.iter().all(|score| (60.0..160.0).contains(score)), "{scores:?}");
}

#[test]
fn a_swiss_round_that_is_added_too_late_to_be_paired_is_a_warning() {
    let agents = ["a", "b", "c", "d", "e"].map(|name| (name, "kind = 'random'"));
    let is_warned = |seed: &u32| {
        let file = |rounds| {
            tournament(
                &format!("variants = ['english']; schedule = 'swiss'; games = 2; seed = {seed}; rounds = {rounds}"),
                &agents,
            )
        };
        let sandbox = Sandbox::with("t.toml", file(3));
        sandbox.ok("run t.toml --out out");
        sandbox.write("t.toml", file(4));
        let is_warned = sandbox.ok("run t.toml --out out --json").contains("a rematch or a second bye");
        assert_eq!(sandbox.rows("out/games.csv").len(), if is_warned { 12 } else { 16 });
        is_warned
    };
    assert!((1..20).any(|seed| is_warned(&seed)));
}
