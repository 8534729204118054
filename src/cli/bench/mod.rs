//! `draughtslab bench`

mod workloads;

use super::{Output, Status};
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::host::folder::Folder;
use crate::lab::plan::{Length, Plan};
use crate::players::agents::{AgentSpec, Strategy};
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use workloads::{PERFTS, rate};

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
        for perft in PERFTS {
            let leaves = repeated(&|| rate(1, || perft.count(&international)))?;
            show(&format!("perft {}, {}", perft.depth, perft.name), leaves, "leaves/s");
        }
        show("alpha-beta, middle game", repeated(&|| workloads::search(&international, 10_000_000))?, "nodes/s");
        let works: [(&str, &(dyn Fn() -> Result<u64> + Sync)); 2] = [
            ("random games", &|| workloads::random_games(&international, 3 * RANDOM_GAMES)),
            ("a run of random agents", &|| whole_run(&international, services)),
        ];
        for (name, work) in works {
            let (one, two, ratio) = against(&|| rate(1, work), &|| rate(2, work))?;
            show(name, one, "plies/s");
            show(&format!("{name}, two threads"), two, &format!("plies/s, {ratio:.2}× one"));
        }
        let random_games = |variant: &Variant| rate(1, || workloads::random_games(variant, RANDOM_GAMES / 4));
        for id in VARIANTS.ids().into_iter().filter(|&id| id != international.id) {
            let variant = Variant::load(id)?;
            let (plies, _, ratio) = against(&|| random_games(&variant), &|| random_games(&international))?;
            show(
                &format!("random games, {id}"),
                plies,
                &format!("plies/s, {ratio:.2}× the time of {}", international.id),
            );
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
    let agents = ["a", "b"].map(|name| AgentSpec::new(name, Strategy::Random)).into();
    let plan = Plan { agents, ..Plan::new("bench".into(), vec![variant.clone()], Length::Pairs(RANDOM_GAMES)) };
    let findings = Folder::prepare(scratch.path(), plan, None, false, &services.cancel)?.complete(services, &())?;
    Ok(findings.map_or(0.0, |findings| findings.games as f64 * findings.variants[0].outcomes.plies.value).round()
        as u64)
}
