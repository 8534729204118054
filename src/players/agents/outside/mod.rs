//! Other people's engines. Whatever one does wrong costs it that game, and nothing more.

mod dxp;
mod hub;
pub mod hub_text;
mod link;
mod player;
mod pool;
pub mod process;
mod program;
mod stderr;

use std::path::PathBuf;
use std::time::Duration;

use super::Limits;
#[cfg(test)]
pub use dxp::dxp_move;
pub use dxp::dxp_time_ms;
pub use player::OutsidePlayer;
pub use pool::EnginePools;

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
    /// The tournament file's folder, where relative paths start from.
    pub folder: PathBuf,
    /// The engine's working folder, as written. With none, it has that of the run.
    pub dir: Option<String>,
    pub limits: Limits,
    /// How far past its time an engine may go, since pipes and a busy machine cost some.
    pub margin_ms: Option<u64>,
}

impl Outside {
    fn is_dxp(&self) -> bool {
        matches!(self.protocol, Protocol::Dxp { .. })
    }
}

/// What an engine does when asked for a move.
enum Answer {
    Move {
        /// In Hub's notation.
        text: String,
        as_sent: String,
    },
    Resigned,
    /// It ended the game without giving it up, as DXP engines do when they claim a draw or reach the
    /// number of moves that their clock was set for.
    Stopped,
}
