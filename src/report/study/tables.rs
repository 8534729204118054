//! The tables of a comparison that people read.

use super::StudyReport;
use super::wording::{Shown, terms, titled};
use crate::lab::study::design::Metric;
use crate::lab::study::findings::Subject;
use crate::report::Table;
use crate::report::format::percent_with_interval;
use crate::support::stats::verdict::Verdict;
use crate::support::text::{Named, grouped, shortened};

impl StudyReport<'_> {
    /// The `main` metrics of `subject`, or the rest.
    pub fn differences_table(&self, subject: &Subject, main: bool) -> Table {
        let [baseline, ours] = [self.baseline(), subject.id()].map(|id| format!(">{}", shortened(id, 24)));
        let mut table = Table::new(&["Measure", ">Nodes", &baseline, &ours, ">Difference", "Verdict"]);
        for &metric in Metric::ALL.iter().filter(|metric| metric.is_main() == main) {
            let shown = Shown::of(metric);
            for (row, difference) in subject.across_levels(metric).into_iter().enumerate() {
                table.row([
                    if row == 0 { titled(metric) } else { String::new() },
                    grouped(difference.level),
                    shown.value(difference.baseline.value),
                    shown.value(difference.subject.value),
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

    pub(super) fn activity_table(&self, subject: &Subject) -> Option<Table> {
        let strongest = *self.study.levels.last()?;
        let mut rows: Vec<_> = (self.study.activity.iter())
            .filter(|activity| {
                activity.level == strongest && [&activity.variant, &activity.against].contains(&&subject.variant.id)
            })
            .collect();
        rows.sort_by_key(|activity| activity.switch);
        let mut table = Table::new(&["Switch", "In games of", ">Changes the legal moves", ">Changes the ending"]);
        for activity in &rows {
            let [moves, ending] = [activity.games_changed, activity.endings_changed].map(percent_with_interval);
            table.row([activity.switch.into(), activity.variant.clone(), moves, ending]);
        }
        (!rows.is_empty()).then_some(table)
    }

    pub(super) fn definitions_table(&self) -> Table {
        let mut table = Table::new(&["Measure", "Meaning", "In the CSV files"]);
        for &metric in
            Metric::ALL.iter().filter(|metric| self.study.cells.all().any(|cell| cell.metrics.contains_key(metric)))
        {
            table.row([terms(metric).0, terms(metric).1, metric.name()].map(str::to_owned));
        }
        table
    }
}
