//! Turns Ctrl-C, SIGTERM and a hang-up into a request to stop.

use super::Status;
use crate::support::cancel::Cancel;

/// The first signal stops the work in good order, and a second one stops it at once.
pub fn catch_interrupts(cancel: &Cancel) {
    let cancel = cancel.clone();
    #[cfg(unix)]
    let is_under_nohup = ignore_hang_ups();
    // Without a handler the signal kills the process, which loses no finished game either.
    let _ = ctrlc::set_handler(move || {
        if cancel.request() {
            std::process::exit(Status::Interrupted as i32);
        }
    });
    #[cfg(unix)]
    if is_under_nohup {
        ignore_hang_ups();
    }
}

/// Returns whether they were ignored already. A process that was started so, as by `nohup`, must go on ignoring them.
#[cfg(unix)]
#[expect(unsafe_code)]
fn ignore_hang_ups() -> bool {
    // SAFETY: ignoring a signal runs no code, and `catch_interrupts` puts back the handler that it may displace.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}
