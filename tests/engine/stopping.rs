//! `capture.must_continue = false`, beside each switch that it meets.

use crate::variant;

const MAY_STOP: &str = "capture.must_continue=false";

/// The legal captures in `fen` when a chain may stop short, sorted.
fn captures(id: &str, overrides: &[&str], fen: &str) -> Vec<String> {
    let game = variant(id, &[overrides, &[MAY_STOP]].concat()).start_from(fen).unwrap();
    let mut captures: Vec<String> =
        game.moves().iter().map(ToString::to_string).filter(|mv| mv.contains('x')).collect();
    captures.sort();
    captures
}

/// The position after `mv`, or why it is refused.
fn play(id: &str, overrides: &[&str], fen: &str, mv: &str) -> String {
    let mut game = variant(id, overrides).start_from(fen).unwrap();
    game.play(mv).map_or_else(|error| error.to_string(), |()| game.fen())
}

#[test]
fn old_french_may_stop_after_any_jump() {
    let game = variant("old-french", &[]).start_from("W:W29:B25,18,11").unwrap();
    let mut moves: Vec<String> = game.moves().iter().map(ToString::to_string).collect();
    moves.sort();
    assert_eq!(moves, ["29x22", "29x22x15", "29x22x15x8"]);
    assert_eq!(captures("english", &[], "W:WK29:B25,18"), ["29x22", "29x22x15"]);
    assert_eq!(play("old-french", &[], "W:W29:B25,18,11", "29x15"), "B:W15:B11");
}

#[test]
fn priority_is_judged_on_the_capture_as_it_is_played() {
    for id in ["international", "frisian"] {
        let perft = |overrides| variant(id, overrides).start().unwrap().perft(6).unwrap();
        assert_eq!(perft(&[MAY_STOP]), perft(&[]), "{id}");
    }
    let fen = "W:W29:B25,K18,11";
    assert_eq!(captures("english", &["capture.maximum=true"], fen), ["29x22x15x8"]);
    assert_eq!(captures("english", &["capture.prefer=[most-kings]"], fen), ["29x22x15", "29x22x15x8"]);
}

#[test]
fn a_king_that_stops_short_obeys_the_landing_rule() {
    // Only from e5 can the king go on, over g3.
    let landing = |rule: &str, fen| captures("russian", &[&format!("kings.landing={rule}")], fen).join(" ");
    let (over_a_man, over_a_king) = ("W:WKa1:Bc3,g3", "W:WKa1:BKc3,g3");
    assert_eq!(landing("continuing", over_a_man), "29x15 29x15x28");
    assert_eq!(landing("any", over_a_man), "29x11 29x15 29x15x28 29x18 29x4 29x8");
    assert_eq!(landing("adjacent", over_a_man), "29x18");
    assert_eq!(landing("adjacent-last", over_a_man), "29x15x28 29x18");
    assert_eq!(landing("adjacent-after-king", over_a_man), "29x15 29x15x28");
    assert_eq!(landing("adjacent-after-king", over_a_king), "29x15x28 29x18");
}

#[test]
fn a_man_that_stops_on_the_far_row_is_crowned() {
    let passing = [MAY_STOP, "men.capture_backward=true", "crowning.mid_chain=pass"];
    assert_eq!(play("english", &passing, "W:W11:B6,7", "11x2"), "B:WK2:B6");
    assert_eq!(play("english", &passing, "W:W11:B6,7", "11x2x9"), "B:W9:B");
    let with_pool = [&passing[..], &["crowning.pool=true"]].concat();
    assert_eq!(captures("english", &with_pool, "W:W11:B6,7"), ["11x2@1", "11x2@3", "11x2@4", "11x2x9"]);
}

#[test]
fn stopping_short_invites_a_huff_only_where_priority_forbids_it() {
    let fen = "W:W29:B25,18";
    assert_eq!(play("giant-huffing", &[MAY_STOP], fen, "29x22"), "B:W22:B18");
    assert_eq!(play("giant-huffing", &[MAY_STOP, "capture.maximum=true"], fen, "29x22"), "B:W22:B18:X22");
}

#[test]
fn a_refused_stop_names_the_switch_that_forbids_it() {
    let fen = "W:W29:B25,18";
    for mv in ["29x22", "29-22"] {
        let refusal = play("english", &[], fen, mv);
        assert!(refusal.contains("must go on: 29x22x15 (capture.must_continue = true)"), "{refusal}");
    }
    let refusal = play("english", &[MAY_STOP, "capture.maximum=true"], fen, "29x22");
    assert!(refusal.contains("29x22x15 (capture.maximum = true)"), "{refusal}");
}
