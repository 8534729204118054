//! The host: folders, the cache, outside engines and threads.

#[cfg(feature = "cli")]
mod alarm;
pub mod cache;
pub mod disk;
pub mod engines;
pub mod files;
pub mod folder;
mod lock;
pub mod outputs;
#[cfg(feature = "cli")]
pub mod recorded_folder;
#[cfg(feature = "cli")]
pub mod review_folder;
pub mod runner;
pub mod system;
