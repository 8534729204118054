//! The process-wide request to stop, which long work polls.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::error::{Error, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Asks all work to stop. Returns whether it had been asked already.
pub fn request() -> bool {
    REQUESTED.swap(true, Ordering::Relaxed)
}

#[inline]
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Lets work go on after a stop that was meant for one search only.
pub fn clear() {
    REQUESTED.store(false, Ordering::Relaxed);
}

/// Fails once a stop has been asked for, for work that has nothing to keep.
pub fn check() -> Result<()> {
    if requested() { Err(Error::interrupted()) } else { Ok(()) }
}
