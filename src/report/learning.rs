//! The learning curve of a training run.

use std::path::{Path, PathBuf};

use super::Table;
use super::chart::{Axis, Chart, Line, Lines, WIDE};
use super::csv_file::Rows;
use super::format::{columns, elo_with_interval};
use crate::host::files;
use crate::players::training::Generation;
use crate::support::error::Result;
use crate::support::text::grouped;

const HEADER: &str = "generation,games,last_elo,last_low,last_high,default_elo,default_low,default_high,kept";

/// Where the curve of `weights` goes, as CSV, SVG and PNG.
pub fn curve_files(weights: &Path) -> [PathBuf; 3] {
    ["csv", "svg", "png"].map(|kind| weights.with_added_extension(format!("curve.{kind}")))
}

pub fn is_curve_header(line: &str) -> bool {
    line.starts_with(HEADER)
}

/// Writes the curve beside `weights` as CSV, SVG and PNG. Returns it as a table, and the PNG's path.
pub fn write_curve(weights: &Path, variant: &str, curve: &[Generation]) -> Result<(Table, PathBuf)> {
    let mut table = Table::new(&[">Generation", ">Games", ">Elo against the last", ">Elo against the default", "Kept"]);
    let mut rows = Rows::headed(HEADER)?;
    for (number, &Generation { games, elo, kept }) in (1..).zip(curve) {
        let [last, default] = elo.map(elo_with_interval);
        table.row([grouped(number), grouped(games), last, default, if kept { "yes" } else { "no" }.into()]);
        rows.add(
            [number.to_string(), games.to_string()]
                .into_iter()
                .chain(elo.into_iter().flat_map(|elo| columns(elo, 1)))
                .chain([kept.to_string()]),
        )?;
    }
    let line = |name: &str, rival: usize| Line {
        name: name.into(),
        points: curve.iter().map(|generation| (generation.games as f64, generation.elo[rival].value)).collect(),
        intervals: curve.iter().map(|generation| [generation.elo[rival].low, generation.elo[rival].high]).collect(),
    };
    let lines = vec![line("against the default evaluation", 1), line("against the generation before", 0)];
    let plot = Lines { x: Axis::new("Training games", "", &[0.0]), y: Axis::new("Elo", "", &[0.0]), lines };
    let chart =
        Chart::new("curve", format!("Learning {variant}"), "Short matches at equal nodes, with 95% intervals.", plot);
    let [csv, svg, png] = curve_files(weights);
    rows.save(&csv)?;
    files::replace(&svg, chart.svg(WIDE)?)?;
    files::replace(&png, chart.png()?)?;
    Ok((table, png))
}
