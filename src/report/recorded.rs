//! The report on a file of recorded games, in the laboratory's terms.

use super::comparison::wording::{Shown, terms, titled};
use super::csv_file::{Rows, columns, name_cell, name_cells};
use super::game_lists::{add_game_row, comment};
use super::page::Page;
use super::tournament::{self, charts};
use super::{File, Table, viewer};
use crate::game::archive::{Entry, Reading, Style};
use crate::game::board::Side;
use crate::lab::aggregate::recorded::{FEWEST_GAMES, Measured, RecordedFindings};
use crate::lab::metric::Metric;
use crate::lab::record::Record;
use crate::players::agents::SearchInfo;
use crate::support::error::Result;
use crate::support::text::{counted, grouped};

/// The row of `games.csv` for a game in which `first` moved first.
pub fn game_row(record: &Record, first: Side) -> Result<Vec<u8>> {
    let mut row = Rows::new();
    if record.plies > 0 {
        add_game_row(&mut row, record, first, &[])?;
    } else {
        // Nothing shows how a game without moves ended, or how long it was.
        let (number, players) = (record.game, name_cells([&record.first, &record.second]));
        row.add((number, name_cell(&record.variant), number, players, record.winner, "", "", first, number, 0))?;
    }
    row.into_bytes()
}

/// The moves of one game as its file has them, beside whatever its agents reported.
pub fn moves_table(entry: &Entry, reading: &Reading) -> Table {
    let report = if entry.reports.is_empty() { "" } else { "Score/depth, time, nodes and line" };
    let (mut table, style) = (Table::new(&[">Ply", "Move", report]), Style::of(&reading.variant));
    let mut infos = entry.reports.split(' ').map(SearchInfo::parse);
    for (ply, mv) in (1..).zip(entry.raw.moves()) {
        table.row([grouped(ply), mv.to_owned(), comment(infos.next().unwrap_or_default(), &style)]);
    }
    table
}

/// The tables, charts and page. `left_out` games could not be measured.
pub fn files(title: &str, findings: &[RecordedFindings], left_out: u64) -> Result<Vec<File>> {
    let mut page = Page::new(title).made_from(title);
    page.paragraph(&format!(
        "{} with a result; {} illegal, unfinished or broken by a setup, and left out. Ranges are 95% intervals, \
         which take the games as independent, and a figure needs at least {FEWEST_GAMES} different games. \
         People resign and agree draws, so their games end sooner than those of agents.",
        counted(findings.iter().map(|found| found.outcomes.games).sum(), "game"),
        grouped(left_out)
    ));
    findings.iter().for_each(|found| add_variant(&mut page, found));
    add_charts(&mut page, findings);
    viewer::add(&mut page, viewer::highlights(findings.iter().map(|found| (&found.variant, &found.outcomes))))?;
    Ok([variants_csv(findings)?, metrics_csv(findings)?].into_iter().chain(page.files()?).collect())
}

fn add_variant(page: &mut Page, found: &RecordedFindings) {
    page.heading(&found.variant.id);
    found.readings.sentences().for_each(|sentence| page.note(&sentence));
    if found.without_moves > 0 {
        page.paragraph(&format!(
            "The file gives a result but no moves for {} of {}. Such games count for the draws, the games won and \
             the first player's score, and for nothing else.",
            grouped(found.without_moves),
            counted(found.outcomes.games, "game")
        ));
    }
    let mut table = Table::new(&["Measure", ">Figure", ">Games", "Meaning"]);
    for (&metric, &Measured { estimate, games }) in &found.metrics {
        let figure =
            estimate.map_or("too few games".into(), |estimate| Shown::of(metric).value_with_interval(estimate));
        table.row([titled(metric), figure, grouped(games), terms(metric).1.into()]);
    }
    page.table(&table);
}

fn add_charts(page: &mut Page, findings: &[RecordedFindings]) {
    let [results, of_moves @ ..] = charts::ALL;
    let all: Vec<_> = findings.iter().map(|found| (found.variant.id.clone(), &found.outcomes)).collect();
    let with_moves = findings.iter().filter(|found| found.without_moves < found.outcomes.games);
    let with_moves: Vec<_> = with_moves.map(|found| (found.variant.id.clone(), &found.outcomes)).collect();
    page.heading("The games");
    page.figure(results(&all));
    of_moves.iter().for_each(|chart| page.figure(chart(&with_moves)));
}

fn variants_csv(findings: &[RecordedFindings]) -> Result<File> {
    tournament::variants_with(findings.iter().map(|found| {
        let estimates = [Metric::DrawRate, Metric::FirstScore, Metric::Plies].map(|metric| found.estimate(metric));
        (found.variant.id(), &found.outcomes, estimates)
    }))
}

fn metrics_csv(findings: &[RecordedFindings]) -> Result<File> {
    let mut rows = Rows::headed("variant,level,metric,estimate,low,high,games")?;
    for RecordedFindings { variant, metrics, .. } in findings {
        for (metric, &Measured { estimate, games }) in metrics {
            let Some(estimate) = estimate else { continue };
            rows.add((name_cell(&variant.id), 0, metric, columns(estimate, 8), games))?;
        }
    }
    rows.named("metrics.csv")
}
