//! Plays what a folder lacks, and writes its report.

use super::Folder;
use super::manifest::Manifest;
use super::outputs::CONFIRMATION;
use crate::host::engines::EnginePools;
use crate::host::files::{self, Replacement};
use crate::host::runner;
use crate::lab::findings::Findings;
use crate::lab::plan::Plan;
use crate::lab::play::Arenas;
use crate::report::{self, GameLists};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

impl Folder {
    /// Plays every game, a sweep's confirmation too, and writes the report. Returns nothing if it was cancelled in play.
    pub fn complete(&mut self, services: &Services, observer: &dyn Observer) -> Result<Option<Findings>> {
        self.warnings.iter().for_each(|warning| observer.warned(warning));
        self.play(services, observer)?;
        if services.cancel.is_requested() {
            return Ok(None);
        }
        let findings = self.list_games(services)?;
        if let Some(plan) = findings.follow_up().filter(|_| self.manifest.shard.is_none()) {
            let mut fresh = self.prepare_confirmation(plan, services)?;
            if fresh.experiment.progress().left() > 0 {
                observer.noted("Checking the winner on fresh games.");
            }
            fresh.play(services, observer)?;
        }
        if services.cancel.is_requested() { Ok(None) } else { self.write_findings(findings, services).map(Some) }
    }

    /// Writes the report of the games so far.
    #[cfg(feature = "cli")]
    pub fn report(&self, services: &Services) -> Result<Findings> {
        self.write_findings(self.list_games(services)?, services)
    }

    fn play(&mut self, services: &Services, observer: &dyn Observer) -> Result<()> {
        let (plan, pools) = (self.experiment.plan().clone(), EnginePools::new(&services.cancel));
        let lacks_games = self.experiment.progress().left() > 0;
        let arenas = lacks_games.then(|| Arenas::prepare(&plan, services, &pools, observer)).transpose()?;
        if services.cancel.is_requested() {
            return Ok(());
        }
        self.begin()?;
        arenas.iter().try_for_each(|arenas| runner::play(&mut self.experiment, arenas))?;
        if services.cancel.is_requested() { Ok(()) } else { self.experiment.store_mut().sort() }
    }

    /// Opens the folder for a sweep's fresh games. Those of a former winner are replaced.
    fn prepare_confirmation(&self, plan: &Plan, services: &Services) -> Result<Self> {
        self.check_in_place()?;
        let (path, manifest) = (self.path.join(CONFIRMATION), Manifest::new(plan.clone(), None));
        let outdated = Manifest::read(&path).is_ok_and(|stored| stored.mismatch(&manifest).is_some());
        Self::prepare_for(&path, manifest, outdated, &services.cancel)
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
        if let Some(plan) = findings.follow_up()
            && let Ok(fresh) = Self::open(&self.path.join(CONFIRMATION), &services.cancel)
            && fresh.experiment.progress().left() == 0
            && fresh.manifest.plan.to_table() == plan.to_table()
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
