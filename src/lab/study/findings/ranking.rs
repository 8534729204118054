//! Ranks the points of a sweep, and checks the winner on fresh games.

use super::cells::{Cells, NO_GAMES};
use super::standards::alone;
use crate::game::rules::differences;
use crate::lab::plan::Plan;
use crate::lab::study::design::{Metric, Study, Sweep};
use crate::support::stats::Estimate;

/// Figures that differ by less than this are the same but for rounding.
const TIE: f64 = 1e-9;

/// The points of a sweep, as one player finds them.
#[derive(Clone, Debug)]
pub struct Ranking {
    pub sweep: Sweep,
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
    /// How many switches it changes, from the baseline.
    pub changes: usize,
    /// From 1. Points with exactly the same figure share it.
    pub standing: usize,
    pub is_tied: bool,
}

/// The winner and its nearest rival, which is the baseline if there is no other.
#[derive(Clone, Debug)]
pub struct Leaders {
    pub rival: String,
    /// The rival and the winner, by their indices among the plan's variants.
    pub variants: [usize; 2],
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

/// The fresh games that would check the winners of a sweep.
#[derive(Clone, Debug)]
pub struct FollowUp {
    pub plan: Plan,
    pub metric: Metric,
    /// For each level of that plan, the two of its variants that are set against each other.
    pub rivals: Vec<[usize; 2]>,
}

/// The indices of the levels at which a sweep ranks, strongest first.
pub fn ranked_levels(study: &Study) -> Vec<usize> {
    study.by_strength().into_iter().rev().filter(|&level| study.is_headline(level)).collect()
}

pub fn follow_up(plan: &Plan, study: &Study, rankings: &[Ranking]) -> Option<FollowUp> {
    let leaders = |ranking: &Ranking| Some((study.level_named(&ranking.level)?, ranking.leaders.as_ref()?.variants));
    let mut leaders: Vec<(usize, [usize; 2])> = rankings.iter().filter_map(leaders).collect();
    leaders.sort_by_key(|&(level, _)| (study.levels[level].nodes.is_none(), level));
    let metric = rankings.first().filter(|_| !leaders.is_empty())?.sweep.criterion().0;
    let (plan, rivals) = plan.confirmation(study, &leaders);
    Some(FollowUp { plan, metric, rivals })
}

/// The points that have a figure at `level`, best first. In a tie, the smaller change comes first.
pub fn ranked_points(plan: &Plan, sweep: &Sweep, cells: &Cells, level: &str) -> Vec<Point> {
    let (criterion, best) = sweep.criterion();
    let point = |(index, place): (usize, &Vec<usize>)| {
        let variant = plan.variants[index].id.clone();
        let cell = cells.get(&variant, level)?;
        let (estimate, games) = (cell.estimate(sweep.metric)?, cell.games_behind(sweep.metric));
        let changes = differences(&plan.variants[0].rules, &plan.variants[index].rules).len();
        let (place, capped) = (place.clone(), cell.capped());
        let point = Point { variant, index, place, estimate, games, capped, changes, standing: 0, is_tied: false };
        Some(((best.cost(cell.estimate(criterion)?.value) / TIE).round() as i64, point))
    };
    let mut points: Vec<(i64, Point)> = (1..).zip(&sweep.points).filter_map(point).collect();
    points.sort_by_key(|(cost, point)| (*cost, point.changes));
    let mut ranked = Vec::new();
    for tie in points.chunk_by(|(a, _), (b, _)| a == b) {
        let (standing, is_tied) = (ranked.len() + 1, tie.len() > 1);
        ranked.extend(tie.iter().map(|(_, point)| Point { standing, is_tied, ..point.clone() }));
    }
    ranked
}

impl Ranking {
    pub(super) fn new(plan: &Plan, study: &Study, sweep: &Sweep, cells: &Cells, level: usize) -> Self {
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
            variants: [rival, winner.index],
            confirmation: None,
        });
        Self { sweep: sweep.clone(), level: name.clone(), points, left_out, leaders }
    }

    /// Takes in the findings of the follow-up, which had this `plan` in the end.
    pub fn confirm(&mut self, plan: &Plan, fresh: &Cells) {
        let confirmation = self.confirmation(plan, fresh);
        self.leaders.iter_mut().for_each(|leaders| leaders.confirmation = confirmation);
    }

    fn confirmation(&self, plan: &Plan, fresh: &Cells) -> Option<Confirmation> {
        let (winner, rival) = (self.points.first()?.variant.as_str(), self.leaders.as_ref()?.rival.as_str());
        let ((criterion, best), study) = (self.sweep.criterion(), plan.study.as_ref()?);
        let figure = |variant, metric| fresh.estimate(variant, &self.level, metric);
        let (ours, theirs) = (figure(winner, criterion)?.value, figure(rival, criterion)?.value);
        let terms = [(rival, best.slope(theirs)), (winner, -best.slope(ours))];
        let value = best.cost(theirs) - best.cost(ours);
        let lead = Estimate { value, ..fresh.sum(terms, &self.level, criterion)?.estimate };
        Some(Confirmation {
            games: fresh.get(winner, &self.level)?.games_behind(self.sweep.metric),
            winner: figure(winner, self.sweep.metric)?,
            rival: figure(rival, self.sweep.metric)?,
            lead: alone(study, study.level_named(&self.level)?).widen(lead),
        })
    }
}
