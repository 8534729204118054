//! The exact endings that change their result between two rule sets.

use super::ComparisonReport;
use crate::lab::statistics::ExactEndings;
use crate::report::csv_file::{Rows, name_cell};
use crate::report::endings::{CAVEAT, changes};
use crate::report::page::Page;
use crate::report::{File, Table};
use crate::support::error::Result;

impl ComparisonReport<'_> {
    /// For each variant that has something to say, a sentence and perhaps a table.
    pub fn changed_endings(&self, endings: &ExactEndings) -> Vec<(String, Option<Table>)> {
        let mut parts = Vec::new();
        for solved in &endings.variants {
            let (variant, pieces) = (&solved.variant, endings.pieces);
            parts.extend(
                solved.endings.as_ref().err().map(|reason| (format!("{variant} has no tables: {reason}."), None)),
            );
            if let Some(changed) = &solved.changes {
                let table = (!changed.is_empty()).then(|| changes([self.baseline(), variant], changed));
                let these = if table.is_some() { "these" } else { "no" };
                parts.push((
                    format!("With up to {pieces} pieces, {these} endings change their usual result in {variant}."),
                    table,
                ));
            }
        }
        parts
    }

    pub(super) fn fill_endings(&self, endings: &ExactEndings, page: &mut Page) {
        page.heading("Exact endings");
        for (sentence, table) in self.changed_endings(endings) {
            page.paragraph(&sentence);
            table.iter().for_each(|table| page.table(table));
        }
        page.note(CAVEAT);
    }
}

pub fn endings_csv(endings: &ExactEndings) -> Result<File> {
    let mut rows = Rows::headed(
        "variant,white_men,white_kings,black_men,black_kings,wins,draws,losses,longest_win,usual,cut_short",
    )?;
    for solved in &endings.variants {
        for ending in solved.endings.iter().flatten() {
            let forces = ending.slice.map(|force| [force.men, force.kings]);
            let longest = ending.longest.as_ref().map_or(0, |&(plies, _)| plies);
            let verdicts = (ending.usual().0, ending.is_cut_short);
            rows.add((name_cell(&solved.variant), forces, ending.results, longest, verdicts))?;
        }
    }
    rows.named("endings.csv")
}
