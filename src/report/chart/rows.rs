//! Charts that are laid out in rows, and so grow with their data.

use std::ops::Range;

use super::canvas::{Align, Canvas, Shape, Text};
use super::palette::{self, Colour};
use super::{Axis, Plot};

const ROW_HEIGHT: i32 = 22;

pub struct Interval {
    pub label: String,
    pub value: f64,
    pub ends: [f64; 2],
    /// A thicker stretch within the interval.
    pub core: Option<[f64; 2]>,
    /// Printed at the right.
    pub figure: String,
    pub colour: Colour,
}

impl Interval {
    pub fn new(label: String, [value, low, high]: [f64; 3], figure: String, colour: Colour) -> Self {
        Self { label, value, ends: [low, high], core: None, figure, colour }
    }
}

pub struct Group {
    pub title: String,
    pub rows: Vec<Interval>,
    /// An axis of its own, where groups measure different things.
    pub axis: Option<Axis>,
}

/// Rows of estimates with their intervals.
pub struct Intervals {
    pub groups: Vec<Group>,
    /// The axis of the groups that have none.
    pub axis: Option<Axis>,
    /// A value to mark with a line.
    pub reference: Option<f64>,
}

impl Intervals {
    pub fn ungrouped(rows: Vec<Interval>, axis: Axis, reference: Option<f64>) -> Self {
        Self { groups: vec![Group { title: String::new(), rows, axis: None }], axis: Some(axis), reference }
    }
}

impl Plot for Intervals {
    fn draw(&self, canvas: &mut Canvas) {
        let rows = || self.groups.iter().flat_map(|group| &group.rows);
        let indent = if self.groups.iter().any(|group| !group.title.is_empty()) { 10 } else { 0 };
        let labels = Text::LABEL.widest(rows().map(|row| &row.label));
        // A label that would squeeze the plot goes on a line of its own.
        let labels_above = labels > canvas.span() * 3 / 10;
        let left = canvas.left() + indent + if labels_above { 0 } else { labels + 12 };
        let ends = (left, canvas.right() - Text::LABEL.widest(rows().map(|row| &row.figure)) - 12);
        let values = |rows: &mut dyn Iterator<Item = &Interval>| -> Vec<f64> {
            rows.flat_map(|row| row.ends).chain(self.reference).collect()
        };
        let shared = values(&mut rows());
        for group in &self.groups {
            let Some(axis) = group.axis.as_ref().or(self.axis.as_ref()).filter(|_| !canvas.is_full()) else { continue };
            let scale =
                axis.scale(if group.axis.is_some() { values(&mut group.rows.iter()) } else { shared.clone() }, ends);
            if !group.title.is_empty() {
                canvas.heading(&group.title, Text::GROUP);
            }
            for row in &group.rows {
                if canvas.is_full() {
                    break;
                }
                let (x, style) = (canvas.left() + indent, Text { colour: palette::MUTED, ..Text::LABEL });
                for line in style.wrapped(&row.label, canvas.span() - indent) {
                    let y = if labels_above { canvas.advance(17) } else { canvas.y + ROW_HEIGHT / 2 };
                    canvas.label((x, y), line, style);
                }
                let height = if labels_above { 16 } else { ROW_HEIGHT };
                let (top, y) = (canvas.y, canvas.advance(height));
                canvas.label((canvas.right(), y), &row.figure, Text::LABEL.aligned(Align::Right));
                scale.draw_grid(canvas, top, top + height);
                if let Some(x) = self.reference.map(|value| scale.pixel(value)) {
                    canvas.line((x, top), (x, top + height), palette::MUTED, 1);
                }
                let [low, high] = row.ends.map(|end| scale.pixel(end));
                canvas.rectangle((low, y - 1), (high.max(low + 1), y + 1), row.colour);
                if let Some([from, to]) = row.core.map(|core| core.map(|end| scale.pixel(end))) {
                    canvas.rectangle((from, y - 6), (to.max(from + 1), y + 6), palette::SKY);
                }
                canvas.shapes.push(Shape::Dot((scale.pixel(row.value), y), 4, row.colour));
            }
            if group.axis.is_some() {
                scale.draw_below(canvas, &axis.title);
            }
            canvas.advance(6);
        }
        if let Some(axis) = &self.axis {
            axis.scale(shared, ends).draw_below(canvas, &axis.title);
        }
    }
}

