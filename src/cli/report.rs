//! `draughtslab report`

use std::path::PathBuf;

use super::options::Jobs;
use super::output::{Progress, Style};
use super::{Output, Status};
use crate::host::folder::Folder;
use crate::support::error::Result;
use crate::support::services::Services;

/// Make every table and chart again from a folder's stored games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  draughtslab report reports/house-rules")]
pub struct Args {
    /// A folder that a run, comparison, sweep, design or handicap wrote
    dir: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        self.jobs.start()?;
        let findings = Folder::open(&self.dir, &services.cancel)?.report(services, &Progress::new(out, "games"))?;
        out.findings(&findings, &self.dir, Style { is_json: self.json, command: None });
        Ok(Status::Done)
    }
}
