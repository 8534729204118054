//! The process-wide request to stop, which long work polls.

use std::sync::atomic::{AtomicBool, Ordering};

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
