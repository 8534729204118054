//! Adaptive allocation: chooses the next games of a comparison from those so far. The question that
//! is cheapest to settle comes first, and a settled one gets no more.

use std::sync::Arc;

use super::collector::Collector;
use super::differences::{Difference, Judge};
use super::planner::{Allowance, Planner, Question, Work};
use super::ranking::{FollowUp, ranked_levels, ranked_points};
use super::standards::{Standards, alone};
use crate::lab::plan::cost::Costs;
use crate::lab::plan::{MAX_GAMES, Plan};
use crate::lab::play::Store;
use crate::lab::study::design::Metric;
use crate::support::error::Result;

pub struct Steering {
    collector: Collector,
    last_read: u64,
    /// All that matters, in the fresh games that check a sweep's winners.
    only: Option<FollowUp>,
}

impl Steering {
    /// Nothing for a plan that is no comparison.
    pub fn new(plan: &Arc<Plan>, only: Option<FollowUp>) -> Option<Self> {
        Some(Self { collector: Collector::new(plan, true)?, last_read: 0, only })
    }

    /// `plan`, whose games are in `store`, with more games, and their forecast in seconds of one
    /// core. Nothing once the questions are settled, or no more fits.
    pub fn next(&mut self, plan: &Arc<Plan>, store: &dyn Store, allowance: Allowance) -> Result<Option<(Plan, Work)>> {
        let plan = &Arc::new(Plan::clone(plan).amended(|study| study.is_adaptive = true));
        self.collector.extend(plan);
        store.read_after(self.last_read, &mut |records| self.collector.add(records))?;
        self.last_read = plan.fixtures().last_game();
        let sweep = plan.study.as_ref().and_then(|study| study.sweep.as_ref());
        let ranked = sweep.into_iter().flat_map(|sweep| [sweep.metric, sweep.criterion().0]);
        let metrics: Vec<Metric> =
            Metric::QUESTIONS.into_iter().chain(self.only.as_ref().map(|only| only.metric)).chain(ranked).collect();
        let cells = self.collector.cells(&metrics);
        let judge = Judge { plan, standards: self.collector.standards().later(), cells: &cells };
        let costs = Costs { plan, study: judge.standards.study };
        let planner = Planner { costs, cells: &cells, played: plan.fixtures().matches().collect(), allowance };
        let targets = planner.first_games().unwrap_or_else(|| planner.further_games(self.questions(judge)));
        let (forecast, grown) = (planner.forecast(&targets), Plan::clone(plan).topped_up(targets));
        Ok((self.last_read + 1..=MAX_GAMES).contains(&grown.fixtures().last_game()).then_some((grown, forecast)))
    }

    /// Those that are open, cheapest first.
    fn questions(&self, judge: Judge) -> Vec<Question> {
        let (study, mut open) = (judge.standards.study, Vec::new());
        let mut ask = |variants, level, metric, difference: Option<Difference>| {
            open.extend(difference.and_then(|difference| difference.need).map(|need| Question {
                variants,
                level,
                metric,
                need,
            }));
        };
        if let Some(FollowUp { metric, rivals, .. }) = &self.only {
            for (level, &variants) in rivals.iter().enumerate() {
                ask(variants, level, *metric, judge.between(variants, level, *metric, |_| alone(study, level)));
            }
        } else if let Some(sweep) = &study.sweep {
            // A race: only the points that may still beat the leader go on.
            for level in ranked_levels(study) {
                let (metric, points) =
                    (sweep.criterion().0, ranked_points(judge.plan, sweep, judge.cells, &study.levels[level].name));
                for point in points.iter().skip(1) {
                    let variants = [points[0].index, point.index];
                    let standard = |all: Standards| all.among(points.len() as f64, level);
                    ask(variants, level, metric, judge.between(variants, level, metric, standard));
                }
            }
        } else {
            for (subject, level) in
                (1..=study.subjects).flat_map(|subject| (0..study.levels.len()).map(move |level| (subject, level)))
            {
                Metric::QUESTIONS
                    .into_iter()
                    .for_each(|metric| ask([0, subject], level, metric, judge.difference(subject, level, metric)));
            }
        }
        open.retain(|question| study.levels[question.level].is_asked);
        open.sort_by(|a, b| a.need.seconds.total_cmp(&b.need.seconds));
        open
    }
}
