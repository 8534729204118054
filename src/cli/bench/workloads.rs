//! The workloads of `draughtslab bench`. Each checks its answer, so that a fast wrong one cannot pass.

use std::time::Instant;

use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, MoveList};
use crate::game::history::History;
use crate::game::notation::fen;
use crate::players::agents::{AlphaBeta, Evaluator, Limits, Terms, playout};
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::rng::Seed;
use crate::support::services::Services;

pub struct Perft {
    pub name: &'static str,
    fen: &'static str,
    pub depth: u32,
    /// The count that Rein Halbersma's dctl gives.
    leaves: u64,
}

const KINGS: &str = "B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24";
const WOLDOUBY: &str = "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26";
pub const PERFTS: [Perft; 3] = [
    Perft { name: "start", fen: "W:W31-50:B1-20", depth: 10, leaves: 258_895_763 },
    Perft { name: "kings", fen: KINGS, depth: 8, leaves: 86_724_219 },
    Perft { name: "Woldouby", fen: WOLDOUBY, depth: 14, leaves: 58_360_286 },
];

pub const MIDDLE_GAME: &str = "W:W27,28,30,32,33,35,36,37,38,39,42,43,45,48:B3,6,8,9,11,12,13,14,16,18,19,23,24,26";

/// Runs `work` on `threads` threads. Returns how many things it did in a second, by its own count.
pub fn rate(threads: usize, work: impl FnOnce() -> Result<u64> + Send) -> Result<f64> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .map_err(|cause| Error::failure(cause.to_string()))?;
    let start = Instant::now();
    Ok(pool.install(work)? as f64 / start.elapsed().as_secs_f64())
}

fn expect(what: &str, found: u64, expected: u64) -> Result<u64> {
    if found == expected {
        Ok(found)
    } else {
        Err(Error::failure(format!("{what} counted {found}, and not {expected}")))
    }
}

impl Perft {
    pub fn count(&self, variant: &Variant) -> Result<u64> {
        expect("perft", variant.start_from(self.fen)?.perft(self.depth)?, self.leaves)
    }
}

/// Plays random games to their end, draw rules included, and counts the plies.
pub fn random_games(variant: &Variant, games: u64) -> Result<u64> {
    with_word!(variant.rules.geometry(), W => playouts(&Engine::<W>::new(&variant.rules), games))
}

fn playouts<W: Word>(engine: &Engine<W>, games: u64) -> Result<u64> {
    const BATCH: u64 = 500;
    let batch = |number: u64| {
        let (mut history, mut scratch, mut rng) =
            (History::new(engine, engine.rules().start()), MoveList::default(), Seed(number).rng());
        let mut plies = 0;
        for _ in 0..BATCH {
            plies += playout(engine, &mut history, 1000, false, &mut rng, &mut scratch).1 as u64;
            history.rewind(0);
        }
        scratch.check().map(|()| plies)
    };
    Ok(parallel::tabulate((games / BATCH) as usize, |number| batch(number as u64))?.iter().sum())
}

/// Searches the middle game for `nodes`, and returns how many it did in a second. A node is any position
/// visited, quiescence included. As in a game, an earlier search has brought the table into memory.
pub fn search(variant: &Variant, nodes: u64) -> Result<f64> {
    let engine = Engine::<u64>::new(&variant.rules);
    let mut searcher = AlphaBeta::new(
        Evaluator::new(&engine, &Terms::default()),
        Limits::nodes(nodes),
        Seed(1).rng(),
        &Services::default(),
    );
    let mut search = |position| {
        let (mut history, mut moves) = (History::new(&engine, position), MoveList::default());
        history.options(&engine, &mut moves)?;
        expect("the search", searcher.analyse(&engine, &mut history, &moves)?.nodes, nodes)
    };
    search(variant.rules.start())?;
    rate(1, || search(fen::parse(&variant.rules, MIDDLE_GAME)?.cast()))
}
