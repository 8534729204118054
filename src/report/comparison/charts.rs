//! The charts of a comparison.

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
    /// A row for each rule set at each of `levels`.
    fn rows<'a>(&self, metric: Metric, levels: impl Iterator<Item = &'a Player>) -> Vec<Interval> {
        let mut rows = Vec::new();
        for level in levels {
            for (variant, &colour) in self.comparison.compared().zip(SERIES.iter().cycle()) {
                let name = format!("{}, {}", variant.id, label(level));
                let estimate = self.comparison.cells.estimate(&variant.id, &level.name, metric);
                rows.extend(estimate.map(|estimate| interval(name, metric, estimate, colour)));
            }
        }
        rows
    }

    pub(super) fn metrics_chart(&self) -> Chart {
        let group = |metric: Metric| {
            let shown = Shown::of(metric);
            let axis =
                Some(Axis::new(if shown.sign.is_empty() { shown.units[0] } else { "per cent" }, shown.sign, &[]));
            Group { title: terms(metric).0.into(), rows: self.rows(metric, self.comparison.levels.iter()), axis }
        };
        let metrics = Metric::MAIN.into_iter().filter(|&metric| self.is_worth_showing(metric));
        let groups = metrics.map(group).filter(|group| !group.rows.is_empty()).collect();
        let caption = "Each rule set at each strength. The line through a dot is its own 95% interval.";
        let plot = Intervals { groups, axis: None, reference: None };
        Chart::new("metrics", "The main measures", caption, plot)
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
        Chart::new("lengths", "Game lengths", "The dot is the mean, and its line the 95% interval.", plot)
    }

    pub(super) fn strength_chart(&self) -> Chart {
        let (mut lines, mut marks, shown) = (Vec::new(), Vec::new(), Shown::of(Metric::DrawRate));
        for (line, variant) in self.comparison.compared().enumerate() {
            let draws = |(rung, level): (u32, &Player)| {
                let Estimate { value, low, high, .. } =
                    self.comparison.cells.estimate(&variant.id, &level.name, Metric::DrawRate)?;
                Some(((f64::from(rung), 100.0 * value), [100.0 * low, 100.0 * high]))
            };
            let (points, intervals) = (0..).zip(&self.comparison.levels).filter_map(draws).unzip();
            lines.push(Line { name: variant.id.clone(), points, intervals });
            for real in self.comparison.people.iter().filter(|real| real.variant == variant.id) {
                let (rate, games) = (shown.rough(real.draw_rate), counted(real.games, "game"));
                let label = format!("{}, {}: {rate} of {games} ({})", variant.id, real.players, real.source);
                // Two names for the same rules share their records.
                if !marks.iter().any(|mark: &Mark| mark.value == 100.0 * real.draw_rate) {
                    marks.push(Mark { line, value: 100.0 * real.draw_rate, label });
                }
            }
        }
        let caption = match marks.is_empty() {
            true => "Each rule set, with 95% intervals. No real results are on record for these rules.",
            false => "Each rule set, with 95% intervals. The dashed lines are real results under the same rules.",
        };
        let rungs = self.comparison.levels.iter().map(label).collect();
        let plot = Ladder { rungs, y: Axis::new("Games drawn", "%", &[0.0, 100.0]), lines, marks };
        Chart::new("strength", "Draws against strength", caption, plot)
    }

    /// The self-play behind the answers.
    pub(super) fn headline_games(&self) -> Vec<Labelled<'_>> {
        let mut games = Vec::new();
        for level in &self.comparison.headlines {
            for variant in self.comparison.compared() {
                let outcomes =
                    self.comparison.cells.get(&variant.id, &level.name).and_then(|cell| cell.outcomes.as_ref());
                games.extend(outcomes.map(|outcomes| (format!("{}, {}", variant.id, label(level)), outcomes)));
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
        let title = format!("What each rule of {} does", subject.id());
        let caption = "The parts add up to the whole difference. A line that crosses zero may be no effect at all.";
        let plot = Intervals { groups, axis: None, reference: Some(0.0) };
        (!plot.groups.is_empty()).then(|| Chart::new(file, title, caption, plot))
    }
}
