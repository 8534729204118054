//! The services of an ordinary computer.

use std::fs;
use std::sync::Arc;
use std::time::Instant;

use super::cache::CacheFolder;
use crate::support::services::Services;

pub fn services() -> Services {
    let start = Instant::now();
    Services {
        stopwatch: Some(Arc::new(move || start.elapsed())),
        cache: Some(Arc::new(CacheFolder::usual())),
        free_megabytes: free_megabytes(),
        ..Services::default()
    }
}

fn free_megabytes() -> Option<u64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let kilobytes: u64 =
        info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?.split_whitespace().next()?.parse().ok()?;
    Some(kilobytes >> 10)
}
