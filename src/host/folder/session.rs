//! Plays what a folder lacks, and writes its report.

use std::time::Duration;

use super::Folder;
use super::manifest::Manifest;
use super::outputs::CONFIRMATION;
use crate::host::engines::EnginePools;
use crate::host::files::{self, Replacement};
use crate::host::runner;
use crate::lab::findings::Findings;
use crate::lab::plan::Plan;
use crate::lab::play::{Arenas, Store};
use crate::lab::study::design::Metric;
use crate::report::{self, GameLists};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

/// Which games a folder is played for.
#[derive(Clone, Copy)]
pub enum Stage {
    Main,
    /// The fresh games that check a sweep's winner by this metric.
    Confirmation(#[cfg_attr(not(feature = "cli"), expect(dead_code))] Metric),
}

impl Folder {
    /// Plays every game, a sweep's confirmation too, and writes the report. Returns nothing if it was cancelled in play.
    pub fn complete(&mut self, services: &Services, observer: &dyn Observer) -> Result<Option<Findings>> {
        self.complete_by(services, observer, |folder, _| {
            folder.play(services, &EnginePools::new(&services.cancel), observer).map(drop)
        })
    }

    /// The same, where `play` says how much is played.
    pub(super) fn complete_by(
        &mut self,
        services: &Services,
        observer: &dyn Observer,
        play: impl Fn(&mut Self, Stage) -> Result<()>,
    ) -> Result<Option<Findings>> {
        let play_and_sort = |folder: &mut Self, stage| {
            play(folder, stage)?;
            // A folder whose time ran out before any work began is as it was.
            let is_played = !services.cancel.is_requested() && folder.pending.is_none();
            is_played.then(|| folder.experiment.store_mut().sort()).transpose().map(|sorted| sorted.is_some())
        };
        self.warnings.iter().for_each(|warning| observer.warned(warning));
        if !play_and_sort(self, Stage::Main)? {
            return Ok(None);
        }
        let findings = self.list_games(services)?;
        if let Some((plan, metric)) = findings.follow_up().filter(|_| self.manifest.shard.is_none()) {
            let mut fresh = self.prepare_confirmation(plan, services)?;
            if fresh.experiment.store().games() == 0 {
                observer.noted("Checking the winner on fresh games.");
            }
            play_and_sort(&mut fresh, Stage::Confirmation(metric))?;
        }
        if services.cancel.is_requested() { Ok(None) } else { self.write_findings(findings, services).map(Some) }
    }

    /// Writes the report of the games so far.
    #[cfg(feature = "cli")]
    pub fn report(&self, services: &Services) -> Result<Findings> {
        self.write_findings(self.list_games(services)?, services)
    }

    /// Plays the games that the plan has and the journal lacks. Returns how long that took once the agents were ready.
    pub(super) fn play(
        &mut self,
        services: &Services,
        pools: &EnginePools,
        observer: &dyn Observer,
    ) -> Result<Duration> {
        let (plan, open) = (self.experiment.plan().clone(), self.experiment.open_matchups());
        let arenas =
            (!open.is_empty()).then(|| Arenas::prepare(&plan, &open, services, pools, observer)).transpose()?;
        let ready = services.now();
        if !services.cancel.is_requested() {
            self.begin()?;
            arenas.iter().try_for_each(|arenas| runner::play(&mut self.experiment, arenas))?;
        }
        Ok(services.now() - ready)
    }

    /// Opens the folder for a sweep's fresh games. Those of a former winner are replaced.
    fn prepare_confirmation(&self, plan: &Plan, services: &Services) -> Result<Self> {
        self.check_in_place()?;
        let path = self.path.join(CONFIRMATION);
        let outdated = Manifest::read(&path).is_ok_and(|stored| !confirms(&stored, plan));
        Self::prepare(&path, plan.clone(), None, outdated, &services.cancel)
    }

    /// Writes `games.csv` and `games.pdn`, and analyses the games in the same pass.
    fn list_games(&self, services: &Services) -> Result<Findings> {
        self.check_in_place()?;
        let mut csv = Replacement::create(&self.path.join("games.csv"))?;
        let mut pdn = Replacement::create(&self.path.join("games.pdn"))?;
        csv.append(&report::games_header()?)?;
        let lists = GameLists::new(self.experiment.plan());
        let findings = self.experiment.findings_with(services, |records| {
            lists
                .render(records)?
                .iter()
                .try_for_each(|part| csv.append(&part.csv).and_then(|()| pdn.append(&part.pdn)))
        })?;
        csv.commit()?;
        pdn.commit().map(|()| findings)
    }

    fn write_findings(&self, mut findings: Findings, services: &Services) -> Result<Findings> {
        if let Some((plan, _)) = findings.follow_up()
            && let Ok(fresh) = Self::open(&self.path.join(CONFIRMATION), &services.cancel)
            && confirms(&fresh.manifest, plan)
            && (fresh.experiment.progress().left() == 0
                || fresh.manifest.plan.study.as_ref().is_some_and(|study| study.is_adaptive))
        {
            findings.confirm(&fresh.experiment.findings(services)?);
        }
        for file in report::files(&findings)? {
            self.check_in_place()?;
            files::write_into(&self.path, &file)?;
        }
        Ok(findings)
    }
}

/// Whether `stored` has fresh games for the same two rule sets as `plan`, and no more than it asks for.
fn confirms(stored: &Manifest, plan: &Plan) -> bool {
    stored.mismatch(&Manifest::new(plan.clone(), None)).is_none() && stored.plan.length.rounds() <= plan.length.rounds()
}
