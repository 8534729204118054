//! The folder of an inquiry: its brief, a run's folder for each stage, and its report.

use std::path::{Path, PathBuf};

use super::manifest::MANIFEST;
use super::outputs::{self, LOCK};
use crate::game::config::{Document, FORMAT, Source, Table, check_format};
use crate::host::lock::{self, Lock};
use crate::host::outputs::Outputs;
use crate::host::{disk, files};
use crate::report::File;
use crate::support::error::{Error, Result};
use crate::support::filesystem::FilePath;
use crate::support::observer::Observer;
use crate::support::text::{Named, named_enum};

const BRIEF: &str = "brief.toml";
const STAGES: &str = "stages";

named_enum! {
    /// The command whose folder it is.
    pub enum Subject {
        Design = "design",
        Handicap = "handicap",
    }
}

impl Subject {
    fn first_line(self) -> String {
        format!("# What `draughtslab {self}` was asked. Its games are in {STAGES}/.")
    }

    /// The command that wrote `folder`, if it is one of these.
    pub fn of(folder: &Path) -> Option<Self> {
        let line = files::first_line(&folder.join(BRIEF))?;
        Self::ALL.iter().copied().find(|subject| line.trim_end() == subject.first_line())
    }

    /// The files that its report may have.
    fn outputs(self) -> Vec<String> {
        let (tables, charts): (&[&str], &[&str]) = match self {
            Self::Design => {
                (&["designs.csv", "candidates.csv", "design-1.toml", "design-2.toml", "design-3.toml"], &["trade"])
            }
            Self::Handicap => (&["ladder.csv", "handicap.toml"], &["ladder"]),
        };
        let charts = charts.iter().flat_map(|chart| ["svg", "png"].map(|kind| format!("charts/{chart}.{kind}")));
        tables.iter().chain(&["report.html"]).map(|name| name.to_string()).chain(charts).collect()
    }
}

pub struct Dossier {
    pub path: PathBuf,
    subject: Subject,
    /// Until [`Self::begin`], the brief of an inquiry that is new here.
    pending: Option<String>,
    _lock: Lock,
}

impl Dossier {
    /// Takes `path` for an inquiry with this `brief`: a new folder, or one that holds a part of the same
    /// inquiry. With `overwrite`, it may hold any.
    pub fn prepare(path: &Path, subject: Subject, brief: &toml::Table, overwrite: bool) -> Result<Self> {
        let refuse =
            |obstacle: &str, help: &str| Err(Error::input(format!("{} {obstacle}", path.display())).help(help));
        let owner = Subject::of(path);
        if path.is_file() {
            return refuse("is a file, not a folder", "choose another --out");
        }
        let foreign = [MANIFEST].into_iter().chain([BRIEF, STAGES].into_iter().filter(|_| owner.is_none()));
        if let Some(name) = foreign.into_iter().find(|name| files::is_taken(&path.join(name))) {
            return refuse(&format!("has a {name} that `{subject}` did not write"), "choose another folder with --out");
        }
        let is_new = owner.is_none() || overwrite || stages_in(path).is_empty();
        if is_new {
            report_in(path).check_room(subject.outputs())?;
        }
        files::create_folder(path)?;
        let dossier = Self::locked(path, subject)?;
        match owner.filter(|_| !is_new) {
            Some(owner) => {
                let obstacle =
                    if owner == subject { dossier.mismatch(brief)? } else { Some(format!("the work of `{owner}`")) };
                if let Some(obstacle) = obstacle {
                    return refuse(
                        &format!("holds {obstacle}"),
                        "choose another folder with --out, or replace it with --force",
                    );
                }
                return Ok(dossier);
            }
            None => {}
        }
        Ok(Self { pending: Some(format!("{}\nformat = {FORMAT}\n{brief}", subject.first_line())), ..dossier })
    }

    pub fn has_begun(&self) -> bool {
        self.pending.is_none()
    }

    /// Deletes the inquiry that this one replaces, and stores the brief. Called once the work is sure to start.
    pub(super) fn begin(&mut self) -> Result<()> {
        let Some(brief) = self.pending.take() else { return Ok(()) };
        for (_, stage) in self.stages().iter().rev() {
            outputs::remove(stage, &outputs::stored_in(stage))?;
            // This fails, as it should, for a folder that still holds something.
            let _ = std::fs::remove_file(stage.join(LOCK)).and_then(|()| std::fs::remove_dir(stage));
        }
        report_in(&self.path).finish()?;
        files::replace_durably(&self.path.join(BRIEF), brief)
    }

    /// Takes a folder that `subject` has written.
    pub fn locked(path: &Path, subject: Subject) -> Result<Self> {
        let lock = Lock::take(&path.join(LOCK))?.ok_or_else(|| lock::in_use(path))?;
        Ok(Self { path: path.to_owned(), subject, pending: None, _lock: lock })
    }

    pub fn read_brief<T>(&self, read: impl Fn(&Table, &FilePath) -> Result<T>) -> Result<T> {
        let source = Source::read(&disk::at(self.path.join(BRIEF)))?;
        let document = Document::parse(&source)?;
        let table = document.root()?;
        check_format(&table).and_then(|()| read(&table, &disk::at(&self.path)))
    }

    fn mismatch(&self, brief: &toml::Table) -> Result<Option<String>> {
        self.read_brief(|_, _| Ok(()))?;
        let stored: toml::Table = Source::read(&disk::at(self.path.join(BRIEF)))?.content().parse().unwrap_or_default();
        let differs = brief.iter().find(|&(key, value)| stored.get(key) != Some(value));
        Ok(differs.map(|(key, _)| format!("another {}: it differs in `{key}`", self.subject)))
    }

    /// The name and the folder of each stage that has begun, in order.
    pub(super) fn stages(&self) -> Vec<(String, PathBuf)> {
        if self.has_begun() { stages_in(&self.path) } else { Vec::new() }
    }

    pub(super) fn next_stage(&self, name: &str) -> PathBuf {
        self.path.join(STAGES).join(format!("{:02}-{name}", self.stages().len() + 1))
    }

    /// Writes a report, and removes what an earlier one had and this has not.
    pub fn write(&self, report: &[File], observer: &dyn Observer) -> Result<()> {
        let mut outputs = report_in(&self.path);
        report.iter().try_for_each(|file| outputs.write(file, observer))?;
        outputs.finish()
    }
}

fn report_in(folder: &Path) -> Outputs {
    Outputs::in_folder(folder).adopting(Subject::of(folder).map(Subject::outputs).unwrap_or_default())
}

fn stages_in(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = std::fs::read_dir(folder.join(STAGES)).into_iter().flatten().flatten();
    let stage = |entry: std::fs::DirEntry| {
        let file_name = entry.file_name();
        let (number, name) = file_name.to_str()?.split_once('-')?;
        entry.path().join(MANIFEST).is_file().then_some((number.parse().ok()?, name.to_owned(), entry.path()))
    };
    let mut stages: Vec<(u32, String, PathBuf)> = entries.filter_map(stage).collect();
    stages.sort();
    stages.into_iter().map(|(_, name, path)| (name, path)).collect()
}
