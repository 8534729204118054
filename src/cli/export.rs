//! `draughtslab export`

use std::path::PathBuf;

use super::options::Jobs;
use super::{Output, Status};
use crate::host::folder::Folder;
use crate::host::outputs::write_file;
use crate::report::plies::{PLIES_HEADER, PlyRows};
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::{counted, grouped};

/// Write the games of a run as CSV, with a row for each move
#[derive(clap::Args)]
#[command(after_help = "Example:\n  draughtslab export reports/house-rules --out plies.csv")]
pub struct Args {
    /// A folder that a run wrote
    dir: PathBuf,
    /// The file to write. Only an earlier export that nobody has edited is replaced
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        if self.out.as_os_str() == "-" {
            return Err(Error::input("an export goes to a file, not to standard output").help("give --out plies.csv"));
        }
        self.jobs.start()?;
        let folder = Folder::open(&self.dir, &services.cancel)?;
        let (plan, mut games, mut plies) = (&folder.run.plan, 0, 0);
        let rows = PlyRows::new(plan);
        write_file(&self.out, "an export", "--out", |file| {
            file.append(format!("{PLIES_HEADER}\n").as_bytes())?;
            folder.run.store.read(&mut |records| {
                let records: Vec<_> =
                    records.iter().filter(|record| plan.is_listed(plan.pairing_of(record.game))).collect();
                games += records.len() as u64;
                plies += records.iter().map(|record| u64::from(record.plies)).sum::<u64>();
                rows.render(&records)?.iter().try_for_each(|part| file.append(part))
            })
        })?;
        let games = counted(games, "game");
        out.wrapped("", &format!("Wrote {} plies of {games} to {}.", grouped(plies), self.out.display()));
        Ok(Status::Done)
    }
}
