//! `draughtslab check`

use super::{Output, Status};
use crate::game::config::builtin::VARIANTS;
use crate::game::config::{Document, Source, Variant};
use crate::host::disk;
use crate::lab::plan::{Plan, TOURNAMENTS};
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
            && Document::resembles(&Source::read(&disk::at(file))?, Plan::is_described_by));
    if !is_tournament {
        return Variant::load(file).map(|_| "a variant".into());
    }
    let (_, plan) = Plan::load(&disk::at(file), &[])?;
    plan.warnings.iter().for_each(|warning| out.warn(warning));
    Ok(format!("a tournament of up to {}", counted(plan.fixtures().last_game(), "game")))
}
