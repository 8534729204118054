//! Messages to and from an engine, with limits on time and volume.

use std::collections::VecDeque;
use std::net::{Shutdown, TcpStream};
use std::process::Stdio;
use std::time::{Duration, Instant};

use super::log::{Log, Mark};
use super::process::Process;
use super::transport::Transport;
use crate::game::history::Termination;
use crate::players::agents::Fault;
use crate::players::agents::outside::Outside;
use crate::support::cancel::Cancel;
use crate::support::error::Error;
use crate::support::text::{grouped, shortened};

const MAX_MESSAGE_BYTES: usize = 1 << 16;
/// For one move. A talkative engine writes a hundredth of this.
const MAX_MESSAGES: usize = 20_000;
const MAX_REMARKS: usize = 8;

pub struct Link {
    transport: Transport,
    /// The byte that ends each message.
    end: u8,
    /// What has come and has not been taken as a message, and when the last of it came.
    received: Vec<u8>,
    arrived: Instant,
    pub log: Log,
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
    pub fn new(transport: Transport, end: u8, log: Log, cancel: &Cancel) -> Self {
        Self {
            transport,
            end,
            received: Vec::new(),
            arrived: Instant::now(),
            log,
            exchange: Exchange::new(Duration::ZERO),
            remarks: VecDeque::new(),
            cancel: cancel.clone(),
            socket: None,
            process: None,
        }
    }

    /// A process with pipes to its standard input and output, over which lines are sent.
    pub fn to_process(outside: &Outside, log: Log, cancel: &Cancel) -> Result<Self, Fault> {
        let mut process = Process::spawn(outside, Stdio::piped(), &log)?;
        let pipes = process.child.stdout.take().zip(process.child.stdin.take());
        let (reader, writer) = pipes.ok_or_else(|| Error::failure("an engine has no pipes"))?;
        let mut link = Self::new(Transport::new(reader, writer)?, b'\n', log, cancel);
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

    pub fn send(&mut self, message: impl AsRef<str>) {
        self.log.write(Mark::Sent, message.as_ref());
        self.transport.send(&[message.as_ref().as_bytes(), &[self.end]].concat());
    }

    /// Ends the engine's input.
    pub fn hang_up(&mut self) {
        self.transport.hang_up();
    }

    /// The next message. `expected` names the one that is due, for the reason of a forfeit.
    pub fn receive(&mut self, expected: &str) -> Result<String, Fault> {
        const POLL: Duration = Duration::from_millis(50);
        let Exchange { began, allowed, .. } = self.exchange;
        let forfeit = |termination, what: &str| Fault::Forfeit(termination, format!("expected {expected}, but {what}"));
        let late = || forfeit(Termination::Time, &format!("none came in {} ms", grouped(allowed.as_millis() as u64)));
        let flood = || forfeit(Termination::Flood, "it wrote far too much");
        let length = loop {
            self.cancel.check().and_then(|()| self.log.check())?;
            match self.received.iter().take(MAX_MESSAGE_BYTES).position(|&byte| byte == self.end) {
                Some(length) => break length,
                None if self.received.len() >= MAX_MESSAGE_BYTES => return Err(flood()),
                None => {}
            }
            let (left, so_far) = (allowed.saturating_sub(began.elapsed()), self.received.len());
            if !self.transport.receive(left.min(POLL), &mut self.received) {
                return Err(forfeit(Termination::Crash, "it exited or hung up"));
            } else if self.received.len() > so_far {
                self.arrived = Instant::now();
            } else if left.is_zero() {
                return Err(late());
            }
        };
        let message = String::from_utf8_lossy(&self.received[..length]).into_owned();
        self.received.drain(..=length);
        self.log.write(Mark::Received, &message);
        self.exchange.used = self.arrived.saturating_duration_since(began);
        self.exchange.messages += 1;
        if self.exchange.used > allowed {
            return Err(late());
        }
        if self.exchange.messages > MAX_MESSAGES { Err(flood()) } else { Ok(message) }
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
        let unfinished = String::from_utf8_lossy(&self.received).into_owned();
        unfinished.split_terminator(char::from(self.end)).for_each(|rest| self.log.write(Mark::Received, rest));
        if let Fault::Forfeit(termination, reason) = &fault {
            self.log.write(Mark::Note, &format!("forfeit ({termination}): {reason}"));
        }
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
        // This wakes any thread that reads it. An error means that the other end has closed it already.
        let _ = self.socket.as_ref().map(|socket| socket.shutdown(Shutdown::Both));
    }
}
