//! Ranks the points of a sweep, and sets the winner against its rival on fresh games.

use itertools::Itertools;

use super::analysis::Analysis;
use crate::game::rules::differences;
use crate::lab::aggregate::{Aggregator, Cells, NO_GAMES};
use crate::lab::plan::Stage;
use crate::lab::spec::{Grid, Spec, Task};
use crate::support::stats::Estimate;
use crate::support::stats::verdict::{Judgement, judge};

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
    /// One for each switch that was varied, largest first.
    pub effects: Vec<MainEffect>,
}

/// What one switch of a sweep does to its metric.
#[derive(Clone, Debug)]
pub struct MainEffect {
    pub axis: usize,
    /// The ids of a point with the worse value of the switch, and of one with the better.
    pub points: [String; 2],
    pub judgement: Judgement,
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

/// None, unless the plan is a sweep. `main` is of its main stage.
pub(super) fn rankings(main: Analysis, statistics: &Aggregator) -> Vec<Ranking> {
    let plan = main.plan;
    let Task::Sweep(grid) = &plan.spec.task else { return Vec::new() };
    let fresh = statistics.observed_cells(plan, Stage::Confirm, &[grid.metric, grid.criterion().0]);
    let ranking = |player: usize| {
        // An interval for a fixed number of games holds only once they have all been played.
        let is_usable =
            plan.is_adaptive(Stage::Confirm, player) || statistics.is_complete(plan, Stage::Confirm, player);
        Ranking::new(main, grid, player, is_usable.then(|| Analysis::new(plan, Stage::Confirm, &fresh)))
    };
    let has_games = |&player: &usize| plan.sizings_of(Stage::Main, player).next().is_some();
    ranked_players(&plan.spec).filter(has_games).map(ranking).collect()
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
    fn new(main: Analysis, grid: &Grid, player: usize, fresh: Option<Analysis>) -> Self {
        let (spec, cells) = (&main.plan.spec, main.cells);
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
        let mut effects: Vec<MainEffect> =
            (0..grid.axes.len()).filter_map(|axis| main_effect(main, grid, player, &points, axis)).collect();
        effects.sort_by(|a, b| b.judgement.joint.value.abs().total_cmp(&a.judgement.joint.value.abs()));
        Self { grid: grid.clone(), level: name.clone(), points, left_out, leaders, effects }
    }
}

/// The largest change that moving along `axis` makes, as a mean over the settings of the other axes.
fn main_effect(main: Analysis, grid: &Grid, player: usize, points: &[Point], axis: usize) -> Option<MainEffect> {
    let spec = &main.plan.spec;
    let between = |[from, to]: [usize; 2]| -> Vec<[&Point; 2]> {
        let partner = |point: &Point| {
            let place = [&point.place[..axis], &[to], &point.place[axis + 1..]].concat();
            points.iter().find(|other| other.place == place)
        };
        let starts = points.iter().filter(|point| point.place[axis] == from);
        starts.filter_map(|point| Some([point, partner(point)?])).collect()
    };
    let gain = |pairs: &Vec<[&Point; 2]>| {
        let gains =
            pairs.iter().map(|[from, to]| grid.best.cost(from.estimate.value) - grid.best.cost(to.estimate.value));
        gains.sum::<f64>() / pairs.len() as f64
    };
    // The winner's value comes first, and is set against each of the others.
    let values: Vec<usize> = points.iter().map(|point| point.place[axis]).unique().collect();
    let steps = values[1.min(values.len())..].iter().flat_map(|&other| [[other, values[0]], [values[0], other]]);
    let pairs = steps.map(between).filter(|pairs| !pairs.is_empty()).max_by(|a, b| gain(a).total_cmp(&gain(b)))?;
    let weight = 1.0 / pairs.len() as f64;
    let terms = pairs.iter().flat_map(|[from, to]| [(&*from.variant, -weight), (&*to.variant, weight)]);
    let change = main.cells.sum(terms, &spec.players[player].name, grid.metric)?.estimate;
    let family: usize = grid.axes.iter().map(|(_, values)| values.len() * (values.len() - 1) / 2).sum();
    let margin = grid.metric.margin(pairs[0][0].estimate.value);
    let judgement = judge(change, margin, main.among(family as f64, player));
    Some(MainEffect { axis, points: pairs[0].map(|point| point.variant.clone()), judgement })
}

fn confirmation(fresh: Analysis, grid: &Grid, player: usize, leaders: [usize; 2]) -> Option<Confirmation> {
    let (spec, (criterion, best)) = (&fresh.plan.spec, grid.criterion());
    let ([rival, winner], level) = (leaders.map(|variant| spec.variants[variant].id()), &spec.players[player].name);
    let figure = |variant, metric| fresh.cells.estimate(variant, level, metric);
    let (ours, theirs) = (figure(winner, criterion)?.value, figure(rival, criterion)?.value);
    let terms = [(rival, best.slope(theirs)), (winner, -best.slope(ours))];
    let value = best.cost(theirs) - best.cost(ours);
    let lead = Estimate { value, ..fresh.cells.sum(terms, level, criterion)?.estimate };
    let [lowest, highest] = spec.range(criterion, leaders[1]);
    Some(Confirmation {
        games: fresh.cells.get(winner, level)?.games_behind(grid.metric),
        winner: figure(winner, grid.metric)?,
        rival: figure(rival, grid.metric)?,
        lead: fresh.alone(player).widen(lead).within(lowest - highest, highest - lowest),
    })
}
