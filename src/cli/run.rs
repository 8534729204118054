//! `draughtslab run`

use super::options::Overrides;
use super::session::{Extent, Session};
use super::{Output, Status};
use crate::host::disk;
use crate::lab::spec::Size;
use crate::lab::tournament_file;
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
    /// How many series each pair of agents plays, if the file sets best_of. Raise it to extend a run
    #[arg(long, value_name = "N", conflicts_with = "games", value_parser = clap::value_parser!(u64).range(1..))]
    series: Option<u64>,
    #[command(flatten)]
    extent: Extent,
    #[command(flatten)]
    session: Session,
    #[command(flatten)]
    overrides: Overrides,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let (id, mut spec) = tournament_file::load(&disk::at(&self.tournament), &self.overrides.assignments)?;
        spec.warnings.iter().for_each(|warning| out.warn(warning));
        if let Some(count) = self.series {
            if spec.best_of.is_none() {
                return Err(Error::input(format!("--series counts series, but {id} does not set `best_of`"))
                    .help("use --games"));
            }
            spec.size = Size::Rounds(count);
        }
        if let Some(best_of) = spec.best_of.filter(|_| self.extent.games.is_some()) {
            out.warn(&format!(
                "--games replaces best_of = {best_of}, so this run plays pairs of games and no series. To keep the series, use --series."
            ));
        }
        self.session.play(out, services, &(id + &self.overrides.suffix()), spec, &self.extent)
    }
}
