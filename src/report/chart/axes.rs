//! Axes, and the charts that plot points against two of them.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::Plot;
use super::canvas::{Align, Canvas, Point, Shape, Text};
use super::palette::{self, Colour, SERIES};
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

/// Maps values to pixels, with round ticks.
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

    /// Draws this as a vertical axis with its grid lines. Returns where the plot starts, right of the labels.
    pub fn draw_at_left(&self, canvas: &mut Canvas) -> i32 {
        let ticks = self.ticks(40);
        let left = canvas.left() + Text::NOTE.widest(ticks.iter().map(|(_, label)| label)) + 8;
        draw_ticks(canvas, ticks, left, 8);
        left
    }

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

const LINES_HEIGHT: i32 = 280;
/// Beyond this many lines, no two styles could be told apart.
const MAX_LINES: usize = 28;

/// A grid line from `left` for each tick, with its label `gap` pixels before it.
fn draw_ticks(canvas: &mut Canvas, ticks: Vec<(i32, String)>, left: i32, gap: i32) {
    for (y, label) in ticks {
        canvas.line((left, y), (canvas.right(), y), palette::GRID, 1);
        canvas.label((left - gap, y), label, Text::NOTE.aligned(Align::Right));
    }
}

pub struct Line {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// The interval at each point, or nothing.
    pub intervals: Vec<[f64; 2]>,
}

/// Lines over a shared pair of axes.
pub struct Lines {
    pub x: Axis,
    pub y: Axis,
    pub lines: Vec<Line>,
}

/// Lines differ in the shape of their markers as well as in colour.
fn marker(canvas: &mut Canvas, line: usize, (x, y): Point) {
    let colour = SERIES[line % SERIES.len()];
    match line % 4 {
        0 | 2 => canvas.shapes.push(Shape::Dot((x, y), 4, colour)),
        _ => canvas.rectangle((x - 4, y - 4), (x + 4, y + 4), colour),
    }
    match line % 4 {
        2 => canvas.shapes.push(Shape::Dot((x, y), 2, palette::WHITE)),
        3 => canvas.rectangle((x - 2, y - 2), (x + 2, y + 2), palette::WHITE),
        _ => {}
    }
}

/// Names the first lines of `all`, up to `most`, and returns them.
fn legend<'a>(canvas: &mut Canvas, all: &'a [Line], most: usize) -> &'a [Line] {
    let lines = &all[..all.len().min(most)];
    if all.len() > most {
        canvas.paragraph(&format!("The first {most} of {} lines.", all.len()), Text::NOTE);
    }
    canvas.legend(&lines.iter().map(|line| line.name.as_str()).collect::<Vec<_>>(), 24, |canvas, line, (x, y)| {
        canvas.line((x, y), (x + 24, y), SERIES[line % SERIES.len()], 2);
        marker(canvas, line, (x + 12, y));
    });
    lines
}

/// Draws the grid that holds `lines`, and returns its horizontal and vertical scales.
fn draw_axes(canvas: &mut Canvas, x: &Axis, y: &Axis, lines: &[Line]) -> (Scale, Scale) {
    canvas.heading(&y.title, Text::NOTE);
    canvas.advance(8);
    let (top, bottom) = (canvas.y, canvas.y + LINES_HEIGHT);
    let points = || lines.iter().flat_map(|line| &line.points);
    let ends = lines.iter().flat_map(|line| line.intervals.iter().flatten().copied());
    let vertical = y.scale(points().map(|point| point.1).chain(ends), (bottom, top));
    let left = vertical.draw_at_left(canvas);
    let horizontal = x.scale(points().map(|point| point.0), (left, canvas.right()));
    horizontal.draw_grid(canvas, top, bottom);
    (horizontal, vertical)
}

/// A line with no legend, through every point, and with a dot only at each of `marks`.
pub struct Marked {
    pub x: Axis,
    pub y: Axis,
    pub line: Line,
    pub marks: Vec<(f64, f64)>,
    /// Heights to mark with a line and a label.
    pub levels: Vec<(f64, String)>,
}

impl Plot for Marked {
    fn draw(&self, canvas: &mut Canvas) {
        let (horizontal, vertical) = draw_axes(canvas, &self.x, &self.y, std::slice::from_ref(&self.line));
        for (level, label) in &self.levels {
            let (left, y) = (horizontal.ends.0, vertical.pixel(*level));
            canvas.line((left, y), (canvas.right(), y), palette::MUTED, 1);
            canvas.label((left + 6, if *level < 0.0 { y + 11 } else { y - 11 }), label, Text::LABEL);
        }
        let pixel = |&(x, y): &(f64, f64)| (horizontal.pixel(x), vertical.pixel(y));
        canvas.shapes.push(Shape::Path(self.line.points.iter().map(pixel).collect(), SERIES[0], 2));
        canvas.shapes.extend(self.marks.iter().map(|mark| Shape::Dot(pixel(mark), 5, SERIES[1])));
        canvas.advance(LINES_HEIGHT);
        horizontal.draw_below(canvas, &self.x.title);
    }
}

impl Plot for Lines {
    fn draw(&self, canvas: &mut Canvas) {
        let lines = legend(canvas, &self.lines, MAX_LINES);
        let (horizontal, vertical) = draw_axes(canvas, &self.x, &self.y, lines);
        for (index, line) in lines.iter().enumerate() {
            let colour = SERIES[index % SERIES.len()];
            let mut path: Vec<Point> =
                line.points.iter().map(|&(x, y)| (horizontal.pixel(x), vertical.pixel(y))).collect();
            for (&(x, _), [low, high]) in path.iter().zip(&line.intervals) {
                canvas.line((x, vertical.pixel(*low)), (x, vertical.pixel(*high)), colour, 1);
            }
            // Points closer than this only make a line look ragged.
            path.dedup_by(|next, kept| next.0 - kept.0 < 5);
            canvas.shapes.push(Shape::Path(path.clone(), colour, 2));
            let every = if path.len() > 24 { path.len() / 5 } else { 1 };
            path.iter()
                .skip(index * every / lines.len())
                .step_by(every)
                .for_each(|&point| marker(canvas, index, point));
        }
        canvas.advance(LINES_HEIGHT);
        horizontal.draw_below(canvas, &self.x.title);
    }
}

