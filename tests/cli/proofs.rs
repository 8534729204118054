//! `solve` on whole games, and what uses its proofs.

use serde_json::{Value, json};

use crate::sandbox::{RANDOM, Row, Sandbox, contains_all, tournament};

const SMALL: &str = "--set board.size=[4,5] --set board.rows=1";

fn solved(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.ok(&format!("solve {arguments} --json")).parse().unwrap()
}

fn results(answer: &Value) -> Vec<&str> {
    answer["moves"].as_array().unwrap().iter().map(|first| first["result"].as_str().unwrap()).collect()
}

#[test]
fn small_games_have_the_results_of_an_independent_solver() {
    let (sandbox, rows) = (Sandbox::new(), csv::Reader::from_reader(&include_bytes!("../data/proofs.csv")[..]));
    let rows: Vec<Row> = rows.into_deserialize().map(Result::unwrap).collect();
    for row in &rows {
        let answer = solved(&sandbox, &format!("{} --set {}", row["variant"], row["set"].replace(' ', " --set ")));
        let number = |column: &str| json!(row[column].parse::<u64>().ok());
        let found = ["result", "plies", "positions"].map(|key| answer[key].clone());
        assert_eq!(found, [json!(row["result"]), number("plies"), number("positions")], "{row:?}");
        assert!(answer["plies"].is_null() || answer["plies"] == answer["line"].as_array().unwrap().len());
        assert!(!results(&answer).contains(&"unknown") && answer["checked"].as_u64() > Some(0), "{answer}");
    }
    assert_eq!(rows.len(), 26);
}

#[test]
fn a_best_line_is_a_legal_game_that_ends_as_proved() {
    let sandbox = Sandbox::new();
    let answer = solved(&sandbox, &format!("russian {SMALL}"));
    let variant = "extends = 'russian'\nboard = { size = [4, 5], rows = 1 }";
    let mut game = draughtslab::Variant::from_toml("small", variant).unwrap().start().unwrap();
    answer["line"].as_array().unwrap().iter().for_each(|mv| game.play(mv.as_str().unwrap()).unwrap());
    assert_eq!((&answer["result"], game.outcome().unwrap().winner()), (&json!("win"), Some(draughtslab::Side::White)));
    contains_all(&sandbox.ok(&format!("solve russian {SMALL}")), &["White wins in 13 plies", "12,252 positions"]);
}

#[test]
fn a_position_is_solved_under_the_counters_and_under_huffing() {
    let (sandbox, position) = (Sandbox::new(), "--fen W:WK29,K31:BK5");
    let by_tables = solved(&sandbox, &format!("english --pieces 3 {position}"));
    let proved = solved(&sandbox, &format!("english {position}"));
    assert_eq!((&proved["result"], &proved["plies"]), (&json!("win"), &by_tables["plies"]));
    assert_eq!(solved(&sandbox, &format!("english --set draw.king_moves=3 {position}"))["result"], "draw");
    // The mark is all that tells these apart.
    let huffing = |fen: &str| solved(&sandbox, &format!("giant-huffing --fen {fen}"))["result"].clone();
    assert_eq!(["W:WK32:BK1", "W:WK32:BK1:X1"].map(huffing), ["draw", "win"]);
    assert_eq!(solved(&sandbox, "english --fen W:W:B1")["result"], "loss");
    sandbox.refuses("solve english --fen W:W9:B", &["Black too few pieces"]);
}

#[test]
fn a_search_that_runs_out_says_so_and_goes_on_later() {
    let sandbox = Sandbox::new();
    let short_of_memory = solved(&sandbox, "english --memory-mb 1");
    assert_eq!((&short_of_memory["result"], &short_of_memory["stopped"]), (&json!("unknown"), &json!("memory")));
    let (text, notes) = sandbox.exits(0, "solve english --memory-mb 1");
    contains_all(&(text + &notes), &["not proved", "--memory-mb", "saved"]);
    let short_of_time = solved(&sandbox, "international --time 1s");
    assert_eq!((&short_of_time["result"], &short_of_time["stopped"]), (&json!("unknown"), &json!("time")));
}

