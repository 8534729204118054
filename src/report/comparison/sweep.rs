//! The ranking, heat map and confirmation of a sweep.

use std::collections::BTreeSet;

use super::ComparisonReport;
use super::charts::interval;
use super::sentences::assumed_rules;
use super::tables::{rough_cell, with_figures};
use super::wording::{Shown, ranked, terms, titled};
use crate::lab::metric::Metric;
use crate::lab::spec::Best;
use crate::lab::statistics::{Confirmation, Point, Ranking};
use crate::report::chart::{Axis, Cell, Chart, HeatMap, Intervals, Panel, palette};
use crate::report::csv_file::{Rows, columns, name_cell};
use crate::report::page::Page;
use crate::report::{File, Table};
use crate::support::error::Result;
use crate::support::text::{counted, fixed, grouped, listed};

impl ComparisonReport<'_> {
    pub(super) fn fill_sweep(&self, page: &mut Page) {
        for ranking in &self.comparison.rankings {
            page.answers(
                &self.ranking_sentences(ranking).into_iter().map(|sentence| ("", sentence)).collect::<Vec<_>>(),
            );
        }
        page.contents();
        page.note(&self.caveat());
        page.warnings(&self.left_out());
        for (number, ranking) in (1..).zip(&self.comparison.rankings) {
            let numbered = |mut chart: Chart| {
                chart.file.extend((number > 1).then(|| format!("-{number}")));
                chart
            };
            page.heading(format!("Ranking {}", self.whom(&ranking.level)).trim_end());
            page.figure(numbered(heat_map(ranking)));
            page.figure(numbered(ranking_chart(ranking)));
            page.table(&self.ranking_table(ranking));
        }
        page.heading(&format!("Each point against {}", self.baseline()));
        for subject in &self.comparison.subjects {
            page.folded(subject.id(), |page| page.table(&self.differences_table(subject, true)));
        }
    }

    pub fn ranking_sentences(&self, Ranking { grid, level, points, leaders, .. }: &Ranking) -> Vec<String> {
        let Some((winner, leaders)) = points.first().zip(leaders.as_ref()) else {
            return vec![format!("No point of the grid has a figure for {}, so none is ranked.", grid.metric)];
        };
        let (shown, title) = (Shown::of(grid.metric), terms(grid.metric).0.to_lowercase());
        let best = if grid.best == Best::Even { "most even".into() } else { grid.best.to_string() };
        let (among, figure) = (counted(points.len() as u64, "rule set"), shown.value_with_interval(winner.estimate));
        let check = match leaders.confirmation {
            None => {
                "The best of many figures flatters itself, and this one has not been checked on fresh games.".into()
            }
            Some(Confirmation { games, winner, rival, lead }) => format!(
                "On {} fresh games it measured {}, against {} for the next best, {}. {}",
                grouped(games),
                shown.value_with_interval(winner),
                shown.value_with_interval(rival),
                leaders.rival,
                match lead {
                    lead if lead.low > 0.0 => "That confirms the winner.",
                    lead if lead.high < 0.0 => "That overturns the ranking.",
                    _ if points[0].is_tied => "The two are too close to call.",
                    _ => "That does not confirm the winner: the two are too close to call.",
                }
            ),
        };
        let (name, whom) = (&winner.variant, self.whom(level));
        let tied: Vec<&Point> = points.iter().filter(|point| point.rank == 1).collect();
        let counts_endless = points.iter().any(|point| point.capped > 0.0) && grid.criterion().0 != grid.metric;
        let lead = match counts_endless {
            _ if winner.is_tied => {
                let names = listed(tied.iter().map(|point| &point.variant), "and");
                let order = match winner.changes < tied[1].changes {
                    true => format!("{name} is listed first, since it changes least."),
                    false => "These games do not choose between them.".into(),
                };
                let counting = if counts_endless { ", counting games that never end as undecided" } else { "" };
                format!(
                    "Of {among}, there is no single winner {whom}{counting}: {names} tie exactly, with {title} at {figure}. {order}"
                )
            }
            true => format!(
                "Of {among}, {name} has the fewest undecided games {whom}, counting those that never end. Its {title}: {figure}."
            ),
            false => format!("Of {among}, {name} has the {best} figure for {title} {whom}: {figure}."),
        };
        let pace = matches!(grid.metric, Metric::Minutes | Metric::FinishRate).then(|| self.pace_note());
        let subject = self.subject(name);
        let assumed = subject.and_then(|subject| assumed_rules(subject.assumptions(level)));
        let rules = subject.map(|subject| self.changes(subject));
        [lead].into_iter().chain(assumed).chain(pace).chain(rules).chain([check]).collect()
    }

    /// Each point that some player's ranking lacks, with the reason.
    pub fn left_out(&self) -> Vec<String> {
        let points: BTreeSet<_> = self.comparison.rankings.iter().flat_map(|ranking| &ranking.left_out).collect();
        points.into_iter().map(|(point, reason)| format!("{point} is left out: {reason}.")).collect()
    }

    /// Beside the figure that ranks them, it has what each point does to the rest of the game.
    pub fn ranking_table(&self, Ranking { grid, level, points, .. }: &Ranking) -> Table {
        let has_capped = points.iter().any(|point| point.capped > 0.0);
        let beside = [Metric::DrawRate, Metric::PlyCapRate, Metric::FirstScore, Metric::Plies].into_iter();
        let beside: Vec<Metric> =
            beside.filter(|&metric| metric != grid.metric && (has_capped || metric != Metric::PlyCapRate)).collect();
        let mut table = with_figures(&[">Rank", "Rules"], [grid.metric].iter().chain(&beside));
        for point in points {
            let rough = |&metric| rough_cell(metric, self.comparison.cells.estimate(&point.variant, level, metric));
            let figure = Shown::of(grid.metric).value_with_interval(point.estimate);
            let first = [ranked(point.rank as u64, point.is_tied), point.variant.clone(), figure];
            table.row(first.into_iter().chain(beside.iter().map(rough)));
        }
        table
    }
}

