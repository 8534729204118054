//! One position in every word that fits its board, by every route that the engine has to its moves.

use crate::game::board::{Position, Wide, Word};
use crate::game::engine::{Engine, General, Mode, Move, MoveList, Paired, divide, fast};
use crate::game::rules::Rules;
use crate::support::rng::Seed;

pub struct Engines(Option<Engine<u64>>, Option<Engine<u128>>, Engine<Wide>);

impl Engines {
    pub fn new(rules: &Rules) -> Self {
        let fits = |bits| rules.geometry().bits() <= bits;
        Self(fits(64).then(|| Engine::new(rules)), fits(128).then(|| Engine::new(rules)), Engine::new(rules))
    }

    /// `expected` has the FEN after each legal move, sorted. With `deep`, perft's own routes are tried too.
    pub fn check(&self, position: &Position<Wide>, expected: &[&String], deep: bool, context: &str) {
        self.0.iter().for_each(|engine| check(engine, &position.cast(), expected, deep, context));
        self.1.iter().for_each(|engine| check(engine, &position.cast(), expected, deep, context));
        check(&self.2, position, expected, deep, context);
    }
}

fn check<W: Word>(engine: &Engine<W>, position: &Position<W>, expected: &[&String], deep: bool, context: &str) {
    let context = format!("in {} bits: {context}", W::BITS);
    let fastest = fast!(engine, W, |mode| Routes::of(engine, mode, position));
    let mut in_each_mode = vec![fastest, Routes::of(engine, General, position)];
    if const { W::BITS == 64 } && engine.is_usual() {
        in_each_mode.push(Routes::of(engine, Paired::<false>, position));
    }
    for routes in in_each_mode {
        let mut fens: Vec<String> = routes.after.iter().map(|after| after.fen(engine.geometry())).collect();
        fens.sort();
        assert_eq!(fens.iter().collect::<Vec<_>>(), expected, "{context}");
        assert_eq!(routes.count, expected.len(), "{context}");
        assert!(
            routes.picked.iter().all(|mv| mv.map_or(expected.is_empty(), |mv| routes.moves.contains(&mv))),
            "{context}"
        );
        let is_quiet = !expected.is_empty() && routes.moves.iter().all(|mv| mv.taken.is_empty());
        assert!(!routes.is_calm || is_quiet, "{context}");
        for (mv, after) in routes.moves.iter().zip(&routes.after) {
            if mv.taken.is_empty() && !engine.crowns(position, mv) {
                let mut is_traced = false;
                engine.each_predecessor(after, after.enemy, |before| {
                    is_traced |=
                        (before.own, before.enemy, before.kings) == (position.own, position.enemy, position.kings);
                });
                assert!(is_traced, "{mv:?} {context}");
            }
        }
    }
    // At depth 3 perft counts the last ply without a list, and at depth 4 it also plays one without.
    for depth in [3, 4].into_iter().filter(|_| deep) {
        let mut budget = 3000;
        if let Some(leaves) = listed_leaves(engine, position, depth, &mut budget) {
            assert_eq!(
                divide(engine, position, depth).unwrap().iter().map(|(_, leaves)| leaves).sum::<u64>(),
                leaves,
                "{context}"
            );
        }
    }
}

struct Routes<W> {
    moves: Vec<Move<W>>,
    after: Vec<Position<W>>,
    count: usize,
    picked: Vec<Option<Move<W>>>,
    is_calm: bool,
}

impl<W: Word> Routes<W> {
    fn of<M: Mode>(engine: &Engine<W>, mode: M, position: &Position<W>) -> Self {
        let (mut moves, mut scratch, mut rng) = (MoveList::default(), MoveList::default(), Seed(position.key()).rng());
        engine.generate_in(mode, position, &mut moves);
        Self {
            after: moves.iter().map(|mv| engine.play_in(mode, position, mv)).collect(),
            count: engine.count(mode, position, &mut scratch),
            picked: (0..4).map(|_| engine.pick(mode, position, &mut rng, &mut scratch)).collect(),
            is_calm: engine.is_calm(mode, position),
            moves: moves.to_vec(),
        }
    }
}

/// Perft with a list at every node, unless that takes more than `budget` lists.
fn listed_leaves<W: Word>(engine: &Engine<W>, position: &Position<W>, depth: u32, budget: &mut u32) -> Option<u64> {
    let mut moves = MoveList::default();
    *budget = budget.checked_sub(1)?;
    engine.generate(position, &mut moves);
    moves.check().ok()?;
    match depth {
        1 => Some(moves.len() as u64),
        _ => moves.iter().map(|mv| listed_leaves(engine, &engine.play(position, mv), depth - 1, budget)).sum(),
    }
}
