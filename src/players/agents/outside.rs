//! What a tournament says about somebody else's engine. Only a host can start one.

use std::path::PathBuf;
use std::sync::Arc;

use super::agent::Make;
use super::limits::Limits;
use crate::game::config::Variant;
use crate::support::error::{Error, Result};

#[derive(Clone, Debug, PartialEq)]
pub enum Protocol {
    /// With the parameters to set.
    Hub(Vec<(String, String)>),
    /// Over a connection to this address, or one accepted there.
    Dxp { host: String, port: u16, listen: bool },
    /// A line of JSON each way, with the legal moves, so that it can play any rules. With the options to pass on.
    Json(toml::Table),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outside {
    pub protocol: Protocol,
    /// The program and its arguments. Empty for a DXP engine that runs already.
    pub command: Vec<String>,
    /// The tournament file's folder, where relative paths start from.
    pub folder: PathBuf,
    /// The engine's working folder, as written. With none, it has that of the run.
    pub dir: Option<String>,
    pub limits: Limits,
    /// How far past its time an engine may go, since pipes and a busy machine cost some.
    pub margin_ms: Option<u64>,
}

impl Outside {
    pub fn is_json(&self) -> bool {
        matches!(self.protocol, Protocol::Json(_))
    }

    pub fn is_dxp(&self) -> bool {
        matches!(self.protocol, Protocol::Dxp { .. })
    }
}

/// Starts outside engines.
pub trait Launcher: Sync {
    /// Starts the engine of `agent` once, to see that it can play `variant`. Returns what makes a player for each game.
    fn launch(&self, agent: &str, outside: &Outside, variant: &Variant) -> Result<Arc<Make>>;
}

/// For a host that has no processes, and for work that needs none.
impl Launcher for () {
    fn launch(&self, _: &str, _: &Outside, _: &Variant) -> Result<Arc<Make>> {
        Err(Error::input("an outside engine cannot be started here")
            .help("use a built-in agent: outside engines play only in `run`, `compare` and the like"))
    }
}

pub const MINUTE_MS: u64 = 60_000;
/// The time field is whole minutes, but some engines read hundredths there too.
pub const HUNDREDTH_MS: u64 = MINUTE_MS / 100;

/// The longest time up to `ms` that a request for a game can state, or else the shortest of all.
pub fn dxp_time_ms(ms: u64) -> u64 {
    (ms - ms % dxp_time_unit_ms(ms)).clamp(HUNDREDTH_MS, 999 * MINUTE_MS)
}

pub fn dxp_time_unit_ms(ms: u64) -> u64 {
    if ms < MINUTE_MS { HUNDREDTH_MS } else { MINUTE_MS }
}
