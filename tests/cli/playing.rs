//! `play`, and `moves` as a board to try things on.

use crate::sandbox::{Sandbox, contains_all};

#[test]
fn a_wrong_move_changes_nothing_and_undo_takes_a_move_back() {
    let sandbox = Sandbox::new();
    let text = sandbox
        .fed("play english --side black --seed 1 --agent random", "11-18\nundo\n11-15\nundo\nhint\n9-13\nresign\n");
    contains_all(
        &text,
        &[
            "[b]",
            "11-18 is illegal",
            "no move to take back",
            "Try ",
            "You resign: White wins",
            "reports/games/english-1.pdn",
        ],
    );
    let saved = sandbox.read("reports/games/english-1.pdn");
    assert!(saved.contains("1. 9-13 ") && saved.contains("[Result \"0-1\"]") && !saved.contains("11-15"), "{saved}");
    contains_all(&sandbox.ok("replay reports/games/english-1.pdn"), &["1 legal"]);
}

#[test]
fn huffs_and_returned_men_are_offered() {
    let sandbox = Sandbox::new();
    let text = sandbox.fed("play giant-huffing --side black --fen B:W17:B1,18:X17", "^17\n");
    contains_all(&text, &["w*", "You may huff", "Black wins, since White has no pieces left"]);
    let text = sandbox.fed("play giant-pool --side white --fen W:W7,30:B1,12", "7-2\n7-2@4\n");
    contains_all(&text, &["it could be 7-2@3 or 7-2@4", "gives Black a man back on 4"]);
}

#[test]
fn the_lot_can_fall_either_way() {
    let whites = (0..8)
        .filter(|seed| {
            Sandbox::new().fed(&format!("play english --agent random --seed {seed}"), "").contains("gives you White")
        })
        .count();
    assert!((1..8).contains(&whites));
}

#[test]
fn moves_plays_a_line_first() {
    let sandbox = Sandbox::new();
    contains_all(&sandbox.ok("moves international 32-28 19-23"), &["[w]", "White to move: 28x19"]);
    sandbox.refuses(
        "moves international --fen W:W28:B1,33 28-23",
        &["a capture is due: 28x39 (men.capture_backward = true)"],
    );
}

#[test]
fn the_example_moves_are_legal_on_any_board() {
    for (variant, side) in [("nigerian", "white"), ("turkish", "black"), ("english", "black")] {
        let command = format!("play {variant} --side {side} --agent random --seed 1");
        let greeting = Sandbox::new().fed(&command, "");
        let examples = greeting.split_once("such as ").unwrap().1.split_once(", or one of").unwrap().0;
        for example in examples.split(" or ") {
            let game = Sandbox::new().fed(&command, example).to_lowercase();
            assert!(game.contains(&format!("{side} plays")), "{example} in {variant}");
        }
    }
}

#[test]
fn the_fix_for_an_agents_flag_is_a_flag() {
    Sandbox::new().refuses("play english --oversight 20", &["write --oversight 0.2"]);
    Sandbox::new().refuses("play english --agent gredy", &["write --agent greedy"]);
}
