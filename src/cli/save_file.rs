//! The file in which `play` keeps a game, and which no other session can take.

use std::path::{Path, PathBuf};

use crate::host::files::{self, Replacement};
use crate::support::error::{Error, Result};

pub struct SaveFile {
    pub path: PathBuf,
    /// Holds the name until the file exists.
    claim: Option<Replacement>,
    /// What was last written.
    saved: Option<String>,
}

impl SaveFile {
    pub fn named(path: &Path) -> Result<Self> {
        Self::claim(path)?.ok_or_else(|| {
            let fault = if files::is_taken(path) { "exists already" } else { "is in use by another game" };
            Error::input(format!("{} {fault}", path.display())).help("choose another --save")
        })
    }

    /// The first of `paths` that is free.
    pub fn first_free(mut paths: impl Iterator<Item = PathBuf>) -> Result<Self> {
        paths.find_map(|path| Self::claim(&path).transpose()).unwrap_or_else(|| Err(Error::failure("no name is free")))
    }

    fn claim(path: &Path) -> Result<Option<Self>> {
        if files::is_taken(path) {
            return Ok(None);
        }
        files::create_folder_of(path)?;
        let claim = Replacement::try_create(path)?.filter(|_| !files::is_taken(path));
        Ok(claim.map(|claim| Self { path: path.to_owned(), claim: Some(claim), saved: None }))
    }

    pub fn is_written(&self) -> bool {
        self.saved.is_some()
    }

    /// Replaces the last save. If somebody has changed or replaced that, the game moves to a new name.
    pub fn save(&mut self, text: String) -> Result<()> {
        let is_ours = match &self.saved {
            Some(saved) => std::fs::read_to_string(&self.path).is_ok_and(|found| found == *saved),
            None => !files::is_taken(&self.path),
        };
        if !is_ours {
            self.claim = None;
            *self = Self::first_free(files::numbered(&self.path.clone()))?;
        }
        let mut file = self.claim.take().map_or_else(|| Replacement::create(&self.path), Ok)?;
        file.append(text.as_bytes())?;
        file.commit()?;
        self.saved = Some(text);
        Ok(())
    }
}
