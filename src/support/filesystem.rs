//! Where the files that a user names are found. Only the host has a real one.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::encoding::gunzipped;

pub trait Filesystem: Sync + fmt::Debug {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;
    fn exists(&self, path: &Path) -> bool;
    fn is_file(&self, path: &Path) -> bool;
    /// The same for every spelling of the same file.
    fn identity(&self, path: &Path) -> PathBuf;
}

/// A path in some file system. The default is in none, and so leads to nothing.
#[derive(Clone, Debug, Default)]
pub struct FilePath {
    pub filesystem: Option<&'static dyn Filesystem>,
    pub path: PathBuf,
}

impl FilePath {
    pub fn join(&self, path: impl AsRef<Path>) -> Self {
        Self { path: self.path.join(path), ..*self }
    }

    pub fn folder(&self) -> Self {
        Self { path: self.path.parent().unwrap_or(&self.path).to_owned(), ..*self }
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Whether its name ends so, before any `.gz`.
    pub fn has_extension(&self, extension: &str) -> bool {
        self.to_string().to_lowercase().trim_end_matches(".gz").ends_with(&format!(".{extension}"))
    }

    /// A gzipped file is read as what it holds.
    pub fn open(&self) -> io::Result<Box<dyn Read>> {
        gunzipped(self.filesystem.ok_or_else(|| io::Error::other("there are no files here"))?.open(&self.path)?)
    }

    /// The file's first `limit` bytes.
    pub fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.take(limit).read_to_end(&mut bytes).map(|_| bytes)
    }

    pub fn exists(&self) -> bool {
        self.filesystem.is_some_and(|filesystem| filesystem.exists(&self.path))
    }

    pub fn is_file(&self) -> bool {
        self.filesystem.is_some_and(|filesystem| filesystem.is_file(&self.path))
    }

    /// Whether it looks less like a file's path than a mistyped id.
    pub fn is_bare_name(&self) -> bool {
        !self.exists() && self.path.extension().is_none()
    }

    pub fn identity(&self) -> PathBuf {
        self.filesystem.map_or_else(|| self.path.clone(), |filesystem| filesystem.identity(&self.path))
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}
