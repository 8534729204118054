//! Charts. Each kind lays itself out as shapes, for any width, and plotters paints the shapes.

mod axes;
mod bracket;
mod canvas;
mod map;
pub mod palette;
mod rows;

pub use axes::{Axis, Dot, Ladder, Line, Lines, Mark, Marked, Scatter, ScatterPanel};
pub use bracket::{Bracket, Entrant};
pub use map::{Map, Site};
pub use rows::{Bars, Cell, Group, HeatMap, Interval, Intervals, Panel};

use crate::support::error::Result;
use canvas::{Canvas, Text};

/// The width of the saved charts, and of those on a page.
pub const WIDE: i32 = 800;
/// The width of a chart on a phone.
pub const NARROW: i32 = 370;
/// A chart stops adding rows at this height, since the CSV files hold everything.
const MAX_HEIGHT: i32 = 8000;

/// The body of a chart.
pub trait Plot: Send + Sync {
    fn draw(&self, canvas: &mut Canvas);
}

pub struct Chart {
    /// The stem of its files. Never a name that a user chose.
    pub file: String,
    pub title: String,
    caption: String,
    plot: Box<dyn Plot>,
}

impl Chart {
    pub fn new(
        file: impl Into<String>,
        title: impl Into<String>,
        caption: impl Into<String>,
        plot: impl Plot + 'static,
    ) -> Self {
        Self { file: file.into(), title: title.into(), caption: caption.into(), plot: Box::new(plot) }
    }

    fn lay_out(&self, width: i32) -> Canvas {
        let mut canvas = Canvas::new(width);
        canvas.paragraph(&self.title, Text::TITLE);
        canvas.paragraph(&self.caption, Text::NOTE);
        canvas.advance(10);
        self.plot.draw(&mut canvas);
        if canvas.is_full() {
            canvas.paragraph("Cut short here: the CSV files have every row.", Text::NOTE);
        }
        canvas.advance(10);
        canvas
    }

    pub fn svg(&self, width: i32) -> Result<String> {
        canvas::svg(&self.lay_out(width))
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        canvas::png(&self.lay_out(WIDE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_of_many_rows_is_cut_short() {
        let row = |_| Interval::new("row".into(), [1.0, 0.0, 2.0], "1".into(), palette::INK);
        let intervals = Intervals::ungrouped((0..1000).map(row).collect(), Axis::new("", "", &[]), None);
        let rows = (0..1000).map(|_| ("row".into(), vec![None])).collect();
        let panels = vec![Panel { title: String::new(), columns: vec!["column".into()], rows }];
        let heat = HeatMap { row_axis: String::new(), column_axis: String::new(), panels, key: Vec::new() };
        for chart in [Chart::new("", "", "", intervals), Chart::new("", "", "", heat)] {
            assert!((MAX_HEIGHT..MAX_HEIGHT + 500).contains(&chart.lay_out(WIDE).y));
        }
    }
}
