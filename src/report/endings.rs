//! Tables of solved endings.

use super::Table;
use super::format::percent;
use crate::lab::statistics::endings::Ending;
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
pub fn changes(names: [&str; 2], changes: &[[Ending; 2]]) -> Table {
    let mut table = Table::new(&["White", "Black", names[0], names[1]]);
    for both in changes {
        table.row(both[0].slice.map(|force| force.to_string()).into_iter().chain(both.each_ref().map(usual)));
    }
    table
}
