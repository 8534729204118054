//! The folder of a run, whichever command made it: its plan, its journal, its report, and the lock that keeps other
//! processes out.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::engines::Logs;
use super::files;
use super::journal::{JOURNAL, Journal};
use super::lock::{self, LOCK, Lock};
use super::manifest::{self, FIRST_LINE, MANIFEST, Manifest};
use super::outputs::Outputs;
use super::runner::Runner;
use crate::game::archive::{self, Entry};
use crate::game::config::Variant;
use crate::lab::budget::Limit;
use crate::lab::plan::{Plan, Shard};
use crate::lab::record::{Record, Store};
use crate::lab::run::{Findings, Run};
use crate::lab::schedule::with_fixed_games;
use crate::lab::spec::Spec;
use crate::migrate;
use crate::report::{self, GameLists};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::services::Services;

pub struct Folder {
    pub run: Run,
    pub files: RunFiles,
    /// Whether all that outside engines read and write is kept under `logs`.
    pub keeps_logs: bool,
}

/// All of a folder but its games.
pub struct RunFiles {
    pub path: PathBuf,
    pub manifest: Manifest,
    lock: Option<Arc<Lock>>,
    /// Until the plan is first saved, the files of the run that this one replaces, if any.
    pending: Option<Vec<PathBuf>>,
}

impl Folder {
    /// Opens `path` for playing `spec`: a new folder, or one that holds an earlier part of the same run. With
    /// `overwrite`, it may hold any run. Nothing there changes before the agents have started.
    pub fn prepare(path: &Path, spec: Spec, shard: Option<Shard>, overwrite: bool, cancel: &Cancel) -> Result<Self> {
        let plan = with_fixed_games(Plan::new(spec, Vec::new())?)?;
        let is_unplanned = plan.batches.is_empty() && plan.spec.needs_games(0);
        let is_adaptive = is_unplanned || plan.spec.sprt().is_some();
        if shard.is_some() && is_adaptive {
            return Err(Error::input("this run cannot be shared out, since its results decide which games it plays")
                .help("drop --shard, or any [sprt]"));
        }
        let continued = |stored: Plan, asked: Plan| {
            let is_shorter = asked.spec.size.rounds().is_some_and(|rounds| Some(rounds) < stored.spec.size.rounds());
            if is_shorter && stored.spec.players == asked.spec.players {
                return Err(Error::input(format!("{} holds a longer run of this plan", path.display()))
                    .help("ask for as many games as before, choose another --out, or replace it with --force"));
            }
            with_fixed_games(stored.continued_as(asked.spec)?)
        };
        Self::take(path, Manifest::new(&plan.spec, shard), plan, overwrite, continued, cancel)
    }

    /// Takes `path` for `plan`. If it holds the same run, `continued` joins the stored plan with that one.
    pub(super) fn take(
        path: &Path,
        mut manifest: Manifest,
        plan: Plan,
        overwrite: bool,
        continued: impl FnOnce(Plan, Plan) -> Result<Plan>,
        cancel: &Cancel,
    ) -> Result<Self> {
        if path.is_file() {
            let message = format!("{} is a file, not a folder", path.display());
            return Err(Error::input(message).help("choose another --out"));
        }
        // Not even the lock is left in a folder that is refused.
        if stored_files(path).is_empty() {
            check_room(path, &[])?;
            Outputs::in_folder(path).disowned().check_room(report::file_names(&plan.spec))?;
        }
        files::create_folder(path)?;
        let lock = Some(Arc::new(Lock::take(&path.join(LOCK))?.ok_or_else(|| lock::in_use(path))?));
        let stored = stored_files(path);
        check_room(path, &stored)?;
        let journal = |manifest: &Manifest| Journal::empty(&path.join(JOURNAL), manifest.fingerprint, lock.clone());

        // A run that never finished a game has nothing worth keeping.
        let has_games = stored.iter().any(|file| file.ends_with(JOURNAL) && file.exists());
        let (plan, journal, replaced) = if overwrite || !has_games {
            report_in(path).check_room(report::file_names(&plan.spec))?;
            (plan, journal(&manifest), stored)
        } else {
            let (earlier, earlier_plan) = read(path)?;
            check_same_run(path, (&earlier, &earlier_plan.spec), (&manifest, &plan.spec))?;
            manifest.fingerprint = earlier.fingerprint;
            manifest.programs.extend(earlier.programs);
            let journal = journal(&manifest).load(earlier_plan.last_game(), cancel)?;
            (continued(earlier_plan, plan)?, journal, Vec::new())
        };
        let run = Run::new(plan, manifest.shard, Box::new(journal))?;
        Ok(Self {
            run,
            files: RunFiles { path: path.to_owned(), manifest, lock, pending: Some(replaced) },
            keeps_logs: false,
        })
    }

