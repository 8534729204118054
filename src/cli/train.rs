//! `draughtslab train`

use std::path::{Path, PathBuf};

use super::options::{Jobs, VariantArg};
use super::session::{Progress, catch_interrupts};
use super::{Output, Status};
use crate::error::{Error, Result};
use crate::{files, interrupt, report, training};

pub const GAMES: std::ops::RangeInclusive<u64> = 1..=100_000_000;

/// Learn an evaluation by self-play
#[derive(clap::Args)]
#[command(
    after_help = "An alphabeta agent uses the file through `weights = \"FILE\"`.\n\nExample:\n  draughtslab train nigerian --out nigerian.eval"
)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// The weights file to write; its learning curve goes beside it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games to learn from
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(GAMES))]
    games: u64,
    /// The seed of every random choice
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let variant = self.variant.load()?;
        if self.out.is_dir() || (self.out.metadata().is_ok_and(|file| file.len() > 0) && !self.force) {
            return Err(Error::input(format!("{} exists already", self.out.display()))
                .help("choose another --out, or replace it with --force"));
        }
        // A place that cannot be written should fail before the work, not after it.
        files::create_folder(self.out.parent().unwrap_or(Path::new("")))?;
        files::Replacement::create(&self.out)?;
        self.jobs.start()?;
        catch_interrupts();
        let (weights, curve) = training::train(&variant, self.games, self.seed, &Progress::new(out, "games"))?;
        if !curve.is_empty() {
            weights.save(&self.out)?;
            let (table, chart) = report::write_curve(&self.out, &variant.id, &curve)?;
            out.line(format_args!("{table}\n"));
            out.wrapped("Weights: ", &self.out.to_string_lossy());
            out.wrapped("Learning curve: ", &chart.to_string_lossy());
        }
        Ok(if interrupt::requested() { Status::Interrupted } else { Status::Done })
    }
}
