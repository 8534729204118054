//! The host: folders, the cache, outside engines and threads.

pub mod cache;
pub mod disk;
pub mod files;
pub mod lock;
