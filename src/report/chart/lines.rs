//! Lines over a shared pair of axes.

use super::axis::Scale;
use super::canvas::{Align, Canvas, Point, Shape, Text};
use super::palette::{self, SERIES};
use super::{Axis, Plot};

const HEIGHT: i32 = 280;
/// Beyond this many lines, no two styles could be told apart.
const MAX_LINES: usize = 28;

pub struct Line {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// The interval at each point, or nothing.
    pub intervals: Vec<[f64; 2]>,
}

pub struct Lines {
    pub x: Axis,
    pub y: Axis,
    pub lines: Vec<Line>,
}

/// Lines differ in the shape of their markers as well as in colour.
pub(super) fn marker(canvas: &mut Canvas, line: usize, (x, y): Point) {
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

/// Names `lines`, which are the first of so many in `all`.
pub(super) fn legend(canvas: &mut Canvas, lines: &[Line], all: usize) {
    if lines.len() < all {
        canvas.paragraph(&format!("The first {} of {all} lines.", lines.len()), Text::NOTE);
    }
    canvas.legend(&lines.iter().map(|line| line.name.as_str()).collect::<Vec<_>>(), 24, |canvas, line, (x, y)| {
        canvas.line((x, y), (x + 24, y), SERIES[line % SERIES.len()], 2);
        marker(canvas, line, (x + 12, y));
    });
}

impl Lines {
    /// Draws the grid that holds `lines`, and returns its horizontal and vertical scales.
    fn draw_axes(&self, canvas: &mut Canvas, lines: &[Line]) -> (Scale, Scale) {
        canvas.heading(&self.y.title, Text::NOTE);
        canvas.advance(8);
        let (top, bottom) = (canvas.y, canvas.y + HEIGHT);
        let points = || lines.iter().flat_map(|line| &line.points);
        let ends = lines.iter().flat_map(|line| line.intervals.iter().flatten().copied());
        let vertical = self.y.scale(points().map(|point| point.1).chain(ends), (bottom, top));
        let ticks = vertical.ticks(40);
        let left = canvas.left() + Text::NOTE.widest(ticks.iter().map(|(_, label)| label)) + 8;
        let horizontal = self.x.scale(points().map(|point| point.0), (left, canvas.right()));
        horizontal.draw_grid(canvas, top, bottom);
        for (y, label) in ticks {
            canvas.line((left, y), (canvas.right(), y), palette::GRID, 1);
            canvas.label((left - 8, y), label, Text::NOTE.aligned(Align::Right));
        }
        (horizontal, vertical)
    }
}

/// Lines with no legend, through every point, and with a dot only at each of `marks`.
pub struct Marked {
    pub lines: Lines,
    pub marks: Vec<(f64, f64)>,
}

impl Plot for Marked {
    fn draw(&self, canvas: &mut Canvas) {
        let (horizontal, vertical) = self.lines.draw_axes(canvas, &self.lines.lines);
        let pixel = |&(x, y): &(f64, f64)| (horizontal.pixel(x), vertical.pixel(y));
        canvas.shapes.extend(
            self.lines.lines.iter().map(|line| Shape::Path(line.points.iter().map(pixel).collect(), SERIES[0], 2)),
        );
        canvas.shapes.extend(self.marks.iter().map(|mark| Shape::Dot(pixel(mark), 5, SERIES[1])));
        canvas.advance(HEIGHT);
        horizontal.draw_below(canvas, &self.lines.x.title);
    }
}

impl Plot for Lines {
    fn draw(&self, canvas: &mut Canvas) {
        let lines = &self.lines[..self.lines.len().min(MAX_LINES)];
        legend(canvas, lines, self.lines.len());
        let (horizontal, vertical) = self.draw_axes(canvas, lines);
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
        canvas.advance(HEIGHT);
        horizontal.draw_below(canvas, &self.x.title);
    }
}
