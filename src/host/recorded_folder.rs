//! The folder of a report on recorded games.

use std::path::{Path, PathBuf};

use super::files::{self, Replacement};
use super::outputs::Outputs;
use crate::game::archive::Entry;
use crate::lab::aggregate::recorded::{Collection, collect};
use crate::report::{self, recorded};
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;

/// Names the file that a folder reports on: its name, then on a second line its whole path.
const MARKER: &str = "recorded.txt";
const FILES: [&str; 5] = [MARKER, "games.csv", "variants.csv", "metrics.csv", "report.html"];
const CHARTS: [&str; 4] = ["outcomes", "terminations", "lengths", "pieces"];

pub struct RecordedFolder {
    folder: PathBuf,
    marker: String,
    outputs: Outputs,
    /// The folder reports on a file of this name that was somewhere else. Only the games can tell
    /// whether it is the same one.
    is_namesake: bool,
    games: Replacement,
    collections: Vec<Collection>,
    left_out: u64,
}

fn refusal(folder: &Path, what: &str) -> Error {
    Error::input(format!("{} holds {what}", folder.display())).help("choose another folder with --out")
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
            return Err(refusal(folder, &format!("another report, or a {name} that is not this one's")));
        }
        let outputs = Outputs::in_folder(folder).adopting(names);
        let mut games = outputs.draft("games.csv")?;
        games.append(&report::games_header()?)?;
        let is_namesake = stored.is_some_and(|stored| stored != marker) && folder.join("games.csv").exists();
        Ok(Self {
            folder: folder.to_owned(),
            marker,
            outputs,
            is_namesake,
            games,
            collections: Vec::new(),
            left_out: 0,
        })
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
            return Err(refusal(&self.folder, &format!("another report, on another file called {title}")));
        }
        self.outputs.write(&report::File::new(MARKER, self.marker), observer)?;
        self.outputs.commit("games.csv", self.games, observer)?;
        let findings: Vec<_> = self.collections.iter().map(Collection::findings).collect();
        for file in recorded::files(title, &findings, self.left_out)? {
            self.outputs.write(&file, observer)?;
        }
        self.outputs.finish()?;
        Ok(self.folder.join("report.html"))
    }
}
