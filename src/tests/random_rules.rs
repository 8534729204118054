//! Random combinations of every switch, in a form that shares nothing with the library.

use crate::Variant;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

#[derive(Clone, Debug)]
pub struct Rules {
    pub width: i32,
    pub height: i32,
    pub rows: i32,
    pub mirrored: bool,
    pub black_first: bool,
    pub orthogonal_grid: bool,
    pub backward: bool,
    pub men_take_kings: bool,
    pub flying: bool,
    pub landing: &'static str,
    pub max_run: u32,
    pub compulsory: bool,
    pub huffing: bool,
    pub maximum: bool,
    pub prefer: Vec<&'static str>,
    pub immediate: bool,
    pub reverse: bool,
    pub orthogonal_captures: bool,
    pub mid_chain: &'static str,
    pub pool: bool,
    pub king_moves: usize,
    pub no_capture_moves: usize,
    pub repetitions: usize,
    /// Pieces and moves.
    pub endgames: Vec<(usize, usize)>,
    pub goal: &'static str,
    pub directions: Directions,
    pub must_huff: bool,
    pub may_stop: bool,
    pub min_pieces: usize,
    pub blocked_draws: bool,
    pub material_lead: usize,
}

/// An empty list is left unset.
#[derive(Clone, Debug, Default)]
pub struct Directions {
    pub men_steps: Vec<&'static str>,
    pub men_captures: Vec<&'static str>,
    pub king_steps: Vec<&'static str>,
    pub king_captures: Vec<&'static str>,
    pub line_moves: bool,
    pub first_jump_not_backward: bool,
}

fn any_directions() -> impl Strategy<Value = Directions> {
    let steps = subsequence(vec!["diagonal", "forward", "sideways"], 0..=3).prop_shuffle();
    let lines = || subsequence(vec!["diagonal", "straight"], 0..=2).prop_shuffle();
    let listed = (steps, [lines(), lines(), lines()], any::<[bool; 2]>(), prop::bool::weighted(0.3)).prop_map(
        |(steps, [men_captures, king_steps, king_captures], [line_moves, capture_alike], first_jump_not_backward)| {
            Directions {
                men_steps: if steps == ["sideways"] { Vec::new() } else { steps },
                king_captures: if capture_alike { men_captures.clone() } else { king_captures },
                men_captures,
                king_steps,
                line_moves,
                first_jump_not_backward,
            }
        },
    );
    prop_oneof![2 => Just(Directions::default()), 3 => listed]
}

pub fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

pub fn any_rules() -> impl Strategy<Value = Rules> {
    let side = || prop_oneof![3 => 4..=8i32, 1 => 9..=16i32];
    let rare = || prop::bool::weighted(0.3);
    let board = (side(), side(), 1..=3i32, any::<[bool; 2]>(), rare());
    let capture = (
        select(vec![(true, false), (true, false), (true, true), (false, false)]),
        subsequence(vec!["with-king", "most-kings", "earliest-king", "most-value"], 0..=4).prop_shuffle(),
        select(vec!["any", "continuing", "adjacent", "adjacent-after-king", "adjacent-last"]),
        select(vec!["pass", "stop", "continue"]),
        any::<[bool; 6]>(),
        [rare(), rare(), rare()],
    );
    let ending = (
        select(vec![0, 0, 1, 3]),
        select(vec![0, 3, 25]),
        select(vec![0, 0, 8]),
        select(vec![0, 2, 3]),
        prop::collection::vec((1..=4usize, 1..=6usize), 0..=2),
        select(vec!["last-move", "last-move", "last-move", "giveaway", "first-king"]),
    );
    let others =
        (any_directions(), any::<bool>(), select(vec![1, 1, 1, 2, 3]), rare(), select(vec![0, 0, 1, 3]), rare());
    (board, capture, ending, others).prop_map(|(board, capture, ending, others)| {
        let (directions, must_huff, min_pieces, blocked_draws, material_lead, may_stop) = others;
        let (width, height, rows, [mirrored, black_first], orthogonal_grid) = board;
        let ((compulsory, huffing), prefer, landing, mid_chain, flags, [orthogonal_captures, pool, no_filters]) =
            capture;
        let [backward, men_take_kings, flying, maximum, immediate, reverse] = flags;
        let (max_run, king_moves, no_capture_moves, repetitions, endgames, goal) = ending;
        let (rows, prefer) = (rows.min((height - 1) / 2), if no_filters { Vec::new() } else { prefer });
        Rules {
            width,
            height,
            rows,
            mirrored,
            black_first,
            orthogonal_grid,
            backward,
            men_take_kings,
            flying,
            landing,
            max_run,
            compulsory,
            huffing,
            maximum,
            prefer,
            immediate,
            reverse,
            orthogonal_captures,
            mid_chain,
            pool,
            king_moves,
            no_capture_moves,
            repetitions,
            endgames,
            goal,
            directions,
            must_huff: must_huff && huffing,
            may_stop,
            min_pieces: min_pieces.min((rows * (width / 2)) as usize),
            blocked_draws,
            material_lead,
        }
    })
}

