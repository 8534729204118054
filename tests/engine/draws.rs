//! Draw rules at their exact ply.

use draughtslab::{Game, Side, Termination, Variant};

use crate::variant;

/// Plays `cycle` over and over. Returns how many plies the game lasted, and what ended it.
fn shuffle(mut game: Game, cycle: &str) -> (usize, Termination) {
    for (ply, mv) in cycle.split(' ').cycle().take(400).enumerate() {
        if let Some(outcome) = game.outcome() {
            return (ply, outcome.termination());
        }
        game.play(mv).unwrap();
    }
    panic!("the game did not end");
}

fn from(id: &str, overrides: &[&str], fen: &str) -> Game {
    variant(id, overrides).start_from(fen).unwrap()
}

/// Plays `moves`, which the game must last through.
fn after(mut game: Game, moves: &str) -> Game {
    moves.split_whitespace().for_each(|mv| game.play(mv).unwrap());
    game
}

const NO_REPETITION: &[&str] = &["draw.repetitions=0"];

#[test]
fn the_lounge_draws_only_by_king_moves() {
    let (fen, cycle) = ("B:WK32:BK1", "1-5 32-28 5-1 28-32");
    assert_eq!(shuffle(from("english", &[], fen), cycle), (8, Termination::Repetition));
    assert_eq!(shuffle(from("lounge-english", &[], fen), cycle), (80, Termination::KingMoves));
    assert_eq!(shuffle(from("italian", &[], "B:WK29:BK4"), "4-8 29-25 8-4 25-29"), (12, Termination::Repetition));
}

#[test]
fn international_endgames_last_16_moves_or_5() {
    let cycle = "47-42 4-9 42-47 9-4";
    assert_eq!(shuffle(from("international", NO_REPETITION, "W:WK47,49,50:BK4"), cycle), (32, Termination::Endgame));
    assert_eq!(shuffle(from("international", NO_REPETITION, "W:WK47,50:BK4"), cycle), (10, Termination::Endgame));
    assert_eq!(
        shuffle(from("international", NO_REPETITION, "W:WK47,48,49,50:BK4"), cycle),
        (50, Termination::KingMoves)
    );
}

#[test]
fn a_lone_king_that_holds_the_long_diagonal_draws_after_5_moves() {
    let (fen, moves) = ("W:WK47,K49,K50:BK5", "47-42 5-10 42-48 10-46 49-44 46-5 44-39 5-10 50-45 10-46");
    for game in [from("international", &[], fen), Variant::from_toml("defaults", "").unwrap().start_from(fen).unwrap()]
    {
        assert_eq!(shuffle(game, moves), (10, Termination::Endgame));
    }
    let plies = |fen, cycle| shuffle(from("international", NO_REPETITION, fen), cycle);
    assert_eq!(plies("W:WK47,49,50:BK5", "47-42 5-10 42-47 10-5"), (10, Termination::Endgame));
    // It shares the diagonal, leaves it on every other move, or faces four pieces.
    assert_eq!(plies("W:WK47,46,50:BK5", "47-42 5-10 42-47 10-5"), (32, Termination::Endgame));
    assert_eq!(plies("W:WK47,49,50:BK10", "47-42 10-4 42-47 4-10"), (32, Termination::Endgame));
    assert_eq!(plies("W:WK47,48,49,50:BK5", "47-42 5-10 42-47 10-5"), (50, Termination::KingMoves));
}

#[test]
fn taking_the_long_diagonal_late_does_not_lengthen_the_16_moves() {
    let game = after(from("international", NO_REPETITION, "W:WK47,49,50:BK4"), &"47-42 4-9 42-47 9-4 ".repeat(7));
    assert_eq!(shuffle(game, "47-42 4-10 42-47 10-5"), (4, Termination::Endgame));
}

#[test]
fn the_long_diagonal_goes_with_the_borrowed_international_rules() {
    for (id, fen, cycle, plies) in [
        ("stockholm", "W:WKc1,g1,i1:BKj10", "c1-d2 j10-i9 d2-c1 i9-j10", 10),
        ("canadian", "W:WKc1,g1,i1:BKl12", "c1-d2 l12-k11 d2-c1 k11-l12", 10),
        ("malaysian", "W:WKc1,g1,i1:BKl12", "c1-d2 l12-k11 d2-c1 k11-l12", 10),
        ("sri-lankan", "W:WKj1,f1,d1:BKa12", "j1-i2 a12-b11 i2-j1 b11-a12", 10),
        ("dumm", "W:WKc1,g1,i1:BKn14", "c1-d2 n14-m13 d2-c1 m13-n14", 10),
        ("killer", "W:WKc1,g1,i1:BKj10", "c1-d2 j10-i9 d2-c1 i9-j10", 50),
        ("damme", "W:WKc1,g1,i1:BKj10", "c1-d2 j10-i9 d2-c1 i9-j10", 50),
    ] {
        assert_eq!(shuffle(from(id, NO_REPETITION, fen), cycle).0, plies, "{id}");
    }
}

