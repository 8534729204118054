//! The page of `analyse`, with each game's course.

use super::chart::{Axis, Chart, Line, Marked};
use super::csv_file::Rows;
use super::page::Page;
use super::{File, Table};
use crate::game::archive::Readings;
use crate::players::review::{LEAST_LOSS, Mistake, Review};
use crate::support::error::Result;

/// More would make a page too heavy to open.
const MAX_CHARTS: usize = 60;

/// One game of a file, with its moves and colours named as the file names them.
pub struct Reviewed {
    /// From 1.
    pub number: u64,
    pub title: String,
    pub review: Review,
}

impl Reviewed {
    pub fn heading(&self) -> String {
        format!("Game {}: {}", self.number, self.title)
    }

    fn chart(&self) -> Chart {
        let point = |ply: usize| (ply as f64, 100.0 * self.review.course[ply - 1]);
        let points = (1..=self.review.course.len()).map(point).collect();
        let line = Line { name: String::new(), points, intervals: Vec::new() };
        let x = Axis::new("Ply (a move by one side)", "", &[0.0, self.review.course.len().max(10) as f64]);
        let y = Axis::new("White's expected score", "%", &[0.0, 100.0]);
        let marks = self.review.mistakes.iter().map(|mistake| point(mistake.ply)).collect();
        let note = "Above 50% White stands better, and below it Black. Each dot is a mistake.";
        let title = format!("The course of game {}", self.number);
        Chart::new(format!("course-{}", self.number), title, note, Marked { x, y, line, marks, levels: Vec::new() })
    }
}

pub fn measure() -> String {
    format!("A mistake costs at least {LEAST_LOSS} in expected score, where a win is 1 and a draw 0.5.")
}

/// The table of mistakes, the charts and the page. `left_out` has a sentence for each illegal game.
pub fn files(source: &str, games: &[Reviewed], readings: &Readings, left_out: &[String]) -> Result<Vec<File>> {
    let mut page = Page::new(&format!("Mistakes in {source}")).made_from(source);
    page.paragraph(&format!("{} The scores are an agent's estimates, and a deeper search may differ.", measure()));
    readings.sentences().for_each(|sentence| page.note(&sentence));
    page.warnings(left_out);
    if games.len() > MAX_CHARTS {
        page.note(&format!("Only the first {MAX_CHARTS} games have a graph."));
    }
    let mut rows = Rows::headed("game,ply,side,move,better,loss,line,refutation")?;
    for (place, game) in games.iter().enumerate() {
        page.heading(&game.heading());
        if place < MAX_CHARTS && !game.review.course.is_empty() {
            page.figure(game.chart());
        }
        let mut table = Table::new(&[">Ply", "Move", ">Cost", "Because of", "Better"]);
        for Mistake { ply, move_number, side, played, refutation, better, line, loss } in &game.review.mistakes {
            let (loss, line, refutation) = (format!("{loss:.2}"), line.join(" "), refutation.join(" "));
            rows.add((game.number, ply, side, played, better, &loss, &line, &refutation))?;
            let mv = format!("{move_number}. {} {played}", side.title());
            table.row([ply.to_string(), mv, loss, refutation, format!("{better} {line}")]);
        }
        if game.review.mistakes.is_empty() { page.paragraph("No mistakes were found.") } else { page.table(&table) }
    }
    Ok([rows.named("mistakes.csv")?].into_iter().chain(page.files()?).collect())
}
