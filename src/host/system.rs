//! The services of an ordinary computer.

use std::fs;
use std::sync::Arc;
use std::time::Instant;

use super::cache::CacheFolder;
use crate::support::services::Services;

/// `warn` hears if the cache cannot be written.
pub fn services(warn: impl Fn(&str) + Send + Sync + 'static) -> Services {
    let start = Instant::now();
    Services {
        stopwatch: Some(Arc::new(move || start.elapsed())),
        cache: Some(Arc::new(CacheFolder::usual(warn))),
        free_megabytes: free_megabytes(),
        ..Services::default()
    }
}

/// How many games really run at once.
pub fn cores() -> usize {
    rayon::current_num_threads().min(std::thread::available_parallelism().map_or(1, usize::from))
}

fn free_megabytes() -> Option<u64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let kilobytes: u64 =
        info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes >> 10)
}
