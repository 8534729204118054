//! The one rule about whose files are whose: a command replaces or deletes a file only if it wrote that
//! file, nobody has changed it since, and the command has not read it as input.
//!
//! A hidden ledger beside the files has a digest of each as it was written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use super::disk;
use super::files::{self, Replacement};
use crate::report;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;

const LEDGER: &str = ".written";
/// Stands in the ledger for the digest of a file that was there before the ledger.
const UNKNOWN: &str = "unknown";
/// Where such files are moved, since they may have been edited.
const PREVIOUS: &str = "previous";

/// The files that commands have written into one folder, by their paths from it.
pub struct Outputs {
    pub folder: PathBuf,
    ledger: PathBuf,
    /// A file has two digests while it is being replaced, so that a kill leaves it ours either way.
    digests: BTreeMap<String, BTreeSet<String>>,
    /// What the command in hand has written, or would have but for the user's file of that name.
    written: BTreeMap<String, BTreeSet<String>>,
}

fn hex(digest: u64) -> String {
    format!("{digest:016x}")
}

/// Writes what `fill` appends to the one file that the user names. If that file is the user's, the refusal says that
/// it is not `what`, and to choose another `flag`.
pub fn write_file(
    path: &Path,
    what: &str,
    flag: &str,
    fill: impl FnOnce(&mut Replacement) -> Result<()>,
) -> Result<()> {
    let (mut outputs, name) = Outputs::of_file(path);
    let mut draft = outputs.draft(&name)?;
    fill(&mut draft)?;
    if outputs.is_in_the_way(&name, &mut draft)? {
        return Err(Error::input(format!("{} exists, and is not {what} as it was written", path.display()))
            .help(format!("choose another {flag}, or move that file away")));
    }
    outputs.commit(&name, draft, &())?;
    outputs.finish()
}

impl Outputs {
    pub fn in_folder(folder: &Path) -> Self {
        Self::listed_in(folder, LEDGER)
    }

