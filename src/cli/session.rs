//! What every command that plays games does: take a folder, say the cost, play with a progress bar, and report.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::Jobs;
use super::output::{Output, Progress, Style};
use super::signals::catch_interrupts;
use super::{Status, fit, live};
use crate::host::folder::Folder;
use crate::host::system::cores;
use crate::lab::aggregate::Cells;
use crate::lab::budget::Limit;
use crate::lab::cost::{Costs, USUAL_RATES};
use crate::lab::plan::{Opponent, Pairing, Shard};
use crate::lab::run::Run;
use crate::lab::schedule::FIRST_TRAININGS;
use crate::lab::spec::Player;
use crate::lab::spec::{Size, Spec};
use crate::players::named;
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::{counted, grouped, listed, rough_time, shell_word};

#[derive(clap::Args)]
pub struct Session {
    /// The folder for the games and the report [default: one under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of every random choice. Another seed gives other games
    #[arg(long, value_name = "S", value_parser = clap::value_parser!(u64).range(..=Spec::MAX_SEED))]
    seed: Option<u64>,
    /// Stop within this time, such as 90s, 10m or 2h. Unless the number of games is fixed, the time is spent on the
    /// questions that are still open. Give the same command again to go on
    #[arg(long, value_name = "TIME", value_parser = time_limit)]
    time: Option<Duration>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    /// Replace the run that is in the folder. Your own files there are never touched
    #[arg(long)]
    force: bool,
    /// Record the messages to and from each outside engine, under logs/ in the folder
    #[arg(long)]
    log: bool,
    #[command(flatten)]
    jobs: Jobs,
}

/// For the commands whose games can be fixed in advance.
#[derive(clap::Args, Default)]
pub struct Extent {
    /// How many games each pairing plays under each variant, an even number. Raise it to extend a run
    #[arg(long, value_name = "N")]
    pub games: Option<u64>,
    /// Play only part I of N, so that several machines can share the work. `merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Extent {
    /// `spec`, whose results choose its games unless the flags fix them. That needs a budget of work, and only the
    /// named players' work can be forecast well.
    pub fn adapting(&self, spec: Spec) -> Spec {
        let is_free = self.shard.is_none() && spec.players.iter().all(|player| player.rank().is_some());
        if is_free { Spec { size: Size::Adaptive, ..spec } } else { spec }
    }
}

pub fn time_limit(text: &str) -> std::result::Result<Duration, String> {
    let sensible = Duration::from_secs(1)..=Duration::from_secs(366 * 24 * 3600);
    let time = humantime::parse_duration(text).ok().filter(|time| sensible.contains(time));
    time.ok_or_else(|| "give from a second to a year, with its unit: 90s, 10m or 2h".into())
}

impl Session {
    /// Loads the player that a flag names, or fits one.
    pub fn roster<'a>(&'a self, out: &'a Output, services: &'a Services) -> impl Fn(&str, &str) -> Result<Player> {
        move |flag, reference| fit::player(flag, reference, &self.jobs, out, services)
    }

    /// Plays `spec`, as the flags amend it, in `reports/<id>` unless they name a folder.
    pub fn play(&self, out: &Output, services: &Services, id: &str, mut spec: Spec, extent: &Extent) -> Result<Status> {
        let Extent { games, shard } = *extent;
        spec.seed = self.seed.unwrap_or(spec.seed);
        if let Some(games) = games {
            (spec.size, spec.best_of) = (Size::from_games(games).map_err(|error| error.context("--games"))?, None);
        } else if self.time.is_some() && spec.is_comparison() && shard.is_none() {
            spec.size = Size::Adaptive;
        }
        self.jobs.start()?;
        catch_interrupts(&services.cancel);
        let share = shard.map(|shard| format!("-{}-of-{}", shard.index, shard.count)).unwrap_or_default();
        let path = self.out.clone().unwrap_or_else(|| Path::new("reports").join(folder_name(id) + &share));
        if self.log && !spec.players.iter().any(|player| player.agent.is_outside()) {
            out.warn("--log records the messages of outside engines, and this run has none");
        }
        let folder =
            Folder { keeps_logs: self.log, ..Folder::prepare(&path, spec, shard, self.force, &services.cancel)? };
        if let games @ 1.. = folder.run.store.games() {
            out.note(&format!("{} already has {}.", path.display(), counted(games, "game")));
        }
        likely_cost(&folder.run, self.time, services).iter().for_each(|cost| out.note(cost));
        let (limit, command) =
            (self.time.map(|time| Limit::Clock(time.as_secs_f64())), shard.is_none().then(command_less_size));
        complete(out, services, folder, limit, Style { is_json: self.json, command: command.as_deref() })
    }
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

/// `id` as one harmless component of a path.
pub fn folder_name(id: &str) -> String {
    let harmless = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '_' } else { c };
    let name: String = id.chars().map(harmless).collect();
    let name = name[..name.floor_char_boundary(180)].trim_matches(['.', ' ']);
    if name.is_empty() { "run".into() } else { name.into() }
}

