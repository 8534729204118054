//! Keeps two processes from writing the same files.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::support::error::{Error, Result};

/// The file whose lock stands for a whole folder.
pub const LOCK: &str = ".lock";

/// An open file that no other process can take. The system frees it when the process ends, however it ends.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    handle: Handle,
}

impl Lock {
    /// Locks the file at `path`, which is made if need be. `None` if another process has it.
    pub fn take(path: &Path) -> Result<Option<Self>> {
        // Windows locks no file that is open only for appending.
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
        Self::on(opened.map_err(|cause| Error::io("write", path, cause))?, path)
    }

    /// As [`Self::take`], for a file that exists and may be read-only.
    pub fn take_existing(path: &Path) -> Result<Option<Self>> {
        Self::take(path).or_else(|_| Self::on(File::open(path).map_err(|cause| Error::io("read", path, cause))?, path))
    }

    fn on(file: File, path: &Path) -> Result<Option<Self>> {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) if !has_no_locks(&cause) => return Err(Error::io("lock", path, cause)),
            _ => {}
        }
        let handle = Handle::from_file(file).map_err(|cause| Error::io("lock", path, cause))?;
        let lock = Self { path: path.to_owned(), handle };
        // Its last holder may have renamed or removed it between the opening and the locking.
        Ok(lock.is_in_place().then_some(lock))
    }

    /// Whether its path still leads to it. If not, what is there now is somebody else's.
    pub fn is_in_place(&self) -> bool {
        Handle::from_path(&self.path).is_ok_and(|found| found == self.handle)
    }

    pub fn file(&self) -> &File {
        self.handle.as_file()
    }
}

/// Whether the file system cannot lock at all, as some network ones cannot. Work goes on there.
fn has_no_locks(cause: &std::io::Error) -> bool {
    #[cfg(unix)]
    if rustix::io::Errno::from_io_error(cause) == Some(rustix::io::Errno::NOLCK) {
        return true;
    }
    cause.kind() == ErrorKind::Unsupported
}

pub fn in_use(path: &Path) -> Error {
    Error::input(format!("{} is in use by another draughtslab process", path.display()))
        .help("wait for it to finish, or choose another name if this one is for new work")
}

pub fn displaced(path: &Path) -> Error {
    Error::failure(format!("{} was moved, replaced or deleted while this run was using it", path.display()))
        .help("what is there now has been left alone; a folder that was moved resumes with --out")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_keeps_others_out_and_knows_when_it_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let first = Lock::take(&path).unwrap().unwrap();
        assert!(first.is_in_place() && Lock::take(&path).unwrap().is_none());
        std::fs::remove_file(&path).unwrap();
        let second = Lock::take(&path).unwrap().unwrap();
        assert!(!first.is_in_place() && second.is_in_place());
    }

    #[test]
    fn a_lock_that_cannot_be_made_is_an_error() {
        assert!(Lock::take(tempfile::tempdir().unwrap().path()).is_err());
    }
}
