//! What every command that plays games does: take a folder, play with a progress bar, and report.

use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::ProgressBar;

use super::Status;
use super::likely_cost::likely_cost;
use super::options::Jobs;
use super::output::{Output, Style};
use super::signals::catch_interrupts;
use crate::host::folder::{Folder, TimeLimit};
use crate::lab::findings::Findings;
use crate::lab::plan::{Length, Plan, Shard};
use crate::lab::play::Store;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::services::Services;
use crate::support::text::{counted, grouped, shell_word};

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
    /// Stop within this time, such as 90s, 10m or 2h. With no --games or --shard, a comparison plays
    /// whatever settles its questions. The same command goes on from there
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time: Option<Duration>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Play only share I of N, to be joined by `merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Replace the run that the folder holds; other files there are never touched
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn time_limit(text: &str) -> std::result::Result<Duration, String> {
    let sensible = Duration::from_secs(1)..=Duration::from_secs(366 * 24 * 3600);
    let time = humantime::parse_duration(text).ok().filter(|time| sensible.contains(time));
    time.ok_or_else(|| "give from a second to a year, with its unit: 90s, 10m or 2h".into())
}

/// The command line that is running, less the flags that say how much it plays or that would undo it.
fn command_less_size() -> String {
    let (mut words, mut arguments) = (vec!["draughtslab".to_owned()], std::env::args_os().skip(1));
    while let Some(argument) = arguments.next() {
        match &*argument.to_string_lossy() {
            "--games" | "--time" => drop(arguments.next()),
            word if word == "--force" || word.starts_with("--games=") || word.starts_with("--time=") => {}
            word => words.push(shell_word(word)),
        }
    }
    words.join(" ")
}

impl Session {
    /// `plan` with the seed and the games that the flags give.
    pub fn amend(&self, plan: Plan) -> Result<Plan> {
        let length = self.games.map(Length::from_games).transpose().map_err(|error| error.context("--games"))?;
        let plan = Plan { seed: self.seed.unwrap_or(plan.seed), length: length.unwrap_or(plan.length), ..plan };
        // The seed decides which trainings a comparison has.
        Ok(plan.amended(|_| {}))
    }

    /// `reports/<id>`, unless the flags name a folder.
    fn path(&self, id: &str) -> PathBuf {
        let share = self.shard.map(|shard| format!("-{}-of-{}", shard.index, shard.count)).unwrap_or_default();
        self.out.clone().unwrap_or_else(|| Path::new("reports").join(folder_name(id) + &share))
    }

    pub fn play(&self, out: &Output, services: &Services, id: &str, plan: Plan) -> Result<Status> {
        self.jobs.start()?;
        catch_interrupts(&services.cancel);
        let is_adaptive = self.time.is_some() && plan.study.is_some() && self.games.is_none() && self.shard.is_none();
        let (path, limit) = (self.path(id), self.time.map(|deadline| TimeLimit { deadline, is_adaptive }));
        let plan = if is_adaptive { plan.open_ended() } else { plan };
        let mut folder = Folder::prepare(&path, plan, self.shard, self.force, &services.cancel)?;
        if let games @ 1.. = folder.experiment.store().games() {
            out.note(&format!("{} already has {}.", path.display(), counted(games, "game")));
        }
        likely_cost(&folder.experiment, limit, services).iter().for_each(|cost| out.note(cost));
        let completed = match limit {
            Some(limit) => folder.complete_within(limit, services, &Progress::new(out, "games"))?,
            None => folder.complete(services, &Progress::new(out, "games"))?,
        };
        let command = self.shard.is_none().then(command_less_size);
        Ok(conclude(out, services, &folder, completed, Style { is_json: self.json, command: command.as_deref() }))
    }
}

/// `id` as one harmless component of a path.
pub fn folder_name(id: &str) -> String {
    let harmless = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c };
    let name: String = id.chars().map(harmless).collect();
    let name = name[..name.floor_char_boundary(180)].trim_matches(['.', ' ']);
    if name.is_empty() { "run".into() } else { name.into() }
}

/// Shows the findings, or says why there are none.
pub fn conclude(
    out: &Output,
    services: &Services,
    folder: &Folder,
    completed: Option<Findings>,
    style: Style,
) -> Status {
    if let Some(findings) = completed {
        out.findings(&findings, &folder.path, style);
        return Status::Done;
    }
    let say = |text: &str| if style.is_json { out.note(text) } else { out.wrapped("", text) };
    let (finished, path) = (counted(folder.experiment.store().games(), "game"), folder.path.display());
    if !services.cancel.is_requested() {
        let message = format!("the time ran out before the new run could start, so {path} keeps the old one");
        out.error(&Error::failure(message).help("give a longer --time"));
        return Status::Failed;
    }
    if !folder.has_begun() {
        say(&format!("Interrupted before the first game. {path} is as it was."));
        return Status::Interrupted;
    }
    let rest = match folder.experiment.progress().left() {
        0 => String::new(),
        left => format!(" and {} to go", grouped(left)),
    };
    say(&format!("Interrupted with {finished} finished{rest}. The same command resumes."));
    say(&format!("To see the results so far: draughtslab report {}", shell_word(&folder.path.to_string_lossy())));
    Status::Interrupted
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
