//! The engine against the reference, in random games from random positions under random rules.

use std::cell::Cell;
use std::ops::Range;

use crate::game::reference::{Board, Piece, Referee, Square, Step};
use crate::game::rules::Goal;
use crate::{Game, Side, Variant};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::random_rules::{Rules, any_rules, plain_rules, seeded};
use super::words::Engines;

/// Positions that take the reference more jumps than this are left to the tests of limits.
const PATIENCE: u32 = 3000;
const MAX_ABANDONED_PERCENT: u32 = 20;

fn start(rules: &Rules) -> Board {
    let variant = rules.variant();
    let referee = Referee::new(&variant.rules, &Board::default());
    let piece = |at: Square| {
        let white = [true, false].into_iter().find(|&white| (at.0 - referee.far_row(!white)).abs() < rules.rows)?;
        Some((at, Piece { white, king: false }))
    };
    Board {
        pieces: referee.squares().filter_map(piece).collect(),
        white_to_move: !rules.black_first,
        ..Board::default()
    }
}

fn fen(referee: &Referee, board: &Board) -> String {
    let squares: Vec<Square> = referee.squares().collect();
    let number = |at: &Square| (squares.binary_search(at).unwrap() + 1).to_string();
    let side = |white: bool| {
        board
            .side(white)
            .map(|(at, piece)| if piece.king { format!("K{}", number(&at)) } else { number(&at) })
            .join(",")
    };
    let (turn, marks) = (if board.white_to_move { "W" } else { "B" }, board.marks.iter().map(number).join(","));
    format!("{turn}:W{}:B{}{}{marks}", side(true), side(false), if marks.is_empty() { "" } else { ":X" })
}

/// Whether White has won, if anyone has, and the termination, once `played` from `start` ends the game.
fn ruling(referee: &Referee, start: &Board, played: &[Step], has_moves: bool) -> Option<(Option<bool>, &'static str)> {
    let boards: Vec<&Board> = [start].into_iter().chain(played.iter().map(|step| &step.after)).collect();
    let (now, draw) = (boards[played.len()], &referee.rules.draw);
    if !has_moves {
        return Some(referee.ending(now));
    }
    let same = |board: &&&Board| {
        (&board.pieces, &board.marks, board.white_to_move) == (&now.pieces, &now.marks, now.white_to_move)
    };
    let lasted = |moves: u32, holds: fn(&Step) -> bool| {
        moves > 0 && played.iter().rev().take_while(|step| holds(step)).count() >= 2 * moves as usize
    };
    let fitted = |rule| boards.iter().rev().take_while(|board| referee.fits(rule, board)).count() as u32;
    let draws = [
        ("repetition", draw.repetitions > 0 && boards.iter().filter(same).count() as u32 >= draw.repetitions),
        ("endgame", draw.endgames.iter().any(|rule| fitted(rule) > 2 * rule.moves)),
        ("king-moves", lasted(draw.king_moves, |step| step.by_king && !step.took)),
        ("no-capture", lasted(draw.no_capture_moves, |step| !step.took)),
    ];
    let (name, _) = draws.into_iter().find(|&(_, applies)| applies)?;
    Some(referee.winner_on_material(now).map_or((None, name), |white| (Some(white), "material")))
}

fn scatter(referee: &Referee, mut board: Board, pieces: &[(Index, bool, bool)]) -> Board {
    let squares: Vec<Square> = referee.squares().collect();
    board.pieces.clear();
    for &(place, white, king) in pieces.iter().take(squares.len() * 2 / 3) {
        let at = *place.get(&squares);
        let king = king || at.0 == referee.far_row(white);
        if !king || referee.rules.win.goal != Goal::FirstKing {
            board.pieces.insert(at, Piece { white, king });
        }
    }
    board
}

/// How far a case was checked.
#[derive(PartialEq)]
enum Coverage {
    /// To the end of the game, or of the choices.
    Complete,
    /// Up to a position with too many moves, or with two that cannot be told apart.
    Abandoned,
}

