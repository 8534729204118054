use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::claim::{Aim, Claim, Terms};
use super::facts::Facts;
use super::keys::Packing;
use super::*;
use crate::game::board::Wide;
use crate::game::config::Variant;
use crate::game::engine::MoveList;
use crate::game::history::Counters;
use crate::game::history::History;
use crate::players::solver::facts::Fact;
use crate::support::rng::Seed;
use crate::tests::random_rules::{any_rules, seeded};

/// Knows nothing, so that no result can come from a guide.
struct Blind;

impl Judge<u64> for Blind {
    fn judge(&mut self, _: &Engine<u64>, _: &Position<u64>, _: u32, _: i32) -> i32 {
        0
    }
}

fn blind_guide() -> Guide<u64> {
    Guide::Search { tables: None, are_exact: false, judges: Box::new(|_, _| Box::new(Blind)) }
}

fn rules_of(id: &str, overrides: &str) -> Arc<Rules> {
    let overrides: Vec<String> = overrides.split(' ').map(String::from).collect();
    Variant::built_in(id).unwrap().with_overrides(&overrides).unwrap().rules
}

fn proved(engine: &Engine<u64>, guide: Option<Guide<u64>>) -> (Proof<u64>, Solution<u64>) {
    let (root, services) = (engine.rules().start(), Services::default());
    let census = || Guide::Census(census::Census::take(engine, &root, u64::MAX, &services.cancel).unwrap().unwrap());
    let proof = Proof::guided(engine, root, guide.unwrap_or_else(census), u64::MAX, &services, &());
    let mut solution = Solution::unknown(engine, root).unwrap();
    if solution.result.exact().is_none() {
        proof.extend(engine, &mut solution, true, &services, &()).unwrap();
    }
    (proof, solution)
}

#[derive(Default)]
struct Known {
    results: HashMap<(Position<u64>, Counters), Ordering>,
    nodes: u32,
}

impl Known {
    /// From then on, the results of `minimax` mean nothing.
    fn has_given_up(&self) -> bool {
        self.nodes > 300_000
    }
}

/// The result for the side to move under the referee's own rulings, by trying every line to its end. With no repetition
/// rule it depends only on the position and the counters, so only then is it remembered.
fn minimax(engine: &Engine<u64>, history: &mut History<u64>, known: &mut Known) -> Ordering {
    let (mut moves, plies, key) = (MoveList::default(), history.plies(), (*history.position(), *history.counters()));
    if let Some(outcome) = history.options(engine, &mut moves).unwrap() {
        return outcome.sign_for(key.0.turn).cmp(&0);
    }
    if let Some(&result) = known.results.get(&key) {
        return result;
    }
    // The pool's returning men can keep a game going for ever.
    known.nodes += if plies > 200 { 1_000_000 } else { 1 };
    if known.has_given_up() {
        return Ordering::Greater;
    }
    let mut best = Ordering::Less;
    for mv in moves.iter() {
        history.push(engine, mv);
        best = best.max(minimax(engine, history, known).reverse());
        history.rewind(plies);
        if best.is_gt() || known.has_given_up() {
            break;
        }
    }
    if engine.rules().draw.repetitions == 0 {
        known.results.insert(key, best);
    }
    best
}

fn allows(bounds: Bounds, result: Ordering) -> bool {
    (bounds.at_least..=bounds.at_most).contains(&result)
}

#[test]
fn proofs_agree_with_the_referee_under_random_rules() {
    let counts = Mutex::new([0; 4]);
    let cases = (any_rules(), 4..=5, 1..=4usize, prop::sample::select(vec![0, 0, 1, 2]), any::<bool>());
    let checked =
        TestRunner::new(seeded(150)).run(&cases, |(mut rules, height, no_capture_moves, king_moves, is_plain)| {
            (rules.width, rules.height, rules.rows, rules.orthogonal_grid) = (4, height, 1, false);
            rules.no_capture_moves = if rules.repetitions > 0 { no_capture_moves.min(3) } else { 2 * no_capture_moves };
            (rules.king_moves, rules.min_pieces) = (king_moves, rules.min_pieces.min(2));
            if is_plain {
                (rules.endgames, rules.material_lead, rules.max_run) = (Vec::new(), 0, 0);
            }
            let engine = Engine::<u64>::new(&rules.variant().rules);
            let (mut history, mut known) = (History::new(&engine, engine.rules().start()), Known::default());
            let truth = minimax(&engine, &mut history, &mut known);
            let (mut moves, mut truths) = (MoveList::default(), HashMap::new());
            history.options(&engine, &mut moves).unwrap();
            for &mv in moves.iter() {
                history.push(&engine, &mv);
                truths.insert(mv, minimax(&engine, &mut history, &mut known).reverse());
                history.rewind(0);
            }
            for guide in [None, Some(blind_guide())].into_iter().filter(|_| !known.has_given_up()) {
                let (_, solution) = proved(&engine, guide);
                let is_right = solution.moves.iter().all(|(mv, bounds)| allows(*bounds, truths[mv]));
                prop_assert!(is_right && allows(solution.result, truth), "{solution:?}\n{}", rules.toml());
                let has_one_counter =
                    king_moves + rules.endgames.len() + rules.material_lead == 0 && rules.max_run == 0;
                prop_assert!(rules.pool || !has_one_counter || solution.result.exact().is_some(), "{}", rules.toml());
                counts.lock().unwrap()[solution.result.exact().map_or(3, |result| (result as i8 + 1) as usize)] += 1;
            }
            Ok(())
        });
    checked.unwrap_or_else(|failure| panic!("{failure}"));
    let [losses, draws, wins, unproved] = counts.into_inner().unwrap();
    assert!(losses > 10 && draws > 10 && wins > 10 && unproved < 100, "{losses} {draws} {wins} {unproved}");
}

