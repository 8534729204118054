//! What the library's calls run on: files, threads, a clock, the cache and outside engines.

use crate::host::engines::EnginePools;
use crate::players::agents::outside::Launcher;
use crate::support::services::Services;

pub use crate::host::disk::here;
pub use crate::host::runner::play;

pub fn services() -> Services {
    crate::host::system::services(|_| {})
}

pub fn launcher(services: &Services) -> impl Launcher {
    EnginePools::new(&services.cancel)
}
