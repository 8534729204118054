//! The report on a file of recorded games, in the laboratory's terms.

use super::comparison::wording::{Shown, terms, titled};
use super::csv_file::{Rows, name_cell};
use super::format::columns;
use super::game_lists::add_game_row;
use super::page::Page;
use super::tournament::{self, charts};
use super::{File, Table, viewer};
use crate::game::board::Side;
use crate::lab::aggregate::recorded::{FEWEST_GAMES, Measured, RecordedFindings};
use crate::lab::metric::Metric;
use crate::lab::record::Record;
use crate::support::error::Result;
use crate::support::text::{Named, counted, grouped};

/// The row of `games.csv` for a game in which `first` moved first.
pub fn game_row(record: &Record, first: Side) -> Result<Vec<u8>> {
    let mut row = Rows::new();
    if record.plies > 0 {
        add_game_row(&mut row, record, first)?;
    } else {
        // Nothing shows how a game without moves ended, or how long it was.
        let number = record.game.to_string();
        let [variant, starter, other] = [&record.variant, &record.first, &record.second].map(|name| name_cell(name));
        let (winner, first) = (record.winner.name(), first.name());
        row.add([&*number, &variant, &number, &starter, &other, winner, "", "", first, &number, "0"])?;
    }
    row.into_bytes()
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
    fn labelled(found: &RecordedFindings) -> charts::Labelled<'_> {
        (found.variant.id.clone(), &found.outcomes)
    }
    let [results, of_moves @ ..] = charts::ALL;
    let with_moves = findings.iter().filter(|found| found.without_moves < found.outcomes.games);
    let with_moves: Vec<_> = with_moves.map(labelled).collect();
    page.heading("The games");
    page.figure(results(&findings.iter().map(labelled).collect::<Vec<_>>()));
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
            let place = [name_cell(&variant.id).into_owned(), "0".into(), metric.to_string()];
            rows.add(place.into_iter().chain(columns(estimate, 8)).chain([games.to_string()]))?;
        }
    }
    rows.named("metrics.csv")
}
