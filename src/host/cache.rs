//! What takes long to make and can be made again. Each file ends in a checksum of its name and its
//! content, so that neither a damaged nor a renamed one is trusted.

use std::path::{Path, PathBuf};

use crate::host::files::{self, Replacement};
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::services::Cache;

pub struct CacheFolder(PathBuf);

impl CacheFolder {
    pub fn usual() -> Self {
        Self(std::env::var_os("DRAUGHTSLAB_CACHE").map_or_else(|| Path::new("reports").join("cache"), PathBuf::from))
    }
}

fn checksum(key: &str, content: &[u8]) -> [u8; 8] {
    Seed(0).named(key).with_bytes(content).0.to_le_bytes()
}

impl Cache for CacheFolder {
    fn load(&self, key: &str) -> Option<Vec<u8>> {
        let mut bytes = std::fs::read(self.0.join(key)).ok()?;
        let (content, stored) = bytes.split_last_chunk()?;
        let length = (*stored == checksum(key, content)).then_some(content.len())?;
        bytes.truncate(length);
        Some(bytes)
    }

    fn save(&self, key: &str, content: &[u8]) -> Result<()> {
        let path = self.0.join(key);
        files::create_folder_of(&path)?;
        let mut file = Replacement::create_shared(&path)?;
        file.append(content)?;
        file.append(&checksum(key, content))?;
        file.commit()
    }
}
