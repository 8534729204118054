//! Plays against the clock: a comparison until its questions are settled, and anything else until it is whole.

use std::sync::Arc;
use std::time::Duration;

use super::Folder;
use super::session::Stage;
use crate::host::alarm::Alarm;
use crate::host::engines::EnginePools;
use crate::host::files;
use crate::host::system::cores;
use crate::lab::findings::Findings;
use crate::lab::plan::Plan;
use crate::lab::play::Store;
use crate::lab::study::findings::{Allowance, Steering, Work};
use crate::players::agents::Strategy;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

/// The seconds that a report takes on two cores, whatever its games, and those for each of its rule sets.
const REPORT_SECONDS: f64 = 1.8;
const REPORT_SECONDS_A_VARIANT: f64 = 0.04;
/// It also reads the games again, and lists them, in this many times what it took to follow them.
const REPORT_READING: f64 = 2.0;
/// So is this part of the limit, and that part for a fixed plan, whose games nothing follows.
const SPARE_PARTS: (f64, f64) = (0.01, 0.1);
/// A sweep leaves this part of its time for the fresh games that check its winner.
const FOR_CONFIRMATION: f64 = 0.25;
/// A step takes this part of the time so far, so that little is played beyond what a question needed.
const STEP_PART: f64 = 0.2;
const LEAST_STEP: f64 = 1.0;
/// Less than this is too short to be worth a step, or to show how fast the machine is.
const MOMENT: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct TimeLimit {
    /// By the stopwatch of the services.
    pub deadline: Duration,
    /// Whether the results choose the games. If not, the plan is played as it is.
    pub is_adaptive: bool,
}

/// What a second of each kind of forecast is taken to last, until that has been measured.
pub(super) fn first_rates() -> Work {
    Work { play: 1.0 / cores() as f64, training: 1.0 / cores() as f64 }
}

/// `rates` after a step with this `forecast` has taken so many `seconds`, of which it was `playing` for some.
pub(super) fn measured_rates(mut rates: Work, forecast: Work, playing: f64, seconds: f64) -> Work {
    if playing > MOMENT && forecast.play > 0.0 {
        rates.play = playing / forecast.play;
    }
    if forecast.training > 0.0 {
        // Some may have come from the cache, and the next may not.
        rates.training = ((seconds - playing) / forecast.training).max(first_rates().training);
    }
    rates
}

impl Folder {
    /// As [`Self::complete`], with the report written by the deadline.
    pub fn complete_within(
        &mut self,
        limit: TimeLimit,
        services: &Services,
        observer: &dyn Observer,
    ) -> Result<Option<Findings>> {
        let is_sweep = self.manifest.plan.study.as_ref().is_some_and(|study| study.sweep.is_some());
        self.complete_by(services, observer, |folder, stage| {
            let deadline = match stage {
                Stage::Main if is_sweep && folder.manifest.shard.is_none() => {
                    limit.deadline.mul_f64(1.0 - FOR_CONFIRMATION)
                }
                _ => limit.deadline,
            };
            let only = if let Stage::Confirmation(follow_up) = stage { Some(follow_up) } else { None };
            let steering = Steering::new(folder.experiment.plan(), only.cloned()).filter(|_| limit.is_adaptive);
            let before = folder.experiment.store().games();
            let is_done =
                Alarm::lend(services, |alarm| folder.play_until(deadline.as_secs_f64(), steering, alarm, observer))?;
            match (is_done, services.cancel.is_requested()) {
                (_, true) => Ok(()),
                (true, _) => folder.begin(),
                (false, _) => folder.run_out_of_time(before, observer),
            }
        })
    }

    /// Returns whether it stopped for want of games to play, and not in the middle of some.
    fn play_until(
        &mut self,
        deadline: f64,
        mut steering: Option<Steering>,
        alarm: &Alarm,
        observer: &dyn Observer,
    ) -> Result<bool> {
        let (now, mut following) = (|| alarm.services.now().as_secs_f64(), 0.0);
        let deadline = deadline * (1.0 - if steering.is_some() { SPARE_PARTS.0 } else { SPARE_PARTS.1 });
        let pools = EnginePools::new(&alarm.services.cancel);
        let report = (REPORT_SECONDS + REPORT_SECONDS_A_VARIANT * self.manifest.plan.variants.len() as f64) * 2.0
            / cores().min(2) as f64;
        // Of a short limit, at least a third goes to the games.
        let left = |following: f64| deadline - now() - report.min(deadline * 2.0 / 3.0) - REPORT_READING * following;
        let (mut rates, mut forecast) = (first_rates(), Work { play: 0.0, training: 0.0 });
        loop {
            // With no games to come yet, the folder waits until the first agents are ready.
            if steering.is_none() || self.experiment.progress().left() > 0 {
                let began = now();
                let Some(playing) = alarm.within(left(following), |services| self.play(services, &pools, observer))?
                else {
                    return Ok(false);
                };
                rates = measured_rates(rates, forecast, playing.as_secs_f64(), now() - began);
            }
            let Some(steering) = &mut steering else { return Ok(true) };
            let (began, seconds) = (now(), left(following));
            let allowance = Allowance { step: (STEP_PART * began).max(LEAST_STEP).min(seconds), left: seconds, rates };
            let next = steering.next(self.experiment.plan(), self.experiment.store(), allowance)?;
            following += now() - began;
            let Some((plan, work)) = next.filter(|_| left(following) > MOMENT) else {
                return Ok(self.experiment.progress().total > 0);
            };
            forecast = work;
            self.extend(plan)?;
        }
    }

    /// Stores the plan, so that there is a report to go on from, unless that would replace a run with nothing.
    fn run_out_of_time(&mut self, games_before: u64, observer: &dyn Observer) -> Result<()> {
        if self.experiment.store().games() == games_before {
            let is_outside =
                self.manifest.plan.agents.iter().any(|agent| matches!(agent.strategy, Strategy::Outside(_)));
            let advice = match is_outside {
                true => "check that the outside agent answers each turn, and flushes its output",
                false => "finished trainings are kept, but one that was cut off starts again, so give a longer --time",
            };
            observer.warned(&format!("the time ran out before a game was played: {advice}"));
        }
        if self.pending.as_ref().is_some_and(|replaced| replaced.is_empty()) { self.begin() } else { Ok(()) }
    }

    /// Goes on under `plan`, which is stored before any of its new games is.
    pub(super) fn extend(&mut self, plan: Plan) -> Result<()> {
        self.experiment.extend(Arc::new(plan.clone()));
        self.manifest.extend(plan);
        if self.has_begun() {
            self.check_in_place()?;
            files::replace_durably(&self.path.join(super::MANIFEST), self.manifest.text())?;
        }
        Ok(())
    }
}
