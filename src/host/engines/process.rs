//! A child process that cannot outlive this one.

use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::program::{program_path, working_folder};
use super::stderr::StderrTail;
use crate::players::agents::outside::Outside;
use crate::support::error::{Error, Result};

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
    pub fn spawn(outside: &Outside, output: Stdio) -> Result<Self> {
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
                process.stderr = process.child.stderr.take().map(StderrTail::follow).transpose()?;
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
fn in_group(command: &mut Command, leader: u32) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, leader as i32);
    command.stdin(Stdio::piped())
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
