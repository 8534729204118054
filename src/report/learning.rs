//! The learning curve of a training run.

use super::chart::{Axis, Chart, Line, Lines, WIDE};
use super::csv_file::{Rows, columns};
use super::format::elo_with_interval;
use super::{File, Table};
use crate::players::training::Checkpoint;
use crate::support::error::Result;
use crate::support::stats::Estimate;
use crate::support::text::grouped;

const HEADER: &str = "generation,games,last_elo,last_low,last_high,default_elo,default_low,default_high,kept";

pub fn is_curve_header(line: &str) -> bool {
    line.starts_with(HEADER)
}

/// What is added to the name of a weights file for its curve.
pub const CURVE_FILES: [&str; 3] = ["curve.csv", "curve.svg", "curve.png"];

/// The curve as a table, and as [`CURVE_FILES`].
pub fn curve(variant: &str, curve: &[Checkpoint]) -> Result<(Table, [File; 3])> {
    let mut table = Table::new(&[">Checkpoint", ">Games", ">Elo against the last", ">Elo against the default", "Kept"]);
    let mut rows = Rows::headed(HEADER)?;
    for (number, &Checkpoint { games, against_last, against_default, kept }) in (1..).zip(curve) {
        let elo = [against_last, against_default];
        let [last, default] = elo.map(elo_with_interval);
        table.row([grouped(number), grouped(games), last, default, if kept { "yes" } else { "no" }.into()]);
        rows.add((number, games, elo.map(|elo| columns(elo, 1)), kept))?;
    }
    let line = |name: &str, elo: fn(&Checkpoint) -> Estimate| Line {
        name: name.into(),
        points: curve.iter().map(|checkpoint| (checkpoint.games as f64, elo(checkpoint).value)).collect(),
        intervals: curve.iter().map(|checkpoint| [elo(checkpoint).low, elo(checkpoint).high]).collect(),
    };
    let lines = vec![
        line("against the default evaluation", |checkpoint| checkpoint.against_default),
        line("against the checkpoint before", |checkpoint| checkpoint.against_last),
    ];
    let plot = Lines { x: Axis::new("Training games", "", &[0.0]), y: Axis::new("Elo", "", &[0.0]), lines };
    let chart =
        Chart::new("curve", format!("Learning {variant}"), "Short matches at equal nodes, with 95% intervals.", plot);
    let [csv, svg, png] = CURVE_FILES;
    Ok((table, [rows.named(csv)?, File::new(svg, chart.svg(WIDE)?), File::new(png, chart.png()?)]))
}
