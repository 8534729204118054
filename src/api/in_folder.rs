//! Tournaments that keep their games and their report in a folder.

use std::path::Path;

use super::findings::{Findings, Standing};
use super::host;
use super::in_memory::Warnings;
use super::tournament::Tournament;
use crate::host::folder::Folder;
use crate::support::error::{Error, Result};

impl Tournament {
    /// Checks the file, plays the games that `folder` lacks on the current rayon pool, and writes the report there.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// let file = "variants = ['english']\ngames = 8\nmax_plies = 9\nagents = [{ kind = 'greedy' }, { kind = 'random' }]";
    /// let findings = draughtslab::Tournament::from_toml("trial", file).play_in(&folder)?;
    /// assert!(findings.warnings()[0].contains("reached the cap") && folder.path().join("games.pdn").exists());
    /// # Ok::<(), draughtslab::Error>(())
    /// ```
    pub fn play_in(&self, folder: impl AsRef<Path>) -> Result<Findings> {
        let (services, warnings) = (host::services(), Warnings::default());
        let mut folder = Folder::prepare(folder.as_ref(), self.plan()?, None, false, &services.cancel)?;
        let found = folder.complete(&services, &warnings)?.ok_or_else(Error::interrupted)?;
        Ok(warnings.attach(found))
    }

    /// As [`Self::play_in`], for only the standings of each variant, strongest first.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<Vec<Standing>> {
        self.play_in(folder).map(|findings| findings.standings())
    }
}
