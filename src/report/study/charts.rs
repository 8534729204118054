//! The charts of a comparison.

use super::StudyReport;
use super::wording::{Shown, terms};
use crate::game::config::Variant;
use crate::lab::study::design::Metric;
use crate::lab::study::findings::Subject;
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
        let group = |metric: Metric| {
            let shown = Shown::of(metric);
            let row = |level: u64, (place, variant): (usize, &Variant)| {
                let estimate = self.study.cells.estimate(&variant.id, level, metric)?;
                let label = format!("{} at {}", variant.id, grouped(level));
                Some(interval(label, estimate, &shown, shown.value(estimate.value), SERIES[place % SERIES.len()]))
            };
            let variants = || self.study.compared().enumerate();
            let places = self.study.levels.iter().flat_map(|&level| variants().map(move |variant| (level, variant)));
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

    /// `number` is the subject's, from 1.
    pub(super) fn attribution_chart(&self, number: usize, subject: &Subject) -> Option<Chart> {
        let group = |metric: Metric| {
            let (difference, shown) = (subject.telling(metric)?, Shown::of(metric));
            let row = |label, estimate: Estimate, colour| {
                interval(label, estimate, &shown, shown.change(estimate.value), colour)
            };
            let effects = subject.split.as_ref()?.effects_behind(difference);
            let mut rows: Vec<Interval> =
                effects.map(|effect| row(effect.cause.clone(), effect.estimate, palette::BLUE)).collect();
            rows.push(row("all together".into(), difference.estimate, palette::INK));
            let title = format!("{}, at {} positions", terms(metric).0, grouped(difference.level));
            (rows.len() > 1).then(|| Group {
                title,
                rows,
                axis: Some(Axis::new(format!("change in {}", shown.units[1]), "", &[])),
            })
        };
        let groups: Vec<Group> = Metric::MAIN.into_iter().filter_map(group).collect();
        let file = if number == 1 { "attribution".into() } else { format!("attribution-{number}") };
        let title = format!("What each rule of {} does", subject.id());
        let caption = "The parts add up to the whole difference. A line that crosses zero may be no effect at all.";
        (!groups.is_empty()).then(|| {
            Chart::new(file, title, caption, Intervals { groups, axis: None, reference: Some(0.0), legend: Vec::new() })
        })
    }
}
