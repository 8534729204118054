//! Solved slices in the cache, as little-endian values.

use std::fs;

use super::Slice;
use crate::game::rules::Rules;
use crate::host::cache;
use crate::support::error::Result;

/// Part of each key, to be raised if the numbering or the values change.
const VERSION: u32 = 2;

pub fn key(rules: &Rules, [white, black]: Slice) -> String {
    let material = format!("{}m{}k-{}m{}k", white.men, white.kings, black.men, black.kings);
    format!("{:016x}-endgames-v{VERSION}/{material}", rules.fingerprint)
}

pub fn save(key: &str, values: &[u16]) -> Result<()> {
    cache::save(key, values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().as_flattened())
}

pub fn load(key: &str, size: u64) -> Option<Vec<u16>> {
    let bytes = cache::load(key).filter(|bytes| bytes.len() as u64 == 2 * size)?;
    Some(bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect())
}

/// The memory that the system could give, where it says.
pub fn free_megabytes() -> Option<u64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let kilobytes: u64 =
        info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes >> 10)
}
