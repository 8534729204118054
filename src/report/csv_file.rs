//! CSV files that are safe to open in a spreadsheet.

use std::borrow::Cow;

use serde::Serialize;

use super::File;
use crate::lab::aggregate::Tally;
use crate::support::error::{Error, Result};
use crate::support::stats::Estimate;
use crate::support::text::{fixed, printable};

/// A user's name for something, as a cell that a spreadsheet will not run as a formula.
pub fn name_cell(name: &str) -> Cow<'_, str> {
    let name = printable(name);
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}").into() } else { name }
}

pub fn name_cells<const N: usize>(names: [&str; N]) -> [Cow<'_, str>; N] {
    names.map(name_cell)
}

/// The value and both ends of its interval, or three empty cells.
pub fn columns(estimate: impl Into<Option<Estimate>>, decimals: usize) -> [String; 3] {
    estimate.into().map(|known| known.value_and_ends().map(|value| fixed(value, decimals))).unwrap_or_default()
}

pub fn results(tally: Tally) -> [u64; 4] {
    [tally.games(), tally.wins, tally.draws, tally.losses]
}

/// Rows of CSV in memory.
pub struct Rows(csv::Writer<Vec<u8>>);

impl Rows {
    pub fn new() -> Self {
        Self(csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new()))
    }

    /// Rows under the comma-separated `header`.
    pub fn headed(header: &str) -> Result<Self> {
        let mut rows = Self::new();
        rows.add(Vec::from_iter(header.split(',')))?;
        Ok(rows)
    }

    /// Tuples and arrays within `cells` are spread over as many columns as they need. `None` is one empty cell.
    pub fn add(&mut self, cells: impl Serialize) -> Result<()> {
        self.0.serialize(cells).map_err(|cause| Error::failure(format!("cannot make a CSV row: {cause}")))
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        self.0.into_inner().map_err(|cause| Error::failure(format!("cannot make a CSV file: {cause}")))
    }

    pub fn named(self, name: &str) -> Result<File> {
        Ok(File::new(name, self.into_bytes()?))
    }
}
