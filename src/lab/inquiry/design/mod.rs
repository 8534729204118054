//! Searches the switches around a game for the smallest change that meets a user's goals.
//!
//! Single changes race first, and then the best of them are combined. A cheaper player stands in where
//! the chosen one is dear, and the chosen one then decides among a few. Fresh games confirm the best.

mod brief;
mod candidate;
mod confirmation;
mod evidence;
mod findings;
mod flaw;
mod heat;
mod race;
mod standing;
mod steps;
mod want;

pub use brief::Brief;
pub use candidate::Candidate;
pub use findings::{DesignFindings, Recommendation};
pub use flaw::Flaw;
pub use heat::Kind;
pub use standing::Standing;
pub use want::{Meets, Relation, Want};

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Inquiry, Stage, USUAL_RATES, USUAL_SECONDS};
use crate::lab::plan::{Plan, cost};
use crate::lab::play::{Record, Store};
use crate::lab::study::design::{Level, Purpose};
use crate::lab::study::findings::{Allowance, Work};
use crate::support::error::{Error, Result};
use heat::Heat;

/// The size of a change is measured on so many games of the unchanged rules.
const SAMPLE_GAMES: usize = 200;
/// A design with a player that trains usually needs so many trainings, with their games.
const USUAL_TRAININGS: f64 = 24.0;

pub struct Design {
    brief: Brief,
    heats: Vec<Heat>,
    /// All that any heat has, by id.
    candidates: BTreeMap<String, Candidate>,
    sample: Vec<Record<'static>>,
}

impl Design {
    /// Refuses a brief that leaves nothing to try.
    pub fn new(brief: Brief) -> Result<Self> {
        brief.player.agent.check(&brief.base.rules)?;
        let design = Self::stored(brief);
        design.first_stage(Allowance { step: 0.0, left: USUAL_SECONDS, rates: USUAL_RATES }).map(|_| design)
    }

    /// For reading stored games, which needs none of the player's files.
    pub fn stored(brief: Brief) -> Self {
        let unchanged = Candidate::unchanged(&brief);
        let candidates = [(unchanged.id().to_owned(), unchanged)].into();
        Self { brief, heats: Vec::new(), candidates, sample: Vec::new() }
    }

    /// Keeps the first games of the unchanged rules.
    fn take_sample(&mut self, plan: &Plan, store: &dyn Store) -> Result<()> {
        let fixtures = plan.fixtures();
        let is_sample = |record: &&Record| {
            let role = fixtures.matchups[fixtures.unit_of(record.game).matchup].role;
            role.is_some_and(|of| (of.variant, of.level, of.purpose) == (0, 0, Purpose::Whole))
        };
        let first_batch =
            plan.study.iter().flat_map(|study| study.batches.first()).map(|(_, pairs)| 2 * pairs).sum::<u64>();
        store.read(&mut |records| {
            let first = records.iter().filter(|record| record.game <= first_batch).filter(is_sample);
            self.sample.extend(first.take(SAMPLE_GAMES.saturating_sub(self.sample.len())).map(Record::to_static));
            Ok(())
        })
    }

    /// Learns the candidates of `plan` that are new.
    fn meet(&mut self, plan: &Plan) -> Result<()> {
        let strangers = plan.variants[1..].iter().filter(|variant| !self.candidates.contains_key(&variant.id));
        let known = |id: &str| {
            Candidate::named(&self.brief, id).ok_or_else(|| {
                Error::input(format!("the stored candidate `{id}` is not one of this design"))
                    .help("start again with --force")
            })
        };
        let mut new: Vec<Candidate> = strangers.map(|variant| known(&variant.id)).collect::<Result<_>>()?;
        candidate::measure(&self.brief.base, &self.sample, &mut new)?;
        self.candidates.extend(new.into_iter().map(|candidate| (candidate.id().to_owned(), candidate)));
        Ok(())
    }
}

impl Inquiry for Design {
    fn brief(&self) -> toml::Table {
        self.brief.to_table()
    }

    fn revived(&self, stored: Plan) -> Plan {
        let player = &self.brief.player;
        Plan { skips_unplayable: true, ..stored }.amended(|study| {
            for level in study.levels.iter_mut().filter(|level| level.name == player.name) {
                *level = Level { strides: level.strides, ..player.clone() };
            }
        })
    }

    fn take(&mut self, stage: &str, plan: &Arc<Plan>, store: &dyn Store) -> Result<()> {
        if self.heats.is_empty() {
            self.take_sample(plan, store)?;
        }
        if self.heats.last().is_none_or(|heat| heat.name != stage) {
            self.meet(plan)?;
            self.heats.push(Heat::new(stage.to_owned(), plan)?);
        }
        self.heats.last_mut().map_or(Ok(()), |heat| heat.take(&self.brief, plan, store))
    }

    fn next(&self, allowance: Allowance) -> Result<Option<Stage>> {
        match self.heats.last() {
            None => self.first_stage(allowance).map(Some),
            Some(_) if self.unchanged_failure().is_some() => Ok(None),
            Some(last) => self.stage_after(last, allowance),
        }
    }

    fn spent(&self) -> Work {
        self.heats.iter().map(Heat::spent).sum()
    }

    fn usual_seconds(&self) -> f64 {
        let training = cost::training(&self.brief.player.agent, &self.brief.base) * USUAL_RATES.training;
        USUAL_SECONDS.max(USUAL_TRAININGS * training)
    }
}
