//! Where an engine's files are, and whether they have changed.

use std::fs::File;
use std::path::{self, Path, PathBuf};
use std::{env, iter};

use crate::host::files;
use crate::players::agents::outside::Outside;
use crate::support::rng::Seed;

/// Where the engine runs, unless that is where the run does.
pub(super) fn working_folder(outside: &Outside) -> Option<PathBuf> {
    outside.dir.as_ref().map(|dir| outside.folder.join(dir))
}

/// What to start for `program`. A bare name is left for the system to find. A path starts from
/// the tournament file or, failing that, from the working folder.
pub(super) fn program_path(outside: &Outside, program: &str) -> PathBuf {
    if !program.contains(path::is_separator) {
        return program.into();
    }
    let places = iter::once(outside.folder.clone()).chain(working_folder(outside));
    let found = places.map(|place| place.join(program)).find(|path| executable(path).is_some());
    let path = found.unwrap_or_else(|| outside.folder.join(program));
    // Systems differ on whether a relative path starts from our working folder or the child's.
    path::absolute(&path).unwrap_or(path)
}

/// A digest of the program's file and of each argument that names a file, such as a script. It
/// fits a TOML integer. There is none without a program that can be found and read.
pub fn program_digest(outside: &Outside) -> Option<u64> {
    let (program, arguments) = outside.command.split_first()?;
    let working_folder = working_folder(outside).unwrap_or_default();
    let program_file = if program.contains(path::is_separator) {
        executable(&program_path(outside, program))?
    } else {
        let search_path = env::var_os("PATH")?;
        env::split_paths(&search_path).find_map(|entry| executable(&working_folder.join(entry).join(program)))?
    };
    let named_files = arguments.iter().map(|argument| working_folder.join(argument)).filter(|path| path.is_file());
    let digests = named_files.filter_map(|path| file_digest(&path));
    Some(digests.fold(Seed(file_digest(&program_file)?), Seed::with).0 >> 1)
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

fn file_digest(path: &Path) -> Option<u64> {
    File::open(path).and_then(files::digest).ok()
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::players::agents::Limits;
    use crate::players::agents::outside::Protocol;

    #[test]
    fn the_digest_follows_the_program_and_its_script_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("home")).unwrap();
        let write = |name: &str, content: &str| {
            fs::write(folder.path().join(name), content).unwrap();
            fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
        };
        let digest = |command: &[&str]| {
            let outside = Outside {
                protocol: Protocol::Hub(Vec::new()),
                command: command.iter().map(|&word| word.to_owned()).collect(),
                folder: folder.path().to_owned(),
                dir: Some("home".into()),
                limits: Limits::default(),
                margin_ms: None,
            };
            program_digest(&outside)
        };
        let cases: [(&[&str], &str); 3] =
            [(&["./near", "hub", "."], "near"), (&["./far"], "home/far"), (&["sh", "script"], "home/script")];
        for (command, file) in cases {
            write(file, "first");
            let first = digest(command).unwrap();
            write("home/other", file);
            write(file, "first");
            assert_eq!(digest(command), Some(first), "{file}");
            write(file, "again");
            assert_ne!(digest(command).unwrap(), first, "{file}");
        }
        assert_ne!(digest(&["sh"]).unwrap(), digest(&["./near"]).unwrap());
        assert_eq!([digest(&[]), digest(&["./absent"]), digest(&["near"])], [None; 3]);
    }
}
