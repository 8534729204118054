//! Bytes to and from an engine. An engine that neither reads nor writes cannot block either direction.

pub use imp::Transport;

const BUFFER_BYTES: usize = 1 << 12;

/// The game's own thread does the work, since waking another costs more than a quick engine's move.
#[cfg(unix)]
mod imp {
    use std::fs::File;
    use std::io::{self, ErrorKind, Read, Write};
    use std::os::fd::OwnedFd;
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    use crate::support::error::{Error, Result};

    pub struct Transport {
        reader: File,
        /// `None` once the engine's input has been ended, by either side.
        writer: Option<File>,
        unsent: Vec<u8>,
    }

    fn is_temporary(cause: &io::Error) -> bool {
        matches!(cause.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
    }

    impl Transport {
        pub fn new(reader: impl Into<OwnedFd>, writer: impl Into<OwnedFd>) -> Result<Self> {
            let [reader, writer] = [reader.into(), writer.into()].map(File::from);
            ([&reader, &writer].into_iter().try_for_each(|end| rustix::io::ioctl_fionbio(end, true)))
                .map_err(|cause| Error::failure(format!("cannot talk to an engine: {cause}")))?;
            Ok(Self { reader, writer: Some(writer), unsent: Vec::new() })
        }

        /// What the engine has no room for yet is written while its answer is awaited.
        pub fn send(&mut self, bytes: &[u8]) {
            let Some(writer) = &mut self.writer else { return };
            self.unsent.extend_from_slice(bytes);
            match writer.write(&self.unsent) {
                Ok(length) => drop(self.unsent.drain(..length)),
                Err(cause) if is_temporary(&cause) => {}
                // If the engine is gone, the next read says so.
                Err(_) => self.hang_up(),
            }
        }

        pub fn hang_up(&mut self) {
            (self.writer, self.unsent) = (None, Vec::new());
        }

        /// Waits up to `time` for bytes, and appends them to `received`. Returns whether more may come.
        pub fn receive(&mut self, time: Duration, received: &mut Vec<u8>) -> bool {
            let waiting = self.writer.as_ref().filter(|_| !self.unsent.is_empty());
            let mut ends = vec![PollFd::new(&self.reader, PollFlags::IN)];
            ends.extend(waiting.map(|writer| PollFd::new(writer, PollFlags::OUT)));
            // A signal only cuts the wait short.
            let _ = poll(&mut ends, Timespec::try_from(time).ok().as_ref());
            if !self.unsent.is_empty() {
                self.send(&[]);
            }
            let mut buffer = [0; super::BUFFER_BYTES];
            match self.reader.read(&mut buffer) {
                Ok(length) => {
                    received.extend_from_slice(&buffer[..length]);
                    length > 0
                }
                Err(cause) => is_temporary(&cause),
            }
        }
    }
}

/// Pipes cannot be polled here, so each direction has a thread.
#[cfg(not(unix))]
mod imp {
    use std::io::{Read, Write};
    use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
    use std::time::Duration;

    use crate::host::engines::in_background;
    use crate::support::error::Result;

    pub struct Transport {
        outgoing: Sender<Vec<u8>>,
        incoming: Receiver<Vec<u8>>,
    }

    impl Transport {
        pub fn new(mut reader: impl Read + Send + 'static, mut writer: impl Write + Send + 'static) -> Result<Self> {
            let ((outgoing, to_write), (arrived, incoming)) = (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(16));
            in_background(move || drop(to_write.iter().try_for_each(|bytes| writer.write_all(&bytes))))?;
            in_background(move || {
                let mut buffer = [0; super::BUFFER_BYTES];
                while let Ok(length @ 1..) = reader.read(&mut buffer)
                    && arrived.send(buffer[..length].to_vec()).is_ok()
                {}
            })?;
            Ok(Self { outgoing, incoming })
        }

        pub fn send(&mut self, bytes: &[u8]) {
            // If the engine is gone, the next read says so.
            let _ = self.outgoing.send(bytes.to_vec());
        }

        pub fn hang_up(&mut self) {
            self.outgoing = mpsc::channel().0;
        }

        pub fn receive(&mut self, time: Duration, received: &mut Vec<u8>) -> bool {
            let arrival = self.incoming.recv_timeout(time);
            received.extend(arrival.iter().flatten());
            arrival != Err(RecvTimeoutError::Disconnected)
        }
    }
}
