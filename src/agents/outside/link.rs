//! Messages to and from an engine, with limits on time and volume. Threads do the reading and
//! writing, so that an engine that does neither cannot block a game.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::process::Process;
use crate::agents::Fault;
use crate::error::Error;
use crate::game::Termination;
use crate::interrupt;

const MAX_MESSAGE_BYTES: u64 = 1 << 16;
/// For one move. A talkative engine writes a hundredth of this.
const MAX_MESSAGES: usize = 20_000;

pub struct Link {
    outgoing: Sender<String>,
    /// `None` stands for a message that is too long.
    incoming: Receiver<Option<String>>,
    deadline: Instant,
    messages: usize,
    pub socket: Option<TcpStream>,
    pub process: Option<Process>,
}

impl Link {
    /// Each message ends with the byte `end`.
    pub fn new(
        reader: impl Read + Send + 'static,
        mut writer: impl Write + Send + 'static,
        end: u8,
    ) -> Result<Self, Fault> {
        let ((outgoing, to_write), (arrived, incoming)) = (mpsc::channel::<String>(), mpsc::sync_channel(64));
        let write =
            move || to_write.iter().try_for_each(|message| writer.write_all(&[message.as_bytes(), &[end]].concat()));
        let read = move || {
            let mut reader = BufReader::new(reader);
            loop {
                let mut bytes = Vec::new();
                let length = (&mut reader).take(MAX_MESSAGE_BYTES).read_until(end, &mut bytes).unwrap_or(0);
                let message = bytes.strip_suffix(&[end]).map(|message| String::from_utf8_lossy(message).into_owned());
                if (message.is_none() && (length as u64) < MAX_MESSAGE_BYTES) || arrived.send(message).is_err() {
                    break;
                }
            }
        };
        let spawned = std::thread::Builder::new().spawn(write).and_then(|_| std::thread::Builder::new().spawn(read));
        spawned.map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))?;
        Ok(Self { outgoing, incoming, deadline: Instant::now(), messages: 0, socket: None, process: None })
    }

    /// Starts a new exchange, which must be over within `time`.
    pub fn allow(&mut self, time: Duration) {
        (self.deadline, self.messages) = (Instant::now() + time, 0);
    }

    pub fn send(&self, message: impl Into<String>) {
        // If the engine is gone, the next read says so.
        let _ = self.outgoing.send(message.into());
    }

    pub fn receive(&mut self) -> Result<String, Fault> {
        const POLL: Duration = Duration::from_millis(50);
        let forfeit = |termination, reason: &str| Err(Fault::Forfeit(termination, reason.into()));
        self.messages += 1;
        while !interrupt::requested() {
            let Some(left) = self.deadline.checked_duration_since(Instant::now()) else {
                return forfeit(Termination::Time, "it did not answer in time");
            };
            match self.incoming.recv_timeout(left.min(POLL)) {
                Ok(Some(message)) if self.messages <= MAX_MESSAGES => return Ok(message),
                Ok(_) => return forfeit(Termination::Flood, "it wrote far too much"),
                Err(RecvTimeoutError::Disconnected) => return forfeit(Termination::Crash, "it exited or hung up"),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
        Err(Error::interrupted().into())
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // This wakes the reading thread. An error means that the other end has closed it already.
        let _ = self.socket.as_ref().map(|socket| socket.shutdown(Shutdown::Both));
    }
}
