//! A child process that cannot outlive this one.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;

use crate::error::{Error, Result};

/// A program that runs [`watch`] when given the argument `watchdog`.
pub static WATCHDOG: OnceLock<PathBuf> = OnceLock::new();

/// An engine in a process group of its own, which keeps Ctrl-C from it and lets its children be ended too.
pub struct Process {
    pub child: Child,
    /// Leads the group, and ends it if this process is killed before it can.
    watchdog: Option<Child>,
}

impl Process {
    /// Runs `command`, which is never given to a shell.
    pub fn spawn(command: &[String], folder: &Path, output: Stdio) -> Result<Self> {
        let (program, arguments) = command.split_first().ok_or_else(|| Error::input("the command is empty"))?;
        let guard = |program| in_group(Command::new(program).arg("watchdog"), 0).stdout(Stdio::null()).spawn().ok();
        let mut watchdog = WATCHDOG.get().filter(|_| cfg!(unix)).and_then(guard);
        let path = if program.contains(std::path::is_separator) { folder.join(program) } else { program.into() };
        let spawned =
            in_group(Command::new(path).args(arguments), watchdog.as_ref().map_or(0, Child::id)).stdout(output).spawn();
        match spawned {
            Ok(child) => Ok(Self { child, watchdog }),
            Err(cause) => {
                watchdog.iter_mut().for_each(end);
                Err(Error::input(format!("cannot start `{program}`: {cause}"))
                    .help("give the program's path, then each argument as an item of its own"))
            }
        }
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
fn in_group(command: &mut Command, leader: u32) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, leader as i32);
    command.stdin(Stdio::piped()).stderr(Stdio::null())
}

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
