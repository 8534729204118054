//! Stacked bars of shares.

use super::canvas::{Canvas, Text};
use super::palette::Colour;
use super::{Axis, Plot};

pub struct Bars {
    pub categories: Vec<(String, Colour)>,
    /// Each bar's name, and its count in each category.
    pub bars: Vec<(String, Vec<u64>)>,
}

impl Plot for Bars {
    fn draw(&self, canvas: &mut Canvas) {
        let used = |category: usize| self.bars.iter().any(|(_, counts)| counts[category] > 0);
        let shown: Vec<_> = self
            .categories
            .iter()
            .enumerate()
            .filter(|&(index, _)| used(index))
            .map(|(_, entry)| entry.clone())
            .collect();
        canvas.swatches(&shown);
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
