//! Ranks the points of a sweep, and checks the winner on fresh games.

use super::StudyFindings;
use super::cells::Cells;
use crate::lab::plan::Plan;
use crate::lab::study::design::{Study, Sweep};
use crate::support::error::Result;
use crate::support::stats::Estimate;

#[derive(Clone, Debug)]
pub struct Ranking {
    pub sweep: Sweep,
    /// The strongest level, at which the points are ranked.
    pub level: u64,
    /// Each point that has the sweep's metric, best first.
    pub points: Vec<Point>,
    pub leaders: Option<Leaders>,
}

#[derive(Clone, Debug)]
pub struct Point {
    pub variant: String,
    /// Its place along every axis.
    pub place: Vec<usize>,
    pub estimate: Estimate,
    pub games: u64,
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

impl Ranking {
    pub(super) fn new(plan: &Plan, study: &Study, sweep: &Sweep, cells: &Cells) -> Result<Self> {
        let level = study.levels.last().copied().unwrap_or_default();
        let point = |(index, place): (usize, &Vec<usize>)| {
            let variant = plan.variants[index].id.clone();
            let cell = cells.get(&variant, level)?;
            let (estimate, games) = (*cell.metrics.get(&sweep.metric)?, cell.games_behind(sweep.metric));
            Some((index, Point { variant, place: place.clone(), estimate, games }))
        };
        let mut points: Vec<(usize, Point)> = (1..).zip(&sweep.points).filter_map(point).collect();
        let cost = |point: &Point| sweep.best.cost(point.estimate.value);
        points.sort_by(|(_, a), (_, b)| cost(a).total_cmp(&cost(b)));
        let rival = points.get(1).map_or(0, |&(index, _)| index);
        let follow_up = points.first().map(|&(winner, _)| plan.confirmation(study, winner, rival)).transpose()?;
        let leaders = follow_up.map(|follow_up| Leaders {
            rival: plan.variants[rival].id.clone(),
            follow_up,
            confirmation: None,
        });
        Ok(Self { sweep: sweep.clone(), level, points: points.into_iter().map(|(_, point)| point).collect(), leaders })
    }

    /// Takes in the findings of the follow-up.
    pub fn confirm(&mut self, fresh: &StudyFindings) {
        let difference = fresh.subjects.first().and_then(|winner| winner.telling(self.sweep.metric));
        let (Some(leaders), Some(difference)) = (&mut self.leaders, difference) else { return };
        let (winner, rival) = (difference.subject, difference.baseline);
        let cost = |estimate: Estimate| Estimate { value: self.sweep.best.cost(estimate.value), ..estimate };
        let lead = Estimate::sum([(1.0, cost(rival)), (-1.0, cost(winner))]);
        leaders.confirmation = Some(Confirmation { games: 2 * leaders.follow_up.length.rounds(), winner, rival, lead });
    }
}