#[test]
fn tables_of_results_agree_with_those_of_distances() {
    let sandbox = Sandbox::new();
    let counts = |flag: &str| -> Vec<Value> {
        let endings = solved(&sandbox, &format!("russian --set board.size=6 --pieces 4{flag}"));
        endings.as_array().unwrap().iter().map(|row| json!([row["wins"], row["draws"], row["losses"]])).collect()
    };
    assert_eq!(counts(" --results-only"), counts(""));
}

#[test]
fn the_perfect_agent_wins_every_game_that_is_won() {
    let variant = "variants = [{ id = 'small', extends = 'english', board = { size = [4, 5], rows = 1 } }]";
    let agents = [("best", "kind = 'perfect'"), RANDOM, ("searcher", "kind = 'alphabeta'; nodes = 5000")];
    let sandbox = Sandbox::with("t.toml", tournament(&format!("{variant}; games = 20"), &agents));
    sandbox.ok("run t.toml --out out");
    let games = sandbox.rows("out/games.csv");
    let winners: Vec<&str> =
        games.iter().filter(|game| game["second"] == "best").map(|game| &*game["winner"]).collect();
    assert_eq!(winners, ["second"; 20]);
    sandbox.refuses("play english --agent perfect", &["has not been solved"]);
    let game = sandbox.fed(&format!("play russian {SMALL} --agent perfect --side black"), "resign\n");
    assert!(game.contains("against perfect"), "{game}");
}

#[test]
fn players_are_tested_only_in_a_seat_that_is_not_lost() {
    let sandbox = Sandbox::with("sure.toml", "kind = 'perfect'");
    let answer = solved(&sandbox, &format!("english {SMALL} --players child,sure.toml --games 40"));
    let [child, sure] = [0, 1].map(|place| &answer["thrown_away"][place]);
    assert!(child["first"].is_null() && child["second"]["share"].as_f64() > Some(0.2), "{answer}");
    assert_eq!(sure["second"]["share"], 0.0);
}

#[test]
fn a_comparison_and_show_say_what_is_known_of_a_small_game() {
    let sandbox = Sandbox::new();
    for id in ["english", "russian"] {
        sandbox.write(
            &format!("{id}.toml"),
            format!("name = 'Small {id}'\nextends = '{id}'\nboard = {{ size = [4, 5], rows = 1 }}"),
        );
    }
    let text = sandbox.ok("compare russian.toml --against english.toml --players child --games 20 --out out");
    let clauses = ["the first player wins in 7 moves under Small russian", "second player wins in 13 moves"];
    contains_all(&text.split_whitespace().collect::<Vec<_>>().join(" "), &clauses);
    contains_all(&sandbox.read("out/report.html"), &clauses);
    contains_all(&sandbox.ok("show english.toml"), &["reach 9,376 positions", "game tree"]);
    contains_all(&sandbox.ok("show english"), &["5.0 × 10^20"]);
}

#[test]
#[ignore = "takes a minute: cargo test --release -- --ignored"]
fn a_game_beyond_the_tables_is_proved_and_then_played() {
    let sandbox = Sandbox::new();
    let answer = solved(&sandbox, "russian --set board.size=6 --players casual --games 20");
    assert_eq!((&answer["result"], results(&answer)), (&json!("draw"), vec!["draw"; 5]));
    let variant = "variants = [{ id = 'small', extends = 'russian', board.size = 6 }]; games = 20";
    sandbox.write("t.toml", tournament(variant, &[("best", "kind = 'perfect'"), ("master", "kind = 'master'")]));
    sandbox.ok("run t.toml --out out");
    assert!(
        sandbox.rows("out/games.csv").iter().all(|game| game.get(&game["winner"]).is_none_or(|name| name == "best"))
    );
}

#[test]
fn a_side_with_no_pieces_cannot_huff() {
    let (sandbox, position) = (Sandbox::new(), "giant-huffing --fen B:WK4:B:X4");
    assert_eq!(sandbox.ok(&format!("moves {position} --json")).trim(), "[]");
    assert_eq!(solved(&sandbox, position)["result"], "loss");
}