    /// Opens a folder that a run has written, in any format.
    pub fn open(path: &Path, cancel: &Cancel) -> Result<Self> {
        // The first reading keeps the lock out of a folder that holds no run.
        read(path)?;
        let lock = match Lock::take_existing(&path.join(LOCK)) {
            // A folder that cannot be written has no writer to keep out.
            Err(_) if !files::is_taken(&path.join(LOCK)) => None,
            taken => Some(Arc::new(taken?.ok_or_else(|| lock::in_use(path))?)),
        };
        let (manifest, plan) = read(path)?;
        let journal = Journal::empty(&path.join(JOURNAL), manifest.fingerprint, lock.clone());
        let store: Box<dyn Store> = match migrate::runs::scattered_games(path, cancel)? {
            Some(games) => Box::new(games),
            None => Box::new(journal.load(plan.last_game(), cancel)?),
        };
        let run = Run::new(plan, manifest.shard, store)?;
        Ok(Self { run, files: RunFiles { path: path.to_owned(), manifest, lock, pending: None }, keeps_logs: false })
    }

    /// Plays the run and writes its report. Returns nothing if the user stopped it, or if the time ran out before
    /// it had a game with which to replace another run.
    pub fn complete(
        &mut self,
        limit: Option<Limit>,
        services: &Services,
        observer: &dyn Observer,
    ) -> Result<Option<Findings>> {
        let (games_before, is_timed) = (self.run.store.games(), matches!(limit, Some(Limit::Clock(_))));
        if self.files.manifest.can_go_on() {
            let logs = self.keeps_logs.then(|| Logs::in_folder(self.files.path.join("logs")));
            self.run
                .play(&Runner::new(services, is_timed, logs), limit, observer, &mut |plan| self.files.save(plan))?;
        }
        if services.cancel.is_requested() {
            return Ok(None);
        }
        let lacks_games = (games_before == 0 && self.run.plan.spec.needs_games(0)) || self.run.all_games_left() > 0;
        if is_timed && self.run.store.games() == games_before && lacks_games {
            let advice = match self.run.plan.spec.players.iter().any(|player| player.agent.is_outside()) {
                true => "check that the outside agent answers each turn, and flushes its output",
                false => "finished trainings are kept, but one that was cut off starts again, so give a longer --time",
            };
            observer.warned(&format!("the time ran out before a game was played: {advice}"));
            if self.files.pending.as_ref().is_some_and(|replaced| !replaced.is_empty()) {
                return Ok(None);
            }
        }
        self.files.save(&self.run.plan)?;
        self.run.store.sort()?;
        self.report(services, observer).map(Some)
    }

    /// Gives `each` the listed games that `is_wanted`, as they would be read from `games.pdn`, but under the run's own
    /// numbers and with what their agents reported.
    pub fn read_games(
        &self,
        forced: Option<&Variant>,
        is_wanted: impl Fn(u64) -> bool,
        mut each: impl FnMut(Entry) -> Result<()>,
    ) -> Result<()> {
        let (plan, name) = (&self.run.plan, self.files.path.to_string_lossy());
        let lists = GameLists::new(plan);
        self.run.store.read(&mut |records| {
            let listed =
                records.iter().filter(|record| is_wanted(record.game) && plan.is_listed(plan.pairing_of(record.game)));
            let wanted: Vec<Record> = listed.cloned().collect();
            if wanted.is_empty() {
                return Ok(());
            }
            let pdn: Vec<u8> = lists.render(&wanted)?.into_iter().flat_map(|part| part.pdn).collect();
            let mut records = wanted.iter();
            archive::read_from(&pdn[..], &name, forced, None, |entry| match records.next() {
                Some(record) => each(Entry { number: record.game, reports: record.reports.to_string(), ..entry }),
                None => Ok(()),
            })
        })
    }

    /// Writes the report of the games so far.
    pub fn report(&mut self, services: &Services, observer: &dyn Observer) -> Result<Findings> {
        let (findings, mut outputs) = (self.run.findings(services)?, report_in(&self.files.path));
        if !findings.spec.is_search() {
            self.files.check_in_place()?;
            let (mut csv, mut pdn) = (outputs.draft("games.csv")?, outputs.draft("games.pdn")?);
            let lists = GameLists::new(&self.run.plan);
            csv.append(&lists.header()?)?;
            self.run.store.read(&mut |records| {
                services.cancel.check()?;
                let parts = lists.render(records)?;
                parts.iter().try_for_each(|part| csv.append(&part.csv).and_then(|()| pdn.append(&part.pdn)))
            })?;
            outputs.commit("games.csv", csv, observer)?;
            outputs.commit("games.pdn", pdn, observer)?;
        }
        for file in report::of(&findings).files()? {
            self.files.check_in_place()?;
            outputs.write(&file, observer)?;
        }
        outputs.finish().map(|()| findings)
    }
}

