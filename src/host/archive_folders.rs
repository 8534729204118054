//! The folders of reports on recorded games: their figures from `replay`, their mistakes from `analyse`, and their
//! ratings from `rate`.

use std::path::{Path, PathBuf};

use super::files::{self, Replacement};
use super::outputs::Outputs;
use crate::game::archive::Entry;
use crate::lab::aggregate::recorded::{Collection, collect};
use crate::report::{self, recorded};
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::rng::Seed;

fn refusal(folder: &Path, obstacle: &str) -> Error {
    Error::input(format!("{} {obstacle}", folder.display())).help("choose another folder with --out")
}

/// Writes the last files of a report, and returns its page's path.
fn publish(mut outputs: Outputs, files: &[report::File], observer: &dyn Observer) -> Result<PathBuf> {
    let page = outputs.folder.join("report.html");
    files.iter().try_for_each(|file| outputs.write(file, observer))?;
    outputs.finish().map(|()| page)
}

/// Names the file that a folder reports on: its name, then on a second line its whole path.
const MARKER: &str = "recorded.txt";
const FILES: [&str; 5] = [MARKER, "games.csv", "variants.csv", "metrics.csv", "report.html"];
const CHARTS: [&str; 4] = ["outcomes", "terminations", "lengths", "pieces"];

pub struct RecordedFolder {
    marker: String,
    outputs: Outputs,
    /// The folder reports on a file of this name that was somewhere else. Only the games can tell
    /// whether it is the same one.
    is_namesake: bool,
    games: Replacement,
    collections: Vec<Collection>,
    left_out: u64,
}

impl RecordedFolder {
    /// Takes `folder`, unless it holds something other than a report on the file `source`.
    pub fn create(folder: &Path, source: &Path) -> Result<Self> {
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        let marker = format!("{name}\n{}\n", source.canonicalize().as_deref().unwrap_or(source).display());
        let stored = std::fs::read_to_string(folder.join(MARKER)).ok();
        let stored = stored.filter(|stored| stored.lines().next() == Some(&name));
        let charts = CHARTS.iter().flat_map(|chart| ["svg", "png"].map(|kind| format!("charts/{chart}.{kind}")));
        let names: Vec<String> = FILES.into_iter().chain(["run.toml"]).map(String::from).chain(charts).collect();
        if let Some(name) = names.iter().find(|name| stored.is_none() && files::is_taken(&folder.join(name))) {
            return Err(refusal(folder, &format!("holds another report, or a {name} that is not this one's")));
        }
        let outputs = Outputs::in_folder(folder).adopting(names);
        let mut games = outputs.draft("games.csv")?;
        games.append(&report::games_header()?)?;
        let is_namesake = stored.is_some_and(|stored| stored != marker) && folder.join("games.csv").exists();
        Ok(Self { marker, outputs, is_namesake, games, collections: Vec::new(), left_out: 0 })
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        let Some((record, first)) = collect(&mut self.collections, entry)? else {
            self.left_out += 1;
            return Ok(());
        };
        self.games.append(&recorded::game_row(&record, first)?)
    }

    /// Writes the tables, charts and page, and returns the page's path.
    pub fn finish(mut self, title: &str, observer: &dyn Observer) -> Result<PathBuf> {
        if self.is_namesake && !self.games.extends_original() {
            return Err(refusal(
                &self.outputs.folder,
                &format!("holds another report, on another file called {title}"),
            ));
        }
        self.outputs.write(&report::File::new(MARKER, self.marker), observer)?;
        self.outputs.commit("games.csv", self.games, observer)?;
        let findings: Vec<_> = self.collections.iter().map(Collection::findings).collect();
        publish(self.outputs, &recorded::files(title, &findings, self.left_out)?, observer)
    }
}

/// Holds a digest of the whole path of the file that the folder reports on.
const REVIEW_MARKER: &str = "analysed.txt";
const REVIEW_FILES: [&str; 5] = [REVIEW_MARKER, "mistakes.csv", "report.html", "charts", "run.toml"];

pub struct ReviewFolder(PathBuf);

impl ReviewFolder {
    /// Takes `folder`, unless it holds something other than a report on the file `source`.
    pub fn create(folder: &Path, source: &Path) -> Result<Self> {
        let path = source.canonicalize().unwrap_or_else(|_| source.to_owned());
        let marker = format!("{:016x}\n", Seed(0).named(&path.to_string_lossy()).0);
        let is_ours = std::fs::read_to_string(folder.join(REVIEW_MARKER)).is_ok_and(|stored| stored == marker);
        match REVIEW_FILES.iter().find(|name| !is_ours && files::is_taken(&folder.join(name))) {
            Some(&REVIEW_MARKER) => return Err(refusal(folder, "holds another report, on another file")),
            Some(name) => return Err(refusal(folder, &format!("already has `{name}`, which `analyse` did not write"))),
            None if folder.is_file() => return Err(refusal(folder, "is a file")),
            None => files::create_folder(folder)?,
        }
        files::replace(&folder.join(REVIEW_MARKER), &marker)?;
        Ok(Self(folder.to_owned()))
    }

    /// Returns the page's path.
    pub fn write(self, report: &[report::File], observer: &dyn Observer) -> Result<PathBuf> {
        let charts = std::fs::read_dir(self.0.join("charts")).into_iter().flatten().flatten();
        let charts = charts.map(|chart| format!("charts/{}", chart.file_name().to_string_lossy()));
        let earlier = charts.filter(|name| is_course(name)).chain(["mistakes.csv", "report.html"].map(String::from));
        publish(Outputs::in_folder(&self.0).adopting(earlier), report, observer)
    }
}

fn is_course(name: &str) -> bool {
    let parts = name.strip_prefix("charts/course-").and_then(|rest| rest.split_once('.'));
    parts.is_some_and(|(game, kind)| game.parse::<u64>().is_ok() && matches!(kind, "svg" | "png"))
}

/// Marks a folder as that of `rate`, whose report may be replaced by one on any other games.
const RATED_MARKER: &str = "rated.txt";

/// Writes the `report` on the files that `source` names, unless `folder` holds something else. Returns the page's path.
pub fn write_ratings(folder: &Path, source: &str, report: &[report::File], observer: &dyn Observer) -> Result<PathBuf> {
    let mut names = [RATED_MARKER, MARKER, REVIEW_MARKER, "run.toml"].into_iter().chain(report::rated::FILES);
    let outputs = Outputs::in_folder(folder);
    let is_ours = folder.join(RATED_MARKER).is_file() && !outputs.is_users(RATED_MARKER);
    match names.find(|name| !is_ours && files::is_taken(&folder.join(name))) {
        Some(name) => Err(refusal(folder, &format!("already has `{name}`, which `rate` did not write"))),
        None if folder.is_file() => Err(refusal(folder, "is a file")),
        None => {
            publish(outputs, &[&[report::File::new(RATED_MARKER, format!("{source}\n"))], report].concat(), observer)
        }
    }
}
