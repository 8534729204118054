//! Grids of shaded cells, each with its figure.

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
    /// What some strengths stand for.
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
    fn draw_panel(&self, panel: &Panel, canvas: &mut Canvas) {
        let count = panel.columns.len().max(1) as i32;
        let names = panel.rows.iter().map(|(name, _)| name).chain([&self.row_axis]);
        let gutter = (Text::LABEL.widest(names) + 8).min(canvas.span() * 35 / 100);
        let (left, width) = (canvas.left() + gutter, ((canvas.span() - gutter) / count).clamp(1, 170));
        let centred = Text::NOTE.aligned(Align::Centre);
        if !panel.title.is_empty() {
            canvas.heading(&panel.title, Text::GROUP);
        }
        // Where names would be cut to nothing, columns are numbered, and a list says which is which.
        let numbered = Text::NOTE.widest(&panel.columns) > width - 2 && width < 64;
        let y = canvas.advance(16);
        canvas.label((left + width * count / 2, y), centred.fitted(&self.column_axis, width * count), centred);
        let y = canvas.advance(20);
        canvas.label((canvas.left(), y), Text::NOTE.fitted(&self.row_axis, gutter - 4), Text::NOTE);
        for (column, name) in (0..).zip(&panel.columns).step_by((24 / width + 1) as usize) {
            let label = if numbered { (column + 1).to_string() } else { centred.fitted(name, width - 2) };
            canvas.label((left + column * width + width / 2, y), label, Text { colour: palette::INK, ..centred });
        }
        for (name, cells) in &panel.rows {
            if canvas.is_full() {
                break;
            }
            let y = canvas.advance(ROW);
            canvas.label((canvas.left(), y), Text::LABEL.fitted(name, gutter - 6), Text::LABEL);
            for (column, cell) in (0..).zip(cells).filter_map(|(column, cell)| Some((column, cell.as_ref()?))) {
                let (x, colour) = (left + column * width, palette::shade(cell.strength));
                canvas.rectangle((x, y - ROW / 2), (x + (width - 2).max(1), y + ROW / 2 - 2), colour);
                if Text::NOTE.width(&cell.figure) <= width - 3 {
                    canvas.label((x + width / 2 - 1, y - 1), &cell.figure, Text::NOTE.on(colour));
                }
            }
        }
        if numbered {
            let key: Vec<String> = (1..)
                .zip(&panel.columns)
                .map(|(number, name)| format!("{number}: {}", Text::NOTE.fitted(name, 140)))
                .collect();
            canvas.paragraph(&key.join(", "), Text::NOTE);
        }
        canvas.advance(10);
    }
}
