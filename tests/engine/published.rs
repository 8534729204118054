//! The figures in `tests/data`.

use std::collections::HashMap;
use std::ops::RangeBounds;

use draughtslab::Game;

fn rows(table: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn game(row: &HashMap<String, String>) -> Game {
    let variant = crate::variant(&row["variant"], &[&row["set"]]);
    if row["fen"].is_empty() { variant.start() } else { variant.start_from(&row["fen"]) }.unwrap()
}

fn check_perft(sizes: impl RangeBounds<u64>) {
    let mut checked = 0;
    for row in rows(include_str!("../data/perft.csv")) {
        let nodes = row["nodes"].parse().unwrap();
        if sizes.contains(&nodes) {
            assert_eq!(game(&row).perft(row["depth"].parse().unwrap()).unwrap(), nodes, "{row:?}");
            checked += 1;
        }
    }
    assert!(checked > 50);
}

#[test]
fn shallow_perft() {
    check_perft(..3_000_000);
}

#[test]
#[ignore = "takes minutes: cargo test --release -- --ignored"]
fn deep_perft() {
    check_perft(3_000_000..);
}

#[test]
fn every_listed_move_is_legal_and_no_other() {
    for row in rows(include_str!("../data/moves.csv")) {
        let start = game(&row);
        let expected: Vec<_> = row["moves"].split(' ').zip(row["positions_after"].split(' ')).collect();
        assert_eq!(start.moves().len(), expected.len(), "{row:?}");
        for (mv, fen) in expected {
            let mut game = start.clone();
            game.play(mv).unwrap_or_else(|error| panic!("{row:?}: {error}"));
            assert_eq!(game.fen(), fen, "{mv} in {row:?}");
        }
    }
}