    /// For one file that the user names. Returns its name within its folder too.
    pub fn of_file(path: &Path) -> (Self, String) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        (Self::listed_in(path.parent().unwrap_or(path), &format!(".{name}{LEDGER}")), name)
    }

    fn listed_in(folder: &Path, ledger: &str) -> Self {
        let (ledger, mut digests) = (folder.join(ledger), BTreeMap::<String, BTreeSet<String>>::new());
        let is_inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let text = fs::read_to_string(&ledger).unwrap_or_default();
        for (digest, name) in text.lines().filter_map(|line| line.split_once(' ')).filter(|(_, name)| is_inside(name)) {
            digests.entry(name.to_owned()).or_default().insert(digest.to_owned());
        }
        Self { folder: folder.to_owned(), ledger, digests, written: BTreeMap::new() }
    }

    /// For a folder that a command wrote and that has no ledger: takes `names` for that command's, though perhaps
    /// edited. Variant files are made to be edited and used, so they stay the user's.
    pub fn adopting(mut self, names: impl IntoIterator<Item = String>) -> Self {
        if !files::is_taken(&self.ledger) {
            let found = names.into_iter().filter(|name| self.folder.join(name).is_file() && !name.ends_with(".toml"));
            self.digests = found.map(|name| (name, [UNKNOWN.to_owned()].into())).collect();
        }
        self
    }

    /// For a folder that holds no earlier work of this kind: whatever is there is somebody else's.
    pub fn disowned(self) -> Self {
        Self { digests: BTreeMap::new(), ..self }
    }

    fn lists(&self, name: &str, digest: &str) -> bool {
        self.digests.get(name).is_some_and(|digests| digests.contains(digest))
    }

    fn digest_of(&self, name: &str) -> Option<String> {
        let path = Some(self.folder.join(name)).filter(|path| path.is_file())?;
        File::open(path).and_then(files::digest).ok().map(hex)
    }

    /// Whether something has this name that must be left alone.
    pub fn is_users(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        let is_as_written = || self.digest_of(name).is_some_and(|digest| self.lists(name, &digest));
        files::is_taken(&path) && (disk::was_read(&path) || !(self.lists(name, UNKNOWN) || is_as_written()))
    }

    /// Refuses to start work that needs one of `names`, if the user's file has it.
    pub fn check_room(&self, names: impl IntoIterator<Item = String>) -> Result<()> {
        for name in names {
            let path = self.folder.join(&name);
            let parent = Path::new(&name).parent().map(|parent| self.folder.join(parent));
            let obstacle = match parent.filter(|parent| files::is_taken(parent) && !parent.is_dir()) {
                Some(parent) => format!("{} is a file, and this command needs a folder there", parent.display()),
                None if !self.is_users(&name) => continue,
                None if disk::was_read(&path) => {
                    format!("{} is an input of this command, which would replace it", path.display())
                }
                None => format!("{} is not as draughtslab wrote it, and this command would replace it", path.display()),
            };
            return Err(Error::input(obstacle)
                .help("choose another --out, or move that file away: what you wrote or edited is never replaced"));
        }
        Ok(())
    }

    pub fn draft(&self, name: &str) -> Result<Replacement> {
        let path = self.folder.join(name);
        files::create_folder_of(&path).and_then(|()| Replacement::create(&path))
    }

    pub fn write(&mut self, file: &report::File, observer: &dyn Observer) -> Result<()> {
        let mut draft = self.draft(&file.name)?;
        draft.append(&file.content)?;
        self.commit(&file.name, draft, observer)
    }

    /// Whether committing `draft` as `name` would have to leave that name to the user's file.
    fn is_in_the_way(&self, name: &str, draft: &mut Replacement) -> Result<bool> {
        Ok(self.is_users(name) && self.digest_of(name) != Some(hex(draft.digest()?)))
    }

    /// Gives `draft` its `name`. If the user's file has that, the draft gets another, and `observer` hears of it.
    pub fn commit(&mut self, name: &str, mut draft: Replacement, observer: &dyn Observer) -> Result<()> {
        let (digest, path, mut name) = (hex(draft.digest()?), self.folder.join(name), name.to_owned());
        if self.is_in_the_way(&name, &mut draft)? {
            self.written.insert(name.clone(), self.digests.get(&name).cloned().unwrap_or_default());
            if self.lists(&name, &digest) {
                observer.warned(&format!("{} has been edited, and is left as it is", path.display()));
                return Ok(());
            }
            name = self.free_name(&name);
            let (theirs, ours) = (path.display(), self.folder.join(&name));
            observer.warned(&format!("{theirs} may be yours, and is left as it is: the new one is {}", ours.display()));
        } else if self.lists(&name, UNKNOWN) && self.digest_of(&name).is_some_and(|found| found != digest) {
            self.set_aside(&name)?;
        }
        self.note(&name, &digest)?;
        draft.commit_as(&self.folder.join(&name))?;
        self.written.insert(name, [digest].into());
        Ok(())
    }

    /// `games.new.csv` for `games.csv`, with a number if the user has that too.
    fn free_name(&self, name: &str) -> String {
        let extension = Path::new(name).extension().unwrap_or_default();
        let marked = Path::new(name).with_extension("new").with_added_extension(extension);
        let mut names = files::numbered(&marked).map(|name| name.to_string_lossy().into_owned());
        names.find(|name| !self.is_users(name)).unwrap_or_default()
    }

    fn set_aside(&self, name: &str) -> Result<()> {
        let (path, usual) = (self.folder.join(name), self.folder.join(PREVIOUS).join(name));
        let place = files::numbered(&usual).find(|place| !files::is_taken(place)).unwrap_or_default();
        files::create_folder_of(&place)?;
        fs::rename(&path, place).map_err(|cause| Error::io("move", &path, cause))
    }

    /// Lists a file before it is in place.
    fn note(&mut self, name: &str, digest: &str) -> Result<()> {
        if !self.digests.entry(name.to_owned()).or_default().insert(digest.to_owned()) {
            return Ok(());
        }
        match File::options().append(true).open(&self.ledger) {
            Ok(mut file) => writeln!(file, "{digest} {name}").map_err(|cause| Error::io("write", &self.ledger, cause)),
            Err(_) => self.save(),
        }
    }

    fn save(&self) -> Result<()> {
        let lines = self.digests.iter().flat_map(|(name, all)| all.iter().map(move |one| format!("{one} {name}\n")));
        files::replace(&self.ledger, lines.collect::<String>())
    }

    /// Deletes what earlier commands wrote and this one has not, with the folders that this leaves empty.
    pub fn finish(mut self) -> Result<()> {
        for name in self.digests.keys().filter(|name| !self.written.contains_key(*name) && !self.is_users(name)) {
            let path = self.folder.join(name);
            match path.is_file() {
                true if self.lists(name, UNKNOWN) => self.set_aside(name)?,
                true => fs::remove_file(&path).map_err(|cause| Error::io("remove", &path, cause))?,
                false => {}
            }
            // This fails, as it should, for a folder that still holds something.
            let _ = path.parent().filter(|parent| *parent != self.folder).map(fs::remove_dir);
        }
        self.digests = std::mem::take(&mut self.written);
        if self.digests.is_empty() {
            let _ = fs::remove_file(&self.ledger);
            return Ok(());
        }
        self.save()
    }
}
