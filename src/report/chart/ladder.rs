//! Lines across a few named rungs, with levels marked for comparison.

use super::canvas::{Align, Canvas, Shape, Text};
use super::lines::{legend, marker};
use super::palette::{self, SERIES};
use super::{Axis, Line, Plot};

const HEIGHT: i32 = 320;
/// More lines than colours could not be told apart.
const MAX_LINES: usize = SERIES.len();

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
        let lines = &self.lines[..self.lines.len().min(MAX_LINES)];
        legend(canvas, lines, self.lines.len());
        canvas.heading(&self.y.title, Text::NOTE);
        canvas.advance(8);
        let (top, right) = (canvas.y, canvas.right());
        let vertical = self.y.scale([], (top + HEIGHT, top));
        let ticks = vertical.ticks(40);
        let left = canvas.left() + Text::NOTE.widest(ticks.iter().map(|(_, label)| label)) + 8;
        for (y, label) in ticks {
            canvas.line((left, y), (right, y), palette::GRID, 1);
            canvas.label((left - 8, y), label, Text::NOTE.aligned(Align::Right));
        }
        let marks: Vec<(usize, &Mark)> = (1..).zip(self.marks.iter().filter(|mark| mark.line < lines.len())).collect();
        for &(number, mark) in &marks {
            let y = vertical.pixel(mark.value);
            (left..right - 22).step_by(10).for_each(|x| canvas.line((x, y), (x + 5, y), SERIES[mark.line], 1));
            canvas.label((right, y), number.to_string(), Text::LABEL.aligned(Align::Right));
        }
        let width = (right - left) / self.rungs.len().max(1) as i32;
        let middle = |rung: i32| left + rung * width + width / 2;
        for (index, line) in lines.iter().enumerate() {
            // Lines stand a little apart, so that their intervals do not hide each other.
            let offset = (2 * index as i32 + 1 - lines.len() as i32) * 5;
            let path: Vec<_> =
                line.points.iter().map(|&(rung, y)| (middle(rung as i32) + offset, vertical.pixel(y))).collect();
            canvas.shapes.push(Shape::Path(path.clone(), SERIES[index], 2));
            for (&(x, y), [low, high]) in path.iter().zip(&line.intervals) {
                canvas.line((x, vertical.pixel(*low)), (x, vertical.pixel(*high)), SERIES[index], 2);
                marker(canvas, index, (x, y));
            }
        }
        canvas.advance(HEIGHT);
        let (y, style) = (canvas.advance(28), Text::LABEL.aligned(Align::Centre));
        (0..)
            .zip(&self.rungs)
            .for_each(|(rung, name)| canvas.label((middle(rung), y), style.fitted(name, width - 4), style));
        marks.iter().for_each(|(number, mark)| canvas.paragraph(&format!("{number}. {}", mark.label), Text::NOTE));
    }
}
