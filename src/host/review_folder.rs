//! The folder of a report on the mistakes in recorded games.

use std::path::{Path, PathBuf};

use super::files;
use crate::report::File;
use crate::support::error::{Error, Result};

/// Holds the whole path of the file that the folder reports on.
const MARKER: &str = "analysed.txt";
const OUTPUTS: [&str; 5] = [MARKER, "mistakes.csv", "report.html", "charts", "run.toml"];

pub struct ReviewFolder(PathBuf);

impl ReviewFolder {
    /// Takes `folder`, unless it holds something other than a report on the file `source`.
    pub fn create(folder: &Path, source: &Path) -> Result<Self> {
        let marker = format!("{}\n", source.canonicalize().as_deref().unwrap_or(source).display());
        let is_ours = std::fs::read_to_string(folder.join(MARKER)).is_ok_and(|stored| stored == marker);
        if let Some(name) = OUTPUTS.iter().find(|name| !is_ours && files::is_taken(&folder.join(name))) {
            let error =
                Error::input(format!("{} holds another report, or a {name} that is not this one's", folder.display()));
            return Err(error.help("choose another folder with --out"));
        }
        files::create_folder(folder)?;
        files::replace(&folder.join(MARKER), &marker)?;
        Ok(Self(folder.to_owned()))
    }

    /// Returns the page's path.
    pub fn write(self, report: &[File]) -> Result<PathBuf> {
        report.iter().try_for_each(|file| files::write_into(&self.0, file))?;
        Ok(self.0.join("report.html"))
    }
}
