//! The charts of a comparison.

use super::StudyReport;
use super::wording::{Shown, terms};
use crate::lab::tournament::study::Metric;
use crate::report::chart::palette::{self, Colour, SERIES};
use crate::report::chart::{Axis, Chart, Group, Interval, Intervals};
use crate::support::stats::Estimate;
use crate::support::text::grouped;

pub fn interval(label: String, estimate: Estimate, shown: &Shown, figure: String, colour: Colour) -> Interval {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(|value| shown.factor * value);
    Interval { label, value, ends: [low, high], core: None, figure, colour }
}

impl StudyReport<'_> {
    pub(super) fn metrics_chart(&self) -> Chart {
        let variants = 0..=self.study.subjects;
        let group = |metric: Metric| {
            let shown = Shown::of(metric);
            let row = |level: usize, variant: usize| {
                let estimate = *self.findings.cells[variant][level].metrics.get(&metric)?;
                let label = format!("{} at {}", self.id(variant), grouped(self.study.levels[level]));
                Some(interval(label, estimate, &shown, shown.value(estimate.value), SERIES[variant % SERIES.len()]))
            };
            let places =
                (0..self.study.levels.len()).flat_map(|level| variants.clone().map(move |variant| (level, variant)));
            let unit = if shown.sign.is_empty() { shown.units[0] } else { "per cent" };
            Group {
                title: terms(metric).0.into(),
                rows: places.filter_map(|(level, variant)| row(level, variant)).collect(),
                axis: Some(Axis::new(unit, shown.sign, &[])),
            }
        };
        let groups = Metric::MAIN.into_iter().map(group).filter(|group| !group.rows.is_empty()).collect();
        let caption =
            "Each rule set at each strength, in positions a move. The line through a dot is its 95% interval.";
        Chart::new(
            "metrics",
            "The main measures",
            caption,
            Intervals { groups, axis: None, reference: None, legend: Vec::new() },
        )
    }

    pub(super) fn attribution_chart(&self, subject: usize) -> Option<Chart> {
        let group = |metric: Metric| {
            let (difference, shown) = (self.telling(subject, metric)?, Shown::of(metric));
            let row = |label, estimate: Estimate, colour| {
                interval(label, estimate, &shown, shown.change(estimate.value), colour)
            };
            let effects =
                self.findings.effects.iter().filter(|effect| {
                    (effect.subject, effect.level, effect.metric) == (subject, difference.level, metric)
                });
            let mut rows: Vec<Interval> =
                effects.map(|effect| row(self.cause(subject, effect.cause), effect.estimate, palette::BLUE)).collect();
            rows.push(row("all together".into(), difference.estimate, palette::INK));
            let title = format!("{}, at {} positions", terms(metric).0, grouped(self.study.levels[difference.level]));
            (rows.len() > 1).then(|| Group {
                title,
                rows,
                axis: Some(Axis::new(format!("change in {}", shown.units[1]), "", &[])),
            })
        };
        let groups: Vec<Group> = Metric::MAIN.into_iter().filter_map(group).collect();
        let file = if subject == 1 { "attribution".into() } else { format!("attribution-{subject}") };
        let title = format!("What each rule of {} does", self.id(subject));
        let caption = "The parts add up to the whole difference. A line that crosses zero may be no effect at all.";
        (!groups.is_empty()).then(|| {
            Chart::new(file, title, caption, Intervals { groups, axis: None, reference: Some(0.0), legend: Vec::new() })
        })
    }
}
