//! Where an engine's files are.

use std::path::{self, Path, PathBuf};
use std::{env, iter};

use super::Outside;

impl Outside {
    /// Where the engine runs, unless that is where the run does.
    pub(super) fn working_folder(&self) -> Option<PathBuf> {
        self.dir.as_ref().map(|dir| self.folder.join(dir))
    }

    /// What to start for `program`. A bare name is left for the system to find. A path starts from
    /// the tournament file or, failing that, from the working folder.
    pub(super) fn program_path(&self, program: &str) -> PathBuf {
        if !program.contains(path::is_separator) {
            return program.into();
        }
        let places = iter::once(self.folder.clone()).chain(self.working_folder());
        let found = places.map(|place| place.join(program)).find(|path| executable(path).is_some());
        let path = found.unwrap_or_else(|| self.folder.join(program));
        // Systems differ on whether a relative path starts from our working folder or the child's.
        path::absolute(&path).unwrap_or(path)
    }
}

/// The file that the system would run for `path`, if there is one.
fn executable(path: &Path) -> Option<PathBuf> {
    let can_run = |path: &PathBuf| {
        let Ok(metadata) = path.metadata() else { return false };
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
            return false;
        }
        metadata.is_file()
    };
    [path.with_added_extension(env::consts::EXE_EXTENSION), path.to_owned()].into_iter().find(can_run)
}