#[test]
fn a_win_outranks_a_draw_on_the_same_ply() {
    let mut game = from("english", &["draw.no_capture_moves=1"], "W:W25:B13,14");
    game.play("25-21").unwrap();
    game.play("13-17").unwrap();
    let outcome = game.outcome().unwrap();
    assert_eq!((outcome.winner(), outcome.termination()), (Some(Side::Black), Termination::Blocked));
}

#[test]
fn russian_endgames_follow_the_idf() {
    let untimed = &["draw.repetitions=0", "draw.king_moves=0"];
    let plies = |fen, cycle| shuffle(from("russian", untimed, fen), cycle);
    let off_the_diagonal = "g1-h2 a3-b4 h2-g1 b4-a3";
    assert_eq!(plies("W:WKg1,Kb8,Kh4:BKa3", off_the_diagonal), (30, Termination::Endgame));
    assert_eq!(plies("W:WKg1,h4:BKa3", off_the_diagonal), (10, Termination::Endgame));
    assert_eq!(plies("W:WKg1,h4:BKa3,h8", off_the_diagonal), (60, Termination::Endgame));
    assert_eq!(plies("W:WKg1,h4,c1:BKa3,h8,b8", off_the_diagonal), (120, Termination::Endgame));
    assert_eq!(plies("W:WKg1,h4,a3:BKh8", "g1-h2 h8-g7 h2-g1 g7-h8"), (10, Termination::Endgame));
}

#[test]
fn frisian_and_turkish_endgames_are_short() {
    let cycle = "47-42 5-10 42-47 10-5";
    assert_eq!(shuffle(from("frisian", &[], "W:WK47,K49:BK5"), cycle), (14, Termination::Endgame));
    assert_eq!(shuffle(from("frisian", &[], "W:WK47:BK5"), cycle), (4, Termination::Endgame));
    let mut game = from("turkish", &[], "W:Wd4:Bd5,h7");
    game.play("d4xd6").unwrap();
    assert_eq!(game.outcome().unwrap().termination(), Termination::Endgame);
}

#[test]
fn killer_lets_two_or_three_pieces_hunt_a_lone_king() {
    let plies = |fen| shuffle(from("killer", NO_REPETITION, fen), "47-42 4-9 42-47 9-4");
    assert_eq!(plies("W:WK47,K50:BK4"), (50, Termination::KingMoves));
    assert_eq!(plies("W:WK47,49,50:BK4"), (50, Termination::KingMoves));
    assert_eq!(plies("W:WK47:BK4"), (10, Termination::Endgame));
}

#[test]
fn american_pool_gives_three_kings_13_moves_and_others_30() {
    let plies = |fen| shuffle(from("american-pool", NO_REPETITION, fen), "g1-h2 a3-b4 h2-g1 b4-a3");
    assert_eq!(plies("W:WKg1,Kb8,Kh4:BKa3"), (26, Termination::Endgame));
    assert_eq!(plies("W:WKg1,Kb8,h4:BKa3"), (60, Termination::KingMoves));
    assert_eq!(plies("W:WKg1,Kb8:BKa3"), (60, Termination::KingMoves));
}

#[test]
fn czech_thai_and_spanish_count_king_moves_whatever_the_material() {
    for (id, fen, cycle, plies) in [
        ("czech", "W:WKg1,Kb8:BKa3", "g1-h2 a3-b4 h2-g1 b4-a3", 30),
        ("thai", "W:WKg1,Kb8:BKa3", "g1-h2 a3-b4 h2-g1 b4-a3", 32),
        ("spanish", "W:WKb1,Kg8:BKh3", "b1-a2 h3-g4 a2-b1 g4-h3", 40),
    ] {
        assert_eq!(shuffle(from(id, NO_REPETITION, fen), cycle), (plies, Termination::KingMoves), "{id}");
        assert_eq!(shuffle(from(id, &[], fen), cycle), (8, Termination::Repetition), "{id}");
    }
}

