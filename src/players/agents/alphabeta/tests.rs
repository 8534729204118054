use super::*;
use crate::game::config::Variant;
use crate::game::notation::{fen, move_text};
use crate::players::agents::Searcher;
use crate::players::agents::handmade::{Handmade, Terms};
use crate::players::training::Shipped;
use crate::support::rng::Seed;

struct Game {
    engine: Engine<u64>,
    history: History<u64>,
}

impl Game {
    fn new(variant: &Variant, fen: &str) -> Self {
        let engine = Engine::new(&variant.rules);
        Self { history: History::new(&engine, fen::parse(&variant.rules, fen).unwrap().cast()), engine }
    }

    fn moves(&self) -> Vec<Move<u64>> {
        let mut moves = MoveList::default();
        self.engine.generate(self.history.position(), &mut moves);
        moves.to_vec()
    }

    fn text(&self, mv: &Move<u64>) -> String {
        move_text::text(&self.engine, self.history.position(), mv)
    }

    fn search_among(&mut self, moves: &[Move<u64>], limits: Limits) -> SearchResult {
        let evaluator = Evaluator::new(&self.engine, &Terms::default());
        let mut searcher = AlphaBeta::new(evaluator, limits, Seed(1).with(0).rng(), &Services::default());
        searcher.analyse(&self.engine, &mut self.history, moves).unwrap()
    }

    fn search(&mut self, limits: Limits) -> SearchResult {
        self.search_among(&self.moves(), limits)
    }
}

fn to_depth(depth: u32) -> Limits {
    Limits { depth: Some(depth), ..Limits::default() }
}

fn english() -> Variant {
    Variant::built_in("english").unwrap()
}

#[test]
fn it_proves_a_forced_win_and_takes_the_shortest_way() {
    // By the endgame tables, three moves win in seven plies, and the other five in eleven.
    let mut game = Game::new(&english(), "W:WK22,K23:BK12");
    let result = game.search(to_depth(16));
    assert!((DECIDED..=WON - 7).contains(&result.score), "{result:?}");
    let chosen = game.text(&game.moves()[result.best]);
    assert!(["22-18", "23-18", "23-19"].contains(&chosen.as_str()), "{chosen}");

    // Here the wins take three plies or seven.
    assert_eq!(Game::new(&english(), "W:WK10,K11:BK4").search(to_depth(16)).score, WON - 3);
}

#[test]
fn a_win_is_a_draw_if_a_counter_runs_out_first() {
    assert!(Game::new(&english(), "W:WK18,K19:BK3").search(to_depth(16)).is_proof());
    let variant = english().set("draw.king_moves", "1").unwrap();
    assert_eq!(Game::new(&variant, "W:WK18,K19:BK3").search(to_depth(16)).score, 0);
}

#[test]
fn the_weaker_side_takes_a_draw_by_repetition() {
    let variant = english().set("draw.repetitions", "3").unwrap();
    let mut game = Game::new(&variant, "B:WK1:BK27,K28,K32");
    let mut play = |line: &str| {
        for text in line.split(' ') {
            let mv = game.moves().into_iter().find(|mv| game.text(mv) == text).unwrap();
            game.history.push(&game.engine, &mv);
        }
        let result = game.search(to_depth(3));
        (game.text(&game.moves()[result.best]), result.score)
    };
    let (_, before_second_time) = play("27-23 1-5 23-27");
    assert!(before_second_time < -MAN, "{before_second_time}");
    assert_eq!(play("5-1 27-23 1-5 23-27"), ("5-1".to_owned(), 0));
}

/// Tries every move to `depth`, and after that every capture.
fn minimax(engine: &Engine<u64>, evaluation: &Handmade<u64>, position: &Position<u64>, depth: i32) -> i32 {
    let mut moves = MoveList::default();
    engine.generate(position, &mut moves);
    if depth <= 0 && moves.iter().all(|mv| mv.taken.is_empty()) {
        return evaluation.score(engine, position);
    }
    moves.iter().map(|mv| -minimax(engine, evaluation, &engine.play(position, mv), depth - 1)).max().unwrap()
}

#[test]
fn it_agrees_with_minimax_where_nothing_is_reduced() {
    let mut game = Game::new(&Variant::built_in("international").unwrap(), "W:W31-50:B1-20");
    let (evaluation, mut rng) = (Handmade::new(&game.engine, &Terms::default()), Seed(1).rng());
    for ply in 0..24 {
        let (position, moves) = (*game.history.position(), game.moves());
        // From depth 2 on, the third move and those after it are reduced, so there it is given two at a time.
        for (depth, at_once) in [(1, moves.len()), (2, 2)] {
            for some in moves.chunks(at_once) {
                let score = |mv| -minimax(&game.engine, &evaluation, &game.engine.play(&position, mv), depth - 1);
                let scores: Vec<i32> = some.iter().map(score).collect();
                let result = game.search_among(some, to_depth(depth as u32));
                assert_eq!(Some(&result.score), scores.iter().max(), "ply {ply}, depth {depth}");
                assert_eq!(result.score, scores[result.best], "ply {ply}, depth {depth}");
            }
        }
        game.history.push(&game.engine, &moves[rng.below(moves.len())]);
    }
}

#[test]
fn it_stops_at_its_node_limit_and_leaves_the_history_alone() {
    let mut game = Game::new(&english(), "W:WK1,K2,K3,21,22:BK30,K31,K32,11,12");
    for nodes in [1, 100, NODES_BETWEEN_CLOCK_CHECKS + 1, 5000] {
        assert_eq!(game.search(Limits::nodes(nodes)).nodes, nodes);
        assert_eq!(game.history.plies(), 0);
    }
}

#[test]
fn plain_nodes_are_a_limit_and_paced_nodes_a_mean() {
    const BUDGET: u64 = 2000;
    let nodes_of_each_move = |is_paced: bool| {
        let variant = Variant::built_in("international").unwrap();
        let mut game = Game::new(&variant, "W:W31-50:B1-20");
        let weights = Shipped::nearest(&variant.rules).and_then(Shipped::weights).into_iter().cloned().collect();
        let evaluator = Searcher { weights, ..Searcher::default() }.evaluator(&game.engine).unwrap();
        let plain = AlphaBeta::new(evaluator, Limits::nodes(BUDGET), Seed(1).rng(), &Services::default());
        let mut searcher = if is_paced { plain.paced() } else { plain };
        let play = |_| {
            let moves = game.moves();
            let result = searcher.analyse(&game.engine, &mut game.history, &moves).unwrap();
            game.history.push(&game.engine, &moves[result.best]);
            result.nodes
        };
        (0..50).map(play).collect::<Vec<u64>>()
    };
    assert!(nodes_of_each_move(false).iter().all(|&nodes| nodes <= BUDGET));
    let paced = nodes_of_each_move(true);
    let (most, mean) = (*paced.iter().max().unwrap(), paced.iter().sum::<u64>() / paced.len() as u64);
    assert!((BUDGET + 1..=BUDGET * u64::from(MOST_OVERRUN)).contains(&most), "{paced:?}");
    assert!((BUDGET / 2..BUDGET * 3 / 2).contains(&mean), "{paced:?}");
}
