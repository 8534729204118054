//! `train`, and agents that use its weights.

use crate::sandbox::{RANDOM, Sandbox, contains_all, number, tournament};

const LEARNED: (&str, &str) = ("learned", "kind = 'alphabeta'; nodes = 200; weights = 'small.eval'");
const SMALL: &str = "extends = 'brazilian'\nboard.size = 6";

#[test]
fn training_is_seeded_and_learns_from_nothing() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    sandbox.ok("train small.toml --out small.eval --games 1500 --jobs 3");
    let curve = sandbox.rows("small.eval.curve.csv");
    assert!(number(&curve[curve.len() - 1], "games") == 1500.0 && sandbox.path("small.eval.curve.png").exists());
    sandbox.refuses("train small.toml --out small.eval", &["exists already"]);

    // Weights of zero see wins but not material, which is where training starts.
    let blank = ("blank", "kind = 'alphabeta'; nodes = 200; weights = 'blank.eval'");
    sandbox.ok("train small.toml --out blank.eval --games 1");
    sandbox.write("t.toml", tournament("variants = ['small.toml']; games = 200", &[LEARNED, blank]));
    sandbox.ok("run t.toml --out out");
    assert!(number(&sandbox.rows("out/pairings.csv")[0], "score_low") > 0.5);

    ["one/w.eval --jobs 1", "two/w.eval --jobs 4"]
        .iter()
        .for_each(|out| drop(sandbox.ok(&format!("train small.toml --games 150 --out {out}"))));
    sandbox.assert_same_files("one", "two");
}

#[test]
fn weights_are_refused_under_other_rules_or_when_damaged() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    sandbox.ok("train small.toml --out small.eval --games 20");
    sandbox.write("t.toml", tournament("variants = ['small.toml']; games = 2", &[LEARNED, RANDOM]));
    sandbox.refuses("run t.toml --set capture.maximum=false", &["t.toml:", "trained under other rules", "small"]);
    sandbox.ok("run t.toml --out out");

    let mut bytes = std::fs::read(sandbox.path("small.eval")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    sandbox.write("small.eval", bytes);
    sandbox.refuses("check t.toml", &["damaged"]);
    sandbox.ok("report out");
}

#[test]
fn every_shape_of_board_can_be_learned() {
    // At one ply the search sees almost nothing, so the evaluation decides the games.
    let trained = ("trained", "kind = 'alphabeta'; depth = 1; weights = 'trained.eval'");
    let blank = ("blank", "kind = 'alphabeta'; depth = 1; weights = 'blank.eval'");
    for (rules, games) in [
        ("turkish", 100),
        ("giant-huffing --set board.size=[5,6]", 400),
        ("antidraughts --set board.size=8", 3000),
        ("english --set board.size=16 --set board.rows=1 --set win.goal=first-king", 50),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("v.toml", sandbox.ok(&format!("show {rules} --toml")));
        sandbox.ok(&format!("train v.toml --out trained.eval --games {games}"));
        sandbox.ok("train v.toml --out blank.eval --games 1");
        sandbox.write("t.toml", tournament("variants = ['v.toml']; games = 200", &[trained, blank]));
        sandbox.ok("run t.toml --out out");
        let pairing = &sandbox.rows("out/pairings.csv")[0];
        assert!(number(pairing, "score_low") > 0.5, "{rules}: {pairing:?}");
    }
}

/// Its games are too short for any weights to show an advantage.
#[test]
fn the_smallest_board_trains_to_weights_that_can_play() {
    let sandbox = Sandbox::new();
    sandbox.write("small.toml", sandbox.ok("show antidraughts --set board.size=4 --toml"));
    sandbox.ok("train small.toml --out small.eval --games 2");
    sandbox.write("t.toml", tournament("variants = ['small.toml']; games = 2", &[LEARNED, RANDOM]));
    sandbox.ok("run t.toml --out out");
    assert_eq!(sandbox.rows("out/games.csv").len(), 2);
}