/// Plays what `folder` lacks, and shows the findings or says why there are none.
pub fn complete(
    out: &Output,
    services: &Services,
    mut folder: Folder,
    limit: Option<Limit>,
    style: Style,
) -> Result<Status> {
    let (progress, spec) = (Progress::new(out, "games"), folder.run.plan.spec.clone());
    let standings = (spec.tournament().is_some() && !out.is_quiet()).then(|| folder.run.watch());
    let mut work = || folder.complete(limit, services, &progress);
    let completed = match standings {
        Some(standings) => live::showing(&spec, &standings, &progress, work)?,
        None => work()?,
    };
    drop(progress);
    let path = folder.files.path.to_string_lossy();
    if let Some(findings) = completed {
        out.findings(&findings, &folder.files.path, style);
        return Ok(Status::Done);
    }
    if !services.cancel.is_requested() {
        let message = format!("the time ran out before the new run could start, so {path} keeps the old one");
        return Err(Error::failure(message).help("give a longer --time"));
    }
    let say = |text: &str| if style.is_json { out.note(text) } else { out.wrapped("", text) };
    if !folder.files.has_begun() {
        say(&format!("Interrupted before the first game. {path} is as it was."));
        return Ok(Status::Interrupted);
    }
    let rest = match folder.run.all_games_left() {
        left @ 1.. if !spec.has_rounds() => format!(" and {} to go", grouped(left)),
        _ => String::new(),
    };
    say(&format!(
        "Interrupted with {} finished{rest}. The same command resumes.",
        counted(folder.run.store.games(), "game")
    ));
    say(&format!("To see the results so far: draughtslab report {}", shell_word(&path)));
    Ok(Status::Interrupted)
}

/// Nothing for a plain tournament, or if nothing is left to play.
fn likely_cost(run: &Run, time: Option<Duration>, services: &Services) -> Option<String> {
    let (spec, costs) = (&run.plan.spec, Costs { plan: &run.plan, cells: &Cells::default() });
    let here =
        |seconds: f64| format!("{} on {}", rough_time(seconds / cores() as f64), counted(cores() as u64, "core"));
    if !spec.needs_games(0) {
        return None;
    }
    if let Some(seconds) = run.usual_seconds().filter(|_| time.is_none()) {
        let most = here(seconds / USUAL_RATES.play);
        return Some(format!("This takes up to about {most}. --time sets another limit."));
    }
    if !spec.is_comparison() {
        return None;
    }
    if let Some(time) = time.filter(|_| spec.size == Size::Adaptive) {
        let players = (0..spec.players.len()).filter(|&player| spec.players[player].is_asked);
        let cells = players.flat_map(|player| {
            (0..=spec.subjects()).map(move |variant| Pairing::new(variant, player, Opponent::Itself))
        });
        let first = cells.flat_map(|cell| (0..FIRST_TRAININGS).map(move |replicate| Pairing { replicate, ..cell }));
        let first_answers = match trainings(costs, first, services) {
            (0, _) => String::new(),
            (count, seconds) => {
                format!(" The first answers need {}: about {}.", counted(count, "training"), here(seconds))
            }
        };
        let most = humantime::format_duration(time);
        return Some(format!("Playing until the questions are settled, for at most {most}.{first_answers}"));
    }
    let left: Vec<(Pairing, u64)> =
        run.games_left().into_iter().map(|(entry, games)| (run.plan.entries[entry].pairing, games)).collect();
    let games: u64 = left.iter().map(|(_, games)| games).sum();
    let playing: f64 = left.iter().map(|&(pairing, games)| costs.pair(pairing) * games as f64 / 2.0).sum();
    let (count, training) = trainings(costs, left.iter().map(|&(pairing, _)| pairing), services);
    let work = [Some(counted(games, "game")), (count > 0).then(|| counted(count, "training"))];
    (games > 0)
        .then(|| format!("{} to go: about {}.", listed(work.into_iter().flatten(), "and"), here(playing + training)))
}

/// How many trainings these pairings need that are not in the cache, and their seconds of one core.
fn trainings(costs: Costs, pairings: impl Iterator<Item = Pairing>, services: &Services) -> (u64, f64) {
    let (mut known, mut count, mut seconds) = (BTreeSet::new(), 0, 0.0);
    for pairing in pairings {
        let variant = &costs.plan.spec.variants[pairing.variant];
        let training = costs.plan.agents_of(pairing).and_then(|[agent, _]| named::training(&agent, variant));
        if training.is_some_and(|training| known.insert(training.cache_key()) && !training.is_cached(services)) {
            (count, seconds) = (count + 1, seconds + costs.training(pairing.variant, pairing.player));
        }
    }
    (count, seconds)
}
