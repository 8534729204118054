//! The rule sheet under random rules: whatever can change a legal move is on it.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::test_runner::TestRunner;

use super::random_rules::{any_rules, seeded};
use crate::game::board::{Position, Wide};
use crate::game::config::Variant;
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::rules::{Role, Rules, SWITCHES};
use crate::report::sheet::wording::{self, Rule};
use crate::support::rng::Seed;

/// Rules that a sheet leaves unsaid while they are off, since nobody would suppose them.
const SILENT_WHEN_OFF: [&str; 4] = ["kings.max_run", "capture.huffing", "capture.must_huff", "crowning.pool"];

fn told(rules: &Rules) -> Vec<Rule> {
    [wording::moving, wording::capturing, wording::crowning, wording::ending]
        .into_iter()
        .flat_map(|part| part(rules))
        .collect()
}

fn legal(engine: &Engine<Wide>, position: &Position<Wide>) -> BTreeSet<Move<Wide>> {
    let mut moves = MoveList::default();
    engine.generate(position, &mut moves);
    moves.iter().copied().collect()
}

/// The positions of a few random games.
fn positions(engine: &Engine<Wide>) -> Vec<Position<Wide>> {
    let mut rng = Seed(engine.rules().fingerprint).rng();
    let mut step = |position: &Position<Wide>| {
        let moves = Vec::from_iter(legal(engine, position));
        (!moves.is_empty()).then(|| engine.play(position, &moves[rng.below(moves.len())]))
    };
    (0..3)
        .flat_map(|_| Vec::from_iter(std::iter::successors(Some(engine.rules().start()), &mut step).take(90)))
        .collect()
}

#[test]
fn every_switch_that_changes_a_legal_move_is_told_and_changes_the_sheet() {
    let checked = RefCell::new(BTreeSet::new());
    let result = TestRunner::new(seeded(60)).run(&any_rules(), |random| {
        let rules = random.variant().rules;
        let (engine, sheet) = (Engine::new(&rules), told(&rules));
        let samples: Vec<_> =
            positions(&engine).into_iter().map(|position| (legal(&engine, &position), position)).collect();
        for switch in SWITCHES.iter().filter(|switch| matches!(switch.role(), Role::Moves { .. })) {
            for value in switch.alternatives(&rules) {
                let mut switches = rules.switches().clone();
                (switch.set)(&mut switches, value);
                let Ok(other) = Variant::from_switches("", switches) else { continue };
                let other_engine = Engine::new(&other.rules);
                if samples.iter().all(|(moves, position)| legal(&other_engine, position) == *moves) {
                    continue;
                }
                let is_silent = SILENT_WHEN_OFF.contains(&switch.key) && !switch.is_changed(&rules);
                let texts = |sheet: &[Rule]| sheet.iter().map(|rule| rule.text.clone()).collect::<Vec<_>>();
                let context = format!("{} in\n{}", switch.assignment(&other.rules), random.toml());
                assert!(is_silent || sheet.iter().any(|rule| rule.keys.contains(&switch.key)), "not told: {context}");
                assert_ne!(texts(&sheet), texts(&told(&other.rules)), "the same sheet: {context}");
                checked.borrow_mut().insert(switch.key);
            }
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(checked.borrow().len() >= 20, "only {checked:?} changed a move");
}
