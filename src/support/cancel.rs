//! A request to stop, which long work polls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::{Error, Result};

/// Its clones share one request.
#[derive(Clone, derive_more::Debug, Default)]
pub struct Cancel {
    request: Arc<AtomicBool>,
    #[debug(skip)]
    is_due: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Cancel {
    /// The same request, which is also taken as made once `is_due`.
    pub fn or_when(&self, is_due: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { request: self.request.clone(), is_due: Some(Arc::new(is_due)) }
    }

    /// Asks the work to stop. Returns whether it had been asked already.
    pub fn request(&self) -> bool {
        self.request.swap(true, Ordering::Relaxed)
    }

    /// Lets work go on after a stop that was meant for one search only.
    pub fn withdraw(&self) {
        self.request.store(false, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_requested(&self) -> bool {
        self.request.load(Ordering::Relaxed) || self.is_due.as_ref().is_some_and(|is_due| is_due())
    }

    /// Fails once a stop has been asked for, for work that has nothing to keep.
    pub fn check(&self) -> Result<()> {
        if self.is_requested() { Err(Error::interrupted()) } else { Ok(()) }
    }
}
