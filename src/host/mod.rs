//! The host: folders, the cache, outside engines and threads.

mod alarm;
pub mod cache;
pub mod disk;
pub mod engines;
pub mod files;
pub mod folder;
mod lock;
pub mod outputs;
pub mod recorded_folder;
pub mod review_folder;
pub mod runner;
pub mod system;
