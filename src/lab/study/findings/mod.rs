//! The findings of a comparison or a sweep, keyed by variants' ids, levels, metrics and switches' keys.

mod activity;
mod attribution;
mod cells;
mod collector;
mod differences;
mod endings;
mod ranking;

pub use attribution::Split;
pub use collector::Collector;
pub use differences::Difference;
pub use endings::ExactEndings;
pub use ranking::{Confirmation, Point, Ranking};

use super::design::{Metric, Study};
use crate::game::config::Variant;
use crate::game::rules;
use crate::lab::plan::Plan;
use crate::support::error::Result;
use crate::support::services::Services;
use crate::support::text::Named;
use activity::Activity;
use cells::Cells;
use differences::Reversal;

#[derive(Clone, Debug)]
pub struct StudyFindings {
    pub baseline: Variant,
    pub subjects: Vec<Subject>,
    /// Weakest first.
    pub levels: Vec<u64>,
    pub is_trained: bool,
    pub cells: Cells,
    pub activity: Vec<Activity>,
    pub ranking: Option<Ranking>,
    pub endings: Option<ExactEndings>,
}

/// One rule set against the baseline.
#[derive(Clone, Debug)]
pub struct Subject {
    pub variant: Variant,
    pub changes: Vec<rules::Difference>,
    /// By level, then metric.
    pub differences: Vec<Difference>,
    pub reversals: Vec<Reversal>,
    pub split: Option<Split>,
}

impl StudyFindings {
    fn new(plan: &Plan, study: &Study, cells: Cells, activity: Vec<Activity>, services: &Services) -> Result<Self> {
        let (baseline, compared) = (&plan.variants[0], &plan.variants[..=study.subjects]);
        let ids: Vec<&str> = compared[1..].iter().map(Variant::id).collect();
        let differences = differences::differences(&cells, &baseline.id, &ids);
        let mut splits = attribution::split(plan, study, &cells, &differences).into_iter();
        let subject = |(variant, differences): (&Variant, Vec<Difference>)| Subject {
            variant: variant.clone(),
            changes: rules::differences(&baseline.rules, &variant.rules),
            reversals: Metric::ALL.iter().filter_map(|&metric| differences::reversal(&differences, metric)).collect(),
            differences,
            split: splits.next(),
        };
        Ok(Self {
            baseline: baseline.clone(),
            subjects: compared[1..].iter().zip(differences).map(subject).collect(),
            levels: study.levels.clone(),
            is_trained: !study.weights.is_empty(),
            ranking: study.sweep.as_ref().map(|sweep| Ranking::new(plan, study, sweep, &cells)).transpose()?,
            endings: (study.endgames > 0)
                .then(|| ExactEndings::solve(compared, study.endgames, services))
                .transpose()?,
            cells,
            activity,
        })
    }

    /// The baseline, then the subjects.
    pub fn compared(&self) -> impl Iterator<Item = &Variant> + Clone {
        [&self.baseline].into_iter().chain(self.subjects.iter().map(|subject| &subject.variant))
    }
}

impl Subject {
    pub fn id(&self) -> &str {
        &self.variant.id
    }

    /// The differences in one metric, weakest level first.
    pub fn across_levels(&self, metric: Metric) -> Vec<&Difference> {
        self.differences.iter().filter(|difference| difference.metric == metric).collect()
    }

    /// The level to quote for a metric: the strongest that shows a difference, or else the strongest.
    pub fn telling(&self, metric: Metric) -> Option<&Difference> {
        let levels = self.across_levels(metric);
        levels.iter().rfind(|difference| difference.is_sure()).or(levels.last()).copied()
    }
}
