//! Tables of solved endings.

use super::Table;
use super::format::percent;
use crate::lab::analysis::Ending;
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
        table.row(
            ending
                .slice
                .map(|force| force.to_string())
                .into_iter()
                .chain(ending.results.map(grouped))
                .chain([longest, usual(ending)]),
        );
    }
    table
}

/// The materials whose usual result differs between two rule sets, if any does.
pub fn changes(names: [&str; 2], baseline: &[Ending], subject: &[Ending]) -> Option<Table> {
    let mut table = Table::new(&["White", "Black", names[0], names[1]]);
    for ours in subject {
        if let Some(theirs) =
            baseline.iter().find(|theirs| theirs.slice == ours.slice && theirs.usual().0 != ours.usual().0)
        {
            table.row(ours.slice.map(|force| force.to_string()).into_iter().chain([theirs, ours].map(usual)));
        }
    }
    (!table.rows.is_empty()).then_some(table)
}
