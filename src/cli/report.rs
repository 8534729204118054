//! `draughtslab report`

use std::path::PathBuf;

use super::options::Jobs;
use super::{Output, Status};
use crate::lab::tournament::Folder;
use crate::report;
use crate::support::error::Result;

/// Make every table and chart again from a folder's stored games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  draughtslab report reports/house-rules")]
pub struct Args {
    /// A folder that a run wrote
    dir: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        self.jobs.start()?;
        out.digest(&report::write(&Folder::open(&self.dir)?)?);
        Ok(Status::Done)
    }
}
