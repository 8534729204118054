//! Writes files so that a reader sees the old one or the new one, never a part.

use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use crate::host::lock::{self, Lock};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;

/// A file that takes the place of `path` on `commit`, and vanishes if dropped before. Meanwhile no
/// other process can begin one for that path.
pub struct Replacement {
    path: PathBuf,
    draft: PathBuf,
    writer: BufWriter<File>,
    lock: Lock,
}

impl Replacement {
    pub fn create(path: &Path) -> Result<Self> {
        Self::try_create(path)?.ok_or_else(|| lock::in_use(path))
    }

    /// `None` if another process is making that file.
    pub fn try_create(path: &Path) -> Result<Option<Self>> {
        // The name is fixed so that the next attempt reuses whatever a killed one left behind.
        Self::drafted_as(path, "draughtslab")
    }

    /// As [`Self::create`], for a file that other threads or processes may be making too.
    pub fn create_shared(path: &Path) -> Result<Self> {
        Self::drafted_as(path, &format!("{:x}", RandomState::new().hash_one(path)))?.ok_or_else(|| lock::in_use(path))
    }

    fn drafted_as(path: &Path, tag: &str) -> Result<Option<Self>> {
        let mut name = OsString::from(".");
        name.extend([path.file_name().unwrap_or_default(), format!(".{tag}.part").as_ref()]);
        let draft = path.with_file_name(name);
        let Some(lock) = Lock::take(&draft)? else { return Ok(None) };
        let emptied = lock.file().set_len(0).and_then(|()| lock.file().try_clone());
        let writer = BufWriter::with_capacity(1 << 18, emptied.map_err(|cause| Error::io("write", path, cause))?);
        Ok(Some(Self { path: path.to_owned(), draft, writer, lock }))
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).map_err(|cause| self.error(cause))
    }

    /// What has been appended. It is read through the handle that holds the lock, since Windows lets no other.
    fn content(&mut self) -> io::Result<&File> {
        self.writer.flush()?;
        let mut file = self.lock.file();
        file.rewind().map(|()| file)
    }

    /// Nothing may be appended after this.
    pub fn digest(&mut self) -> Result<u64> {
        let digested = self.content().and_then(digest);
        digested.map_err(|cause| self.error(cause))
    }

    /// Whether it begins with the whole of the file that it would replace. Nothing may be appended after this.
    pub fn extends_original(&mut self) -> bool {
        let (Ok(original), Ok(draft)) = (File::open(&self.path), self.content()) else { return false };
        let mut draft = BufReader::new(draft).bytes().map_while(|byte| byte.ok());
        BufReader::new(original).bytes().all(|byte| byte.ok().is_some_and(|byte| draft.next() == Some(byte)))
    }

    /// As [`Self::commit`], under another name in the same folder.
    pub fn commit_as(mut self, path: &Path) -> Result<()> {
        self.path = path.to_owned();
        self.commit()
    }

    pub fn commit(mut self) -> Result<()> {
        self.writer.flush().map_err(|cause| self.error(cause))?;
        if !self.lock.is_in_place() {
            return Err(self.error(io::Error::other("its folder was moved or deleted meanwhile")));
        }
        fs::rename(&self.draft, &self.path).map_err(|cause| self.error(cause))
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
        if self.lock.is_in_place() {
            // After a failure, the first error is the one to report.
            let _ = fs::remove_file(&self.draft);
        }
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

/// Whether anything has this name, even a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The start of a file's first line, by which to tell who wrote it.
pub fn first_line(path: &Path) -> Option<String> {
    let mut line = Vec::new();
    let file = File::open(path.is_file().then_some(path)?).ok()?;
    BufReader::new(file).take(1 << 12).read_until(b'\n', &mut line).ok()?;
    Some(String::from_utf8_lossy(&line).into_owned())
}

/// `path`, then the same with `-2`, `-3` and so on before its extension.
pub fn numbered(path: &Path) -> impl Iterator<Item = PathBuf> {
    let with_number = move |number: u64| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    };
    std::iter::once(path.to_owned()).chain((2..).map(with_number))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("create the folder", path, cause))
}

pub fn create_folder_of(file: &Path) -> Result<()> {
    create_folder(file.parent().unwrap_or(Path::new("")))
}

/// Tells one content from another, though not against somebody who tries to deceive it.
pub fn digest(mut content: impl Read) -> io::Result<u64> {
    const BLOCK_BYTES: u64 = 1 << 20;
    let (mut digest, mut block) = (Seed(0), Vec::new());
    while (&mut content).take(BLOCK_BYTES).read_to_end(&mut block)? > 0 {
        digest = digest.with_bytes(&block);
        block.clear();
    }
    Ok(digest.0)
}
