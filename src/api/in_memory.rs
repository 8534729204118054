//! Plays a plan without a folder, and keeps what is said on the way.

use std::sync::{Arc, Mutex, PoisonError};

use super::findings::Findings;
use super::host;
use crate::lab;
use crate::lab::experiment::Experiment;
use crate::lab::plan::Plan;
use crate::lab::play::{Arenas, MemoryStore};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

#[derive(Default)]
pub struct Warnings(Mutex<Vec<String>>);

impl Observer for Warnings {
    fn warned(&self, warning: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(warning.to_owned());
    }
}

impl Warnings {
    /// `found`, with every warning from the reading of its plan to its figures.
    pub fn attach(self, found: lab::findings::Findings) -> Findings {
        let in_play = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let warnings = found.plan.warnings.iter().chain(&in_play).chain(found.warnings()).cloned().collect();
        Findings { found, warnings }
    }
}

/// The host's services, but for the cache, so that nothing is written.
pub fn services() -> Services {
    Services { cache: None, ..host::services() }
}

pub fn play(plan: Plan) -> Result<Findings> {
    let (plan, services, warnings) = (Arc::new(plan), services(), Warnings::default());
    let mut experiment = Experiment::new(plan.clone(), None, MemoryStore::default());
    let arenas = Arenas::prepare(&plan, &experiment.open_matchups(), &services, &host::launcher(&services), &warnings)?;
    host::play(&mut experiment, &arenas)?;
    Ok(warnings.attach(experiment.findings(&services)?))
}
