//! The host: folders, the cache, outside engines and threads.

pub mod archive_folders;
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
pub mod runner;
pub mod system;
