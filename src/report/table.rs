//! A table that can be shown in a terminal or on a page.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::support::text::{printable, shortened};

const WIDEST_CELL: usize = 160;

#[derive(Clone, Debug)]
pub struct Table {
    pub(super) headings: Vec<String>,
    /// For each column, whether it holds figures, which align right.
    pub(super) numeric: Vec<bool>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` heads a column of figures.
    pub fn new(headings: &[&str]) -> Self {
        Self {
            headings: headings.iter().map(|heading| heading.strip_prefix('>').unwrap_or(heading).to_owned()).collect(),
            numeric: headings.iter().map(|heading| heading.starts_with('>')).collect(),
            rows: Vec::new(),
        }
    }

    /// With further columns of text, whose headings may be the user's.
    pub fn with_columns(mut self, headings: impl IntoIterator<Item = String>) -> Self {
        self.headings.extend(headings);
        self.numeric.resize(self.headings.len(), false);
        self
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |row: &Vec<String>| row.iter().map(|cell| shortened(&printable(cell), WIDEST_CELL)).collect();
        let lines: Vec<Vec<String>> = [&self.headings].into_iter().chain(&self.rows).map(shown).collect();
        let width = |column: usize| {
            lines.iter().filter_map(|line| line.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.headings.len()).map(width).collect();
        for (index, line) in lines.iter().enumerate() {
            let mut text = String::new();
            for ((cell, width), &numeric) in line.iter().zip(&widths).zip(&self.numeric) {
                let padding = " ".repeat(width - cell.width());
                text.extend(if numeric { [&padding, cell, "  "] } else { [cell, &padding, "  "] });
            }
            write!(f, "{}{}", if index == 0 { "" } else { "\n" }, text.trim_end())?;
        }
        Ok(())
    }
}
