//! The one time limit. It tells a scheduler how much it may still plan, and a host when to stop.

use super::cost::USUAL_RATES;
use super::plan::{Pairing, Plan, Work};
use super::spec::{Size, Spec};
use crate::support::services::Services;

/// The seconds that the report of a comparison takes on two cores, whatever its games, and those for each variant.
const COMPARISON_REPORT_SECONDS: f64 = 2.5;
const REPORT_SECONDS_A_VARIANT: f64 = 0.04;
const OTHER_REPORT_SECONDS: f64 = 1.0;
/// A report also lists the games, in this many times what it took to read them.
const LISTING: f64 = 0.5;
/// The part of a time limit that is kept for reading the last games: those of one step, or of a whole fixed plan.
const ADAPTIVE_SPARE: f64 = 0.02;
const FIXED_SPARE: f64 = 0.1;
/// A shorter step does not show how fast the machine is.
const LEAST_MEASURED: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// A budget of forecast work, in seconds on two cores. It reads no clock, so the games are the same anywhere.
    Work(f64),
    /// The report is to be written by this many seconds on the stopwatch.
    Clock(f64),
}

/// The time that a scheduler may plan for, in seconds. It is infinite if there is no limit.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub spent: f64,
    pub left: f64,
    /// What one second of each kind of forecast has been taking.
    pub rates: Work,
}

/// Times the steps of a run. Under a clock it learns from them how fast this machine is.
pub struct Timer<'a> {
    limit: Limit,
    services: &'a Services,
    cores: f64,
    rates: Work,
    /// When the current step began, when its games did, and when the reading of them did.
    began: f64,
    playing_since: f64,
    reading_since: f64,
    all_reading: f64,
}

impl<'a> Timer<'a> {
    pub fn new(limit: Limit, services: &'a Services, cores: usize) -> Self {
        let (cores, now) = (cores as f64, services.now().as_secs_f64());
        let rates = Work { play: 1.0 / cores, training: 1.0 / cores };
        Self { limit, services, cores, rates, began: now, playing_since: now, reading_since: now, all_reading: 0.0 }
    }

    fn now(&self) -> f64 {
        self.services.now().as_secs_f64()
    }

    /// When play must stop, so that the report is written in time.
    pub fn deadline(&self, spec: &Spec) -> f64 {
        let Limit::Clock(seconds) = self.limit else { return f64::INFINITY };
        let on_two_cores = match spec.is_comparison() {
            true => COMPARISON_REPORT_SECONDS + REPORT_SECONDS_A_VARIANT * spec.variants.len() as f64,
            false => OTHER_REPORT_SECONDS,
        };
        let report = on_two_cores * 2.0 / self.cores.min(2.0);
        let usable = seconds * (1.0 - if spec.size == Size::Adaptive { ADAPTIVE_SPARE } else { FIXED_SPARE });
        // Of a short limit, at least a third goes to the games.
        usable - report.min(usable * 2.0 / 3.0) - LISTING * self.all_reading
    }

    pub fn start_playing(&mut self) {
        self.playing_since = self.now();
    }

    pub fn start_reading(&mut self) {
        self.reading_since = self.now();
    }

    /// Ends a step that had this `forecast`, and begins the next.
    pub fn end_step(&mut self, forecast: Work) {
        let now = self.now();
        let (training, playing) = (self.playing_since - self.began, now - self.playing_since);
        if playing > LEAST_MEASURED && forecast.play > 0.0 {
            self.rates.play = playing / forecast.play;
        }
        if forecast.training > 0.0 {
            // Some trainings may have come from the cache, and the next may not.
            self.rates.training = (training / forecast.training).max(1.0 / self.cores);
        }
        self.all_reading += now - self.reading_since;
        self.began = now;
    }

    pub fn budget(&self, plan: &Plan) -> Budget {
        let (spent, total, rates) = match self.limit {
            Limit::Clock(_) => (self.now(), self.deadline(&plan.spec), self.rates),
            Limit::Work(seconds) => {
                // A player who is added to a stored comparison does not pay for the games of the others.
                let is_asked = |(pairing, _): &(Pairing, u64)| plan.spec.players[pairing.player].is_asked;
                let own = plan.batches.iter().filter(|batch| batch.rounds.iter().any(is_asked));
                let forecasts = own.filter_map(|batch| batch.forecast);
                (forecasts.map(|forecast| forecast.at(USUAL_RATES)).sum(), seconds, USUAL_RATES)
            }
        };
        Budget { spent, left: (total - spent).max(0.0), rates }
    }
}
