//! Plays the stages of an inquiry, each in a folder of its own.

use std::time::Duration;

use super::Folder;
use super::dossier::Dossier;
use super::manifest::Manifest;
use super::timed::{first_rates, measured_rates};
use crate::host::alarm::Alarm;
use crate::host::engines::EnginePools;
use crate::lab::experiment::Experiment;
use crate::lab::inquiry::{Inquiry, Stage, USUAL_RATES};
use crate::lab::plan::Plan;
use crate::lab::play::{Arenas, MemoryStore};
use crate::lab::study::findings::{Allowance, Work};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

/// The seconds, and the part of a time limit, that are kept back for reading the last games and for the report.
const SPARE_SECONDS: f64 = 1.0;
const SPARE_PART: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It has its answer, or has done what fits its time.
    Finished,
    /// The time ran out, or the user stopped it, in the middle of a stage.
    CutOff,
}

struct Sitting<'a> {
    inquiry: &'a mut dyn Inquiry,
    alarm: &'a Alarm,
    observer: &'a dyn Observer,
    /// By the stopwatch of the services.
    deadline: Option<f64>,
    rates: Work,
}

impl Sitting<'_> {
    fn now(&self) -> f64 {
        self.alarm.services.now().as_secs_f64()
    }

    /// With no deadline it follows from forecasts alone, so that the same seed gives the same games.
    fn allowance(&self) -> Allowance {
        let (left, rates) = match self.deadline {
            Some(deadline) => (deadline - self.now(), self.rates),
            None => (self.inquiry.usual_seconds() - self.inquiry.spent().at(USUAL_RATES), USUAL_RATES),
        };
        Allowance { step: left.max(0.0), left: left.max(0.0), rates }
    }

    /// Plays what `folder` lacks, and has the inquiry read it.
    fn play(&mut self, name: &str, folder: &mut Folder, forecast: Option<Work>) -> Result<Ending> {
        let (began, pools) = (self.now(), EnginePools::new(&self.alarm.services.cancel));
        let seconds = self.deadline.map_or(f64::INFINITY, |deadline| deadline - began);
        let playing = self.alarm.within(seconds, |services| folder.play(services, &pools, self.observer))?;
        let played = self.now();
        folder.experiment.store_mut().sort()?;
        self.inquiry.take(name, folder.experiment.plan(), folder.experiment.store())?;
        let Some(playing) = playing else { return Ok(Ending::CutOff) };
        if let Some(forecast) = forecast {
            let reading = self.now() - played;
            self.rates = measured_rates(self.rates, forecast, playing.as_secs_f64() + reading, self.now() - began);
        }
        Ok(Ending::Finished)
    }

    /// Starts every agent of `plan`. Returns whether there was time for that.
    fn can_start(&self, plan: &Plan) -> Result<bool> {
        let open = Experiment::new(plan.clone().into(), None, MemoryStore::default()).open_matchups();
        let (pools, seconds) = (EnginePools::new(&self.alarm.services.cancel), self.deadline.unwrap_or(f64::INFINITY));
        let start = |services: &Services| Arenas::prepare(plan, &open, services, &pools, self.observer).map(drop);
        Ok(self.alarm.within(seconds - self.now(), start)?.is_some())
    }

    fn pursue(&mut self, dossier: &mut Dossier, services: &Services) -> Result<Ending> {
        let mut last: Option<(String, Folder)> = None;
        for (name, path) in dossier.stages() {
            let plan = self.inquiry.revived(Manifest::read(&path)?.plan);
            let mut folder = Folder::prepare(&path, plan, None, false, &services.cancel)?;
            if self.play(&name, &mut folder, None)? == Ending::CutOff {
                return Ok(Ending::CutOff);
            }
            last = Some((name, folder));
        }
        while let Some(Stage { name, purpose, plan, forecast }) = self.inquiry.next(self.allowance())? {
            if !purpose.is_empty() {
                self.observer.noted(&purpose);
            }
            if !dossier.has_begun() {
                if !self.can_start(&plan)? {
                    return Ok(Ending::CutOff);
                }
                dossier.begin()?;
            }
            let mut folder = match last.take().filter(|(last, _)| *last == name) {
                Some((_, mut folder)) => folder.extend(plan).map(|()| folder)?,
                None => Folder::prepare(&dossier.next_stage(&name), plan, None, false, &services.cancel)?,
            };
            // The plan is stored before any training, so that the same command goes on with it.
            folder.begin()?;
            if self.play(&name, &mut folder, Some(forecast))? == Ending::CutOff {
                return Ok(Ending::CutOff);
            }
            last = Some((name, folder));
        }
        Ok(Ending::Finished)
    }
}

impl Dossier {
    /// Finishes the stored stages, and plays those that `inquiry` asks for next.
    pub fn pursue(
        &mut self,
        inquiry: &mut dyn Inquiry,
        limit: Option<Duration>,
        services: &Services,
        observer: &dyn Observer,
    ) -> Result<Ending> {
        let deadline = limit
            .map(|limit| limit.as_secs_f64())
            .map(|limit| (1.0 - SPARE_PART) * limit - SPARE_SECONDS.min(limit / 2.0));
        Alarm::lend(services, |alarm| {
            Sitting { inquiry, alarm, observer, deadline, rates: first_rates() }.pursue(self, services)
        })
    }

    /// Has `inquiry` read the stored stages as they are.
    pub fn review(&self, inquiry: &mut dyn Inquiry, services: &Services) -> Result<Ending> {
        let mut ending = Ending::Finished;
        for (name, path) in self.stages() {
            let experiment = Folder::open(&path, &services.cancel)?.experiment;
            inquiry.take(&name, experiment.plan(), experiment.store())?;
            ending = if experiment.progress().left() > 0 { Ending::CutOff } else { ending };
        }
        Ok(ending)
    }
}
