//! `draughtslab merge`

use std::path::PathBuf;

use super::options::Jobs;
use super::output::Style;
use super::session::complete;
use super::signals::catch_interrupts;
use super::{Output, Status};
use crate::host::merge::merge;
use crate::support::error::Result;
use crate::support::services::Services;

/// Join the parts of a run that --shard has split, and write its report
#[derive(clap::Args)]
#[command(after_help = "Example:\n  draughtslab merge reports/house-rules-*-of-8 --out reports/house-rules")]
pub struct Args {
    /// The folders that `--shard` wrote
    #[arg(required = true, value_name = "DIR")]
    shares: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Delete the run that the folder holds first
    #[arg(long)]
    force: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        self.jobs.start()?;
        let folder = merge(&self.shares, &self.out, self.force, &services.cancel)?;
        catch_interrupts(&services.cancel);
        complete(out, services, folder, None, Style { is_json: self.json, command: None })
    }
}