#[test]
fn no_diagonal_shelters_a_lone_king_in_spantsiretti() {
    let game = from("spantsiretti", NO_REPETITION, "W:WKg1,Kb8,Kh4:BKh8");
    assert_eq!(shuffle(game, "g1-h2 h8-g7 h2-g1 g7-h8"), (30, Termination::Endgame));
}

#[test]
fn the_12_by_12_games_borrow_the_international_endgames() {
    for (id, fen, cycle) in [
        ("canadian", "W:WKc1,Ki1:BKa5", "c1-b2 a5-b6 b2-c1 b6-a5"),
        ("sri-lankan", "W:WKj1,Kd1:BKl5", "j1-k2 l5-k6 k2-j1 k6-l5"),
    ] {
        assert_eq!(shuffle(from(id, NO_REPETITION, fen), cycle), (10, Termination::Endgame), "{id}");
    }
}

#[test]
fn a_kings_run_is_no_part_of_a_repetition() {
    let game = from("english", &["kings.max_run=90"], "B:WK32,21:BK1,12");
    assert_eq!(shuffle(game, "1-5 32-28 5-1 28-32"), (8, Termination::Repetition));
}

#[test]
fn repetitions_are_counted_however_far_apart() {
    let game = from("english", &["draw.king_moves=0", "draw.repetitions=80"], "B:WK32:BK1");
    assert_eq!(shuffle(game, "1-5 32-28 5-1 28-32"), (316, Termination::Repetition));
}

#[test]
fn a_lead_in_material_wins_what_a_rule_would_draw() {
    let (fen, cycle) = ("W:WK47,49,50:BK4", "47-42 4-9 42-47 9-4");
    let ending = |overrides: &[&str]| {
        let mut game = from("international", overrides, fen);
        cycle.split(' ').cycle().take(8).for_each(|mv| game.play(mv).unwrap());
        game.outcome().map(|outcome| (outcome.winner(), outcome.termination()))
    };
    assert_eq!(ending(&["draw.material_lead=2"]), Some((Some(Side::White), Termination::Material)));
    assert_eq!(ending(&["draw.material_lead=3"]), Some((None, Termination::Repetition)));
    assert_eq!(
        ending(&["draw.material_lead=2", "win.goal=giveaway"]),
        Some((Some(Side::Black), Termination::Material))
    );
}

#[test]
fn a_stalemate_is_a_draw_whatever_the_lead_and_too_few_pieces_are_not_one() {
    let ending = |overrides: &[&str]| {
        let outcome = from("international", overrides, "B:W41,47:B36").outcome().unwrap();
        (outcome.winner(), outcome.termination())
    };
    assert_eq!(ending(&[]), (Some(Side::White), Termination::Blocked));
    assert_eq!(ending(&["draw.blocked=true", "draw.material_lead=1"]), (None, Termination::Stalemate));
    assert_eq!(ending(&["draw.blocked=true", "win.min_pieces=2"]), (Some(Side::White), Termination::Captured));
}

#[test]
fn portuguese_kings_have_12_moves_from_when_one_takes_the_long_diagonal() {
    let fen = "W:WK29,K30,K31:BK4";
    assert_eq!(shuffle(from("portuguese", NO_REPETITION, fen), "29-25 4-8 25-29 8-4"), (40, Termination::KingMoves));
    assert_eq!(shuffle(from("portuguese", NO_REPETITION, fen), "31-28 4-8 28-31 8-4"), (25, Termination::Endgame));
}

#[test]
fn portuguese_kings_keep_their_12_moves_if_they_take_the_long_diagonal_on_the_20th() {
    let ending = |overrides: &[&str]| {
        let waiting = "4-8 29-25 8-4 25-29 ".repeat(9) + "4-8 29-25 8-4 31-28";
        shuffle(after(from("portuguese", overrides, "B:WK29,K30,K31:BK4"), &waiting), "4-8 28-31 8-4 31-28")
    };
    assert_eq!(ending(NO_REPETITION), (24, Termination::Endgame));
    // Stored runs that spell out the entry without `restarts_king_moves` keep their meaning.
    let stored = "draw.endgames=[{ pieces = 3, min_kings = 3, starts_on_diagonal = true, moves = 12 }]";
    assert_eq!(ending(&["draw.repetitions=0", stored]), (0, Termination::KingMoves));
}
