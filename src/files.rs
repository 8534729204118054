//! Writes files so that a reader sees the old one or the new one, never a part.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// A file that takes the place of `path` on `commit`, and vanishes if dropped before.
pub struct Replacement {
    path: PathBuf,
    draft: PathBuf,
    writer: BufWriter<File>,
}

impl Replacement {
    pub fn create(path: &Path) -> Result<Self> {
        // The name is fixed so that the next attempt reuses whatever a killed one left behind.
        Self::drafted_at(path, path.with_added_extension("part"))
    }

    /// As [`Self::create`], for a file that other threads or processes may be making too.
    pub fn create_shared(path: &Path) -> Result<Self> {
        Self::drafted_at(path, path.with_added_extension(format!("{:x}.part", RandomState::new().hash_one(path))))
    }

    fn drafted_at(path: &Path, draft: PathBuf) -> Result<Self> {
        let file = File::create(&draft).map_err(|cause| Error::io("write", path, cause))?;
        Ok(Self { path: path.to_owned(), draft, writer: BufWriter::with_capacity(1 << 18, file) })
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).map_err(|cause| self.error(cause))
    }

    pub fn commit(mut self) -> Result<()> {
        self.writer.flush().and_then(|()| fs::rename(&self.draft, &self.path)).map_err(|cause| self.error(cause))
    }

    /// As [`Self::commit`], for a file that could not be made again after a power cut.
    pub fn commit_durably(mut self) -> Result<()> {
        self.writer.flush().and_then(|()| self.writer.get_ref().sync_data()).map_err(|cause| self.error(cause))?;
        self.commit()
    }

    fn error(&self, cause: io::Error) -> Error {
        Error::io("write", &self.path, cause)
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        // After a commit there is nothing to remove, and after a failure the first error is the one to report.
        let _ = fs::remove_file(&self.draft);
    }
}

pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let mut file = Replacement::create(path)?;
    file.append(content.as_ref())?;
    file.commit()
}

pub fn replace_durably(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let mut file = Replacement::create(path)?;
    file.append(content.as_ref())?;
    file.commit_durably()
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create the folder", path, cause))
}

/// The folder for what takes long to make and can be made again.
pub fn cache() -> Result<PathBuf> {
    let folder =
        std::env::var_os("DRAUGHTSLAB_CACHE").map_or_else(|| Path::new("reports").join("cache"), PathBuf::from);
    create_folder(&folder).map(|()| folder)
}