const LADDER_HEIGHT: i32 = 320;
/// More lines than colours could not be told apart.
const MAX_LADDER_LINES: usize = SERIES.len();

/// Lines across a few named rungs, with levels marked for comparison.
pub struct Ladder {
    pub rungs: Vec<String>,
    pub y: Axis,
    /// The first number of a point is its rung's index.
    pub lines: Vec<Line>,
    pub marks: Vec<Mark>,
}

/// A dashed level in the colour of one of the lines.
pub struct Mark {
    pub line: usize,
    pub value: f64,
    pub label: String,
}

impl Plot for Ladder {
    fn draw(&self, canvas: &mut Canvas) {
        let lines = legend(canvas, &self.lines, MAX_LADDER_LINES);
        canvas.heading(&self.y.title, Text::NOTE);
        canvas.advance(8);
        let (top, right) = (canvas.y, canvas.right());
        let vertical = self.y.scale([], (top + LADDER_HEIGHT, top));
        let left = vertical.draw_at_left(canvas);
        let marks: Vec<(usize, &Mark)> = (1..).zip(self.marks.iter().filter(|mark| mark.line < lines.len())).collect();
        for &(number, mark) in &marks {
            let y = vertical.pixel(mark.value);
            (left..right - 22).step_by(10).for_each(|x| canvas.line((x, y), (x + 5, y), SERIES[mark.line], 1));
            canvas.label((right, y), number.to_string(), Text::LABEL.aligned(Align::Right));
        }
        let width = (right - left) / self.rungs.len().max(1) as i32;
        let middle = |rung: i32| left + rung * width + width / 2;
        for (index, line) in lines.iter().enumerate() {
            // Lines stand a little apart, so that their markers do not hide each other.
            let offset = (2 * index as i32 + 1 - lines.len() as i32) * 4;
            let path: Vec<_> =
                line.points.iter().map(|&(rung, y)| (middle(rung as i32) + offset, vertical.pixel(y))).collect();
            canvas.shapes.push(Shape::Path(path.clone(), SERIES[index], 2));
            path.into_iter().for_each(|point| marker(canvas, index, point));
        }
        canvas.advance(LADDER_HEIGHT);
        let (y, style) = (canvas.advance(28), Text::LABEL.aligned(Align::Centre));
        (0..)
            .zip(&self.rungs)
            .for_each(|(rung, name)| canvas.label((middle(rung), y), style.fitted(name, width - 4), style));
        marks.iter().for_each(|(number, mark)| canvas.paragraph(&format!("{number}. {}", mark.label), Text::NOTE));
    }
}

const SCATTER_HEIGHT: i32 = 240;

pub struct Dot {
    pub at: (f64, f64),
    pub colour: Colour,
    /// A dot with a name is drawn larger.
    pub name: String,
    pub interval: Option<[f64; 2]>,
}

pub struct ScatterPanel {
    pub y: Axis,
    /// Either end may be infinite.
    pub band: [f64; 2],
    /// Later ones are drawn on top.
    pub dots: Vec<Dot>,
}

/// Dots in panels that share their horizontal measure, each with a band of wanted values.
pub struct Scatter {
    pub x: Axis,
    pub panels: Vec<ScatterPanel>,
    pub legend: Vec<(String, Colour)>,
}

impl Plot for Scatter {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.swatches(self.legend.iter().map(|(name, colour)| (name.as_str(), *colour)));
        for ScatterPanel { y, band, dots } in &self.panels {
            canvas.heading(&y.title, Text::GROUP);
            canvas.advance(8);
            let (top, bottom) = (canvas.y, canvas.y + SCATTER_HEIGHT);
            let vertical = y.scale(dots.iter().map(|dot| dot.at.1).chain(*band), (bottom, top));
            let (ticks, left) = (vertical.ticks(36), canvas.left() + 44);
            let horizontal = self.x.scale(dots.iter().map(|dot| dot.at.0), (left + 8, canvas.right() - 16));
            canvas.rectangle((left, vertical.pixel(band[1])), (canvas.right(), vertical.pixel(band[0])), palette::MINT);
            horizontal.draw_grid(canvas, top, bottom);
            draw_ticks(canvas, ticks, left, 6);
            let mut labelled: Vec<(i32, i32)> = Vec::new();
            for dot in dots {
                let (x, y) = (horizontal.pixel(dot.at.0), vertical.pixel(dot.at.1));
                if let Some([low, high]) = dot.interval.map(|ends| ends.map(|end| vertical.pixel(end))) {
                    canvas.line((x, low), (x, high), dot.colour, 2);
                }
                canvas.shapes.push(Shape::Dot((x, y), if dot.name.is_empty() { 3 } else { 5 }, dot.colour));
                if !dot.name.is_empty() {
                    let is_free =
                        |x: &i32| labelled.iter().all(|&(at, row)| (at - x).abs() > 11 || (row - y).abs() > 12);
                    let x = (x + 9..).step_by(12).find(is_free).unwrap_or(x);
                    canvas.label((x, y), &dot.name, Text::LABEL);
                    labelled.push((x, y));
                }
            }
            canvas.advance(SCATTER_HEIGHT);
            horizontal.draw_below(canvas, &self.x.title);
        }
    }
}
