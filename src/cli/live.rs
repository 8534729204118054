//! Shows the standings of a tournament while it is played.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::output::Progress;
use crate::lab::aggregate::LiveStandings;
use crate::lab::spec::Spec;
use crate::report::LiveReport;
use crate::support::observer::Observer;

const REDRAW: Duration = Duration::from_millis(250);
/// In a log the first line comes soon, and each wait is twice the last, up to the longest.
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// The ratings of a large field take time, which must not come out of the engines' clocks.
const REST_FOR_WORK: u32 = 50;

/// Does `work`, and meanwhile shows `standings`: in place on a terminal, and otherwise as a line at intervals.
pub fn showing<T>(spec: &Spec, standings: &LiveStandings, progress: &Progress, work: impl FnOnce() -> T) -> T {
    let (is_terminal, (working, finished)) = (progress.has_terminal(), mpsc::channel::<()>());
    let show = move || {
        let (mut wait, mut shown) = (if is_terminal { REDRAW } else { FIRST_WAIT }, standings.scoreboard().games);
        while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            let (began, scoreboard) = (Instant::now(), standings.scoreboard());
            if std::mem::replace(&mut shown, scoreboard.games) == scoreboard.games {
                continue;
            }
            let report = LiveReport::new(spec, &scoreboard);
            if is_terminal {
                progress.show_above(report.panel())
            } else {
                progress.noted(&report.line())
            }
            wait = if is_terminal { REDRAW } else { (2 * wait).min(LONGEST_WAIT) }.max(REST_FOR_WORK * began.elapsed());
        }
    };
    thread::scope(|scope| {
        // The games go on unwatched if there is no thread to spare.
        let _ = thread::Builder::new().spawn_scoped(scope, show);
        let result = work();
        drop(working);
        result
    })
}
