//! `draughtslab check`

use super::{Output, Status};
use crate::game::config::builtin::VARIANTS;
use crate::game::config::{Document, Source, Table, Variant};
use crate::host::disk;
use crate::host::engines::conformance::{self, Conformance};
use crate::lab::plan::Plan;
use crate::lab::schedule::with_fixed_games;
use crate::lab::spec::Player;
use crate::lab::tournament_file::{self, TOURNAMENTS};
use crate::support::error::Result;
use crate::support::services::Services;
use crate::support::text::counted;

/// Check variant and tournament files, or test an outside engine
#[derive(clap::Args)]
#[command(after_help = "A file with one agent's keys starts that engine, and plays a few short games against it.

Examples:
  draughtslab check variants/*.toml tournaments/*.toml
  draughtslab check my-engine.toml --variant english")]
pub struct Args {
    /// The files to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// The rules under which an engine is tested
    #[arg(long, default_value = "international")]
    variant: String,
}

impl Args {
    pub fn run(self, out: &Output, services: &Services) -> Result<Status> {
        let mut status = Status::Done;
        for file in &self.files {
            match self.check(file, out, services) {
                Ok(Status::Failed) if status == Status::Done => status = Status::Failed,
                Ok(_) => {}
                Err(error) => {
                    out.error(&error);
                    status = Status::BadInput;
                }
            }
        }
        Ok(status)
    }

    fn check(&self, file: &str, out: &Output, services: &Services) -> Result<Status> {
        let is_built_in = TOURNAMENTS.find(file).is_some() || VARIANTS.find(file).is_some();
        let source = (!is_built_in).then(|| Source::read(&disk::at(file))).transpose()?;
        let resembles =
            |test: fn(&Table) -> bool| source.as_ref().is_some_and(|source| Document::resembles(source, test));
        let what = if TOURNAMENTS.find(file).is_some() || resembles(tournament_file::is_tournament) {
            check_tournament(file, out)?
        } else if resembles(|table| table.get("kind").or(table.get("command")).is_some()) {
            return self.check_agent(file, out, services);
        } else {
            Variant::load(file).map(|_| "a variant".into())?
        };
        out.wrapped("", &format!("{file}: ok, {what}"));
        Ok(Status::Done)
    }

    fn check_agent(&self, file: &str, out: &Output, services: &Services) -> Result<Status> {
        let agent = Player::load(file, &disk::here())?.agent;
        if !agent.is_outside() {
            out.wrapped("", &format!("{file}: ok, an agent: {}", agent.describe()));
            return Ok(Status::Done);
        }
        let variant = Variant::load(&self.variant)?;
        out.note(&format!("Playing a few games of {} against {}.", variant.id, agent.name));
        let Conformance { passed, notes, faults } = conformance::check(&agent, &variant, services)?;
        let verdict = if faults.is_empty() { "ok, it keeps to" } else { "it does not keep to" };
        out.wrapped("", &format!("{file}: {verdict} the {} protocol in {}", agent.kind(), variant.id));
        for (label, findings) in [("  ok:    ", &passed), ("  note:  ", &notes), ("  wrong: ", &faults)] {
            findings.iter().for_each(|finding| out.wrapped(label, finding));
        }
        Ok(if faults.is_empty() { Status::Done } else { Status::Failed })
    }
}

fn check_tournament(file: &str, out: &Output) -> Result<String> {
    let (_, spec) = tournament_file::load(&disk::at(file), &[])?;
    spec.warnings.iter().for_each(|warning| out.warn(warning));
    Ok(match with_fixed_games(Plan::new(spec, Vec::new())?)?.last_game() {
        0 => "a tournament whose number of games depends on its results".into(),
        games => format!("a tournament of up to {}", counted(games, "game")),
    })
}
