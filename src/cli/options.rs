//! Arguments that several commands share.

use std::path::Path;

use crate::api::Game;
use crate::config::Variant;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Overrides {
    /// Override a switch, such as board.size=8; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub assignments: Vec<String>,
}

impl Overrides {
    pub fn load(&self, reference: &str) -> Result<Variant> {
        Variant::resolve(reference, Path::new(""), &self.assignments)
    }
}

#[derive(clap::Args)]
pub struct VariantArg {
    /// A built-in variant, or the path of a variant file
    variant: String,
    #[command(flatten)]
    overrides: Overrides,
}

impl VariantArg {
    pub fn load(&self) -> Result<Variant> {
        self.overrides.load(&self.variant)
    }
}

#[derive(clap::Args)]
pub struct Fen {
    /// Start from this position, such as W:W31,K32:B1-5
    #[arg(long)]
    pub fen: Option<String>,
}

impl Fen {
    pub fn game(&self, variant: &Variant) -> Result<Game> {
        self.fen
            .as_ref()
            .map_or_else(|| variant.start(), |fen| variant.start_from(fen).map_err(|error| error.context("--fen")))
    }
}

#[derive(clap::Args)]
pub struct Jobs {
    /// How many threads to use [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl Jobs {
    /// Sizes the process's thread pool, which can be done once.
    pub fn start(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        pool.build_global().map_err(|cause| Error::failure(format!("cannot start the threads: {cause}")))
    }
}
