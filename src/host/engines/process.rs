//! An engine's process, which cannot outlive this one: where its program is, and what it last wrote.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};
use std::{env, iter};

use super::log::{Log, Mark};
use super::{in_background, lock};
use crate::host::files;
use crate::players::agents::outside::Outside;
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::text::shortened;

/// A program that runs [`watch`] when given the argument `watchdog`.
pub static WATCHDOG: OnceLock<PathBuf> = OnceLock::new();

/// An engine in a process group of its own, which keeps Ctrl-C from it and lets its children be ended too.
pub struct Process {
    pub child: Child,
    /// Leads the group, and ends it if this process is killed before it can.
    watchdog: Option<Child>,
    stderr: Option<StderrTail>,
}

impl Process {
    /// Runs the engine's command, which is never given to a shell.
    pub fn spawn(outside: &Outside, output: Stdio, log: &Log) -> Result<Self> {
        let (program, arguments) = outside.command.split_first().ok_or_else(|| Error::input("the command is empty"))?;
        let mut command = Command::new(program_path(outside, program));
        if let Some(folder) = working_folder(outside) {
            if !folder.is_dir() {
                return Err(Error::input(format!("its `dir`, {}, is not a folder", folder.display()))
                    .help("give the folder's path from the tournament file"));
            }
            command.current_dir(folder);
        }
        let guard = |program| {
            in_group(Command::new(program).arg("watchdog"), 0).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
        };
        let mut watchdog = WATCHDOG.get().filter(|_| cfg!(unix)).and_then(guard);
        command.args(arguments).stdout(output).stderr(Stdio::piped());
        match in_group(&mut command, watchdog.as_ref().map_or(0, Child::id)).spawn() {
            Ok(child) => {
                let mut process = Self { child, watchdog, stderr: None };
                process.stderr =
                    process.child.stderr.take().map(|stream| StderrTail::follow(stream, log.clone())).transpose()?;
                Ok(process)
            }
            Err(cause) => {
                watchdog.iter_mut().for_each(end);
                Err(Error::input(format!("cannot start `{program}`: {cause}"))
                    .help("give the program's path, then each argument as an item of its own"))
            }
        }
    }

    /// How the program ended, if it does so within `time`.
    pub fn exit_status(&mut self, time: Duration) -> Option<ExitStatus> {
        let deadline = Instant::now() + time;
        loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(5)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// Ends the engine, and tells how it ended if that was its own doing, and what it last wrote to
    /// standard error. One that `has_hung_up` is probably on its way out, and gets time to finish.
    pub fn post_mortem(mut self, has_hung_up: bool) -> Vec<String> {
        let status = self.exit_status(if has_hung_up { Duration::from_secs(1) } else { Duration::ZERO });
        let stderr = self.stderr.take();
        drop(self);
        let lines = stderr.map(StderrTail::last_lines).filter(|lines| !lines.is_empty());
        let ending = status.map(|status| format!("it ended with {status}"));
        let last_lines = lines.map(|lines| format!("its standard error ends: {}", lines.join(" | ")));
        ending.into_iter().chain(last_lines).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill_group(self.watchdog.as_ref().unwrap_or(&self.child).id());
        self.watchdog.iter_mut().chain([&mut self.child]).for_each(end);
    }
}

fn end(child: &mut Child) {
    // It may have exited already, which is as good.
    let _ = (child.kill(), child.wait());
}

/// Puts `command` in the group that `leader` leads, or in a new one if that is 0.
#[cfg_attr(not(unix), expect(unused_variables))]
fn in_group(command: &mut Command, leader: u32) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, leader as i32);
    command.stdin(Stdio::piped())
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn kill_group(leader: u32) {
    #[cfg(unix)]
    if let Some(leader) = rustix::process::Pid::from_raw(leader as i32) {
        let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
    }
}

/// Waits for standard input to close, as it does however the parent ends, then ends the group that
/// this process leads.
pub fn watch() {
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    kill_group(std::process::id());
}

/// A longer line is taken in pieces.
const MAX_LINE_BYTES: u64 = 4096;
const MAX_LINES: usize = 5;

/// The end of what an engine writes to standard error.
struct StderrTail {
    lines: Arc<Mutex<VecDeque<String>>>,
    /// Hears when the stream has been read to its end.
    finished: Receiver<()>,
}

impl StderrTail {
    /// Reads `stream` on a thread, so that an engine never blocks on it.
    fn follow(stream: impl Read + Send + 'static, log: Log) -> Result<Self> {
        let (lines, (finish, finished)) = (Arc::<Mutex<VecDeque<String>>>::default(), mpsc::channel());
        let (kept, mut stream, mut bytes) = (lines.clone(), BufReader::new(stream), Vec::new());
        in_background(move || {
            while let Ok(1..) = (&mut stream).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
                for line in String::from_utf8_lossy(&bytes).split(['\n', '\r']).filter(|line| !line.trim().is_empty()) {
                    log.write(Mark::StandardError, line);
                    let mut kept = lock(&kept);
                    kept.push_back(line.trim().to_owned());
                    if kept.len() > MAX_LINES {
                        kept.pop_front();
                    }
                }
                bytes.clear();
            }
            let _ = finish.send(());
        })?;
        Ok(Self { lines, finished })
    }

    /// The last lines of an engine that has been ended.
    fn last_lines(self) -> Vec<String> {
        // A child that left the engine's process group may keep the stream open.
        let _ = self.finished.recv_timeout(Duration::from_secs(2));
        lock(&self.lines).iter().map(|line| shortened(line, 200)).collect()
    }
}

/// Where the engine runs, unless that is where the run does.
fn working_folder(outside: &Outside) -> Option<PathBuf> {
    outside.dir.as_ref().map(|dir| outside.folder.join(dir))
}

/// What to start for `program`. A bare name is left for the system to find. A path starts from
/// the tournament file or, failing that, from the working folder.
fn program_path(outside: &Outside, program: &str) -> PathBuf {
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