/// Runs `check` on so many random `cases`, and fails if it abandons too many of them.
fn check_cases<S: Strategy>(cases: u32, strategy: S, check: impl Fn(S::Value) -> Coverage) {
    let (config, abandoned) = (seeded(cases), Cell::new(0));
    let cases = config.cases;
    let result = TestRunner::new(config).run(&strategy, |case| {
        abandoned.set(abandoned.get() + u32::from(check(case) == Coverage::Abandoned));
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    let abandoned = abandoned.get();
    println!("{abandoned} of {cases} cases were abandoned");
    assert!(abandoned * 100 <= cases * MAX_ABANDONED_PERCENT, "too many cases were abandoned");
}

/// Plays along `choices`, and compares every move and the outcome at each ply.
fn follow(rules: &Rules, referee: &Referee, start: Board, begin: impl Fn() -> Game, choices: &[Index]) -> Coverage {
    let (mut game, mut played, mut board) = (None, Vec::new(), start.clone());
    let engines = Engines::new(&rules.variant().rules);
    for choice in choices {
        referee.patience.set(PATIENCE);
        let steps: Vec<Step> = referee.steps(&board).into_iter().sorted().dedup().collect();
        if referee.patience.get() == 0 || steps.len() > 300 {
            return Coverage::Abandoned;
        }
        let game = game.get_or_insert_with(&begin);
        let context = format!("{}\n{}", fen(referee, &board), rules.toml());
        assert_eq!(game.fen(), fen(referee, &board), "{context}");
        if played.len() % 8 == 7 {
            assert_eq!(rules.variant().start_from(&game.fen()).unwrap().fen(), game.fen(), "{context}");
        }
        let outcome = game
            .outcome()
            .map(|outcome| (outcome.winner().map(|side| side == Side::White), outcome.termination().to_string()));
        let expected = ruling(referee, &start, &played, !steps.is_empty());
        assert_eq!(outcome, expected.map(|(winner, name)| (winner, name.to_owned())), "{context}");
        assert_eq!(game.perft(1).unwrap(), steps.len() as u64, "{context}");
        if outcome.is_some() {
            return Coverage::Complete;
        }
        // Each move is played from its text, so this checks that it reads back as itself too.
        let mut ours = Vec::new();
        for mv in game.moves() {
            let mut next = game.clone();
            match next.play(&mv) {
                Ok(()) => ours.push((next.fen(), next)),
                Err(error) if error.to_string().contains("too many") => return Coverage::Abandoned,
                Err(error) => panic!("{error}\n{context}"),
            }
        }
        let mut theirs: Vec<_> = steps.into_iter().map(|step| (fen(referee, &step.after), step)).collect();
        ours.sort_by(|a, b| a.0.cmp(&b.0));
        theirs.sort();
        let expected: Vec<&String> = theirs.iter().map(|(fen, _)| fen).collect();
        assert_eq!(ours.iter().map(|(fen, _)| fen).collect::<Vec<_>>(), expected, "{context}");
        engines.check(game.history.position(), &expected, played.len() % 12 == 1, &context);
        let (chosen, step) = choice.get(&theirs).clone();
        if theirs.iter().filter(|(other, _)| *other == chosen).count() > 1 {
            // Two moves that look alike afterwards may still differ in their counters.
            return Coverage::Abandoned;
        }
        *game = ours.swap_remove(choice.index(theirs.len())).1;
        board = step.after.clone();
        played.push(step);
    }
    Coverage::Complete
}

/// For each piece: its square, whether it is white, and whether it is a king.
fn pieces(count: Range<usize>, share_of_kings: f64) -> impl Strategy<Value = Vec<(Index, bool, bool)>> {
    prop::collection::vec((any::<Index>(), any::<bool>(), prop::bool::weighted(share_of_kings)), count)
}

fn choices(plies: usize) -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), plies)
}

fn follow_scattered(rules: &Rules, pieces: &[(Index, bool, bool)], choices: &[Index]) -> Coverage {
    let variant = rules.variant();
    let referee = &Referee::new(&variant.rules, &start(rules));
    let board = scatter(referee, start(rules), pieces);
    let fen = fen(referee, &board);
    follow(rules, referee, board, || rules.variant().start_from(&fen).unwrap(), choices)
}

#[test]
fn scattered_positions_agree_with_the_reference() {
    check_cases(900, (any_rules(), pieces(2..30, 0.3), choices(24)), |(rules, pieces, choices)| {
        follow_scattered(&rules, &pieces, &choices)
    });
}

/// Nearly every user runs the code for plain rules in 64 bits, so it gets cases of its own, with crowded boards.
#[test]
fn plain_rules_agree_with_the_reference() {
    check_cases(1500, (plain_rules(), pieces(4..45, 0.15), choices(6)), |(rules, pieces, choices)| {
        assert!(rules.variant().rules.geometry().bits() <= 64);
        follow_scattered(&rules, &pieces, &choices)
    });
}

#[test]
fn whole_games_agree_with_the_reference() {
    check_cases(150, (any_rules(), choices(100)), |(rules, choices)| {
        let variant = rules.variant();
        let referee = Referee::new(&variant.rules, &start(&rules));
        follow(&rules, &referee, start(&rules), || rules.variant().start().unwrap(), &choices)
    });
}

proptest! {
    #![proptest_config(seeded(900))]

    #[test]
    fn a_variant_reads_back_from_its_own_toml(rules in any_rules()) {
        let variant = rules.variant();
        prop_assert_eq!(Variant::from_toml("random", &variant.to_toml()).unwrap(), variant);
    }
}
