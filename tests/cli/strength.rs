//! The agents play well enough for their games to mean something.

use crate::sandbox::{RANDOM, Sandbox, number, tournament};

const COACH: (&str, &str) = ("coach", "kind = 'alphabeta'; nodes = 2000");
const MAIN_VARIANTS: &str = "'international', 'nigerian', 'english', 'giant-huffing', 'giant-pool'";

fn assert_scores(variants: &str, games: u32, agents: [(&str, &str); 2], least: f64) {
    let sandbox = Sandbox::with("t.toml", tournament(&format!("variants = [{variants}]; games = {games}"), &agents));
    sandbox.ok("run t.toml --out out");
    let pairings = sandbox.rows("out/pairings.csv");
    assert_eq!(pairings.len(), variants.split(',').count());
    pairings.iter().for_each(|pairing| assert!(number(pairing, "score") >= least, "{pairing:?}"));
}

#[test]
fn alphabeta_beats_random() {
    assert_scores(MAIN_VARIANTS, 40, [COACH, RANDOM], 0.97);
}

#[test]
fn more_nodes_beat_fewer() {
    assert_scores(MAIN_VARIANTS, 30, [COACH, ("pupil", "kind = 'alphabeta'; nodes = 200")], 0.6);
}

#[test]
fn the_other_agents_beat_random() {
    assert_scores("'english', 'giant-huffing'", 20, [("tree", "kind = 'mcts'; playouts = 60"), RANDOM], 0.8);
    assert_scores("'giant-huffing'", 40, [("greedy", "kind = 'greedy'"), RANDOM], 0.8);
}

#[test]
fn two_english_kings_beat_one() {
    let starts = ["B:WK32:BK1,K3", "W:WK29,K31:BK5", "B:WK18:BK2,K4", "W:WK21,K22:BK1", "W:WK12,K30:BK28"];
    let variant = |(id, fen)| format!("{{ id = '{id}', extends = 'english', board = {{ start = '{fen}' }} }}");
    let variants: Vec<String> = starts.iter().enumerate().map(variant).collect();
    let header = format!("variants = [{}]; games = 2; opening_plies = 0; schedule = 'self-play'", variants.join(", "));
    let sandbox = Sandbox::with("t.toml", tournament(&header, &[("a", "kind = 'alphabeta'; nodes = 100000")]));
    sandbox.ok("run t.toml --out out");
    let winners: Vec<String> = sandbox.rows("out/games.csv").iter().map(|game| game["winner"].clone()).collect();
    assert_eq!(winners, ["first"; 10]);
}

#[test]
fn alphabeta_understands_other_goals() {
    assert_scores("'antidraughts', 'breakthrough'", 40, [COACH, RANDOM], 0.9);
}
