//! What a host lends to the code that computes. That code needs none of it, and has none by default.

use std::sync::Arc;
use std::time::Duration;

use super::cancel::Cancel;
use super::error::Result;

#[derive(Clone, Default)]
pub struct Services {
    pub cancel: Cancel,
    /// The time since some fixed moment. Without it, nothing can have a time limit.
    pub stopwatch: Option<Arc<dyn Fn() -> Duration + Send + Sync>>,
    pub cache: Option<Arc<dyn Cache>>,
    /// The memory that the system could give, where it says.
    pub free_megabytes: Option<u64>,
}

/// Keeps what takes long to make and can be made again.
pub trait Cache: Send + Sync {
    /// Exactly what was saved under `key`, or nothing.
    fn load(&self, key: &str) -> Option<Vec<u8>>;
    /// A failure costs only time, so it stops nothing.
    fn save(&self, key: &str, content: &[u8]);
}

impl Services {
    pub fn now(&self) -> Duration {
        self.stopwatch.as_ref().map_or(Duration::ZERO, |stopwatch| stopwatch())
    }

    /// The value under `key` in the cache, or else a new one, which is put there.
    pub fn cached<T>(
        &self,
        key: &str,
        decode: impl FnOnce(&[u8]) -> Option<T>,
        encode: impl FnOnce(&T) -> Vec<u8>,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(cache) = &self.cache else { return make() };
        if let Some(found) = cache.load(key).and_then(|bytes| decode(&bytes)) {
            return Ok(found);
        }
        let made = make()?;
        cache.save(key, &encode(&made));
        Ok(made)
    }
}
