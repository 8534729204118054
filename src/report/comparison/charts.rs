//! The charts of a comparison.

use itertools::iproduct;

use super::ComparisonReport;
use super::wording::{Shown, label, terms, whom};
use crate::lab::metric::Metric;
use crate::lab::spec::Player;
use crate::lab::statistics::Subject;
use crate::report::chart::palette::{self, Colour, SERIES};
use crate::report::chart::{Axis, Chart, Group, Interval, Intervals, Ladder, Line, Mark};
use crate::report::tournament::charts::Labelled;
use crate::support::stats::Estimate;
use crate::support::text::counted;

/// A row of a chart, in the unit in which `metric` is shown.
pub fn interval(label: String, metric: Metric, estimate: Estimate, colour: Colour) -> Interval {
    let shown = Shown::of(metric);
    let values = estimate.value_and_ends().map(|value| shown.factor * value);
    Interval::new(label, values, shown.value(estimate.value), colour)
}

impl ComparisonReport<'_> {
    /// A dot for each rule set at each of `levels`. It has no interval, since two intervals that do not overlap would
    /// look like a verdict.
    fn rows<'a>(&self, metric: Metric, levels: impl Iterator<Item = &'a Player>) -> Vec<Interval> {
        let mut rows = Vec::new();
        for level in levels {
            for (variant, &colour) in self.comparison.compared().zip(SERIES.iter().cycle()) {
                let name = format!("{}, {}", self.name(variant), label(level));
                let estimate = self.comparison.cells.estimate(&variant.id, &level.name, metric);
                rows.extend(estimate.map(|estimate| interval(name, metric, Estimate::exact(estimate.value), colour)));
            }
        }
        rows
    }

    /// Each difference with the interval that its verdict rests on.
    pub(super) fn metrics_chart(&self) -> Chart {
        let subjects = &self.comparison.subjects;
        let row = |metric: Metric, subject: &Subject, level: &Player| {
            let difference = subject.difference(&level.name, metric).filter(|found| found.judgement.is_bounded)?;
            let whose = if subjects.len() > 1 { format!("{}, ", self.name(&subject.variant)) } else { String::new() };
            let colour = if difference.is_sure() || difference.is_slight() { palette::BLUE } else { palette::MUTED };
            let figure = Shown::of(metric).change(difference.estimate.value);
            Some(Interval { figure, ..interval(whose + &label(level), metric, difference.judgement.joint, colour) })
        };
        let group = |metric: Metric| Group {
            title: terms(metric).0.into(),
            rows: iproduct!(subjects, &self.comparison.levels)
                .filter_map(|(subject, level)| row(metric, subject, level))
                .collect(),
            axis: Some(Axis::new(format!("change in {}", Shown::of(metric).units[1]), "", &[])),
        };
        let metrics = Metric::MAIN.into_iter().filter(|&metric| self.is_worth_showing(metric));
        let groups = metrics.map(group).filter(|group| !group.rows.is_empty()).collect();
        let title = format!("The change from {}", self.name(&self.comparison.baseline));
        let caption = "The true change lies on the line through its dot. A blue line is a sure change, and a grey one crosses zero.";
        Chart::new("metrics", title, caption, Intervals { groups, axis: None, reference: Some(0.0) })
    }

    /// The same means as in the answers, split by result.
    pub(super) fn lengths_chart(&self) -> Chart {
        let group = |(metric, title): (Metric, &str)| Group {
            title: title.into(),
            rows: self.rows(metric, self.comparison.headlines.iter()),
            axis: None,
        };
        let kinds = [
            (Metric::Plies, "All games"),
            (Metric::WonPlies, "Won games"),
            (Metric::DrawnPlies, "Games that nobody won"),
        ];
        let groups = kinds.into_iter().map(group).filter(|group| !group.rows.is_empty()).collect();
        let axis = Some(Axis::new("Plies (a move by one side)", "", &[0.0]));
        let plot = Intervals { groups, axis, reference: None };
        Chart::new("lengths", "Game lengths", "Each dot is a mean.", plot)
    }

    pub(super) fn strength_chart(&self) -> Chart {
        let (mut lines, mut marks, shown) = (Vec::new(), Vec::new(), Shown::of(Metric::DrawRate));
        for (line, variant) in self.comparison.compared().enumerate() {
            let draws = |(rung, level): (u32, &Player)| {
                Some((
                    f64::from(rung),
                    100.0 * self.comparison.cells.estimate(&variant.id, &level.name, Metric::DrawRate)?.value,
                ))
            };
            let points = (0..).zip(&self.comparison.levels).filter_map(draws).collect();
            lines.push(Line { name: self.name(variant).into(), points, intervals: Vec::new() });
            for real in self.comparison.people.iter().filter(|real| real.variant == variant.id) {
                let (rate, games) = (shown.value(real.draw_rate), counted(real.games, "game"));
                let label = format!("{}, {}: {rate} of {games} ({})", self.name(variant), real.players, real.source);
                // Two names for the same rules share their records.
                if !marks.iter().any(|mark: &Mark| mark.value == 100.0 * real.draw_rate) {
                    marks.push(Mark { line, value: 100.0 * real.draw_rate, label });
                }
            }
        }
        let (axis, sure) = (Axis::new("Games drawn", "%", &[0.0, 100.0]), "The scorecard says which gaps are sure.");
        if self.comparison.levels.len() < 2 {
            let real = |mark: Mark| {
                interval(mark.label, Metric::DrawRate, Estimate::exact(mark.value / 100.0), palette::MUTED)
            };
            let rows = self
                .rows(Metric::DrawRate, self.comparison.levels.iter())
                .into_iter()
                .chain(marks.into_iter().map(real));
            return Chart::new("strength", "Draws", sure, Intervals::ungrouped(rows.collect(), axis, None));
        }
        let real = if marks.is_empty() { "" } else { " The dashed lines are people's results under the same rules." };
        let rungs = self.comparison.levels.iter().map(label).collect();
        Chart::new(
            "strength",
            "Draws against strength",
            format!("{sure}{real}"),
            Ladder { rungs, y: axis, lines, marks },
        )
    }

    /// The self-play behind the answers.
    pub(super) fn headline_games(&self) -> Vec<Labelled<'_>> {
        let mut games = Vec::new();
        for level in &self.comparison.headlines {
            for variant in self.comparison.compared() {
                let outcomes =
                    self.comparison.cells.get(&variant.id, &level.name).and_then(|cell| cell.outcomes.as_ref());
                games.extend(outcomes.map(|outcomes| (format!("{}, {}", self.name(variant), label(level)), outcomes)));
            }
        }
        games
    }

    /// `number` is the subject's, from 1.
    pub(super) fn attribution_chart(&self, number: usize, subject: &Subject) -> Option<Chart> {
        let group = |(level, metric): (&Player, Metric)| {
            let (difference, shown) = (subject.difference(&level.name, metric)?, Shown::of(metric));
            let row = |label, estimate: Estimate, colour| Interval {
                figure: shown.change(estimate.value),
                ..interval(label, metric, estimate, colour)
            };
            let effects = subject.split.as_ref()?.effects_behind(difference);
            let mut rows: Vec<Interval> =
                effects.map(|effect| row(effect.cause.clone(), effect.joint, palette::BLUE)).collect();
            rows.push(row("all together".into(), difference.judgement.joint, palette::INK));
            let (title, axis) =
                (format!("{}, {}", terms(metric).0, whom(level)), format!("change in {}", shown.units[1]));
            (rows.len() > 1).then(|| Group { title, rows, axis: Some(Axis::new(axis, "", &[])) })
        };
        let places = self.comparison.headlines.iter().flat_map(|level| Metric::MAIN.map(|metric| (level, metric)));
        let groups: Vec<Group> =
            places.filter(|&(_, metric)| self.is_worth_showing(metric)).filter_map(group).collect();
        let file = if number == 1 { "attribution".into() } else { format!("attribution-{number}") };
        let title = format!("What each rule of {} does", self.name(&subject.variant));
        let caption = "The parts add up to the whole difference. A line that crosses zero may be no effect at all.";
        let plot = Intervals { groups, axis: None, reference: Some(0.0) };
        (!plot.groups.is_empty()).then(|| Chart::new(file, title, caption, plot))
    }
}
