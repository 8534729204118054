//! The logs of `--log`: a file for each copy of an engine, with every line that it reads or writes.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use crate::host::files;
use crate::support::error::{Error, Result};
use crate::support::text::printable;

const MAX_NAME_CHARS: usize = 50;

/// The sign before each kind of line.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Mark {
    Sent = b'>',
    Received = b'<',
    StandardError = b'!',
    Note = b'#',
}

#[derive(Clone)]
pub struct Logs {
    folder: PathBuf,
    /// All the logs of a command count their seconds from here, so that they can be laid side by side.
    began: Instant,
}

impl Logs {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder, began: Instant::now() }
    }

    /// A new file for `agent`, with the first number that is free. No log is ever replaced.
    pub(super) fn open(&self, agent: &str) -> Result<Log> {
        let harmless = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
        let stem: String = agent.chars().take(MAX_NAME_CHARS).map(harmless).collect();
        files::create_folder(&self.folder)?;
        let mut number = 1;
        loop {
            let path = self.folder.join(format!("{stem}-{number}.log"));
            match File::create_new(&path) {
                Ok(file) => {
                    return Ok(Log(Some(Arc::new(LogFile {
                        file,
                        path,
                        began: self.began,
                        failure: OnceLock::new(),
                    }))));
                }
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(cause) => return Err(Error::io("write", &path, cause)),
            }
        }
    }
}

struct LogFile {
    file: File,
    path: PathBuf,
    began: Instant,
    failure: OnceLock<Error>,
}

/// The default keeps nothing.
#[derive(Clone, Default)]
pub struct Log(Option<Arc<LogFile>>);

impl Log {
    /// Each line goes straight to the file, since a log is wanted most when the run has been killed.
    pub fn write(&self, mark: Mark, text: &str) {
        let Some(log) = &self.0 else { return };
        let (seconds, mark) = (log.began.elapsed().as_secs_f64(), char::from(mark as u8));
        let lines: String = text.split('\n').map(|line| format!("{seconds:.6} {mark} {}\n", printable(line))).collect();
        if let Err(cause) = (&log.file).write_all(lines.as_bytes()) {
            log.failure.get_or_init(|| Error::io("write", &log.path, cause));
        }
    }

    /// Fails if a line has been lost.
    pub fn check(&self) -> Result<()> {
        self.0.as_ref().and_then(|log| log.failure.get()).cloned().map_or(Ok(()), Err)
    }
}
