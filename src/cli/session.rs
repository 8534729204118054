//! What every command that plays games does: take a folder, play with a progress bar, and report.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::Status;
use super::options::Jobs;
use super::output::Output;
use super::signals::catch_interrupts;
use crate::host::folder::Folder;
use crate::lab::plan::{Length, Plan, Shard};
use crate::lab::play::Store;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;
use crate::support::text::{counted, grouped};

#[derive(clap::Args)]
pub struct Session {
    /// The folder for the games and the report [default: one under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of the openings and of every random choice
    #[arg(long, value_name = "S", value_parser = clap::value_parser!(u64).range(..=Plan::MAX_SEED))]
    pub seed: Option<u64>,
    /// Games for each pairing or level of each variant, an even number; raise it to extend a run
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// Play only share I of N, to be joined by `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Replace the run that the folder holds; other files there are never touched
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    jobs: Jobs,
}

impl Session {
    /// `plan` with the seed and the games that the flags give.
    pub fn amend(&self, plan: Plan) -> Result<Plan> {
        let length = self.games.map(Length::from_games).transpose().map_err(|error| error.context("--games"))?;
        Ok(Plan { seed: self.seed.unwrap_or(plan.seed), length: length.unwrap_or(plan.length), ..plan })
    }

    /// Starts the threads, and lets Ctrl-C stop them in good order.
    pub fn begin(&self, services: &Services) -> Result<()> {
        self.jobs.start().map(|()| catch_interrupts(&services.cancel))
    }

    /// `reports/<id>`, unless the flags name a folder.
    fn path(&self, id: &str) -> PathBuf {
        let share = self.shard.map(|shard| format!("-{}-of-{}", shard.index, shard.count)).unwrap_or_default();
        self.out.clone().unwrap_or_else(|| Path::new("reports").join(folder_name(id) + &share))
    }

    /// Whether playing `plan` would take up a stored run.
    pub fn holds(&self, id: &str, plan: &Plan) -> bool {
        !self.force && Folder::holds(&self.path(id), plan)
    }

    pub fn play(&self, out: &Output, services: &Services, id: &str, plan: Plan) -> Result<Status> {
        let path = self.path(id);
        let folder = Folder::prepare(&path, plan, self.shard, self.force, &services.cancel)?;
        if let games @ 1.. = folder.experiment.store().games() {
            out.note(&format!("{} already has {}.", path.display(), counted(games, "game")));
        }
        complete(out, services, folder)
    }
}

/// `id` as one harmless component of a path.
pub fn folder_name(id: &str) -> String {
    let harmless = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c };
    let name: String = id.chars().map(harmless).collect();
    let name = name[..name.floor_char_boundary(180)].trim_matches(['.', ' ']);
    if name.is_empty() { "run".into() } else { name.into() }
}

/// Plays what `folder` lacks, and reports.
pub fn complete(out: &Output, services: &Services, mut folder: Folder) -> Result<Status> {
    let completed = folder.complete(services, &Progress::new(out, "games"))?;
    if let Some(findings) = completed {
        out.findings(&findings, &folder.path);
        return Ok(Status::Done);
    }
    let (finished, path) = (counted(folder.experiment.store().games(), "game"), folder.path.display());
    if !folder.has_begun() {
        out.wrapped("", &format!("Interrupted before the first game. {path} is as it was."));
        return Ok(Status::Interrupted);
    }
    let rest = match folder.experiment.progress().left() {
        0 => String::new(),
        left => format!(" and {} to go", grouped(left)),
    };
    out.wrapped("", &format!("Interrupted with {finished} finished{rest}. The same command resumes."));
    out.wrapped("", &format!("To see the results so far: draughtslab report {path}"));
    Ok(Status::Interrupted)
}

/// A progress bar, which is cleared away when dropped.
pub struct Progress<'a> {
    out: &'a Output,
    bar: ProgressBar,
}

impl<'a> Progress<'a> {
    pub fn new(out: &'a Output, things: &str) -> Self {
        Self { out, bar: out.progress(things) }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Observer for Progress<'_> {
    fn started(&self, done: u64, total: u64) {
        self.out.show(&self.bar, done, total);
    }

    fn advanced(&self, games: u64) {
        self.bar.inc(games);
    }

    fn noted(&self, note: &str) {
        self.bar.suspend(|| self.out.note(note));
    }

    fn warned(&self, warning: &str) {
        self.bar.suspend(|| self.out.warn(warning));
    }
}
