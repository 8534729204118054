//! `draughtslab check`

use super::{Output, Status};
use crate::game::config::builtin::VARIANTS;
use crate::game::config::{Document, Source, Variant};
use crate::host::disk;
use crate::lab::plan::Plan;
use crate::lab::schedule::with_fixed_games;
use crate::lab::tournament_file::{self, TOURNAMENTS};
use crate::support::error::Result;
use crate::support::text::counted;

/// Validate variant and tournament files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  draughtslab check variants/*.toml tournaments/*.toml")]
pub struct Args {
    /// The files to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
}

impl Args {
    pub fn run(self, out: &Output) -> Result<Status> {
        let mut status = Status::Done;
        for file in &self.files {
            match check(file, out) {
                Ok(what) => out.wrapped("", &format!("{file}: ok, {what}")),
                Err(error) => {
                    out.error(&error);
                    status = Status::BadInput;
                }
            }
        }
        Ok(status)
    }
}

fn check(file: &str, out: &Output) -> Result<String> {
    let is_tournament = TOURNAMENTS.find(file).is_some()
        || (VARIANTS.find(file).is_none()
            && Document::resembles(&Source::read(&disk::at(file))?, tournament_file::is_tournament));
    if !is_tournament {
        return Variant::load(file).map(|_| "a variant".into());
    }
    let (_, spec) = tournament_file::load(&disk::at(file), &[])?;
    spec.warnings.iter().for_each(|warning| out.warn(warning));
    Ok(match with_fixed_games(Plan::new(spec, Vec::new())?)?.last_game() {
        0 => "a tournament whose results choose its games".into(),
        games => format!("a tournament of up to {}", counted(games, "game")),
    })
}