pub fn sweep_csv(rankings: &[Ranking]) -> Result<File> {
    let axes = rankings.iter().take(1).flat_map(|ranking| &ranking.grid.axes);
    let mut rows = Rows::headed(&format!(
        "rank,variant,{},level,metric,estimate,low,high,games,fresh,fresh_low,fresh_high,ply_cap_rate,tied",
        axes.map(|(key, _)| key.as_str()).collect::<Vec<_>>().join(",")
    ))?;
    for Ranking { grid, level, points, leaders, .. } in rankings {
        let confirmation = leaders.as_ref().and_then(|leaders| leaders.confirmation);
        let mut fresh = confirmation.into_iter().flat_map(|fresh| [fresh.winner, fresh.rival]);
        for (rank, point) in (1u64..).zip(points) {
            let settings = grid.axes.iter().zip(&point.place).map(|((_, values), &value)| name_cell(&values[value]));
            let place = (rank, name_cell(&point.variant), Vec::from_iter(settings), name_cell(level), grid.metric);
            let figures = (columns(point.estimate, 6), point.games, columns(fresh.next(), 6));
            rows.add((place, figures, fixed(point.capped, 6), point.is_tied))?;
        }
    }
    rows.named("sweep.csv")
}

fn ranking_chart(Ranking { grid, points, .. }: &Ranking) -> Chart {
    let row = |point: &Point| interval(point.variant.clone(), grid.metric, point.estimate, palette::BLUE);
    let axis = Axis::new(titled(grid.metric), Shown::of(grid.metric).sign, &[]);
    let plot = Intervals::ungrouped(points.iter().map(row).collect(), axis, None);
    Chart::new("ranking", "The grid, best first", "The line through a dot is its 95% interval.", plot)
}

/// The first axis runs down and the second across. Any others make further panels.
fn heat_map(Ranking { grid, points, .. }: &Ranking) -> Chart {
    let shown = Shown::of(grid.metric);
    let (low, high) = points
        .iter()
        .map(|point| point.estimate.value)
        .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let ((row_axis, rows), across) = (grid.axes[0].clone(), grid.axes.get(1).cloned());
    let plane = if across.is_some() { 2 } else { 1 };
    let (column_axis, columns) = across.unwrap_or_else(|| (String::new(), vec![terms(grid.metric).0.into()]));
    let panel = |rest: &[usize]| {
        let cell = |row: usize, column: usize| {
            let place = [&[row, column][..plane], rest].concat();
            let value = points.iter().find(|point| point.place == place)?.estimate;
            Some(Cell { figure: shown.value(value.value), strength: (value.value - low) / (high - low).max(1e-9) })
        };
        let cells = |row: usize| (0..columns.len()).map(|column| cell(row, column)).collect();
        Panel {
            title: grid.overrides(&[&[0, 0][..plane], rest].concat())[plane..].join(" "),
            columns: columns.clone(),
            rows: rows.iter().enumerate().map(|(row, name)| (name.clone(), cells(row))).collect(),
        }
    };
    let panels =
        grid.points.iter().map(|point| &point[plane..]).collect::<BTreeSet<_>>().into_iter().map(panel).collect();
    let key = [0.0, 0.5, 1.0]
        .into_iter()
        .filter(|_| low <= high)
        .map(|strength| (shown.value(low + strength * (high - low)), strength))
        .collect();
    let (title, definition) = terms(grid.metric);
    let caption = format!("{definition} An empty cell is a point that was left out.");
    Chart::new("sweep", format!("{title} across the grid"), caption, HeatMap { row_axis, column_axis, panels, key })
}
