//! A run's folder: its plan, its journal, and the lock that keeps other processes out.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::journal::{self, Journal};
use super::manifest::{MANIFEST, Manifest};
use super::outputs::{self, CONFIRMATION, JOURNAL, LOCK, Names};
use super::{Plan, Record, Shard};
use crate::host::files;
use crate::host::lock::{self, Lock};
use crate::support::error::{Error, Result};

pub struct Folder {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// What the user should know about going on with the stored run.
    pub warnings: Vec<String>,
    pub(super) journal: Journal,
    /// Until [`Self::begin`], the files of the run that this one replaces, if any.
    pending: Option<Names>,
}

impl Folder {
    /// Opens `path` for playing `plan`: a new folder, or one that holds an earlier part of the same
    /// run. With `overwrite`, it may hold any run. Nothing there changes before [`Self::begin`].
    pub fn prepare(path: &Path, plan: Plan, shard: Option<Shard>, overwrite: bool) -> Result<Self> {
        Self::prepare_for(path, Manifest::new(plan, shard), overwrite)
    }

    pub(super) fn prepare_for(path: &Path, mut manifest: Manifest, overwrite: bool) -> Result<Self> {
        manifest.plan.check_size()?;
        if manifest.shard.is_some() && manifest.plan.sprt.is_some() {
            return Err(Error::input("a run with [sprt] cannot be shared out, since it stops by its results in order")
                .help("drop --shard, or [sprt]"));
        }
        if path.is_file() {
            return Err(
                Error::input(format!("{} is a file, not a folder", path.display())).help("choose another --out")
            );
        }
        let wanted = outputs::of(&manifest.plan);
        if !files::is_taken(&path.join(LOCK)) {
            // Not even the lock is left in a folder that is refused.
            outputs::check_room(path, &wanted, &outputs::stored_in(path))?;
        }
        files::create_folder(path)?;
        let lock = Some(Lock::take(&path.join(LOCK))?.ok_or_else(|| lock::in_use(path))?);
        let owned = outputs::stored_in(path);
        outputs::check_room(path, &wanted, &owned)?;

        // A run that never finished a game has nothing worth keeping.
        let has_results = owned.iter().any(|name| name != MANIFEST && path.join(name).exists());
        let (journal, warnings, replaced) = if overwrite || !has_results {
            (Journal::empty(&path.join(JOURNAL), manifest.fingerprint, lock), Vec::new(), owned)
        } else {
            let stored = Manifest::read(path)?;
            check_continuation(path, &stored, &manifest)?;
            let warnings = manifest.continue_from(stored);
            (open_journal(path, &manifest, lock)?, warnings, Names::new())
        };
        let mut folder = Self { path: path.to_owned(), manifest, warnings, journal, pending: Some(replaced) };
        folder.drop_games_past_verdict();
        Ok(folder)
    }

    /// Deletes the run that this one replaces, and stores the plan. Called once the work is sure to start.
    pub(super) fn begin(&mut self) -> Result<()> {
        let Some(replaced) = self.pending.take() else { return Ok(()) };
        self.check_in_place()?;
        outputs::remove(&self.path, &replaced)?;
        files::replace_durably(&self.path.join(MANIFEST), self.manifest.text())
    }

    pub fn has_begun(&self) -> bool {
        self.pending.is_none()
    }

    /// Opens a folder that a run has written.
    pub fn open(path: &Path) -> Result<Self> {
        // The first reading keeps the lock out of a folder that holds no run.
        Manifest::read(path)?;
        let lock = match Lock::take_existing(&path.join(LOCK)) {
            // A folder that cannot be written has no writer to keep out.
            Err(_) if !files::is_taken(&path.join(LOCK)) => None,
            taken => Some(taken?.ok_or_else(|| lock::in_use(path))?),
        };
        let manifest = Manifest::read(path)?;
        manifest.check_seal(path)?;
        let journal = open_journal(path, &manifest, lock)?;
        let mut folder = Self { path: path.to_owned(), manifest, warnings: Vec::new(), journal, pending: None };
        folder.drop_games_past_verdict();
        Ok(folder)
    }

    /// Fails if the path no longer leads to this run, so that nothing is written into another's.
    pub fn check_in_place(&self) -> Result<()> {
        self.journal.check_in_place()
    }

    pub fn plan(&self) -> &Plan {
        &self.manifest.plan
    }

    /// Opens the folder for a sweep's fresh games. Those of a former winner are replaced.
    pub fn prepare_confirmation(&self, plan: Plan) -> Result<Self> {
        self.check_in_place()?;
        let (path, manifest) = (self.path.join(CONFIRMATION), Manifest::new(plan, None));
        let outdated = Manifest::read(&path).is_ok_and(|stored| stored.mismatch(&manifest).is_some());
        Self::prepare_for(&path, manifest, outdated)
    }

    /// Whether this folder holds every game of `plan`.
    pub fn holds_all_of(&self, plan: &Plan) -> bool {
        let (done, total) = self.progress();
        done == total && self.plan().to_table() == plan.to_table()
    }

    /// How many games are finished.
    pub fn games(&self) -> u64 {
        self.journal.games()
    }

    /// Hands over the finished games in order, many at a time.
    pub fn read_games(&self, mut each: impl FnMut(&[Record]) -> Result<()>) -> Result<()> {
        self.journal
            .read_batches(|lines| each(&lines.par_iter().map(|line| journal::parse(line)).collect::<Result<Vec<_>>>()?))
    }
}

fn open_journal(folder: &Path, manifest: &Manifest, lock: Option<Lock>) -> Result<Journal> {
    Journal::empty(&folder.join(JOURNAL), manifest.fingerprint, lock).read(manifest.plan.fixtures().last_game())
}

/// Refuses to play `wanted` on top of `stored`, unless it is the same run or a longer one.
fn check_continuation(path: &Path, stored: &Manifest, wanted: &Manifest) -> Result<()> {
    let obstacle = match stored.mismatch(wanted) {
        Some(mismatch) => format!("a different run: {mismatch}"),
        // A shard's folder may grow into the whole run, but not into another shard.
        None if wanted.shard.is_some() && wanted.shard != stored.shard => "a different share of this run".into(),
        None if stored.plan.length.rounds() > wanted.plan.length.rounds() => "a longer run of this plan".into(),
        None => return stored.check_seal(path),
    };
    let error = Error::input(format!("{} holds {obstacle}", path.display()));
    Err(error.help("choose another folder with --out, or replace that run with --force"))
}
