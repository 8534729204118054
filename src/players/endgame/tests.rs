use proptest::prelude::*;

use super::*;
use crate::tests::random_rules::{any_rules, seeded};

/// What the legal moves of `position` make it worth.
fn best_by_moves(engine: &Engine<u64>, tables: &Tables, position: &Position<u64>) -> Value {
    let mut moves = MoveList::default();
    engine.generate(position, &mut moves);
    let values = moves.iter().map(|mv| tables.probe(engine.rules(), &engine.play(position, mv)).unwrap().before());
    values.max_by_key(|value| value.score()).unwrap_or_else(|| ended(engine.rules(), position))
}

proptest! {
    #![proptest_config(seeded(40))]

    /// Only the right values have this property, since the distances leave no room for a circle of wins.
    #[test]
    fn every_value_is_the_best_of_its_moves(mut rules in any_rules(), width in 4..=5, height in 4..=5) {
        (rules.width, rules.height, rules.rows, rules.min_pieces) = (width, height, 1, 1);
        (rules.huffing, rules.must_huff, rules.pool, rules.max_run, rules.material_lead) = (false, false, false, 0, 0);
        let engine = Engine::<u64>::new(&rules.variant().rules);
        let pieces = if rules.orthogonal_grid { 3 } else { 4 };
        let [distances, results] = [Detail::Distances, Detail::Results].map(|detail| {
            Tables::build(&engine, Scope { detail, ..Scope::of(pieces) }, &Services::default(), |_| {}).unwrap()
        });
        for slice in slices(engine.rules(), pieces) {
            distances.for_each(slice, |position: &Position<u64>, value| {
                let position = distances.for_white(position);
                assert_eq!((slice_of(&position), distances.probe(engine.rules(), &position)), (slice, Some(value)));
                for position in [position, position.passed()] {
                    let best = best_by_moves(&engine, &distances, &position);
                    assert_eq!(distances.probe(engine.rules(), &position), Some(best), "{position:?}");
                    assert_eq!(results.probe(engine.rules(), &position).unwrap().name(), best.name());
                }
            });
        }
    }
}
