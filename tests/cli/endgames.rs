//! `solve`, and agents that use its tables.

use serde_json::{Value, json};

use crate::sandbox::{Row, Sandbox, tournament};

fn solved(sandbox: &Sandbox, arguments: &str) -> Value {
    sandbox.ok(&format!("solve {arguments} --json")).parse().unwrap()
}

fn check_longest_wins(pieces: &[&str]) {
    let (sandbox, mut checked) = (Sandbox::new(), 0);
    for row in
        csv::Reader::from_reader(&include_bytes!("../data/endgames.csv")[..]).deserialize::<Row>().map(Result::unwrap)
    {
        if pieces.contains(&row["pieces"].as_str()) {
            let answer =
                solved(&sandbox, &format!("{} --pieces {} --fen {}", row["variant"], row["pieces"], row["fen"]));
            assert_eq!(
                (&answer["result"], answer["plies"].to_string()),
                (&json!("win"), row["win_in_plies"].clone()),
                "{row:?}"
            );
            assert_eq!(json!(answer["line"].as_array().unwrap().len()), answer["plies"]);
            checked += 1;
        }
    }
    assert!(checked > 10);
}

#[test]
fn the_longest_wins_of_three_pieces_hold() {
    check_longest_wins(&["2", "3"]);
}

#[test]
#[ignore = "takes minutes: cargo test --release -- --ignored"]
fn the_longest_wins_of_four_pieces_hold() {
    check_longest_wins(&["4"]);
}

#[test]
fn english_king_against_king_is_as_published_even_from_a_damaged_cache() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        let ending = &solved(&sandbox, "english --pieces 2")[0];
        assert_eq!(["wins", "draws", "losses"].map(|count| ending[count].as_u64().unwrap()), [230, 654, 108]);
        for (name, mut bytes) in sandbox.files("reports/cache") {
            bytes[70] ^= 1;
            sandbox.write(&format!("reports/cache/{}", name.display()), bytes);
        }
    }
}

/// A table is right if every value follows from the values after its moves.
#[test]
fn values_agree_with_their_moves_under_other_rules() {
    let cases = [
        ("turkish --set board.size=4 --set board.empty_back_rows=0", "W:W14,K9:BK4"),
        ("antidraughts --set board.size=6", "W:W13,17:B2"),
        ("breakthrough --set board.size=[5,6]", "B:W13,14:B2"),
        ("thai --set board.size=6 --set capture.compulsory=false", "W:WK16,K17:B2"),
        ("frisian --set board.size=6 --set kings.max_run=0", "W:WK16,K17:BK1"),
    ];
    let sandbox = Sandbox::new();
    for (rules, fen) in cases {
        let merit = |fen: &str| {
            let answer = solved(&sandbox, &format!("{rules} --pieces 3 --fen {fen}"));
            let sign =
                [("win", 1), ("draw", 0), ("loss", -1)].iter().find(|(name, _)| answer["result"] == *name).unwrap().1;
            sign * (1000 - answer["plies"].as_i64().unwrap())
        };
        let moves: Vec<Value> =
            serde_json::from_str(&sandbox.ok(&format!("moves {rules} --fen {fen} --json"))).unwrap();
        let best = moves.iter().map(|mv| -merit(mv["fen"].as_str().unwrap())).max().unwrap();
        assert_eq!(merit(fen), best - best.signum(), "{rules}");
    }
}

#[test]
fn what_cannot_be_exact_or_will_not_fit_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("solve giant-pool --pieces 3", &["no endgame tables", "crowning.pool"]);
    sandbox.refuses("solve frisian --pieces 3", &["--set kings.max_run=0"]);
    sandbox.refuses("solve canadian --pieces 8", &["MB of memory"]);
    let cut_short =
        |rules: &str| solved(&sandbox, &format!("{rules} --pieces 3 --fen W:WK29,K31:BK5"))["cut_short"].clone();
    assert_eq!(["english", "english --set draw.king_moves=3"].map(cut_short), [false, true]);
}

#[test]
fn tables_let_a_shallow_agent_finish_and_a_comparison_show_what_changes() {
    let header = "variants = [{ id = 'e', extends = 'english', board.start = 'W:WK29,K31:BK5' }]; games = 4; opening_plies = 0; schedule = 'self-play'";
    let sandbox = Sandbox::with("t.toml", tournament(header, &[("a", "kind = 'alphabeta'; depth = 1; endgames = 3")]));
    sandbox.ok("run t.toml --out out");
    assert!(sandbox.rows("out/games.csv").iter().all(|game| game["winner"] == "first"));
    let text = sandbox.ok("compare giant-flying-kings --against giant --endgames 3 --levels 20 --games 2");
    assert!(
        text.lines().any(|line| line.starts_with("2 kings ")
            && line.contains("1 king ")
            && line.contains("win")
            && line.contains("draw")),
        "{text}"
    );
}
