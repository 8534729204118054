//! A run's folder: its plan, its journal, and the lock that keeps other processes out.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::journal::{self, Journal};
use super::plan_file::Setting;
use super::{Plan, Record, Shard};
use crate::agents::AGENTS_VERSION;
use crate::config::{Document, FORMAT, Source};
use crate::error::{Error, Result};
use crate::files;
use crate::rng::Seed;

const MANIFEST: &str = "run.toml";
/// The folder, within a sweep's, of the fresh games that check its winner.
pub const CONFIRMATION: &str = "confirmation";
const JOURNAL: &str = "games.jsonl";
/// A plan may hold a book of openings, so it can be larger than a file that people write.
const MAX_MANIFEST_BYTES: u64 = 1 << 28;

/// What `run.toml` holds.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub plan: Plan,
    pub shard: Option<Shard>,
    pub(super) agents_version: u32,
    /// Stands for the plan, its length apart, in the checksum of every game.
    pub(super) fingerprint: u64,
}

impl Manifest {
    fn new(plan: Plan, shard: Option<Shard>) -> Self {
        let timeless = Plan { length: plan.length.with_rounds(1), ..plan.clone() };
        let fingerprint = Seed(AGENTS_VERSION.into()).named(&timeless.to_table().to_string()).0 >> 1;
        Self { plan, shard, agents_version: AGENTS_VERSION, fingerprint }
    }

    fn read(folder: &Path) -> Result<Self> {
        if !folder.join(MANIFEST).exists() {
            let error = Error::input(format!("{} holds no run: it has no {MANIFEST}", folder.display()));
            return Err(error.help("name a folder that `draughtslab run` wrote"));
        }
        let source = Source::read_up_to(&folder.join(MANIFEST), MAX_MANIFEST_BYTES)?;
        let document = Document::parse(&source)?;
        let table = document.root()?;
        let number = |key| table.require(key, "the line that the run wrote")?.integer(0..=Plan::MAX_SEED);
        Ok(Self {
            plan: Plan::read(
                &table,
                Setting {
                    id: "run",
                    folder,
                    overrides: &[],
                    guests: &[],
                    also_known: &["agents_version", "fingerprint", "shard"],
                },
            )?,
            shard: table.read("shard", |item| item.text()?.parse().map_err(|message: String| item.error(message)))?,
            agents_version: number("agents_version")? as u32,
            fingerprint: number("fingerprint")?,
        })
    }

    fn text(&self) -> String {
        let shard = self.shard.map(|shard| format!("shard = \"{shard}\"\n")).unwrap_or_default();
        let Self { agents_version, fingerprint, .. } = self;
        format!(
            "# The plan of this run, written by draughtslab. The reports are made from it and {JOURNAL}.\n\
             format = {FORMAT}\nagents_version = {agents_version}\nfingerprint = {fingerprint}\n{shard}{}",
            self.plan.to_table()
        )
    }

    /// Why `other` is not a share of the same run, if it is not.
    pub(super) fn mismatch_as_share(&self, other: &Self) -> Option<String> {
        let length = (self.plan.length != other.plan.length).then(|| "it has another number of games".into());
        self.mismatch(other)
            .or(length)
            .or((self.fingerprint != other.fingerprint).then(|| "it was begun by another release".into()))
    }

    /// How `other` differs in more than its length and shard, if it does.
    pub(super) fn mismatch(&self, other: &Self) -> Option<String> {
        if self.agents_version != other.agents_version {
            return Some("its games were played by another version of the agents".into());
        }
        let [ours, theirs] =
            [self, other].map(|run| Plan { length: run.plan.length.with_rounds(1), ..run.plan.clone() }.to_table());
        let key = ours.keys().chain(theirs.keys()).find(|&key| ours.get(key) != theirs.get(key))?;
        Some(format!("it differs in `{key}`"))
    }
}

pub struct Folder {
    pub path: PathBuf,
    pub manifest: Manifest,
    pub(super) journal: Journal,
    _lock: Option<File>,
}