/// Rules with nothing that adds or removes moves, on a diagonal board that fits 64 bits.
pub fn plain_rules() -> impl Strategy<Value = Rules> {
    (any_rules(), select(vec![(8, 8), (10, 10), (10, 10), (10, 8), (7, 9)])).prop_map(|(rules, (width, height))| {
        Rules {
            width,
            height,
            orthogonal_grid: false,
            orthogonal_captures: false,
            max_run: 0,
            compulsory: true,
            huffing: false,
            pool: false,
            goal: "last-move",
            directions: Directions::default(),
            must_huff: false,
            min_pieces: 1,
            ..rules
        }
    })
}

impl Rules {
    pub fn toml(&self) -> String {
        let endgames: Vec<_> =
            self.endgames.iter().map(|(pieces, moves)| format!("{{ pieces = {pieces}, moves = {moves} }}")).collect();
        let pick = |condition, yes, no| if condition { yes } else { no };
        let directions = &self.directions;
        let lists = [
            ("men.steps", &directions.men_steps),
            ("men.captures", &directions.men_captures),
            ("kings.steps", &directions.king_steps),
            ("kings.captures", &directions.king_captures),
        ];
        [
            lists
                .map(|(key, list)| if list.is_empty() { String::new() } else { format!("{key} = {list:?}\n") })
                .concat(),
            format!("men.line_moves = {}", directions.line_moves),
            format!("men.first_jump_backward = {}", !directions.first_jump_not_backward),
            format!("capture.must_huff = {}", self.must_huff),
            format!("capture.must_continue = {}", !self.may_stop),
            format!("win.min_pieces = {}", self.min_pieces),
            format!("draw.blocked = {}", self.blocked_draws),
            format!("draw.material_lead = {}", self.material_lead),
            format!("board.size = [{}, {}]", self.width, self.height),
            format!("board.rows = {}", self.rows),
            format!("board.long_diagonal = {:?}", pick(self.mirrored, "right", "left")),
            format!("board.first = {:?}", pick(self.black_first, "black", "white")),
            format!("board.grid = {:?}", pick(self.orthogonal_grid, "orthogonal", "diagonal")),
            format!("men.capture_backward = {}", self.backward),
            format!("men.capture_kings = {}", self.men_take_kings),
            format!("kings.flying = {}", self.flying),
            format!("kings.landing = {:?}", self.landing),
            format!("kings.max_run = {}", self.max_run),
            format!("capture.compulsory = {}", self.compulsory),
            format!("capture.huffing = {}", self.huffing),
            format!("capture.maximum = {}", self.maximum),
            format!("capture.prefer = {:?}", self.prefer),
            format!("capture.removal = {:?}", pick(self.immediate, "immediate", "end")),
            format!("capture.reverse = {}", self.reverse),
            format!("capture.orthogonal = {}", self.orthogonal_captures),
            format!("crowning.mid_chain = {:?}", self.mid_chain),
            format!("crowning.pool = {}", self.pool),
            format!("draw.king_moves = {}", self.king_moves),
            format!("draw.no_capture_moves = {}", self.no_capture_moves),
            format!("draw.repetitions = {}", self.repetitions),
            format!("draw.endgames = [{}]", endgames.join(", ")),
            format!("win.goal = {:?}", self.goal),
        ]
        .join("\n")
    }

    pub fn variant(&self) -> Variant {
        Variant::from_toml("random", &self.toml()).unwrap()
    }
}
