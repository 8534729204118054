//! Plays what a folder lacks, and writes its report.

use std::time::Duration;

use super::Folder;
use super::manifest::Manifest;
use super::outputs::{self, CONFIRMATION};
use crate::host::engines::EnginePools;
use crate::host::outputs::Outputs;
use crate::host::runner;
use crate::lab::findings::Findings;
use crate::lab::plan::Plan;
use crate::lab::play::{Arenas, Store};
use crate::lab::study::findings::FollowUp;
use crate::players::agents::AGENTS_VERSION;
use crate::report::{self, GameLists};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

/// Which games a folder is played for.
#[derive(Clone, Copy)]
pub enum Stage<'a> {
    Main,
    Confirmation(&'a FollowUp),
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
        let play_and_sort = |folder: &mut Self, stage: Stage| {
            play(folder, stage)?;
            // A folder whose time ran out before any work began is as it was.
            let is_played = !services.cancel.is_requested() && folder.pending.is_none();
            is_played.then(|| folder.experiment.store_mut().sort()).transpose().map(|sorted| sorted.is_some())
        };
        if !play_and_sort(self, Stage::Main)? {
            return Ok(None);
        }
        let mut outputs = outputs::report_in(&self.path);
        let findings = self.list_games(&mut outputs, services, observer)?;
        let can_play = self.manifest.shard.is_none() && self.manifest.agents_version == AGENTS_VERSION;
        if let Some(follow_up) = findings.follow_up().filter(|_| can_play) {
            let mut fresh = self.prepare_confirmation(&follow_up.plan, services)?;
            if fresh.experiment.store().games() == 0 {
                observer.noted("Checking the winner on fresh games.");
            }
            play_and_sort(&mut fresh, Stage::Confirmation(follow_up))?;
        }
        if services.cancel.is_requested() {
            Ok(None)
        } else {
            self.write_findings(findings, outputs, services, observer).map(Some)
        }
    }

    /// Writes the report of the games so far.
    pub fn report(&self, services: &Services, observer: &dyn Observer) -> Result<Findings> {
        let mut outputs = outputs::report_in(&self.path);
        let findings = self.list_games(&mut outputs, services, observer)?;
        self.write_findings(findings, outputs, services, observer)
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
    fn list_games(&self, outputs: &mut Outputs, services: &Services, observer: &dyn Observer) -> Result<Findings> {
        self.check_in_place()?;
        let mut csv = outputs.draft("games.csv")?;
        let mut pdn = outputs.draft("games.pdn")?;
        csv.append(&report::games_header()?)?;
        let lists = GameLists::new(self.experiment.plan());
        let findings = self.experiment.findings_with(services, |records| {
            lists
                .render(records)?
                .iter()
                .try_for_each(|part| csv.append(&part.csv).and_then(|()| pdn.append(&part.pdn)))
        })?;
        outputs.commit("games.csv", csv, observer)?;
        outputs.commit("games.pdn", pdn, observer).map(|()| findings)
    }

    fn write_findings(
        &self,
        mut findings: Findings,
        mut outputs: Outputs,
        services: &Services,
        observer: &dyn Observer,
    ) -> Result<Findings> {
        if findings.follow_up().is_some()
            && let Ok(fresh) = Self::open(&self.path.join(CONFIRMATION), &services.cancel)
            && (fresh.experiment.progress().left() == 0
                || fresh.manifest.plan.study.as_ref().is_some_and(|study| study.is_adaptive))
        {
            findings.confirm(&fresh.experiment.findings(services)?);
        }
        for file in report::files(&findings)? {
            self.check_in_place()?;
            outputs.write(&file, observer)?;
        }
        outputs.finish().map(|()| findings)
    }
}

/// Whether `stored` has fresh games for the same two rule sets as `plan`, and no more than it asks for.
fn confirms(stored: &Manifest, plan: &Plan) -> bool {
    stored.mismatch(&Manifest::new(plan.clone(), None)).is_none() && stored.plan.length.rounds() <= plan.length.rounds()
}
