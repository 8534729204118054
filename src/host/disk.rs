//! The real file system.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::support::filesystem::{FilePath, Filesystem};

/// Every file that this process has read as input, however it was reached, so that no output takes its place.
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub fn was_read(path: &Path) -> bool {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner).contains(&Disk.identity(path))
}

#[derive(Debug)]
struct Disk;

impl Filesystem for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let file = File::open(path)?;
        INPUTS.lock().unwrap_or_else(PoisonError::into_inner).insert(self.identity(path));
        Ok(Box::new(file))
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
