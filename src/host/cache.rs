//! What takes long to make and can be made again. Each file ends in a checksum of its name and its
//! content, so that neither a damaged nor a renamed one is trusted.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, Once, PoisonError};

use crate::host::files::{self, Replacement};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::services::Cache;

pub struct CacheFolder {
    /// Nothing for a user who has no home.
    path: Option<PathBuf>,
    /// What could not be written, so that this process at least need not make it again.
    unsaved: Mutex<HashMap<String, Vec<u8>>>,
    /// Hears of the first failure to write.
    warn: Box<dyn Fn(&str) + Send + Sync>,
    first_failure: Once,
}

impl CacheFolder {
    pub fn usual(warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let named = std::env::var_os("DRAUGHTSLAB_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = named.or_else(|| Some(dirs::cache_dir()?.join("draughtslab")));
        Self { path, unsaved: Mutex::default(), warn: Box::new(warn), first_failure: Once::new() }
    }

    fn write(&self, key: &str, content: &[u8]) -> Result<()> {
        let path = self.path.as_ref().ok_or_else(|| Error::failure("this user has no cache folder"))?.join(key);
        files::create_folder_of(&path)?;
        let mut file = Replacement::create_shared(&path)?;
        file.append(content)?;
        file.append(&checksum(key, content))?;
        file.commit()
    }
}

fn checksum(key: &str, content: &[u8]) -> [u8; 8] {
    Seed(0).named(key).with_bytes(content).0.to_le_bytes()
}

impl Cache for CacheFolder {
    fn load(&self, key: &str) -> Option<Vec<u8>> {
        if let Some(content) = self.unsaved.lock().unwrap_or_else(PoisonError::into_inner).get(key) {
            return Some(content.clone());
        }
        let mut bytes = std::fs::read(self.path.as_ref()?.join(key)).ok()?;
        let (content, stored) = bytes.split_last_chunk()?;
        let length = (*stored == checksum(key, content)).then_some(content.len())?;
        bytes.truncate(length);
        Some(bytes)
    }

    fn save(&self, key: &str, content: &[u8]) {
        /// Weights are smaller than this. Endgame tables may not fit in memory twice.
        const MOST_KEPT_BYTES: usize = 1 << 24;
        let Err(error) = self.write(key, content) else { return };
        self.first_failure.call_once(|| {
            let cause = error.message();
            (self.warn)(&format!("going on without the cache: {cause}. DRAUGHTSLAB_CACHE names another folder for it"));
        });
        if content.len() <= MOST_KEPT_BYTES {
            self.unsaved.lock().unwrap_or_else(PoisonError::into_inner).insert(key.to_owned(), content.to_vec());
        }
    }
}
