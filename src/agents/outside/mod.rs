//! Other people's engines. Whatever one does wrong costs it that game, and nothing more.

mod dxp;
mod hub;
pub mod hub_text;
mod link;
pub mod process;

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{Fault, Limits, Player, Timer};
use crate::board::Word;
use crate::engine::{Engine, Move};
use crate::error::{Error, Result};
use crate::game::{History, Termination};
#[cfg(test)]
pub use dxp::dxp_move;
use link::Link;

/// How long an engine has to start, and to make a move if it has no time limit.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone, Debug, PartialEq)]
pub enum Protocol {
    /// With the parameters to set.
    Hub(Vec<(String, String)>),
    /// Over a connection to this address, or one accepted there.
    Dxp { host: String, port: u16, listen: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outside {
    pub protocol: Protocol,
    /// The program and its arguments. Empty for a DXP engine that runs already.
    pub command: Vec<String>,
    /// Where a relative path to the program starts from.
    pub folder: PathBuf,
    pub limits: Limits,
    /// How far past its time an engine may go, since pipes and a busy machine cost some.
    pub margin_ms: Option<u64>,
}

/// The running copies of one engine for one variant.
pub struct Stable {
    outside: Outside,
    /// What the protocol may call these rules.
    names: Vec<String>,
    /// The idle engines, and how many are in a game.
    engines: Mutex<(Vec<Link>, usize)>,
    returned: Condvar,
}

impl Stable {
    /// Starts the engine once, so that one that cannot play the variant is refused before any game.
    pub fn open<W: Word>(outside: &Outside, engine: &Engine<W>, names: &[String]) -> Result<Arc<Self>> {
        let is_dxp = matches!(outside.protocol, Protocol::Dxp { .. });
        if is_dxp && !names.iter().any(|name| name == "normal") {
            return Err(Error::input("DXP carries no rules, so it is only for the moves of international draughts")
                .help("use kind = \"hub\""));
        }
        hub_text::check_expressible(engine.rules())?;
        let stable = Self {
            outside: outside.clone(),
            names: names.to_vec(),
            engines: Mutex::default(),
            returned: Condvar::new(),
        };
        let link = stable.start().map_err(|fault| match fault {
            Fault::Error(error) => error,
            Fault::Forfeit(_, reason) => Error::input(format!("it did not start: {reason}"))
                .help("check its command, and that it speaks this protocol"),
        })?;
        stable.engines.lock().unwrap_or_else(PoisonError::into_inner).0.push(link);
        Ok(Arc::new(stable))
    }

    fn start(&self) -> std::result::Result<Link, Fault> {
        match &self.outside.protocol {
            Protocol::Hub(options) => hub::start(&self.outside, options, &self.names),
            Protocol::Dxp { host, port, listen } => dxp::start(&self.outside, (host, *port), *listen),
        }
    }

    /// Takes a place in the stable, and an idle engine if there is one. A DXP port has one place.
    pub fn player(self: &Arc<Self>) -> Guest {
        let places = if matches!(self.outside.protocol, Protocol::Dxp { .. }) { 1 } else { usize::MAX };
        let engines = self.engines.lock().unwrap_or_else(PoisonError::into_inner);
        let mut engines =
            self.returned.wait_while(engines, |(_, busy)| *busy >= places).unwrap_or_else(PoisonError::into_inner);
        engines.1 += 1;
        Guest {
            stable: self.clone(),
            link: engines.0.pop(),
            has_begun: false,
            timer: self.outside.limits.clock.map(Timer::new),
        }
    }
}

/// An outside engine in one game.
pub struct Guest {
    stable: Arc<Stable>,
    /// `None` once it has misbehaved, so that the next game starts a new one.
    link: Option<Link>,
    has_begun: bool,
    timer: Option<Timer>,
}

impl<W: Word> Player<W> for Guest {
    fn choose(
        &mut self,
        engine: &Engine<W>,
        history: &mut History<W>,
        moves: &[Move<W>],
    ) -> std::result::Result<usize, Fault> {
        let outside = &self.stable.outside;
        let mut link = self.link.take().map_or_else(|| self.stable.start(), Ok)?;
        let is_new = !std::mem::replace(&mut self.has_begun, true);
        link.allow(PATIENCE);
        match outside.protocol {
            Protocol::Hub(_) => hub::prompt(&mut link, engine, history, is_new, &outside.limits, self.timer)?,
            Protocol::Dxp { .. } => dxp::prompt(&mut link, engine, history, is_new, self.timer)?,
        }
        let allowed = self.timer.map(|timer| timer.allowance()).or(outside.limits.move_ms.map(Duration::from_millis));
        let margin = outside.margin_ms.map(Duration::from_millis).unwrap_or(if allowed.is_some() {
            Duration::from_millis(500)
        } else {
            PATIENCE
        });
        let began = Instant::now();
        link.allow(allowed.unwrap_or_default() + margin);
        let text = match outside.protocol {
            Protocol::Hub(_) => hub::answer(&mut link)?,
            Protocol::Dxp { .. } => match dxp::answer(&mut link) {
                Ok(Some(text)) => text,
                // Only the tournament's rules end a game, so the engine is asked for a new one from here.
                Ok(None) if !is_new => {
                    (self.link, self.has_begun, self.timer) = (Some(link), false, outside.limits.clock.map(Timer::new));
                    return self.choose(engine, history, moves);
                }
                Ok(None) => {
                    return Err(Error::failure(
                        "a DXP engine will not play on in a game that the rules have not ended",
                    )
                    .help("turn off its draw claims and adjudication")
                    .into());
                }
                Err(fault @ Fault::Forfeit(Termination::Resigned, _)) => {
                    (self.link, self.has_begun) = (Some(link), false);
                    return Err(fault);
                }
                Err(fault) => return Err(fault),
            },
        };
        self.timer.iter_mut().for_each(|timer| timer.spend(began.elapsed()));
        let index = hub_text::find_move(engine.geometry(), moves, &text).ok_or_else(|| {
            Fault::Forfeit(Termination::IllegalMove, format!("it played `{}`", crate::text::shortened(&text, 40)))
        })?;
        self.link = Some(link);
        Ok(index)
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        let must_end = self.has_begun && matches!(self.stable.outside.protocol, Protocol::Dxp { .. });
        let link =
            self.link.take().and_then(|mut link| (!must_end || dxp::end_game(&mut link).is_ok()).then_some(link));
        let mut engines = self.stable.engines.lock().unwrap_or_else(PoisonError::into_inner);
        engines.0.extend(link);
        engines.1 -= 1;
        self.stable.returned.notify_one();
    }
}
