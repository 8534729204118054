//! The real file system.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::support::filesystem::{FilePath, Filesystem};

#[derive(Debug)]
struct Disk;

impl Filesystem for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(path)?))
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

pub fn at(path: impl Into<PathBuf>) -> FilePath {
    FilePath { filesystem: Some(&Disk), path: path.into() }
}

/// The current directory.
pub fn here() -> FilePath {
    at("")
}
