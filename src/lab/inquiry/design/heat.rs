//! One stage of a design: a comparison whose games are added batch by batch, and its figures so far.

use std::sync::Arc;

use super::brief::Brief;
use crate::game::config::Variant;
use crate::lab::inquiry::{Stage, USUAL_RATES};
use crate::lab::plan::cost::Costs;
use crate::lab::plan::{Length, Plan};
use crate::lab::play::Store;
use crate::lab::study::design::{Level, Match, Metric, Purpose, Study};
use crate::lab::study::findings::{Allowance, Cell, Cells, Collector, Planner, Targets, Work};
use crate::support::error::{Error, Result};
use crate::support::text::named_enum;

named_enum! {
    /// What a stage is for. Its name is this and a number.
    pub enum Kind {
        /// Weeds out the candidates with that many changes.
        Screen = "screen",
        /// The chosen players try what cheaper ones liked.
        Decide = "decide",
        /// Fresh games, on which the verdicts rest.
        Confirm = "confirm",
    }
}

pub struct Heat {
    pub name: String,
    pub plan: Arc<Plan>,
    pub study: Study,
    collector: Collector,
    last_read: u64,
    pub cells: Cells,
    /// The pairs that the plan gives each match.
    pub planned: Targets,
    pub games: u64,
}

impl Heat {
    /// With no games yet. The first of `variants` is the unchanged game.
    pub fn open(name: String, brief: &Brief, variants: Vec<Variant>, levels: Vec<Level>, seed: u64) -> Result<Self> {
        let study = Study { pace: brief.pace, is_adaptive: true, ..Study::new(&[], levels, variants.len() - 1)? };
        let title = format!("Designing from {}: {name}", brief.base.id);
        let plan = Plan::comparison(title, variants, study, Length::Pairs(1), seed).open_ended();
        Self::new(name, &Arc::new(Plan { skips_unplayable: true, ..plan }))
    }

    pub fn new(name: String, plan: &Arc<Plan>) -> Result<Self> {
        let (Some(study), Some(collector)) = (plan.study.clone(), Collector::new(plan, false)) else {
            return Err(
                Error::input(format!("the stage {name} is not part of a design")).help("start again with --force")
            );
        };
        let (cells, planned) = Default::default();
        Ok(Self { name, plan: plan.clone(), study, collector, last_read: 0, cells, planned, games: 0 })
    }

    pub fn is(&self, kind: Kind) -> bool {
        self.name.starts_with(&kind.to_string())
    }

    /// Reads the games that `plan` has gained.
    pub fn take(&mut self, brief: &Brief, plan: &Arc<Plan>, store: &dyn Store) -> Result<()> {
        const ALWAYS: [Metric; 5] =
            [Metric::DrawRate, Metric::FirstScore, Metric::Plies, Metric::Skill, Metric::PlyCapRate];
        self.collector.extend(plan);
        store.read_after(self.last_read, &mut |records| self.collector.add(records))?;
        let (fixtures, wanted) = (plan.fixtures(), brief.wants.iter().map(|want| want.metric));
        self.cells = self.collector.all_cells(&ALWAYS.into_iter().chain(wanted).collect::<Vec<_>>());
        (self.last_read, self.planned, self.games) =
            (fixtures.last_game(), fixtures.matches().collect(), store.games());
        (self.plan, self.study) = (plan.clone(), plan.study.clone().unwrap_or_default());
        Ok(())
    }

    /// Whether it has every game of its plan.
    pub fn is_whole(&self) -> bool {
        self.games == self.last_read
    }

    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.plan.variants.iter().position(|variant| variant.id == id)
    }

    pub fn cell(&self, variant: usize, level: usize) -> Option<&Cell> {
        self.cells.get(&self.plan.variants[variant].id, &self.study.levels[level].name)
    }

    /// The pairs of self-play that the first training of a variant has.
    pub fn pairs(&self, variant: usize, level: usize) -> u64 {
        self.planned.get(&Match { variant, level, purpose: Purpose::Whole, replicate: 0 }).copied().unwrap_or(0)
    }

    /// For each of so many `trainings`, pairs of self-play and pairs that measure skill.
    pub fn targets(&self, variant: usize, level: usize, trainings: u32, [whole, skill]: [u64; 2]) -> Targets {
        let skill = if self.study.measures_skill(level) { skill } else { 0 };
        let matches = (0..trainings).flat_map(|replicate| {
            [(Purpose::Whole, whole), (Purpose::Skill, skill)]
                .map(|(purpose, pairs)| (Match { variant, level, purpose, replicate }, pairs))
        });
        matches.filter(|&(_, pairs)| pairs > 0).collect()
    }

    pub fn costs(&self) -> Costs<'_> {
        Costs { plan: &self.plan, study: &self.study }
    }

    fn forecast(&self, played: Targets, targets: &Targets) -> Work {
        let allowance = Allowance { step: 0.0, left: 0.0, rates: USUAL_RATES };
        Planner { costs: self.costs(), cells: &self.cells, played, allowance }.forecast(targets)
    }

    pub fn spent(&self) -> Work {
        self.forecast(Targets::new(), &self.planned)
    }

    /// On the clock, to reach `targets`.
    pub fn seconds(&self, targets: &Targets, allowance: Allowance) -> f64 {
        self.forecast(self.planned.clone(), targets).at(allowance.rates)
    }

    pub fn grown(&self, targets: Targets, purpose: String) -> Stage {
        let forecast = self.forecast(self.planned.clone(), &targets);
        // If the time runs out, every rule set should have had its first trainings.
        let mut batches: Vec<(Match, u64)> = targets.into_iter().collect();
        batches.sort_by_key(|(of, _)| of.replicate);
        Stage { name: self.name.clone(), purpose, plan: Plan::clone(&self.plan).topped_up(batches), forecast }
    }
}