#[test]
fn a_comparison_does_each_training_once() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    let compare = |out: &str| {
        sandbox.ok(&format!("compare small.toml --against small.toml --set kings.flying=false --train --train-games 60 --replicates 2 --levels 40 --games 10 --out {out}"))
    };
    compare("first");
    let cached = sandbox.files("reports/cache");
    let stamp = || {
        cached
            .keys()
            .map(|name| sandbox.path("reports/cache").join(name).metadata().unwrap().modified().unwrap())
            .collect::<Vec<_>>()
    };
    let before = stamp();
    compare("second");
    assert!(cached.len() == 4 && stamp() == before);
    sandbox.assert_same_files("first", "second");
    contains_all(&sandbox.read("first/report.html"), &["count the luck of training"]);
}

#[test]
fn weights_cross_a_mirror_and_a_change_of_draw_rules_with_a_note() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    sandbox.ok("train small.toml --out small.eval --games 1500");
    let blank = ("blank", "kind = 'alphabeta'; nodes = 200; weights = 'blank.eval'");
    sandbox.ok("train small.toml --out blank.eval --games 1");
    sandbox.write("t.toml", tournament("variants = ['small.toml']; games = 200", &[LEARNED, blank]));
    for (change, note) in [("board.long_diagonal=right", "mirror image"), ("draw.king_moves=9", "other draw rules")] {
        contains_all(&sandbox.exits(0, &format!("run t.toml --set {change} --out out --force")).1, &[note]);
        assert!(number(&sandbox.rows("out/pairings.csv")[0], "score_low") > 0.5, "{change}");
    }
}

#[test]
fn training_from_a_neighbour_has_a_head_start() {
    let sandbox = Sandbox::with("small.toml", SMALL);
    sandbox.ok("train small.toml --set capture.maximum=false --out near.eval --games 1500");
    sandbox.ok("train small.toml --from near.eval --out small.eval --games 30");
    sandbox.ok("train small.toml --out cold.eval --games 30");
    let cold = ("cold", "kind = 'alphabeta'; nodes = 200; weights = 'cold.eval'");
    sandbox.write("t.toml", tournament("variants = ['small.toml']; games = 200", &[LEARNED, cold]));
    sandbox.ok("run t.toml --out out");
    assert!(number(&sandbox.rows("out/pairings.csv")[0], "score_low") > 0.5);
    sandbox.refuses("train english --from near.eval --out w.eval", &["another board"]);
}

#[test]
fn an_adaptation_is_kept_only_if_it_is_surely_stronger() {
    let sandbox = Sandbox::with("small.eval", include_bytes!("../frozen/format-2/small.eval"));
    sandbox.write("small.toml", include_bytes!("../frozen/format-2/small.toml"));
    let kept = |file: &str| sandbox.rows(&format!("{file}.curve.csv")).iter().any(|row| row["kept"] == "true");

    // Ten games under the same rules teach nothing, whatever their seed.
    for seed in [1, 2] {
        let text =
            sandbox.ok(&format!("train small.toml --from small.eval --games 10 --seed {seed} --out {seed}.eval"));
        assert!(!kept(&format!("{seed}.eval")) && text.contains("No checkpoint"), "{text}");
    }
    assert!(sandbox.files("")[std::path::Path::new("1.eval")] == sandbox.files("")[std::path::Path::new("2.eval")]);

    sandbox.ok("train small.toml --set win.goal=giveaway --from small.eval --games 1000 --out reversed.eval");
    assert!(kept("reversed.eval"));
}

#[test]
fn a_training_can_start_from_the_nearest_shipped_evaluation() {
    let sandbox = Sandbox::new();
    contains_all(&sandbox.ok("train italian --from shipped --games 10 --out w.eval"), &["(english)"]);
    let agents = [
        ("shipped", "kind = 'alphabeta'; nodes = 100; weights = 'w.eval'"),
        ("untrained", "kind = 'alphabeta'; nodes = 100"),
    ];
    sandbox.write("t.toml", tournament("variants = ['italian']; games = 100", &agents));
    sandbox.ok("run t.toml --out out");
    assert!(number(&sandbox.rows("out/pairings.csv")[0], "score_low") > 0.6);
    sandbox.refuses("train italian --from shiped --out c.eval", &["or --from shipped"]);
    sandbox.refuses("train canadian --from shipped --out c.eval", &["no shipped evaluation", "leave out --from"]);
}
