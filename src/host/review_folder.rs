//! The folder of a report on the mistakes in recorded games.

use std::path::{Path, PathBuf};

use super::files;
use super::outputs::Outputs;
use crate::report::File;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::rng::Seed;

/// Holds a digest of the whole path of the file that the folder reports on.
const MARKER: &str = "analysed.txt";
const OUTPUTS: [&str; 5] = [MARKER, "mistakes.csv", "report.html", "charts", "run.toml"];

pub struct ReviewFolder(PathBuf);

impl ReviewFolder {
    /// Takes `folder`, unless it holds something other than a report on the file `source`.
    pub fn create(folder: &Path, source: &Path) -> Result<Self> {
        let path = source.canonicalize().unwrap_or_else(|_| source.to_owned());
        let marker = format!("{:016x}\n", Seed(0).named(&path.to_string_lossy()).0);
        let is_ours = std::fs::read_to_string(folder.join(MARKER)).is_ok_and(|stored| stored == marker);
        let taken = OUTPUTS.iter().find(|name| !is_ours && files::is_taken(&folder.join(name)));
        let obstacle = match taken {
            Some(&MARKER) => Some("holds another report, on another file".to_owned()),
            Some(name) => Some(format!("already has `{name}`, which `analyse` did not write")),
            None => folder.is_file().then(|| "is a file".to_owned()),
        };
        if let Some(obstacle) = obstacle {
            return Err(
                Error::input(format!("{} {obstacle}", folder.display())).help("choose another folder with --out")
            );
        }
        files::create_folder(folder)?;
        files::replace(&folder.join(MARKER), &marker)?;
        Ok(Self(folder.to_owned()))
    }

    /// Returns the page's path.
    pub fn write(self, report: &[File], observer: &dyn Observer) -> Result<PathBuf> {
        let charts = std::fs::read_dir(self.0.join("charts")).into_iter().flatten().flatten();
        let charts = charts.map(|chart| format!("charts/{}", chart.file_name().to_string_lossy()));
        let earlier = charts.filter(|name| is_course(name)).chain(["mistakes.csv", "report.html"].map(String::from));
        let mut outputs = Outputs::in_folder(&self.0).adopting(earlier);
        report.iter().try_for_each(|file| outputs.write(file, observer))?;
        outputs.finish().map(|()| self.0.join("report.html"))
    }
}

fn is_course(name: &str) -> bool {
    let parts = name.strip_prefix("charts/course-").and_then(|rest| rest.split_once('.'));
    parts.is_some_and(|(game, kind)| game.parse::<u64>().is_ok() && matches!(kind, "svg" | "png"))
}
