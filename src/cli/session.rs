//! What every command that plays games does: take a folder, play with a progress bar, and report.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::Status;
use super::options::Jobs;
use super::output::Output;
use super::signals::catch_interrupts;
use crate::lab::tournament::{self, Folder, Length, Observer, Plan, Shard};
use crate::report;
use crate::support::error::Result;
use crate::support::interrupt;
use crate::support::text::{counted, grouped};

#[derive(clap::Args)]
pub struct Session {
    /// The folder for the games and the report [default: one under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of the openings and of every random choice
    #[arg(long, value_name = "S", value_parser = clap::value_parser!(u64).range(..=Plan::MAX_SEED))]
    seed: Option<u64>,
    /// Games for each pairing or level of each variant, an even number; raise it to extend a run
    #[arg(long, value_name = "N")]
    games: Option<u64>,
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
    /// Plays `plan`, as the flags amend it, into `reports/<id>` unless they name a folder.
    pub fn run(&self, out: &Output, id: &str, plan: Plan) -> Result<Status> {
        self.play(out, id, self.begin(plan)?)
    }

    /// The first half of [`Self::run`]: amends the plan and starts the threads.
    pub fn begin(&self, mut plan: Plan) -> Result<Plan> {
        plan.seed = self.seed.unwrap_or(plan.seed);
        if let Some(games) = self.games {
            plan.length = Length::from_games(games).map_err(|error| error.context("--games"))?;
        }
        plan.check_size()?;
        self.jobs.start()?;
        catch_interrupts();
        Ok(plan)
    }

    pub fn play(&self, out: &Output, id: &str, plan: Plan) -> Result<Status> {
        let share = self.shard.map(|shard| format!("-{}-of-{}", shard.index, shard.count)).unwrap_or_default();
        let path = self.out.clone().unwrap_or_else(|| Path::new("reports").join(folder_name(id) + &share));
        let folder = Folder::prepare(&path, plan, self.shard, self.force)?;
        if folder.games() > 0 {
            out.note(&format!("{} already has {}.", path.display(), counted(folder.games(), "game")));
        }
        complete(out, folder)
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
pub fn complete(out: &Output, mut folder: Folder) -> Result<Status> {
    folder.warnings.iter().for_each(|warning| out.warn(warning));
    if play(out, &mut folder)? == Status::Interrupted {
        return Ok(Status::Interrupted);
    }
    let mut digest = report::write(&folder)?;
    if let Some(plan) = digest.follow_up.take().filter(|_| folder.manifest.shard.is_none()) {
        out.note("Checking the winner on fresh games.");
        if play(out, &mut folder.prepare_confirmation(plan)?)? == Status::Interrupted {
            return Ok(Status::Interrupted);
        }
        digest = report::write(&folder)?;
    }
    out.digest(&digest);
    Ok(Status::Done)
}

fn play(out: &Output, folder: &mut Folder) -> Result<Status> {
    tournament::play(folder, &Progress::new(out, "games"))?;
    if !interrupt::requested() {
        return Ok(Status::Done);
    }
    if !folder.has_begun() {
        out.wrapped("", &format!("Interrupted before the first game. {} is as it was.", folder.path.display()));
        return Ok(Status::Interrupted);
    }
    let (done, total) = folder.progress();
    let (finished, path) = (counted(folder.games(), "game"), folder.path.display());
    out.wrapped(
        "",
        &format!("Interrupted with {finished} finished and {} to go. The same command resumes.", grouped(total - done)),
    );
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

    fn warned(&self, warning: &str) {
        self.bar.suspend(|| self.out.warn(warning));
    }
}
