//! A run's folder: its plan, its journal, and the lock that keeps other processes out.

mod dossier;
mod inquiring;
mod journal;
mod manifest;
mod merge;
mod outputs;
mod session;
mod timed;

pub use {
    dossier::{Dossier, Subject},
    inquiring::Ending,
    merge::merge,
    timed::TimeLimit,
};

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files;
use super::lock::{self, Lock};
use crate::lab::experiment::Experiment;
use crate::lab::plan::{Plan, Shard};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use journal::Journal;
use manifest::{MANIFEST, Manifest};
use outputs::{JOURNAL, LOCK, Names};

pub struct Folder {
    pub path: PathBuf,
    manifest: Manifest,
    pub experiment: Experiment<Journal>,
    /// Until [`Self::begin`], the files of the run that this one replaces, if any.
    pending: Option<Names>,
}

/// Whether a stored comparison may gain what a plan asks for, or must number its games as that plan does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Growth {
    Allowed,
    Refused,
}

impl Folder {
    /// Opens `path` for playing `plan`: a new folder, or one that holds an earlier part of the same
    /// run. With `overwrite`, it may hold any run. Nothing there changes before [`Self::begin`].
    pub fn prepare(path: &Path, plan: Plan, shard: Option<Shard>, overwrite: bool, cancel: &Cancel) -> Result<Self> {
        Self::prepare_for(path, Manifest::new(plan, shard), overwrite, Growth::Allowed, cancel)
    }

    fn prepare_for(
        path: &Path,
        mut manifest: Manifest,
        overwrite: bool,
        growth: Growth,
        cancel: &Cancel,
    ) -> Result<Self> {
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
        if outputs::stored_in(path).is_empty() {
            outputs::report_in(path).disowned().check_room(outputs::report_of(&manifest.plan))?;
        }
        files::create_folder(path)?;
        let lock = Some(Lock::take(&path.join(LOCK))?.ok_or_else(|| lock::in_use(path))?);
        let owned = outputs::stored_in(path);
        outputs::check_room(path, &wanted, &owned)?;

        // A run that never finished a game has nothing worth keeping.
        let has_results = owned.iter().any(|name| name != MANIFEST && path.join(name).exists());
        let (journal, replaced) = if overwrite || !has_results {
            outputs::report_in(path).check_room(outputs::report_of(&manifest.plan))?;
            (Journal::empty(&path.join(JOURNAL), manifest.fingerprint, lock), owned)
        } else {
            let stored = Manifest::read(path)?;
            if stored.agents_version != manifest.agents_version {
                return Err(occupied(
                    path,
                    &stored.mismatch(&manifest).map(|why| format!("a run: {why}")).unwrap_or_default(),
                ));
            }
            if growth == Growth::Allowed {
                manifest = grown(manifest, &stored)
                    .map_err(|mismatch| occupied(path, &format!("a different run: {mismatch}")))?;
                manifest.plan.check_size()?;
            } else if manifest.plan.amendments() != stored.plan.amendments() {
                return Err(occupied(path, "a run with other games"));
            }
            check_continuation(path, &stored, &manifest)?;
            manifest.check_programs(&stored, path)?;
            manifest.continue_from(stored);
            (open_journal(path, &manifest, lock, cancel)?, Names::new())
        };
        Ok(Self { pending: Some(replaced), ..Self::new(path, manifest, journal) })
    }

    fn new(path: &Path, manifest: Manifest, journal: Journal) -> Self {
        let experiment = Experiment::new(Arc::new(manifest.plan.clone()), manifest.shard, journal);
        Self { path: path.to_owned(), manifest, experiment, pending: None }
    }

    /// Deletes the run that this one replaces, and stores the plan. Called once the work is sure to start.
    fn begin(&mut self) -> Result<()> {
        let Some(replaced) = self.pending.take() else { return Ok(()) };
        self.check_in_place()?;
        if !replaced.is_empty() {
            outputs::report_in(&self.path).finish()?;
        }
        outputs::remove(&self.path, &replaced)?;
        files::replace_durably(&self.path.join(MANIFEST), self.manifest.text())
    }

    pub fn has_begun(&self) -> bool {
        self.pending.is_none()
    }

    /// Opens a folder that a run has written.
    pub fn open(path: &Path, cancel: &Cancel) -> Result<Self> {
        // The first reading keeps the lock out of a folder that holds no run.
        Manifest::read(path)?;
        let lock = match Lock::take_existing(&path.join(LOCK)) {
            // A folder that cannot be written has no writer to keep out.
            Err(_) if !files::is_taken(&path.join(LOCK)) => None,
            taken => Some(taken?.ok_or_else(|| lock::in_use(path))?),
        };
        let manifest = Manifest::read(path)?;
        manifest.check_seal(path)?;
        let journal = open_journal(path, &manifest, lock, cancel)?;
        Ok(Self::new(path, manifest, journal))
    }

    /// Fails if the path no longer leads to this run, so that nothing is written into another's.
    fn check_in_place(&self) -> Result<()> {
        self.experiment.store().check_in_place()
    }
}

fn open_journal(folder: &Path, manifest: &Manifest, lock: Option<Lock>, cancel: &Cancel) -> Result<Journal> {
    Journal::empty(&folder.join(JOURNAL), manifest.fingerprint, lock).load(manifest.plan.fixtures().last_game(), cancel)
}

/// Refuses to play `wanted` on top of `stored`, unless it is the same run or a longer one.
fn check_continuation(path: &Path, stored: &Manifest, wanted: &Manifest) -> Result<()> {
    let obstacle = match stored.mismatch(wanted) {
        Some(mismatch) => format!("a different run: {mismatch}"),
        // A shard's folder may grow into the whole run, but not into another shard.
        None if wanted.shard.is_some() && wanted.shard != stored.shard => "a different share of this run".into(),
        None if stored.plan.length.rounds() > wanted.plan.length.rounds() => {
            let error = Error::input(format!("{} holds a longer run of this plan", path.display()));
            return Err(error
                .help("ask for as many games as its run.toml has, choose another --out, or replace it with --force"));
        }
        None => return stored.check_seal(path),
    };
    Err(occupied(path, &obstacle))
}

fn occupied(path: &Path, obstacle: &str) -> Error {
    let error = Error::input(format!("{} holds {obstacle}", path.display()));
    error.help("choose another folder with --out, or replace that run with --force")
}

/// `wanted` as a continuation of `stored`, or how their players differ.
fn grown(wanted: Manifest, stored: &Manifest) -> std::result::Result<Manifest, String> {
    Ok(Manifest::new(wanted.plan.continuing(&stored.plan)?, wanted.shard))
}
