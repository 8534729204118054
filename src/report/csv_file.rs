//! CSV files that are safe to open in a spreadsheet.

use std::borrow::Cow;

use super::file::File;
use crate::support::error::{Error, Result};
use crate::support::text::printable;

/// A user's name for something, as a cell that a spreadsheet will not run as a formula.
pub fn name_cell(name: &str) -> Cow<'_, str> {
    let name = printable(name);
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}").into() } else { name }
}

/// Rows of CSV in memory.
pub struct Rows(csv::Writer<Vec<u8>>);

impl Rows {
    pub fn new() -> Self {
        Self(csv::Writer::from_writer(Vec::new()))
    }

    /// Rows under the comma-separated `header`.
    pub fn headed(header: &str) -> Result<Self> {
        let mut rows = Self::new();
        rows.add(header.split(','))?;
        Ok(rows)
    }

    pub fn add<T: AsRef<[u8]>>(&mut self, cells: impl IntoIterator<Item = T>) -> Result<()> {
        self.0.write_record(cells).map_err(|cause| Error::failure(format!("cannot make a CSV row: {cause}")))
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        self.0.into_inner().map_err(|cause| Error::failure(format!("cannot make a CSV file: {cause}")))
    }

    pub fn named(self, name: &str) -> Result<File> {
        Ok(File::new(name, self.into_bytes()?))
    }
}
