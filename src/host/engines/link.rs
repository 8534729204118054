//! Messages to and from an engine, with limits on time and volume. Threads do the reading and
//! writing, so that an engine that does neither cannot block a game.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::in_background;
use super::process::Process;
use crate::game::history::Termination;
use crate::players::agents::Fault;
use crate::players::agents::outside::Outside;
use crate::support::cancel::Cancel;
use crate::support::error::Error;
use crate::support::text::{grouped, shortened};

const MAX_MESSAGE_BYTES: u64 = 1 << 16;
/// For one move. A talkative engine writes a hundredth of this.
const MAX_MESSAGES: usize = 20_000;
const MAX_REMARKS: usize = 8;

struct Arrival {
    /// `None` stands for a message that is too long.
    message: Option<String>,
    /// An engine is timed to here, so that it does not pay for a game's thread being slow to wake.
    time: Instant,
}

pub struct Link {
    outgoing: Sender<String>,
    incoming: Receiver<Arrival>,
    exchange: Exchange,
    /// The engine's latest words for people: Hub errors, or DXP chat.
    remarks: VecDeque<String>,
    cancel: Cancel,
    pub socket: Option<TcpStream>,
    pub process: Option<Process>,
}

/// What is sent and received under one time limit.
struct Exchange {
    began: Instant,
    allowed: Duration,
    /// Until the latest message.
    used: Duration,
    messages: usize,
}

impl Exchange {
    fn new(allowed: Duration) -> Self {
        Self { began: Instant::now(), allowed, used: Duration::ZERO, messages: 0 }
    }
}

impl Link {
    /// Each message ends with the byte `end`.
    pub fn new(
        reader: impl Read + Send + 'static,
        mut writer: impl Write + Send + 'static,
        end: u8,
        cancel: &Cancel,
    ) -> Result<Self, Fault> {
        let ((outgoing, to_write), (arrived, incoming)) = (mpsc::channel::<String>(), mpsc::sync_channel(64));
        in_background(move || {
            let _ = to_write.iter().try_for_each(|message| writer.write_all(&[message.as_bytes(), &[end]].concat()));
        })?;
        in_background(move || {
            let mut reader = BufReader::new(reader);
            loop {
                let mut bytes = Vec::new();
                let length = (&mut reader).take(MAX_MESSAGE_BYTES).read_until(end, &mut bytes).unwrap_or(0);
                let message = bytes.strip_suffix(&[end]).map(|message| String::from_utf8_lossy(message).into_owned());
                let is_closed = message.is_none() && (length as u64) < MAX_MESSAGE_BYTES;
                if is_closed || arrived.send(Arrival { message, time: Instant::now() }).is_err() {
                    break;
                }
            }
        })?;
        let (exchange, remarks) = (Exchange::new(Duration::ZERO), VecDeque::new());
        Ok(Self { outgoing, incoming, exchange, remarks, cancel: cancel.clone(), socket: None, process: None })
    }

    /// A process with pipes to its standard input and output, over which lines are sent.
    pub fn to_process(outside: &Outside, cancel: &Cancel) -> Result<Self, Fault> {
        let mut process = Process::spawn(outside, Stdio::piped())?;
        let pipes = process.child.stdout.take().zip(process.child.stdin.take());
        let (reader, writer) = pipes.ok_or_else(|| Error::failure("an engine has no pipes"))?;
        let mut link = Self::new(reader, writer, b'\n', cancel)?;
        link.process = Some(process);
        Ok(link)
    }

    /// Whether it has had no exchange yet.
    pub fn is_new(&self) -> bool {
        self.exchange.allowed.is_zero()
    }

    /// Starts a new exchange, which must be over within `time`.
    pub fn allow(&mut self, time: Duration) {
        self.exchange = Exchange::new(time);
    }

    /// How long this exchange took, up to its latest message.
    pub fn time_used(&self) -> Duration {
        self.exchange.used
    }

    pub fn send(&self, message: impl Into<String>) {
        // If the engine is gone, the next read says so.
        let _ = self.outgoing.send(message.into());
    }

    /// Ends the engine's input, once all that was sent has been written.
    pub fn hang_up(&mut self) {
        self.outgoing = mpsc::channel().0;
    }

    /// The next message. `expected` names the one that is due, for the reason of a forfeit.
    pub fn receive(&mut self, expected: &str) -> Result<String, Fault> {
        const POLL: Duration = Duration::from_millis(50);
        let Exchange { began, allowed, .. } = self.exchange;
        let forfeit = |termination, what: &str| Fault::Forfeit(termination, format!("expected {expected}, but {what}"));
        let late = || forfeit(Termination::Time, &format!("none came in {} ms", grouped(allowed.as_millis() as u64)));
        let arrival = loop {
            self.cancel.check()?;
            let left = allowed.saturating_sub(began.elapsed());
            match self.incoming.recv_timeout(left.min(POLL)) {
                Ok(arrival) => break arrival,
                Err(RecvTimeoutError::Disconnected) => return Err(forfeit(Termination::Crash, "it exited or hung up")),
                Err(RecvTimeoutError::Timeout) if left.is_zero() => return Err(late()),
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        self.exchange.used = arrival.time.saturating_duration_since(began);
        self.exchange.messages += 1;
        if self.exchange.used > allowed {
            return Err(late());
        }
        let message = arrival.message.filter(|_| self.exchange.messages <= MAX_MESSAGES);
        message.ok_or_else(|| forfeit(Termination::Flood, "it wrote far too much"))
    }

    pub fn note_remark(&mut self, remark: &str) {
        if self.remarks.len() == MAX_REMARKS {
            self.remarks.pop_front();
        }
        self.remarks.push_back(shortened(remark.trim(), 200));
    }

    pub fn take_remarks(&mut self) -> Vec<String> {
        self.remarks.drain(..).collect()
    }

    /// Runs `exchange`, and ends the engine if that fails.
    pub fn attempt<T>(mut self, exchange: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<(Self, T), Fault> {
        match exchange(&mut self) {
            Ok(answer) => Ok((self, answer)),
            Err(fault) => Err(self.close_after(fault)),
        }
    }

    /// Ends an engine that failed, and adds to `fault` whatever it left to say why.
    pub fn close_after(mut self, fault: Fault) -> Fault {
        let remarks = self.take_remarks();
        let said = (!remarks.is_empty()).then(|| format!("it said: {}", remarks.join(" | ")));
        let has_hung_up = matches!(fault, Fault::Forfeit(Termination::Crash, _));
        let post_mortem = self.process.take().map(|process| process.post_mortem(has_hung_up)).unwrap_or_default();
        let evidence: String = said.into_iter().chain(post_mortem).map(|part| format!("; {part}")).collect();
        match fault {
            Fault::Forfeit(termination, reason) => Fault::Forfeit(termination, reason + &evidence),
            Fault::Error(error) => Fault::Error(error.followed_by(&evidence)),
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        // This wakes the reading thread. An error means that the other end has closed it already.
        let _ = self.socket.as_ref().map(|socket| socket.shutdown(Shutdown::Both));
    }
}
