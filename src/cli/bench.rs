//! `draughtslab bench`

use super::{Output, Status};
use crate::agents::{AgentSpec, Strategy};
use crate::bench::{self, PERFTS, rate};
use crate::config::Variant;
use crate::config::builtin::VARIANTS;
use crate::error::{Error, Result};
use crate::report;
use crate::tournament::{self, Folder, Length, Plan};

const RANDOM_GAMES: u64 = 100_000;

/// Measure the speed of move generation, random games, search and a whole run
#[derive(clap::Args)]
pub struct Args {
    /// Repeat each measurement this many times, and give the median
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    repeats: u8,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let median = |threads: usize, work: &(dyn Fn() -> Result<u64> + Sync)| {
            let mut rates = (0..self.repeats).map(|_| rate(threads, work)).collect::<Result<Vec<f64>>>()?;
            rates.sort_by(f64::total_cmp);
            Ok(rates[rates.len() / 2] / 1e6)
        };
        let show = |name: &str, rate: f64, unit: &str| out.line(format_args!("{name:<44}{rate:>8.1} M {unit}"));
        let international = Variant::load("international")?;
        for (name, fen, depth, leaves) in PERFTS {
            show(
                &format!("perft {depth}, {name}"),
                median(1, &|| bench::perft(&international, fen, depth, leaves))?,
                "leaves/s",
            );
        }
        show("alpha-beta, middle game", median(1, &|| bench::search(&international, 10_000_000))?, "nodes/s");
        let works: [(&str, &(dyn Fn() -> Result<u64> + Sync)); 2] = [
            ("random games", &|| bench::random_games(&international, 3 * RANDOM_GAMES)),
            ("a run of random agents", &|| whole_run(&international)),
        ];
        for (name, work) in works {
            let (one, two) = (median(1, work)?, median(2, work)?);
            show(name, one, "plies/s");
            show(&format!("{name}, two threads"), two, &format!("plies/s, {:.2}× one", two / one));
        }
        let random_games = |variant: &Variant| median(1, &|| bench::random_games(variant, RANDOM_GAMES / 4));
        let usual = random_games(&international)?;
        for id in VARIANTS.ids().into_iter().filter(|&id| id != international.id) {
            let rate = random_games(&Variant::load(id)?)?;
            show(
                &format!("random games, {id}"),
                rate,
                &format!("plies/s, {:.2}× the time of {}", usual / rate, international.id),
            );
        }
        Ok(Status::Done)
    }
}

/// Plays a tournament and writes every file of it, in a folder that is then removed. Counts the plies.
fn whole_run(variant: &Variant) -> Result<u64> {
    let scratch = tempfile::tempdir().map_err(|cause| Error::io("use", &std::env::temp_dir(), cause))?;
    let agents = ["a", "b"].map(|name| AgentSpec::new(name, Strategy::Random)).into();
    let plan = Plan {
        agents,
        opening_plies: 0,
        ..Plan::new("bench".into(), vec![variant.clone()], Length::Pairs(RANDOM_GAMES))
    };
    let mut folder = Folder::prepare(scratch.path(), plan, None, false)?;
    tournament::play(&mut folder, &())?;
    Ok(report::write(&folder)?.summary.variants[0].plies.total() as u64)
}