/// Stacked bars of shares.
pub struct Bars {
    pub categories: Vec<(&'static str, Colour)>,
    /// Each bar's name, and its count in each category.
    pub bars: Vec<(String, Vec<u64>)>,
}

impl Plot for Bars {
    fn draw(&self, canvas: &mut Canvas) {
        let used = |category: usize| self.bars.iter().any(|(_, counts)| counts[category] > 0);
        canvas.swatches((0..self.categories.len()).filter(|&index| used(index)).map(|index| self.categories[index]));
        let axis = Axis::new("Share of games", "%", &[0.0, 100.0]);
        let scale = axis.scale([], (canvas.left(), canvas.right()));
        for (name, counts) in &self.bars {
            if canvas.is_full() {
                break;
            }
            canvas.heading(name, Text::LABEL);
            let y = canvas.advance(26);
            let percent = |count: u64| 100.0 * count as f64 / counts.iter().sum::<u64>().max(1) as f64;
            let mut so_far = 0;
            for (&count, &(_, colour)) in counts.iter().zip(&self.categories).filter(|&(&count, _)| count > 0) {
                let (from, to) = (scale.pixel(percent(so_far)), scale.pixel(percent(so_far + count)));
                so_far += count;
                // The gap of a pixel parts neighbours without relying on colour.
                canvas.rectangle((from, y - 13), ((to - 1).max(from + 1), y + 11), colour);
                let (label, style) = (format!("{:.0}%", percent(count)), Text::NOTE.on(colour));
                if style.width(&label) + 4 <= to - from {
                    canvas.label((from.midpoint(to), y - 1), label, style);
                }
            }
        }
        canvas.advance(6);
        scale.draw_below(canvas, &axis.title);
    }
}

const CELL_HEIGHT: i32 = 28;

pub struct Cell {
    pub figure: String,
    /// From -1 to 1.
    pub strength: f64,
}

pub struct Panel {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<(String, Vec<Option<Cell>>)>,
}

/// A heat map: grids of shaded cells, each with its figure.
pub struct HeatMap {
    pub row_axis: String,
    pub column_axis: String,
    pub panels: Vec<Panel>,
    /// The legend: a label for each of a few strengths.
    pub key: Vec<(String, f64)>,
}

impl Plot for HeatMap {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.swatches(self.key.iter().map(|(name, strength)| (name.as_str(), palette::shade(*strength))));
        for panel in &self.panels {
            if !canvas.is_full() {
                self.draw_panel(panel, canvas);
            }
        }
    }
}

impl HeatMap {
    /// Columns that do not fit with their figures go on in a block below.
    fn draw_panel(&self, panel: &Panel, canvas: &mut Canvas) {
        let names = panel.rows.iter().map(|(name, _)| name).chain([&self.row_axis]);
        let gutter = (Text::LABEL.widest(names) + 8).min(canvas.span() * 35 / 100);
        let figures = panel.rows.iter().flat_map(|(_, cells)| cells).flatten().map(|cell| &cell.figure);
        let (room, count) = (canvas.span() - gutter, panel.columns.len().max(1));
        let blocks = count.div_ceil((room / (Text::NOTE.widest(figures) + 6).max(24)).max(1) as usize);
        let per_block = count.div_ceil(blocks);
        let width = (room / per_block as i32).min(170);
        if !panel.title.is_empty() {
            canvas.heading(&panel.title, Text::GROUP);
        }
        // Where names would be cut, columns are numbered, and a list says which is which.
        let numbered = Text::NOTE.widest(&panel.columns) > width - 2;
        for first in (0..count).step_by(per_block) {
            let columns = first..panel.columns.len().min(first + per_block);
            if !canvas.is_full() {
                self.draw_block(panel, &Block { columns, gutter, width, numbered }, canvas);
            }
        }
        if numbered {
            let key: Vec<String> =
                (1..).zip(&panel.columns).map(|(number, name)| format!("{number}: {name}")).collect();
            key.chunks(4).for_each(|names| canvas.paragraph(&names.join(", "), Text::NOTE));
        }
        canvas.advance(10);
    }

    fn draw_block(&self, panel: &Panel, Block { columns, gutter, width, numbered }: &Block, canvas: &mut Canvas) {
        let (centred, left, span) =
            (Text::NOTE.aligned(Align::Centre), canvas.left() + gutter, width * columns.len() as i32);
        let y = canvas.advance(16);
        canvas.label((left + span / 2, y), centred.fitted(&self.column_axis, span), centred);
        let y = canvas.advance(20);
        canvas.label((canvas.left(), y), Text::NOTE.fitted(&self.row_axis, gutter - 4), Text::NOTE);
        for (place, column) in (0..).zip(columns.clone()) {
            let label = if *numbered { (column + 1).to_string() } else { panel.columns[column].clone() };
            canvas.label((left + place * width + width / 2, y), label, Text { colour: palette::INK, ..centred });
        }
        for (name, cells) in &panel.rows {
            if canvas.is_full() {
                break;
            }
            let y = canvas.advance(CELL_HEIGHT);
            canvas.label((canvas.left(), y), Text::LABEL.fitted(name, gutter - 6), Text::LABEL);
            for (place, cell) in
                (0..).zip(&cells[columns.clone()]).filter_map(|(place, cell)| Some((place, cell.as_ref()?)))
            {
                let (x, colour) = (left + place * width, palette::shade(cell.strength));
                canvas.rectangle((x, y - CELL_HEIGHT / 2), (x + width - 2, y + CELL_HEIGHT / 2 - 2), colour);
                canvas.label((x + width / 2 - 1, y - 1), &cell.figure, Text::NOTE.on(colour));
            }
        }
    }
}

/// Some columns of a panel, and how they are laid out.
struct Block {
    columns: Range<usize>,
    gutter: i32,
    width: i32,
    numbered: bool,
}
