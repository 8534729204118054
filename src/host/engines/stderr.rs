//! The end of what an engine writes to standard error.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::support::error::{Error, Result};
use crate::support::text::shortened;

const MAX_BYTES: usize = 4096;
const MAX_LINES: usize = 5;

pub struct StderrTail {
    bytes: LastBytes,
    /// Hears when the stream has been read to its end.
    finished: Receiver<()>,
}

impl StderrTail {
    /// Reads `stream` on a thread, so that an engine never blocks on it.
    pub fn follow(mut stream: impl Read + Send + 'static) -> Result<Self> {
        let (bytes, (finish, finished)) = (LastBytes::default(), mpsc::channel());
        let mut sink = bytes.clone();
        let read = move || {
            let _ = io::copy(&mut stream, &mut sink);
            let _ = finish.send(());
        };
        let spawned = std::thread::Builder::new().spawn(read);
        spawned.map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))?;
        Ok(Self { bytes, finished })
    }

    /// The last lines of an engine that has been ended.
    pub fn last_lines(self) -> Vec<String> {
        // A child that left the engine's process group may keep the stream open.
        let _ = self.finished.recv_timeout(Duration::from_secs(2));
        let mut bytes = self.bytes.0.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(bytes.make_contiguous());
        let lines: Vec<&str> = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(MAX_LINES)..].iter().map(|line| shortened(line, 200)).collect()
    }
}

/// Keeps only the end of what is written to it.
#[derive(Clone, Default)]
struct LastBytes(Arc<Mutex<VecDeque<u8>>>);

impl Write for LastBytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend(bytes);
        let excess = kept.len().saturating_sub(MAX_BYTES);
        kept.drain(..excess);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
