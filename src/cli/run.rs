//! `draughtslab run`

use super::options::Overrides;
use super::session::Session;
use super::{Output, Status};
use crate::error::Result;
use crate::tournament::Plan;

/// Play a tournament, and write its tables, charts and page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  draughtslab run house-rules\n  draughtslab run my-tournament.toml --games 1000 --out reports/long"
)]
pub struct Args {
    /// A tournament file, or the name of a built-in tournament
    tournament: String,
    #[command(flatten)]
    session: Session,
    #[command(flatten)]
    overrides: Overrides,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let (id, plan) = Plan::load(&self.tournament, &self.overrides.assignments)?;
        self.session.run(out, &(id + &self.overrides.suffix()), plan)
    }
}
