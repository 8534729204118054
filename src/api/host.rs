//! What the library's calls run on. In WebAssembly that is one thread, with no files, clock or outside engines.

pub use imp::{here, runner, services};

#[cfg(not(target_family = "wasm"))]
mod imp {
    pub use crate::host::disk::here;
    use crate::host::runner::Runner;
    use crate::support::services::Services;

    pub fn services() -> Services {
        crate::host::system::services(|_| {})
    }

    pub fn runner(services: &Services) -> Runner {
        Runner::new(services, false, None)
    }
}

#[cfg(target_family = "wasm")]
mod imp {
    use crate::support::filesystem::FilePath;
    use crate::support::services::Services;

    pub fn here() -> FilePath {
        FilePath::default()
    }

    pub fn services() -> Services {
        Services::default()
    }

    pub fn runner(services: &Services) -> Services {
        services.clone()
    }
}
