//! The engine against the reference, in random games from random positions under random rules.

use std::cell::Cell;
use std::ops::Range;

use crate::{Game, Side, Variant};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;

use super::random_rules::{Rules, any_rules, plain_rules, seeded};
use super::reference::{Board, Piece, Referee};
use super::words::Engines;

/// Positions that take the reference more jumps than this are left to the tests of limits.
const PATIENCE: u32 = 3000;
const MAX_ABANDONED_PERCENT: u32 = 20;

fn scatter(referee: &Referee, pieces: &[(Index, bool, bool)]) -> Board {
    let (squares, mut board) = (referee.squares(), referee.start());
    board.pieces.clear();
    for &(place, white, king) in pieces.iter().take(squares.len() * 2 / 3) {
        let at = *place.get(&squares);
        let king = king || at.0 == referee.far_row(white);
        if !king || referee.rules.goal != "first-king" {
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
fn follow(referee: &Referee, start: Board, begin: impl Fn() -> Game, choices: &[Index]) -> Coverage {
    let (mut game, mut played, mut board) = (None, Vec::new(), start.clone());
    let engines = Engines::new(&referee.rules.variant().rules);
    for choice in choices {
        referee.patience.set(PATIENCE);
        let steps = referee.steps(&board);
        if referee.patience.get() == 0 || steps.len() > 300 {
            return Coverage::Abandoned;
        }
        let game = game.get_or_insert_with(&begin);
        let context = format!("{}\n{}", referee.fen(&board), referee.rules.toml());
        assert_eq!(game.fen(), referee.fen(&board), "{context}");
        if played.len() % 8 == 7 {
            assert_eq!(referee.rules.variant().start_from(&game.fen()).unwrap().fen(), game.fen(), "{context}");
        }
        let outcome = game
            .outcome()
            .map(|outcome| (outcome.winner().map(|side| side == Side::White), outcome.termination().to_string()));
        let expected = referee.outcome(&start, &played, !steps.is_empty());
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
        let mut theirs: Vec<_> = steps.into_iter().map(|step| (referee.fen(&step.after), step)).collect();
        ours.sort_by(|a, b| a.0.cmp(&b.0));
        theirs.sort();
        let expected: Vec<&String> = theirs.iter().map(|(fen, _)| fen).collect();
        assert_eq!(ours.iter().map(|(fen, _)| fen).collect::<Vec<_>>(), expected, "{context}");
        engines.check(game.history.position(), &expected, played.len() % 12 == 1, &context);
        let (fen, step) = choice.get(&theirs).clone();
        if theirs.iter().filter(|(other, _)| *other == fen).count() > 1 {
            // Two moves that look alike afterwards may still differ in their counters.
            return Coverage::Abandoned;
        }
        *game = ours.swap_remove(choice.index(theirs.len())).1;
        board = step.after.clone();
        played.push(step);
    }
    Coverage::Complete
}

fn referee(rules: &Rules) -> Referee<'_> {
    Referee { rules, patience: Cell::new(PATIENCE) }
}

/// For each piece: its square, whether it is white, and whether it is a king.
fn pieces(count: Range<usize>, share_of_kings: f64) -> impl Strategy<Value = Vec<(Index, bool, bool)>> {
    prop::collection::vec((any::<Index>(), any::<bool>(), prop::bool::weighted(share_of_kings)), count)
}

fn choices(plies: usize) -> impl Strategy<Value = Vec<Index>> {
    prop::collection::vec(any::<Index>(), plies)
}

fn follow_scattered(rules: &Rules, pieces: &[(Index, bool, bool)], choices: &[Index]) -> Coverage {
    let referee = referee(rules);
    let board = scatter(&referee, pieces);
    let fen = referee.fen(&board);
    follow(&referee, board, || rules.variant().start_from(&fen).unwrap(), choices)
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
        let referee = referee(&rules);
        follow(&referee, referee.start(), || rules.variant().start().unwrap(), &choices)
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
