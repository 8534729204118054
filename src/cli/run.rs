//! `draughtslab run`

use super::options::Overrides;
use super::session::Session;
use super::{Output, Status};
use crate::host::disk;
use crate::lab::plan::{Length, Plan};
use crate::support::error::{Error, Result};
use crate::support::services::Services;

/// Play a tournament, and write its tables, charts and page
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  draughtslab run house-rules\n  draughtslab run my-tournament.toml --games 1000 --out reports/long"
)]
pub struct Args {
    /// A tournament file, or the name of a built-in tournament
    tournament: String,
    /// Series for each pairing, in a tournament with best_of; raise it to extend a run
    #[arg(long, value_name = "N", conflicts_with = "games", value_parser = clap::value_parser!(u64).range(1..))]
    series: Option<u64>,
    #[command(flatten)]
    session: Session,
    #[command(flatten)]
    overrides: Overrides,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let (id, mut plan) = Plan::load(&disk::at(&self.tournament), &self.overrides.assignments)?;
        plan.warnings.iter().for_each(|warning| out.warn(warning));
        if let Some(count) = self.series {
            if let Length::Pairs(_) = plan.length {
                return Err(Error::input(format!("--series counts series, but {id} does not set `best_of`"))
                    .help("use --games"));
            }
            plan.length = plan.length.with_rounds(count);
        }
        let planned = plan.length;
        let plan = self.session.amend(plan)?;
        if let (Length::Series { best_of, .. }, Length::Pairs(_)) = (planned, plan.length) {
            out.warn(&format!(
                "--games replaces best_of = {best_of}, so this run plays pairs of games and no series. To keep the series, use --series."
            ));
        }
        self.session.play(out, services, &(id + &self.overrides.suffix()), plan)
    }
}