#[test]
fn a_search_with_no_guide_agrees_with_the_census() {
    for id in ["english", "russian", "giant-huffing", "giant-pool", "frisian", "suicide"] {
        let engine = Engine::new(&rules_of(id, "board.size=[4,5] board.rows=1"));
        let [(_, counted), (_, searched)] = [None, Some(blind_guide())].map(|guide| proved(&engine, guide));
        assert_eq!((counted.stop, counted.result, &counted.moves), (None, searched.result, &searched.moves), "{id}");
    }
}

#[test]
fn a_counter_turns_a_slow_win_into_a_draw() {
    let start = "board.size=6 board.start=W:WK16,K17:BK3";
    let result = |king_moves: u32| {
        let engine =
            Engine::new(&rules_of("english", &format!("{start} draw.repetitions=0 draw.king_moves={king_moves}")));
        let truth = minimax(&engine, &mut History::new(&engine, engine.rules().start()), &mut Known::default());
        assert_eq!(proved(&engine, None).1.result.exact(), Some(truth), "{king_moves}");
        truth
    };
    let results: Vec<Ordering> = (1..=12).map(result).collect();
    assert!(results.is_sorted() && results[0].is_eq() && results[11].is_gt(), "{results:?}");
}

#[test]
fn the_checker_refuses_a_false_fact_and_a_gap() {
    let engine = Engine::new(&rules_of("english", "board.size=[4,5] board.rows=1"));
    let (proof, solution) = proved(&engine, None);
    assert_eq!(solution.result.name(), "loss");
    let check = |facts: &Facts| checker::check_facts::<u64>(engine.rules(), facts, &Default::default());
    let (packing, loser) = (proof.facts.packing, proof.root.turn);
    let with = |claim: Claim, needs: u8| {
        let facts = Facts::from_bytes(packing, &proof.facts.to_bytes());
        let state = Terms::new(&engine, claim).start(proof.root);
        facts.learn(
            &packing.pack(&proof.root, claim.tag(if state.is_safe { state.clock } else { 0 })),
            Fact::proved(needs),
        );
        facts
    };
    assert!(check(&with(Claim { side: loser, aim: Aim::Hold }, 0)).is_err());
    assert!(check(&with(Claim { side: loser, aim: Aim::Win }, 80)).is_err());
    // A true claim, with nothing to back it.
    let (bare, claim) = (Facts::new(packing), Claim { side: !loser, aim: Aim::Win });
    bare.learn(&packing.pack(&proof.root, claim.tag(0)), Fact::proved(1));
    assert!(check(&bare).is_err() && check(&with(claim, 1)).is_ok());
}

#[test]
fn a_key_gives_back_its_position_on_any_board() {
    for id in ["frisian", "giant-huffing", "turkish", "canadian"] {
        for size in [6, 16] {
            let rules = rules_of(id, &format!("board.size={size} board.rows=1"));
            let (engine, packing) = (Engine::<Wide>::new(&rules), Packing::of(&rules));
            let (mut history, mut moves, mut rng) =
                (History::new(&engine, rules.start()), MoveList::default(), Seed(3).rng());
            while history.plies() < 400 && history.options(&engine, &mut moves).unwrap().is_none() {
                history.push(&engine, &moves[rng.below(moves.len())]);
                assert_eq!(
                    packing.unpack(packing.pack(history.position(), 0xabcd).words()),
                    (*history.position(), 0xabcd)
                );
            }
        }
    }
}

#[test]
fn the_perfect_player_never_does_worse_than_a_position_is_worth() {
    let rule_sets = [
        ("english", "draw.no_capture_moves=3"),
        ("russian", "draw.no_capture_moves=9"),
        ("giant-huffing", "draw.no_capture_moves=6"),
    ];
    for (id, rule) in rule_sets {
        let rules = rules_of(
            id,
            &format!("board.size=[4,5] board.rows=1 draw.repetitions=0 draw.king_moves=0 draw.endgames=[] {rule}"),
        );
        let (engine, mut known, mut moves) = (Engine::new(&rules), Known::default(), MoveList::default());
        let proof = Arc::new(proved(&engine, None).0);
        for game in 0..60 {
            let mut player = Perfect::new(proof.clone(), Seed(game).rng(), Default::default());
            let (mut history, mut rng) = (History::new(&engine, rules.start()), Seed(game).named("other").rng());
            while history.options(&engine, &mut moves).unwrap().is_none() {
                let (is_perfect, due) =
                    (history.plies() % 2 == game as usize % 2, minimax(&engine, &mut history, &mut known));
                let chosen =
                    if is_perfect { player.choose(&engine, &history, &moves).unwrap() } else { rng.below(moves.len()) };
                history.push(&engine, &moves[chosen]);
                assert!(
                    !is_perfect || minimax(&engine, &mut history, &mut known).reverse() == due,
                    "{id}, game {game}"
                );
            }
        }
        assert!(!known.has_given_up());
    }
}

#[test]
fn placements_are_as_published() {
    // Schaeffer and others (2007) count 6,972 positions of two pieces, with one side to move, and those with no opponent.
    let rules = rules_of("english", "board.start=W:W32:B1");
    let with_no_opponent = 2.0 * (28.0 * 27.0 / 2.0 + 28.0 * 31.0 + 32.0 * 31.0 / 2.0);
    assert_eq!(size::placements(&rules, &rules.start::<u64>()), 6972.0 - with_no_opponent);
}
