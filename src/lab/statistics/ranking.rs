//! Ranks the points of a sweep, and sets the winner against its rival on fresh games.

use super::analysis::Analysis;
use crate::game::rules::differences;
use crate::lab::aggregate::{Aggregator, Cells, NO_GAMES};
use crate::lab::plan::{Plan, Stage};
use crate::lab::spec::{Grid, Spec, Task};
use crate::support::stats::Estimate;

/// Figures that differ by less than this are the same but for rounding.
const TIE: f64 = 1e-9;

/// The points of a sweep, as one player finds them.
#[derive(Clone, Debug)]
pub struct Ranking {
    pub grid: Grid,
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
    pub rank: usize,
    pub is_tied: bool,
}

/// The winner and its nearest rival, which is the baseline if there is no other.
#[derive(Clone, Debug)]
pub struct Leaders {
    pub rival: String,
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

/// The players for whom a sweep ranks, strongest first.
pub fn ranked_players(spec: &Spec) -> impl Iterator<Item = usize> {
    spec.by_strength().into_iter().rev().filter(|&player| spec.is_headline(&spec.players[player]))
}

/// The nearest rival, which is the baseline if there is no other point, and the winner.
pub fn leaders(points: &[Point]) -> Option<[usize; 2]> {
    Some([points.get(1).map_or(0, |rival| rival.index), points.first()?.index])
}

/// None, unless the plan is a sweep. `cells` are those of its main stage.
pub(super) fn rankings(plan: &Plan, cells: &Cells, statistics: &Aggregator) -> Vec<Ranking> {
    let Task::Sweep(grid) = &plan.spec.task else { return Vec::new() };
    // An interval for a fixed number of games holds only once they have all been played.
    let is_usable = plan.is_adaptive(Stage::Confirm) || statistics.is_complete(plan, Stage::Confirm);
    let fresh = statistics.cells(plan, Stage::Confirm, &[grid.metric, grid.criterion().0]);
    let fresh = is_usable.then(|| Analysis::new(plan, Stage::Confirm, &fresh));
    ranked_players(&plan.spec).map(|player| Ranking::new(&plan.spec, grid, player, cells, fresh)).collect()
}

/// The points that have a figure at `level`, best first. In a tie, the smaller change comes first.
pub fn ranked_points(spec: &Spec, grid: &Grid, cells: &Cells, level: &str) -> Vec<Point> {
    let (criterion, best) = grid.criterion();
    let point = |(index, place): (usize, &Vec<usize>)| {
        let variant = spec.variants[index].id.clone();
        let cell = cells.get(&variant, level)?;
        let (estimate, games) = (cell.estimate(grid.metric)?, cell.games_behind(grid.metric));
        let changes = differences(&spec.variants[0].rules, &spec.variants[index].rules).len();
        let (place, capped) = (place.clone(), cell.capped());
        let point = Point { variant, index, place, estimate, games, capped, changes, rank: 0, is_tied: false };
        Some(((best.cost(cell.estimate(criterion)?.value) / TIE).round() as i64, point))
    };
    let mut points: Vec<(i64, Point)> = (1..).zip(&grid.points).filter_map(point).collect();
    points.sort_by_key(|(cost, point)| (*cost, point.changes));
    let mut ranked = Vec::new();
    for tie in points.chunk_by(|(a, _), (b, _)| a == b) {
        let (rank, is_tied) = (ranked.len() + 1, tie.len() > 1);
        ranked.extend(tie.iter().map(|(_, point)| Point { rank, is_tied, ..point.clone() }));
    }
    ranked
}

impl Ranking {
    fn new(spec: &Spec, grid: &Grid, player: usize, cells: &Cells, fresh: Option<Analysis>) -> Self {
        let name = &spec.players[player].name;
        let points = ranked_points(spec, grid, cells, name);
        let mut left_out = grid.invalid_points(&spec.variants[1]);
        for variant in
            spec.variants[1..].iter().filter(|variant| points.iter().all(|point| point.variant != variant.id))
        {
            let reason = match cells.get(&variant.id, name) {
                Some(cell) => cell.omitted.get(&grid.metric).copied().unwrap_or("no game of the sweep ended that way"),
                None => NO_GAMES,
            };
            left_out.push((variant.id.clone(), format!("it has no {}, since {reason}", grid.metric)));
        }
        let leaders = leaders(&points).map(|variants| Leaders {
            rival: spec.variants[variants[0]].id.clone(),
            confirmation: fresh.and_then(|fresh| confirmation(fresh, grid, player, variants)),
        });
        Self { grid: grid.clone(), level: name.clone(), points, left_out, leaders }
    }
}

fn confirmation(fresh: Analysis, grid: &Grid, player: usize, leaders: [usize; 2]) -> Option<Confirmation> {
    let (spec, (criterion, best)) = (&fresh.plan.spec, grid.criterion());
    let ([rival, winner], level) = (leaders.map(|variant| spec.variants[variant].id()), &spec.players[player].name);
    let figure = |variant, metric| fresh.cells.estimate(variant, level, metric);
    let (ours, theirs) = (figure(winner, criterion)?.value, figure(rival, criterion)?.value);
    let terms = [(rival, best.slope(theirs)), (winner, -best.slope(ours))];
    let value = best.cost(theirs) - best.cost(ours);
    let lead = Estimate { value, ..fresh.cells.sum(terms, level, criterion)?.estimate };
    Some(Confirmation {
        games: fresh.cells.get(winner, level)?.games_behind(grid.metric),
        winner: figure(winner, grid.metric)?,
        rival: figure(rival, grid.metric)?,
        lead: fresh.alone(player).widen(lead),
    })
}
