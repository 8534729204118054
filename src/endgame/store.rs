//! The cache of solved slices: little-endian values, then a checksum. A file that fails it is made again.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Slice;
use crate::error::Result;
use crate::files::{self, Replacement};
use crate::rng::Seed;
use crate::rules::Rules;

/// Part of each file's name, to be raised if the numbering or the values change.
const VERSION: u32 = 1;
const BLOCK: usize = 1 << 16;

pub fn path(rules: &Rules, [white, black]: Slice) -> Result<PathBuf> {
    let folder = files::cache()?.join(format!("{:016x}-endgames-v{VERSION}", rules.fingerprint));
    files::create_folder(&folder)?;
    Ok(folder.join(format!("{}m{}k-{}m{}k", white.men, white.kings, black.men, black.kings)))
}

pub fn save(path: &Path, values: &[u16]) -> Result<()> {
    let (mut file, mut checksum) = (Replacement::create_shared(path)?, Seed(0));
    for block in values.chunks(BLOCK) {
        let bytes: Vec<u8> = block.iter().flat_map(|value| value.to_le_bytes()).collect();
        checksum = checksum.with_bytes(&bytes);
        file.append(&bytes)?;
    }
    file.append(&checksum.0.to_le_bytes())?;
    file.commit()
}

pub fn load(path: &Path, size: u64) -> Option<Vec<u16>> {
    let mut file = File::open(path).ok()?;
    let (mut values, mut bytes, mut checksum) = (Vec::with_capacity(size as usize), Vec::new(), Seed(0));
    while values.len() < size as usize {
        bytes.resize(2 * BLOCK.min(size as usize - values.len()), 0);
        file.read_exact(&mut bytes).ok()?;
        checksum = checksum.with_bytes(&bytes);
        values.extend(bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)));
    }
    let mut stored = [0; 8];
    file.read_exact(&mut stored).ok()?;
    (u64::from_le_bytes(stored) == checksum.0).then_some(values)
}

/// The memory that the system could give, where it says.
pub fn free_megabytes() -> Option<u64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let kilobytes: u64 =
        info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes >> 10)
}