impl Folder {
    /// Opens `path` for playing `plan`: a new folder, or one that holds an earlier part of the same
    /// run. With `overwrite`, whatever run it holds is deleted first.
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
        files::create_folder(path)?;
        let lock = lock(path)?;
        if overwrite {
            clear(path)?;
        }
        let refuse = |what: String| {
            let error = Error::input(format!("{} {what}", path.display()));
            Err(error.help("choose another folder with --out, or replace what is there with --force"))
        };
        if path.join(MANIFEST).exists() && OUTPUTS.iter().all(|name| !path.join(name).exists()) {
            // A run that was refused before its first game leaves nothing worth keeping.
            Manifest::read(path)?;
        } else if path.join(MANIFEST).exists() {
            let stored = Manifest::read(path)?;
            if let Some(mismatch) = stored.mismatch(&manifest) {
                return refuse(format!("holds a different run: {mismatch}"));
            }
            // A shard's folder may grow into the whole run, but not into another shard.
            if manifest.shard.is_some() && manifest.shard != stored.shard {
                return refuse("holds a different share of this run".into());
            }
            if stored.plan.length.rounds() > manifest.plan.length.rounds() {
                return refuse("holds a longer run of this plan".into());
            }
            manifest.fingerprint = stored.fingerprint;
        } else if let Some(name) = OUTPUTS.iter().find(|name| path.join(name).exists()) {
            return refuse(format!("holds no {MANIFEST}, but has a {name} that this run would replace"));
        }
        let folder = Self::with_journal(path, manifest, lock)?;
        files::replace_durably(&path.join(MANIFEST), folder.manifest.text())?;
        Ok(folder)
    }

    /// Opens a folder that a run has written.
    pub fn open(path: &Path) -> Result<Self> {
        let manifest = Manifest::read(path)?;
        Self::with_journal(path, manifest, lock(path)?)
    }

    fn with_journal(path: &Path, manifest: Manifest, lock: Option<File>) -> Result<Self> {
        let journal = Journal::open(&path.join(JOURNAL), manifest.fingerprint, manifest.plan.fixtures().last_game())?;
        let mut folder = Self { path: path.to_owned(), manifest, journal, _lock: lock };
        folder.drop_games_past_verdict();
        Ok(folder)
    }

    pub fn plan(&self) -> &Plan {
        &self.manifest.plan
    }

    /// Opens the folder for a sweep's fresh games. Those of a former winner are replaced.
    pub fn prepare_confirmation(&self, plan: Plan) -> Result<Self> {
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

/// Everything that a run of any kind writes, beside its plan.
const OUTPUTS: [&str; 17] = [
    JOURNAL,
    "games.csv",
    "games.pdn",
    "standings.csv",
    "pairings.csv",
    "variants.csv",
    "series.csv",
    "metrics.csv",
    "differences.csv",
    "attribution.csv",
    "interactions.csv",
    "switches.csv",
    "sweep.csv",
    "endings.csv",
    CONFIRMATION,
    "report.html",
    "charts",
];

fn clear(folder: &Path) -> Result<()> {
    for path in OUTPUTS.iter().chain([&MANIFEST]).map(|name| folder.join(name)).filter(|path| path.exists()) {
        let removed = if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
        removed.map_err(|cause| Error::io("remove", &path, cause))?;
    }
    Ok(())
}

/// The system drops the lock when the process ends, however it ends. A folder that cannot be
/// written, or a file system without locks, goes unlocked.
fn lock(folder: &Path) -> Result<Option<File>> {
    let Ok(file) = File::options().create(true).append(true).open(folder.join(".lock")) else { return Ok(None) };
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::Error(_)) => Ok(None),
        Err(TryLockError::WouldBlock) => {
            let error = Error::input(format!("{} is in use by another draughtslab process", folder.display()));
            Err(error.help("wait for it to finish, or choose another folder with --out"))
        }
    }
}
