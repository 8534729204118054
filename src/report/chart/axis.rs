//! Maps values to pixels, with round ticks.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::canvas::{Align, Canvas, Text};
use super::palette;
use crate::support::text::fixed;

#[derive(Clone, Debug)]
pub struct Axis {
    pub title: String,
    /// Follows each tick's number.
    pub unit: &'static str,
    /// Values that the axis reaches whatever the data.
    pub includes: Vec<f64>,
}

impl Axis {
    pub fn new(title: impl Into<String>, unit: &'static str, includes: &[f64]) -> Self {
        Self { title: title.into(), unit, includes: includes.to_vec() }
    }

    /// Spreads `values` over the pixels from `ends.0` to `ends.1`.
    pub(super) fn scale(&self, values: impl IntoIterator<Item = f64>, ends: (i32, i32)) -> Scale {
        // An infinite bound would hang plotters, and NaN would make it panic.
        let finite = values.into_iter().chain(self.includes.iter().copied()).filter(|value| value.is_finite());
        let (low, high) = finite.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let padding = if high - low < 1e-9 { 1.0 } else { (high - low) / 30.0 };
        let pad = |end: f64| if self.includes.contains(&end) && high - low >= 1e-9 { 0.0 } else { padding };
        Scale { range: (low - pad(low)..high + pad(high)).into(), ends, unit: self.unit }
    }
}

pub struct Scale {
    range: RangedCoordf64,
    ends: (i32, i32),
    unit: &'static str,
}

impl Scale {
    pub fn pixel(&self, value: f64) -> i32 {
        let range = self.range.range();
        self.range.map(&value.max(range.start).min(range.end), self.ends)
    }

    /// Each tick's pixel and label, at least `spacing` pixels apart.
    pub fn ticks(&self, spacing: i32) -> Vec<(i32, String)> {
        let most = ((self.ends.1 - self.ends.0).abs() / spacing + 1).max(3);
        let values = self.range.key_points(most as usize);
        let is_round = |decimals: i32| {
            values.iter().map(|value| value * 10f64.powi(decimals)).all(|scaled| (scaled - scaled.round()).abs() < 1e-6)
        };
        let decimals = (0..6).find(|&decimals| is_round(decimals)).unwrap_or(6) as usize;
        values.iter().map(|&value| (self.pixel(value), fixed(value, decimals) + self.unit)).collect()
    }

    pub fn draw_grid(&self, canvas: &mut Canvas, top: i32, bottom: i32) {
        self.ticks(Self::SPACING).into_iter().for_each(|(x, _)| canvas.line((x, top), (x, bottom), palette::GRID, 1));
    }

    const SPACING: i32 = 56;

    /// Draws this as a horizontal axis under what is on the canvas.
    pub fn draw_below(&self, canvas: &mut Canvas, title: &str) {
        let (top, style) = (canvas.y, Text::NOTE.aligned(Align::Centre));
        canvas.line((self.ends.0, top), (self.ends.1, top), palette::MUTED, 1);
        let y = canvas.advance(26) + 2;
        for (x, label) in self.ticks(Self::SPACING) {
            canvas.line((x, top), (x, top + 4), palette::MUTED, 1);
            let half = style.width(&label) / 2;
            canvas.label((x.max(half + 2).min(canvas.width - half - 2), y), label, style);
        }
        let half = style.width(title) / 2;
        if 2 * half <= canvas.span() {
            let at = (
                self.ends.0.midpoint(self.ends.1).min(canvas.right() - half).max(canvas.left() + half),
                canvas.advance(18),
            );
            canvas.label(at, title, style);
        } else {
            canvas.paragraph(title, style);
        }
    }
}
