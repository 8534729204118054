//! All that an experiment has found, as one value keyed by names. Reports render it, and compute nothing.

use std::sync::Arc;

use super::analysis::{League, Outcomes, Pairing, PairingSummary, Summariser, league};
use super::plan::Plan;
use super::play::{Record, Sequential};
use super::study::design::Method;
use super::study::findings::{Collector, FollowUp, StudyFindings};
use crate::game::config::Variant;
use crate::support::error::Result;
use crate::support::services::Services;
use crate::support::stats::sprt::Sprt;

#[derive(Clone, Debug)]
pub struct Findings {
    pub plan: Arc<Plan>,
    pub games: u64,
    /// Why these are fewer games than the whole plan has.
    pub shortfalls: Vec<String>,
    /// What else a reader should know before trusting the figures.
    pub cautions: Vec<String>,
    /// In the plan's order.
    pub variants: Vec<VariantFindings>,
    pub test: Option<TestFindings>,
    pub study: Option<StudyFindings>,
}

#[derive(Clone, Debug)]
pub struct VariantFindings {
    pub variant: Variant,
    pub outcomes: Outcomes,
    pub league: League,
    /// Those that have games.
    pub pairings: Vec<Pairing>,
}

/// Where a sequential test stands.
#[derive(Clone, Debug)]
pub struct TestFindings {
    pub sprt: Sprt,
    pub pairs: u64,
    /// Distinct pairs, by the half points that the first agent scored.
    pub pentanomial: [u64; 5],
    pub llr: f64,
    pub bounds: [f64; 2],
    /// The hypothesis, 0 or 1, that has been accepted.
    pub accepted: Option<usize>,
}

impl Findings {
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.shortfalls.iter().chain(&self.cautions)
    }

    pub fn follow_up(&self) -> Option<&FollowUp> {
        self.study.as_ref()?.follow_up.as_ref()
    }

    /// Takes in the findings of [`Self::follow_up`].
    pub fn confirm(&mut self, fresh: &Self) {
        if let (Some(study), Some(checked)) = (&mut self.study, &fresh.study) {
            study.rankings.iter_mut().for_each(|ranking| ranking.confirm(&fresh.plan, &checked.cells));
        }
    }
}

/// Folds the records of a plan, in order, into its findings.
pub struct Analyst<'a> {
    plan: &'a Arc<Plan>,
    summariser: Summariser<'a>,
    collector: Option<Collector>,
}

impl<'a> Analyst<'a> {
    pub fn new(plan: &'a Arc<Plan>) -> Self {
        Self { plan, summariser: Summariser::new(plan), collector: Collector::new(plan, true) }
    }

    /// For the same figures and verdicts, without the slow examinations that only a full report shows.
    pub fn brief(plan: &'a Arc<Plan>) -> Self {
        Self { plan, summariser: Summariser::new(plan), collector: Collector::new(plan, false) }
    }

    pub fn add(&mut self, records: &[Record]) -> Result<()> {
        self.summariser.add(records)?;
        self.collector.iter_mut().try_for_each(|collector| collector.add(records))
    }

    pub fn finish(self, test: Option<&Sequential>, shortfalls: Vec<String>, services: &Services) -> Result<Findings> {
        let (plan, summary) = (self.plan, self.summariser.finish());
        let variant = |(index, variant): (usize, &Variant)| {
            let is_played = |pairing: &&PairingSummary| pairing.matchup.variant == index && pairing.tally.games() > 0;
            let pairings: Vec<&PairingSummary> = summary.pairings.iter().filter(is_played).collect();
            VariantFindings {
                variant: variant.clone(),
                outcomes: summary.variants[index].outcomes(),
                league: league(plan, &pairings),
                pairings: pairings.iter().map(|pairing| pairing.findings(plan)).collect(),
            }
        };
        let test = test.map(|test| TestFindings {
            sprt: test.sprt,
            pairs: test.pairs,
            pentanomial: test.counts.map(|count| count as u64),
            llr: test.llr,
            bounds: test.sprt.bounds(),
            accepted: test.verdict(),
        });
        let has_one_training =
            plan.study.as_ref().is_some_and(|study| study.method == Method::EvenOpenings && !study.weights.is_empty());
        let luck = has_one_training.then(|| {
            "Each rule set was trained only once, and these intervals leave out the luck of that, so do not trust their verdicts. \
             The same command with a new --out counts it.".to_owned()
        });
        Ok(Findings {
            plan: plan.clone(),
            games: summary.games(),
            shortfalls,
            cautions: luck.into_iter().chain(summary.warnings(plan)).collect(),
            variants: plan.variants.iter().enumerate().map(variant).collect(),
            test,
            study: self.collector.map(|collector| collector.finish(services)).transpose()?,
        })
    }
}
