//! The tables of a comparison that people read.

use super::ComparisonReport;
use super::sentences::question;
use super::wording::{Shown, label, ranked, terms, titled};
use crate::game::config::Variant;
use crate::lab::metric::Metric;
use crate::lab::spec::Player;
use crate::lab::statistics::{Answer, Difference, Subject};
use crate::report::Table;
use crate::report::format::percent_with_interval;
use crate::support::stats::Estimate;
use crate::support::stats::verdict::Verdict;
use crate::support::text::{Named, shortened};

/// A table with the columns `first`, and then one for each of `metrics`.
pub fn with_figures<'a>(first: &[&str], metrics: impl IntoIterator<Item = &'a Metric>) -> Table {
    let figures: Vec<String> = metrics.into_iter().map(|&metric| format!(">{}", titled(metric))).collect();
    Table::new(&first.iter().copied().chain(figures.iter().map(String::as_str)).collect::<Vec<_>>())
}

/// A rough figure, or an empty cell.
pub fn rough_cell(metric: Metric, figure: Option<Estimate>) -> String {
    figure.map(|figure| Shown::of(metric).rough(figure.value)).unwrap_or_default()
}

impl ComparisonReport<'_> {
    /// Whether `metric` adds anything. Unless some game never ended, those that are won are those not drawn.
    pub(super) fn is_worth_showing(&self, metric: Metric) -> bool {
        metric != Metric::DecisiveRate || self.comparison.cells.all().any(|cell| cell.capped() > 0.0)
    }

    /// The `main` metrics of `subject`, or the rest, each difference with the interval that its verdict used.
    pub fn differences_table(&self, subject: &Subject, main: bool) -> Table {
        let is_point = |id: &str| self.comparison.is_sweep() && id == subject.id();
        let name = |id: &str| if is_point(id) { "These rules".into() } else { shortened(id, 24) };
        let [baseline, ours] = [self.baseline(), subject.id()].map(|id| format!(">{}", name(id)));
        let mut table = Table::new(&["Measure", "Players", &baseline, &ours, ">Difference", "Verdict"]);
        let others = Metric::ALL.iter().copied().filter(|metric| !metric.is_main());
        let metrics: Vec<Metric> = if main { Metric::MAIN.into() } else { others.collect() };
        for metric in metrics.into_iter().filter(|&metric| self.is_worth_showing(metric)) {
            let shown = Shown::of(metric);
            let levels = self.comparison.levels.iter();
            let found = levels.filter_map(|level| Some((level, subject.difference(&level.name, metric)?)));
            for (row, (level, difference)) in found.enumerate() {
                let is_assumed = difference.is_sure() && !subject.assumptions(&level.name).is_empty();
                let Difference { baseline, subject, margin, judgement, .. } = difference;
                table.row([
                    if row == 0 { titled(metric) } else { String::new() },
                    label(level),
                    shown.value(baseline.value),
                    shown.value(subject.value),
                    match judgement.is_bounded {
                        true => shown.change_with_interval(judgement.joint),
                        false => format!("{} (no bounds yet)", shown.change(judgement.joint.value)),
                    },
                    match judgement.verdict {
                        Verdict::Same => format!("same, within {}", shown.bare(*margin)),
                        verdict if is_assumed => format!("{verdict}, by assumed rules"),
                        verdict => verdict.to_string(),
                    },
                ]);
            }
        }
        table
    }

    /// With several subjects, a heading and a table of them all for each headline level, most decisive first.
    pub fn candidates_tables(&self) -> Vec<(String, Table)> {
        let table = |level: &Player| {
            let heading = format!("The candidates {}, most decisive first", self.whom(&level.name));
            (heading, self.candidates_table(&level.name))
        };
        self.comparison.headlines.iter().filter(|_| self.comparison.subjects.len() > 1).map(table).collect()
    }

    fn candidates_table(&self, level: &str) -> Table {
        let headings =
            [">Games won", ">First player", ">Plies", ">Skill"].into_iter().zip(Metric::QUESTIONS.map(question));
        let headings: Vec<&str> =
            [">Rank", "Rules"].into_iter().chain(headings.flat_map(|(figure, question)| [figure, question])).collect();
        let mut table = Table::new(&headings);
        for (rank, (variant, is_tied)) in (1..).zip(self.comparison.most_decisive_first(level)) {
            let figures = Metric::QUESTIONS.into_iter().flat_map(|metric| self.candidate_cells(variant, level, metric));
            table.row([ranked(rank, is_tied), variant.id.clone()].into_iter().chain(figures));
        }
        table
    }

    fn candidate_cells(&self, variant: &Variant, level: &str, metric: Metric) -> [String; 2] {
        let answer = self.subject(&variant.id).and_then(|subject| subject.answer(level, metric));
        let answer = answer.map_or("", |answer| match answer {
            Answer::Opposite => "no",
            Answer::EdgeMoves => "moves",
            other => other.name(),
        });
        [rough_cell(metric, self.comparison.cells.estimate(&variant.id, level, metric)), answer.into()]
    }

    /// How often each switch comes into play at `level`.
    pub(super) fn activity_table(&self, subject: &Subject, level: &Player) -> Option<Table> {
        let mut rows: Vec<_> = (self.comparison.activity.iter())
            .filter(|activity| {
                activity.level == level.name && [&activity.variant, &activity.against].contains(&&subject.variant.id)
            })
            .collect();
        rows.sort_by_key(|activity| activity.switch);
        let mut table = Table::new(&["Switch", "In games of", ">Changes the choice", ">Is used", ">Moves the end"]);
        for activity in &rows {
            let [choice, used, ending] =
                [activity.games_changed, activity.games_used, activity.endings_changed].map(percent_with_interval);
            table.row([activity.switch.into(), activity.variant.clone(), choice, used, ending]);
        }
        (!rows.is_empty()).then_some(table)
    }

    pub(super) fn definitions_table(&self) -> Table {
        let mut table = Table::new(&["Measure", "Meaning", "In the CSV files"]);
        let is_measured = |metric: &&Metric| self.comparison.cells.all().any(|cell| cell.figures.contains_key(metric));
        for &metric in Metric::ALL.iter().filter(is_measured) {
            table.row([terms(metric).0, terms(metric).1, metric.name()].map(str::to_owned));
        }
        table
    }
}
