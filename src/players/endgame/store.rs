//! Solved slices in the cache, as little-endian values.

use super::Slice;
use crate::game::rules::Rules;

/// Part of each key, to be raised if the numbering or the values change.
const VERSION: u32 = 2;

pub fn key(rules: &Rules, [white, black]: Slice) -> String {
    let material = format!("{}m{}k-{}m{}k", white.men, white.kings, black.men, black.kings);
    format!("{:016x}-endgames-v{VERSION}/{material}", rules.fingerprint)
}

pub fn encode(values: &[u16]) -> Vec<u8> {
    values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

pub fn decode(bytes: &[u8], size: u64) -> Option<Vec<u16>> {
    (bytes.len() as u64 == 2 * size).then(|| bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect())
}
