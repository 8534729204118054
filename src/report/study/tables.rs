//! The tables of a comparison that people read.

use super::StudyReport;
use super::wording::{Shown, terms, titled};
use crate::lab::tournament::study::Metric;
use crate::report::Table;
use crate::report::format::percent_with_interval;
use crate::support::stats::verdict::Verdict;
use crate::support::text::{Named, grouped, shortened};

impl StudyReport<'_> {
    /// The `main` metrics of `subject`, or the rest.
    pub(super) fn differences_table(&self, subject: usize, main: bool) -> Table {
        let [baseline, ours] = [0, subject].map(|variant| format!(">{}", shortened(self.id(variant), 24)));
        let mut table = Table::new(&["Measure", ">Nodes", &baseline, &ours, ">Difference", "Verdict"]);
        for &metric in Metric::ALL.iter().filter(|metric| Metric::MAIN.contains(metric) == main) {
            let shown = Shown::of(metric);
            for (row, difference) in self.findings.across_levels(subject, metric).into_iter().enumerate() {
                table.row([
                    if row == 0 { titled(metric) } else { String::new() },
                    grouped(self.study.levels[difference.level]),
                    shown.value(difference.values[0].value),
                    shown.value(difference.values[1].value),
                    shown.change_with_interval(difference.estimate),
                    match difference.judgement.verdict {
                        Verdict::Same => format!("same, within {}", shown.bare(difference.margin)),
                        Verdict::Unclear => format!("unclear, +{} games", grouped(difference.games_needed)),
                        verdict => verdict.to_string(),
                    },
                ]);
            }
        }
        table
    }

    pub(super) fn activity_table(&self, subject: usize) -> Option<Table> {
        let strongest = self.study.levels.len() - 1;
        let mut rows: Vec<_> = (self.findings.activity.iter())
            .filter(|activity| activity.level == strongest && activity.variant + activity.against == subject)
            .collect();
        rows.sort_by_key(|activity| activity.switch.key);
        let mut table = Table::new(&["Switch", "In games of", ">Changes the legal moves", ">Changes the ending"]);
        for activity in &rows {
            let [moves, ending] =
                [activity.games_changed, activity.endings_changed].map(|games| percent_with_interval(games.share()));
            table.row([activity.switch.key.into(), self.id(activity.variant).into(), moves, ending]);
        }
        (!rows.is_empty()).then_some(table)
    }

    pub(super) fn definitions_table(&self) -> Table {
        let mut table = Table::new(&["Measure", "Meaning", "In the CSV files"]);
        for &metric in Metric::ALL
            .iter()
            .filter(|metric| self.findings.cells.iter().flatten().any(|cell| cell.metrics.contains_key(metric)))
        {
            table.row([terms(metric).0, terms(metric).1, metric.name()].map(str::to_owned));
        }
        table
    }
}
