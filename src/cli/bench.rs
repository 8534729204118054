//! `draughtslab bench`. Each workload checks its answer, so that a fast wrong one cannot pass.

use std::time::Instant;

use super::{Output, Status};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::engine::{Engine, MoveList};
use crate::game::history::History;
use crate::game::notation::fen;
use crate::host::folder::Folder;
use crate::lab::spec::{Player, Size, Spec, Task};
use crate::players::agents::{AgentSpec, AlphaBeta, Evaluator, Limits, Strategy, Terms, playout};
use crate::support::error::{Error, Result};
use crate::support::parallel;
use crate::support::rng::Seed;
use crate::support::services::Services;

const RANDOM_GAMES: u64 = 100_000;

/// Measure the speed of move generation, random games, search and a whole run
#[derive(clap::Args)]
pub struct Args {
    /// Repeat each measurement this many times, and give the median
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    repeats: u8,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let repeated = |work: &dyn Fn() -> Result<f64>| {
            (0..self.repeats).map(|_| work()).collect::<Result<Vec<f64>>>().map(median)
        };
        // Machines drift, so each ratio is taken between two runs that follow each other.
        let against = |usual: &dyn Fn() -> Result<f64>, other: &dyn Fn() -> Result<f64>| {
            let pairs = (0..self.repeats).map(|_| Ok((usual()?, other()?))).collect::<Result<Vec<(f64, f64)>>>()?;
            let of = |figure: fn(&(f64, f64)) -> f64| median(pairs.iter().map(figure).collect());
            Result::Ok((of(|pair| pair.0), of(|pair| pair.1), of(|pair| pair.1 / pair.0)))
        };
        let show = |name: &str, rate: f64, unit: &str| out.line(format_args!("{name:<44}{:>8.1} M {unit}", rate / 1e6));
        let international = Variant::load("international")?;
        for Perft { name, fen, depth, leaves } in PERFTS {
            let count = || expect("perft", international.start_from(fen)?.perft(depth)?, leaves);
            show(&format!("perft {depth}, {name}"), repeated(&|| rate(1, count))?, "leaves/s");
        }
        show("alpha-beta, middle game", repeated(&|| search(&international, 10_000_000))?, "nodes/s");
        let works: [(&str, &(dyn Fn() -> Result<u64> + Sync)); 2] = [
            ("random games", &|| random_games(&international, 3 * RANDOM_GAMES)),
            ("a run of random agents", &|| whole_run(&international, services)),
        ];
        for (name, work) in works {
            let (one, two, ratio) = against(&|| rate(1, work), &|| rate(2, work))?;
            show(name, one, "plies/s");
            show(&format!("{name}, two threads"), two, &format!("plies/s, {ratio:.2}× one"));
        }
        let speed = |variant: &Variant| rate(1, || random_games(variant, RANDOM_GAMES / 4));
        for id in VARIANTS.ids().into_iter().filter(|&id| id != international.id) {
            let variant = Variant::load(id)?;
            let (plies, _, ratio) = against(&|| speed(&variant), &|| speed(&international))?;
            let unit = format!("plies/s, {ratio:.2}× the time of {}", international.id);
            show(&format!("random games, {id}"), plies, &unit);
        }
        Ok(Status::Done)
    }
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// Plays a tournament and writes every file of it, in a folder that is then removed. Counts the plies.
fn whole_run(variant: &Variant, services: &Services) -> Result<u64> {
    let scratch = tempfile::tempdir().map_err(|cause| Error::io("use", &std::env::temp_dir(), cause))?;
    let players = ["a", "b"].map(|name| Player::of_agent(AgentSpec::new(name, Strategy::Random))).into();
    let (task, size) = (Task::tournament("round-robin"), Size::Rounds(RANDOM_GAMES));
    let spec = Spec::new(task, "bench".into(), vec![variant.clone()], players, size);
    let findings =
        Folder::prepare(scratch.path(), spec, None, false, &services.cancel)?.complete(None, services, &())?;
    Ok(findings.map_or(0.0, |findings| findings.games as f64 * findings.variants[0].outcomes.plies.value).round()
        as u64)
}

struct Perft {
    name: &'static str,
    fen: &'static str,
    depth: u32,
    /// The count that Rein Halbersma's dctl gives.
    leaves: u64,
}

const KINGS: &str = "B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24";
const WOLDOUBY: &str = "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26";
const PERFTS: [Perft; 3] = [
    Perft { name: "start", fen: "W:W31-50:B1-20", depth: 10, leaves: 258_895_763 },
    Perft { name: "kings", fen: KINGS, depth: 8, leaves: 86_724_219 },
    Perft { name: "Woldouby", fen: WOLDOUBY, depth: 14, leaves: 58_360_286 },
];

const MIDDLE_GAME: &str = "W:W27,28,30,32,33,35,36,37,38,39,42,43,45,48:B3,6,8,9,11,12,13,14,16,18,19,23,24,26";

/// Runs `work` on `threads` threads. Returns how many things it did in a second, by its own count.
fn rate(threads: usize, work: impl FnOnce() -> Result<u64> + Send) -> Result<f64> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let pool = builder.build().map_err(|cause| Error::failure(cause.to_string()))?;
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

/// Plays random games to their end, draw rules included, and counts the plies.
fn random_games(variant: &Variant, games: u64) -> Result<u64> {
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
fn search(variant: &Variant, nodes: u64) -> Result<f64> {
    let engine = Engine::<u64>::new(&variant.rules);
    let evaluator = Evaluator::new(&engine, &Terms::default());
    let mut searcher = AlphaBeta::new(evaluator, Limits::nodes(nodes), Seed(1).rng(), &Services::default());
    let mut search = |position| {
        let (mut history, mut moves) = (History::new(&engine, position), MoveList::default());
        history.options(&engine, &mut moves)?;
        expect("the search", searcher.analyse(&engine, &mut history, &moves)?.nodes, nodes)
    };
    search(variant.rules.start())?;
    rate(1, || search(fen::parse(&variant.rules, MIDDLE_GAME)?.cast()))
}
