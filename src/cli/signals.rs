//! Turns Ctrl-C, SIGTERM and a hang-up into a request to stop.

use super::Status;
use crate::support::cancel::Cancel;

/// The first signal stops the work in good order, and a second one stops it at once.
pub fn catch_interrupts(cancel: &Cancel) {
    let cancel = cancel.clone();
    keeping_nohup(|| {
        // Without a handler the signal kills the process, which loses no finished game either.
        let _ = ctrlc::set_handler(move || {
            if cancel.request() {
                std::process::exit(Status::Interrupted as i32);
            }
        });
    });
}

/// Calls `install`, and goes on ignoring hang-ups if the process was started so, as by `nohup`.
#[cfg(unix)]
#[expect(unsafe_code)]
fn keeping_nohup(install: impl FnOnce()) {
    // SAFETY: ignoring a signal runs no code, and the handler that it may displace is put back by `install`.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    install();
    if was_ignored {
        ignore();
    }
}

#[cfg(not(unix))]
fn keeping_nohup(install: impl FnOnce()) {
    install();
}
