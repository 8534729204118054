//! Ranks the points of a sweep, and checks the winner on fresh games.

use super::StudyFindings;
use super::cells::{Cells, NO_GAMES};
use super::standards::alone;
use crate::lab::plan::Plan;
use crate::lab::study::design::{Study, Sweep};
use crate::support::stats::Estimate;

#[derive(Clone, Debug)]
pub struct Ranking {
    pub sweep: Sweep,
    /// The strongest level, at which the points are ranked.
    pub level: String,
    /// Each point that has the sweep's metric, best first.
    pub points: Vec<Point>,
    /// Every other point of the grid, with the reason.
    pub left_out: Vec<(String, String)>,
    pub leaders: Option<Leaders>,
}

#[derive(Clone, Debug)]
pub struct Point {
    pub variant: String,
    /// Its index among the plan's variants.
    pub index: usize,
    /// Its place along every axis.
    pub place: Vec<usize>,
    pub estimate: Estimate,
    pub games: u64,
    /// The share of its games that never ended.
    pub capped: f64,
}

/// The winner and its nearest rival, which is the baseline if there is no other.
#[derive(Clone, Debug)]
pub struct Leaders {
    pub rival: String,
    /// The fresh games between them.
    pub follow_up: Plan,
    pub confirmation: Option<Confirmation>,
}

/// The two, measured again.
#[derive(Clone, Copy, Debug)]
pub struct Confirmation {
    pub games: u64,
    pub winner: Estimate,
    pub rival: Estimate,
    /// How much better the winner did.
    pub lead: Estimate,
}

/// The index of the level at which a sweep ranks.
pub fn ranked_level(study: &Study) -> usize {
    study.by_strength().last().copied().unwrap_or_default()
}

/// The points that have a figure at `level`, best first.
pub fn ranked_points(plan: &Plan, sweep: &Sweep, cells: &Cells, level: &str) -> Vec<Point> {
    let (criterion, best) = sweep.criterion();
    let point = |(index, place): (usize, &Vec<usize>)| {
        let variant = plan.variants[index].id.clone();
        let cell = cells.get(&variant, level)?;
        let (estimate, games) = (cell.estimate(sweep.metric)?, cell.games_behind(sweep.metric));
        let point = Point { variant, index, place: place.clone(), estimate, games, capped: cell.capped() };
        Some((best.cost(cell.estimate(criterion)?.value), point))
    };
    let mut points: Vec<(f64, Point)> = (1..).zip(&sweep.points).filter_map(point).collect();
    points.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    points.into_iter().map(|(_, point)| point).collect()
}

impl Ranking {
    pub(super) fn new(plan: &Plan, study: &Study, sweep: &Sweep, cells: &Cells) -> Self {
        let level = ranked_level(study);
        let name = &study.levels[level].name;
        let points = ranked_points(plan, sweep, cells, name);
        let mut left_out = sweep.invalid_points(&plan.variants[1]);
        for variant in
            plan.variants[1..].iter().filter(|variant| points.iter().all(|point| point.variant != variant.id))
        {
            let reason = match cells.get(&variant.id, name) {
                Some(cell) => cell.omitted.get(&sweep.metric).copied().unwrap_or("no game of the sweep ended that way"),
                None => NO_GAMES,
            };
            left_out.push((variant.id.clone(), format!("it has no {}, since {reason}", sweep.metric)));
        }
        let rival = points.get(1).map_or(0, |point| point.index);
        let leaders = points.first().map(|winner| Leaders {
            rival: plan.variants[rival].id.clone(),
            follow_up: plan.confirmation(study, level, [winner.index, rival]),
            confirmation: None,
        });
        Self { sweep: sweep.clone(), level: name.clone(), points, left_out, leaders }
    }

    /// Takes in the findings of the follow-up, which had this `plan` in the end.
    pub fn confirm(&mut self, plan: &Plan, fresh: &StudyFindings) {
        let confirmation = self.confirmation(plan, fresh);
        self.leaders.iter_mut().for_each(|leaders| leaders.confirmation = confirmation);
    }

    fn confirmation(&self, plan: &Plan, fresh: &StudyFindings) -> Option<Confirmation> {
        let (winner, (criterion, best)) = (fresh.subjects.first()?, self.sweep.criterion());
        let (shown, judged) =
            (winner.difference(&self.level, self.sweep.metric)?, winner.difference(&self.level, criterion)?);
        let slope = |estimate: Estimate| best.slope(estimate.value);
        let terms = [(fresh.baseline.id(), slope(judged.baseline)), (winner.id(), -slope(judged.subject))];
        let value = best.cost(judged.baseline.value) - best.cost(judged.subject.value);
        let lead = Estimate { value, ..fresh.cells.sum(terms, &self.level, criterion)?.estimate };
        Some(Confirmation {
            games: fresh.cells.get(winner.id(), &self.level)?.games_behind(self.sweep.metric),
            winner: shown.subject,
            rival: shown.baseline,
            lead: alone(plan.study.as_ref()?, 0).widen(lead),
        })
    }
}
