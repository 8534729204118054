//! The ranking, heat map and confirmation of a sweep.

use std::collections::BTreeSet;

use super::StudyReport;
use super::charts::interval;
use super::wording::{Shown, terms, titled};
use crate::lab::analysis::study::{Confirmation, findings_of, ranking};
use crate::lab::tournament::study::{Best, Sweep};
use crate::lab::tournament::{CONFIRMATION, Folder};
use crate::report::chart::{Axis, Cell, Chart, Group, Heat, Intervals, Panel, palette};
use crate::report::csv_file::{Rows, name_cell};
use crate::report::format::columns;
use crate::report::page::Page;
use crate::report::{Block, Digest, Table};
use crate::support::error::Result;
use crate::support::stats::Estimate;
use crate::support::text::{counted, grouped};

type Ranking = [(usize, Estimate)];

impl StudyReport<'_> {
    pub(super) fn write_sweep(
        &self,
        sweep: &Sweep,
        folder: &Folder,
        page: &mut Page,
        digest: &mut Digest,
    ) -> Result<()> {
        let ranking = ranking(sweep, self.findings);
        let (shown, title) = (Shown::of(sweep.metric), terms(sweep.metric).0.to_lowercase());
        let mut confirmation = None;
        let mut sentences = Vec::new();
        if let Some(&(winner, value)) = ranking.first() {
            let best = if sweep.best == Best::Even { "most even".into() } else { sweep.best.to_string() };
            let among = counted(ranking.len() as u64, "rule set");
            sentences.push(format!(
                "Of {among}, {} has the {best} figure for {title}: {}.",
                self.id(winner),
                shown.value_with_interval(value)
            ));
            let rival = ranking.get(1).map_or(0, |&(rival, _)| rival);
            let plan = self.plan.confirmation(self.study, winner, rival)?;
            match Folder::open(&folder.path.join(CONFIRMATION)).ok().filter(|fresh| fresh.holds_all_of(&plan)) {
                Some(fresh) => {
                    confirmation = findings_of(&fresh)?.and_then(|findings| Confirmation::new(sweep, &findings))
                }
                None => digest.follow_up = Some(plan),
            }
            sentences.push(match &confirmation {
                None => {
                    "The best of many figures flatters itself, and this one has not been checked on fresh games.".into()
                }
                Some(Confirmation { winner, rival: theirs, lead }) => format!(
                    "On {} fresh games it measured {}, against {} for the next best, {}. {}",
                    grouped(2 * self.plan.length.rounds()),
                    shown.value_with_interval(*winner),
                    shown.value_with_interval(*theirs),
                    self.id(rival),
                    match lead {
                        lead if lead.low > 0.0 => "That confirms the winner.",
                        lead if lead.high < 0.0 => "That overturns the ranking.",
                        _ => "That does not confirm the winner: the two are too close to call.",
                    }
                ),
            });
        }
        self.sweep_csv(sweep, &ranking, confirmation.as_ref())?.save(&folder.path.join("sweep.csv"))?;

        let mut table = Table::new(&[">Rank", "Rules", &format!(">{}", titled(sweep.metric))]);
        (1..).zip(&ranking).for_each(|(rank, &(variant, value))| {
            table.row([grouped(rank), self.id(variant).into(), shown.value_with_interval(value)])
        });
        sentences.iter().for_each(|sentence| page.paragraph(sentence));
        page.note(&self.caveat());
        page.figure(self.heat_map(sweep, &ranking));
        page.heading("Ranking");
        page.figure(self.ranking_chart(sweep, &ranking));
        page.table(&table);
        page.heading(&format!("Each point against {}", self.id(0)));
        self.subjects().for_each(|subject| {
            page.folded(self.id(subject), |page| page.table(&self.differences_table(subject, true)))
        });
        digest.blocks.extend([Block::Paragraph(sentences.join(" ")), Block::Table(table)]);
        Ok(())
    }

    fn sweep_csv(&self, sweep: &Sweep, ranking: &Ranking, confirmation: Option<&Confirmation>) -> Result<Rows> {
        let keys: Vec<&str> = sweep.axes.iter().map(|(key, _)| key.as_str()).collect();
        let mut rows = Rows::headed(&format!(
            "rank,variant,{},level,metric,estimate,low,high,games,fresh,fresh_low,fresh_high",
            keys.join(",")
        ))?;
        let level = self.study.levels.len() - 1;
        for (place, &(variant, value)) in ranking.iter().enumerate() {
            let settings = sweep
                .axes
                .iter()
                .zip(&sweep.points[variant - 1])
                .map(|((_, values), &value)| name_cell(&values[value]).into_owned());
            let fresh = confirmation.and_then(|fresh| [fresh.winner, fresh.rival].get(place).copied());
            rows.add(
                [(place + 1).to_string(), name_cell(self.id(variant)).into_owned()]
                    .into_iter()
                    .chain(settings)
                    .chain([self.study.levels[level].to_string(), sweep.metric.to_string()])
                    .chain(columns(value, 6))
                    .chain([self.findings.cells[variant][level].games_behind(sweep.metric).to_string()])
                    .chain(fresh.map(|fresh| columns(fresh, 6)).unwrap_or_default()),
            )?;
        }
        Ok(rows)
    }

    fn ranking_chart(&self, sweep: &Sweep, ranking: &Ranking) -> Chart {
        let shown = Shown::of(sweep.metric);
        let row = |&(variant, value): &(usize, Estimate)| {
            interval(self.id(variant).into(), value, &shown, shown.value(value.value), palette::BLUE)
        };
        let groups = vec![Group { title: String::new(), rows: ranking.iter().map(row).collect(), axis: None }];
        let plot = Intervals {
            groups,
            axis: Some(Axis::new(titled(sweep.metric), shown.sign, &[])),
            reference: None,
            legend: Vec::new(),
        };
        Chart::new("ranking", "The grid, best first", "The line through a dot is its 95% interval.", plot)
    }

    /// The first axis runs down and the second across. Any others make further panels.
    fn heat_map(&self, sweep: &Sweep, ranking: &Ranking) -> Chart {
        let shown = Shown::of(sweep.metric);
        let (low, high) = ranking
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), (_, value)| (low.min(value.value), high.max(value.value)));
        let ((row_axis, rows), across) = (sweep.axes[0].clone(), sweep.axes.get(1).cloned());
        let plane = if across.is_some() { 2 } else { 1 };
        let (column_axis, columns) = across.unwrap_or_else(|| (String::new(), vec![terms(sweep.metric).0.into()]));
        let panel = |rest: &[usize]| {
            let cell = |row: usize, column: usize| {
                let point = [&[row, column][..plane], rest].concat();
                let (_, value) = ranking.iter().find(|(variant, _)| sweep.points[variant - 1] == point)?;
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
}
