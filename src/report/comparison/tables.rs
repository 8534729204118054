//! The tables of a comparison that people read.

use super::ComparisonReport;
use super::scorecard::plain_figure_if_known;
use super::wording::{Shown, label, ranked, terms, titled};
use crate::lab::aggregate::Activity;
use crate::lab::metric::Metric;
use crate::lab::statistics::{Difference, Subject};
use crate::report::Table;
use crate::support::stats::Estimate;
use crate::support::stats::verdict::Verdict;
use crate::support::text::{Named, shortened};

/// The figures that answer the four questions, as the scorecard has them.
pub const PLAIN_HEADINGS: [&str; 4] = [">Not won", ">First player", ">Moves", ">Better player"];

/// A table with the columns `first`, and then one for each of `metrics`.
pub fn with_figures<'a>(first: &[&str], metrics: impl IntoIterator<Item = &'a Metric>) -> Table {
    let figures: Vec<String> = metrics.into_iter().map(|&metric| format!(">{}", titled(metric))).collect();
    Table::new(&first.iter().copied().chain(figures.iter().map(String::as_str)).collect::<Vec<_>>())
}

/// A figure, or an empty cell.
pub fn figure_cell(metric: Metric, figure: Option<Estimate>) -> String {
    figure.map(|figure| Shown::of(metric).value(figure.value)).unwrap_or_default()
}

impl ComparisonReport<'_> {
    /// Whether `metric` adds anything. Unless some game never ended, those that are won are those not drawn.
    pub(super) fn is_worth_showing(&self, metric: Metric) -> bool {
        metric != Metric::DecisiveRate || self.comparison.cells.all().any(|cell| cell.capped() > 0.0)
    }

    /// The `main` metrics of `subject`, or the rest, each difference with the interval that its verdict used.
    pub fn differences_table(&self, subject: &Subject, main: bool) -> Table {
        let is_point = |id: &str| self.is_sweep() && id == subject.id();
        let name = |id: &str| if is_point(id) { "These rules".into() } else { shortened(self.name_of(id), 32) };
        let [baseline, ours] = [self.baseline(), subject.id()].map(|id| format!(">{}", name(id)));
        let mut table = Table::new(&["Measure", "Players", &baseline, &ours, ">Difference", "Verdict"]);
        let others = Metric::ALL.iter().copied().filter(|metric| !metric.is_main());
        let metrics: Vec<Metric> = if main { Metric::MAIN.into() } else { others.collect() };
        for metric in metrics.into_iter().filter(|&metric| self.is_worth_showing(metric)) {
            let shown = Shown::of(metric);
            let levels = self.comparison.levels.iter();
            let found = levels.filter_map(|level| {
                Some((level, subject.difference(&level.name, metric)?, self.both(subject, level, metric)?))
            });
            for (row, (level, difference, [ours, theirs])) in found.enumerate() {
                let is_assumed = difference.is_sure() && !subject.assumptions(&level.name).is_empty();
                let Difference { margin, judgement, .. } = difference;
                table.row([
                    if row == 0 { titled(metric) } else { String::new() },
                    label(level),
                    shown.value(theirs),
                    shown.value(ours),
                    match judgement.is_bounded {
                        true => shown.change_with_interval(judgement.joint),
                        false => format!("{} (no bounds yet)", shown.change(judgement.joint.value)),
                    },
                    match judgement.verdict {
                        _ if difference.is_slight() && judgement.joint.value > 0.0 => "slightly higher".into(),
                        _ if difference.is_slight() => "slightly lower".into(),
                        Verdict::Same => format!("same, within {}", shown.bare(*margin)),
                        verdict if is_assumed => format!("{verdict}, by assumed rules"),
                        verdict => verdict.to_string(),
                    },
                ]);
            }
        }
        table
    }

    /// The baseline and the subjects at `level`, most decisive first, with the figures of the scorecard.
    pub(super) fn candidates_table(&self, level: &str) -> Table {
        let mut table = Table::new(&[&[">Rank", "Rules"], &PLAIN_HEADINGS[..]].concat());
        for (rank, (variant, is_tied)) in (1..).zip(self.comparison.most_decisive_first(level)) {
            table.row(
                [ranked(rank, is_tied), self.name(variant).into()]
                    .into_iter()
                    .chain(self.plain_cells(&variant.id, level)),
            );
        }
        table
    }

    /// Those under [`PLAIN_HEADINGS`].
    pub(super) fn plain_cells(&self, variant: &str, level: &str) -> [String; 4] {
        let cell = |metric| Some(plain_figure_if_known(metric, self.comparison.figure(variant, level, metric)?));
        Metric::QUESTIONS.map(|metric| cell(metric).unwrap_or_default())
    }

    /// How often each switch comes into play, for each player.
    pub(super) fn activity_table(&self, subject: &Subject) -> Option<Table> {
        let is_own = |activity: &&Activity| [&activity.variant, &activity.against].contains(&&subject.variant.id);
        let mut rows: Vec<&Activity> = self.comparison.activity.iter().filter(is_own).collect();
        rows.sort_by_key(|activity| activity.switch);
        let mut table = Table::new(&[
            "Switch",
            "In games of",
            "Players",
            ">Other legal moves",
            ">An illegal move",
            ">Another ending",
        ]);
        for Activity { switch, variant, level, games_changed, games_used, endings_changed, .. } in &rows {
            let shares = [games_changed, games_used, endings_changed];
            let shares = shares.map(|&share| Shown::of(Metric::DrawRate).value_with_interval(share));
            table.row([switch.to_string(), variant.clone(), level.clone()].into_iter().chain(shares));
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
