//! Tables of solved endings, and of those that change their result between two rule sets.

use super::csv_file::{Rows, name_cell};
use super::format::percent;
use super::{File, Table};
use crate::lab::statistics::ExactEndings;
use crate::lab::statistics::endings::Ending;
use crate::support::error::Result;
use crate::support::text::grouped;

pub const CAVEAT: &str = "White is to move. The usual result is that of most positions in which neither side can capture. The tables ignore the \
                          draw counters: * marks material whose longest win a counter could cut short.";

fn usual(ending: &Ending) -> String {
    let (result, share) = ending.usual();
    format!("{result}, {}{}", percent(share), if ending.is_cut_short { " *" } else { "" })
}

pub fn table(endings: &[Ending]) -> Table {
    let mut table = Table::new(&["White", "Black", ">Wins", ">Draws", ">Losses", ">Longest win", "Usual result"]);
    for ending in endings {
        let longest = ending.longest.as_ref().map(|(plies, _)| format!("{plies} plies")).unwrap_or_default();
        let forces = ending.slice.map(|force| force.to_string());
        table.row(forces.into_iter().chain(ending.results.map(grouped)).chain([longest, usual(ending)]));
    }
    table
}

/// Materials under two rule sets, with the usual result in each.
fn changes(names: [&str; 2], changes: &[[Ending; 2]]) -> Table {
    let mut table = Table::new(&["White", "Black", names[0], names[1]]);
    for both in changes {
        table.row(both[0].slice.map(|force| force.to_string()).into_iter().chain(both.each_ref().map(usual)));
    }
    table
}

/// For each variant that has something to say, a sentence and perhaps a table.
pub(super) fn against(baseline: &str, endings: &ExactEndings) -> Vec<(String, Option<Table>)> {
    let mut parts = Vec::new();
    for solved in &endings.variants {
        let (variant, pieces) = (&solved.variant, endings.pieces);
        parts.extend(solved.endings.as_ref().err().map(|reason| (format!("{variant} has no tables: {reason}."), None)));
        if let Some(changed) = &solved.changes {
            let table = (!changed.is_empty()).then(|| changes([baseline, variant], changed));
            let these = if table.is_some() { "these" } else { "no" };
            let sentence =
                format!("With up to {pieces} pieces, {these} endings change their usual result in {variant}.");
            parts.push((sentence, table));
        }
    }
    parts
}

pub(super) fn endings_csv(endings: &ExactEndings) -> Result<File> {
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
