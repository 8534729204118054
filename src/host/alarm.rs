//! Cancels work at a set time, without touching the user's own request to stop.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::services::Services;

pub struct Alarm {
    /// The host's, with a cancel that the alarm and the user both set off.
    pub services: Services,
    times: Sender<f64>,
}

impl Alarm {
    /// Lends `work` an alarm that is not set yet.
    pub fn lend<T>(services: &Services, work: impl FnOnce(&Self) -> T) -> T {
        const POLL: Duration = Duration::from_millis(20);
        let (cancel, (times, settings)) = (&Cancel::default(), mpsc::channel());
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let mut end = f64::INFINITY;
                loop {
                    match settings.recv_timeout(POLL) {
                        Ok(time) => end = time,
                        Err(RecvTimeoutError::Timeout) => {}
                        Err(RecvTimeoutError::Disconnected) => break,
                    }
                    if services.cancel.is_requested() || services.now().as_secs_f64() >= end {
                        cancel.request();
                    }
                }
            });
            work(&Self { services: Services { cancel: cancel.clone(), ..services.clone() }, times })
        })
    }

    /// Does `work`, which is cancelled after `seconds`. Returns nothing if it was.
    pub fn within<T>(&self, seconds: f64, work: impl FnOnce(&Services) -> Result<T>) -> Result<Option<T>> {
        // The thread that listens lasts as long as the alarm.
        let set = |end: f64| self.times.send(end).unwrap_or_default();
        set(self.services.now().as_secs_f64() + seconds);
        let done = work(&self.services);
        set(f64::INFINITY);
        match done {
            Err(error) if !error.is_interruption() => Err(error),
            done => Ok(done.ok().filter(|_| !self.services.cancel.is_requested())),
        }
    }
}
