//! Other people's engines. Whatever one does wrong costs it that game, and nothing more.

pub mod conformance;
mod dxp;
mod hub;
mod json;
mod link;
mod log;
mod player;
mod pool;
pub mod process;
mod reported;
mod transport;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

#[cfg(any(test, fuzzing))]
pub use dxp::dxp_move;
pub use log::Logs;
pub use pool::EnginePools;
pub use process::program_digest;

use crate::players::agents::outside::Outside;
use crate::players::agents::{SearchInfo, Timer};
use crate::support::error::{Error, Result};

/// How long an engine has to start, and to make a move if it has no time limit.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);
const DEFAULT_MARGIN: Duration = Duration::from_millis(500);

/// The most that the next move may take. With a clock, one margin must last the whole game.
fn time_limit(outside: &Outside, timer: Option<Timer>) -> Duration {
    let margin = outside.margin_ms.map(Duration::from_millis);
    match (timer, outside.limits.move_ms) {
        (Some(timer), _) => timer.allowance_with(margin.unwrap_or(DEFAULT_MARGIN)),
        (None, Some(ms)) => Duration::from_millis(ms) + margin.unwrap_or(DEFAULT_MARGIN),
        (None, None) => margin.unwrap_or(DEFAULT_TIMEOUT),
    }
}

/// What an engine does when asked for a move.
enum Answer {
    Move {
        /// In Hub's notation.
        text: String,
        as_sent: String,
        /// Its line is as the engine wrote it.
        info: SearchInfo,
    },
    Resigned,
    /// It ended the game without giving it up, as DXP engines do when they claim a draw or reach the
    /// number of moves that their clock was set for.
    Stopped,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on a thread that is never joined.
pub fn in_background(work: impl FnOnce() + Send + 'static) -> Result<()> {
    std::thread::Builder::new().spawn(work).map(drop).map_err(no_thread)
}

pub fn no_thread(cause: std::io::Error) -> Error {
    Error::failure(format!("cannot start a thread: {cause}"))
}
