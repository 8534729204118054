//! Grids of shaded cells, each with its figure.

use std::ops::Range;

use super::Plot;
use super::canvas::{Align, Canvas, Text};
use super::palette;

const ROW: i32 = 28;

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

pub struct Heat {
    pub row_axis: String,
    pub column_axis: String,
    pub panels: Vec<Panel>,
    /// The legend: a label for each of a few strengths.
    pub key: Vec<(String, f64)>,
}

impl Plot for Heat {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.swatches(
            &self.key.iter().map(|(name, strength)| (name.clone(), palette::shade(*strength))).collect::<Vec<_>>(),
        );
        for panel in &self.panels {
            if !canvas.is_full() {
                self.draw_panel(panel, canvas);
            }
        }
    }
}

impl Heat {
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
            let y = canvas.advance(ROW);
            canvas.label((canvas.left(), y), Text::LABEL.fitted(name, gutter - 6), Text::LABEL);
            for (place, cell) in
                (0..).zip(&cells[columns.clone()]).filter_map(|(place, cell)| Some((place, cell.as_ref()?)))
            {
                let (x, colour) = (left + place * width, palette::shade(cell.strength));
                canvas.rectangle((x, y - ROW / 2), (x + width - 2, y + ROW / 2 - 2), colour);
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
