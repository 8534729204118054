//! The host: folders, the cache, outside engines and threads.

pub mod cache;
pub mod disk;
pub mod engines;
pub mod files;
pub mod folder;
pub mod journal;
pub mod lock;
pub mod manifest;
pub mod merge;
pub mod outputs;
pub mod recorded_folder;
pub mod review_folder;
pub mod runner;
pub mod system;