impl RunFiles {
    /// Stores `plan`. The first time, that deletes the run which this one replaces.
    pub(super) fn save(&mut self, plan: &Plan) -> Result<()> {
        self.check_in_place()?;
        if let Some(replaced) = self.pending.take().filter(|replaced| !replaced.is_empty()) {
            report_in(&self.path).finish()?;
            remove(&self.path, &replaced)?;
        }
        files::replace_durably(&self.path.join(MANIFEST), self.manifest.text(plan)?)
    }

    pub fn has_begun(&self) -> bool {
        self.pending.is_none()
    }

    /// Fails if the path has come to lead somewhere else, so that nothing is written into another run.
    fn check_in_place(&self) -> Result<()> {
        if self.lock.as_ref().is_none_or(|lock| lock.is_in_place()) { Ok(()) } else { Err(lock::displaced(&self.path)) }
    }
}

fn read(folder: &Path) -> Result<(Manifest, Plan)> {
    if let Some(older) = migrate::runs::read(folder)? {
        return Ok(older);
    }
    let path = folder.join(MANIFEST);
    if !path.exists() {
        let error = Error::input(format!("{} holds no run: it has no {MANIFEST}", folder.display()));
        return Err(error.help("name a folder that a run, comparison, sweep, design or handicap wrote"));
    }
    Manifest::read(manifest::read_table(&path)?, &path)
}

/// Refuses to add the `wanted` games to those that `path` has, unless they are of the same run.
fn check_same_run(
    path: &Path,
    (stored, stored_spec): (&Manifest, &Spec),
    (wanted, spec): (&Manifest, &Spec),
) -> Result<()> {
    let obstacle = if (stored.agents_version, &stored.older_text) != (wanted.agents_version, &wanted.older_text) {
        "a run whose games were played by another version of the agents, so it cannot go on, though `report` still reads it".into()
    } else if let Some(mismatch) = stored_spec.mismatch(spec) {
        format!("a different run: {mismatch}")
    } else if wanted.shard.is_some() && wanted.shard != stored.shard {
        // A shard's folder may grow into the whole run, but not into another shard.
        "a different share of this run".into()
    } else {
        return wanted.check_programs(stored, path);
    };
    Err(Error::input(format!("{} holds {obstacle}", path.display()))
        .help("choose another folder with --out, or replace that run with --force"))
}

/// The files that hold the run in `folder`, each journal before its plan. None if it has no run.
fn stored_files(folder: &Path) -> Vec<PathBuf> {
    let manifest = folder.join(MANIFEST);
    let is_marked = files::first_line(&manifest).is_some_and(|line| line.starts_with(FIRST_LINE));
    let is_ours = is_marked || (manifest.is_file() && read(folder).is_ok());
    let own = is_ours.then(|| [folder.join(JOURNAL), manifest]);
    migrate::runs::scattered_files(folder).into_iter().chain(own.into_iter().flatten()).collect()
}

/// The report of the run that `folder` holds, if any.
fn report_in(folder: &Path) -> Outputs {
    let names = || read(folder).map(|(_, plan)| report::file_names(&plan.spec)).unwrap_or_default();
    Outputs::in_folder(folder).adopting(std::iter::once_with(names).flatten())
}

/// Refuses a folder in which something that is not among `stored` has the name of the plan or of the journal.
fn check_room(folder: &Path, stored: &[PathBuf]) -> Result<()> {
    let is_in_the_way = |path: &Path| files::is_taken(path) && (path.is_dir() || !stored.iter().any(|own| own == path));
    let Some(name) = [MANIFEST, JOURNAL].into_iter().find(|name| is_in_the_way(&folder.join(name))) else {
        return Ok(());
    };
    let message = format!("{} has a {name} that no run there wrote, and this one would replace it", folder.display());
    Err(Error::input(message).help("choose another folder with --out, or move that away: --force deletes only a run"))
}

/// Deletes `files`, and the folders within `folder` that this leaves empty.
fn remove(folder: &Path, files: &[PathBuf]) -> Result<()> {
    for path in files.iter().filter(|path| path.is_file()) {
        fs::remove_file(path).map_err(|cause| Error::io("remove", path, cause))?;
        // This fails, as it should, for a folder that still holds something.
        path.ancestors().skip(1).take_while(|inner| *inner != folder).for_each(|inner| drop(fs::remove_dir(inner)));
    }
    Ok(())
}
