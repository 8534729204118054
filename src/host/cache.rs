//! What takes long to make and can be made again. Each file ends in a checksum of its name and its
//! content, so that neither a damaged nor a renamed one is trusted.

use std::path::{Path, PathBuf};

use crate::game::config::Variant;
use crate::host::disk;
use crate::host::files::{self, Replacement};
use crate::players::agents::learned::Weights;
use crate::players::training::USUAL_GAMES;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::services::Cache;

pub struct CacheFolder(PathBuf);

impl CacheFolder {
    pub fn usual() -> Self {
        Self(std::env::var_os("DRAUGHTSLAB_CACHE").map_or_else(|| Path::new("reports").join("cache"), PathBuf::from))
    }
}

/// The weights that the first release cached for the same request. A run that used them needs them to go on.
pub fn former_weights(variant: &Variant, games: u64) -> Option<Weights> {
    const USUAL_THEN: u64 = 20_000;
    let load = |games: u64| {
        let name = format!("{:016x}-{games}-v2.eval", variant.rules.written_fingerprint());
        Weights::load(&disk::at(CacheFolder::usual().0.join(name))).ok()
    };
    load(games).or_else(|| (games == USUAL_GAMES).then(|| load(USUAL_THEN)).flatten())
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
