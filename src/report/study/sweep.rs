//! The ranking, heat map and confirmation of a sweep.

use std::collections::BTreeSet;

use super::StudyReport;
use super::charts::interval;
use super::wording::{Shown, terms, titled};
use crate::lab::study::design::Best;
use crate::lab::study::findings::{Confirmation, Point, Ranking};
use crate::report::chart::{Axis, Cell, Chart, Group, Heat, Intervals, Panel, palette};
use crate::report::csv_file::{Rows, name_cell};
use crate::report::format::columns;
use crate::report::page::Page;
use crate::report::{File, Table};
use crate::support::error::Result;
use crate::support::text::{counted, grouped};

impl StudyReport<'_> {
    pub(super) fn fill_sweep(&self, ranking: &Ranking, page: &mut Page) {
        self.ranking_sentences(ranking).iter().for_each(|sentence| page.paragraph(sentence));
        page.note(&self.caveat());
        page.figure(heat_map(ranking));
        page.heading("Ranking");
        page.figure(ranking_chart(ranking));
        page.table(&self.ranking_table(ranking));
        page.heading(&format!("Each point against {}", self.baseline()));
        for subject in &self.study.subjects {
            page.folded(subject.id(), |page| page.table(&self.differences_table(subject, true)));
        }
    }

    pub fn ranking_sentences(&self, Ranking { sweep, points, leaders, .. }: &Ranking) -> Vec<String> {
        let Some((winner, leaders)) = points.first().zip(leaders.as_ref()) else { return Vec::new() };
        let (shown, title) = (Shown::of(sweep.metric), terms(sweep.metric).0.to_lowercase());
        let best = if sweep.best == Best::Even { "most even".into() } else { sweep.best.to_string() };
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
                    _ => "That does not confirm the winner: the two are too close to call.",
                }
            ),
        };
        vec![format!("Of {among}, {} has the {best} figure for {title}: {figure}.", winner.variant), check]
    }

    pub fn ranking_table(&self, Ranking { sweep, points, .. }: &Ranking) -> Table {
        let mut table = Table::new(&[">Rank", "Rules", &format!(">{}", titled(sweep.metric))]);
        for (rank, point) in (1..).zip(points) {
            table.row([
                grouped(rank),
                point.variant.clone(),
                Shown::of(sweep.metric).value_with_interval(point.estimate),
            ]);
        }
        table
    }
}

pub fn sweep_csv(Ranking { sweep, level, points, leaders }: &Ranking) -> Result<File> {
    let keys: Vec<&str> = sweep.axes.iter().map(|(key, _)| key.as_str()).collect();
    let mut rows = Rows::headed(&format!(
        "rank,variant,{},level,metric,estimate,low,high,games,fresh,fresh_low,fresh_high",
        keys.join(",")
    ))?;
    let confirmation = leaders.as_ref().and_then(|leaders| leaders.confirmation);
    let mut fresh = confirmation.into_iter().flat_map(|fresh| [fresh.winner, fresh.rival]);
    for (rank, point) in (1u64..).zip(points) {
        let settings = sweep.axes.iter().zip(&point.place).map(|((_, values), &value)| &values[value]);
        let names = [&point.variant].into_iter().chain(settings).map(|name| name_cell(name).into_owned());
        rows.add(
            [rank.to_string()]
                .into_iter()
                .chain(names)
                .chain([level.to_string(), sweep.metric.to_string()])
                .chain(columns(point.estimate, 6))
                .chain([point.games.to_string()])
                .chain(fresh.next().map(|fresh| columns(fresh, 6)).unwrap_or_default()),
        )?;
    }
    rows.named("sweep.csv")
}

fn ranking_chart(Ranking { sweep, points, .. }: &Ranking) -> Chart {
    let shown = Shown::of(sweep.metric);
    let row = |point: &Point| {
        interval(point.variant.clone(), point.estimate, &shown, shown.value(point.estimate.value), palette::BLUE)
    };
    let groups = vec![Group { title: String::new(), rows: points.iter().map(row).collect(), axis: None }];
    let axis = Some(Axis::new(titled(sweep.metric), shown.sign, &[]));
    let plot = Intervals { groups, axis, reference: None, legend: Vec::new() };
    Chart::new("ranking", "The grid, best first", "The line through a dot is its 95% interval.", plot)
}

/// The first axis runs down and the second across. Any others make further panels.
fn heat_map(Ranking { sweep, points, .. }: &Ranking) -> Chart {
    let shown = Shown::of(sweep.metric);
    let (low, high) = points
        .iter()
        .map(|point| point.estimate.value)
        .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    let ((row_axis, rows), across) = (sweep.axes[0].clone(), sweep.axes.get(1).cloned());
    let plane = if across.is_some() { 2 } else { 1 };
    let (column_axis, columns) = across.unwrap_or_else(|| (String::new(), vec![terms(sweep.metric).0.into()]));
    let panel = |rest: &[usize]| {
        let cell = |row: usize, column: usize| {
            let place = [&[row, column][..plane], rest].concat();
            let value = points.iter().find(|point| point.place == place)?.estimate;
            Some(Cell { figure: shown.value(value.value), strength: (value.value - low) / (high - low).max(1e-9) })
        };
        Panel {
            title: sweep.overrides(&[&[0, 0][..plane], rest].concat())[plane..].join(" "),
            columns: columns.clone(),
            rows: rows
                .iter()
                .enumerate()
                .map(|(row, name)| (name.clone(), (0..columns.len()).map(|column| cell(row, column)).collect()))
                .collect(),
        }
    };
    let panels =
        sweep.points.iter().map(|point| &point[plane..]).collect::<BTreeSet<_>>().into_iter().map(panel).collect();
    let key = [0.0, 0.5, 1.0]
        .into_iter()
        .filter(|_| low <= high)
        .map(|strength| (shown.value(low + strength * (high - low)), strength))
        .collect();
    let caption = format!("{} An empty cell is not a valid set of rules.", terms(sweep.metric).1);
    Chart::new(
        "sweep",
        format!("{} across the grid", terms(sweep.metric).0),
        caption,
        Heat { row_axis, column_axis, panels, key },
    )
}
