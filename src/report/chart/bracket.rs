//! The bracket of a knockout: a column for each round, with lines from each two matches to the one that they feed.

use super::Plot;
use super::canvas::{Align, Canvas, Shape, Text};
use super::palette;

const LINE_HEIGHT: i32 = 20;
/// A match of the first round, with the space below it.
const MATCH_HEIGHT: i32 = 2 * LINE_HEIGHT + 14;
const WIDEST_COLUMN: i32 = 240;
const GAP: i32 = 16;

/// One side of a match.
pub struct Entrant {
    pub name: String,
    pub points: String,
    pub has_won: bool,
}

pub struct Bracket {
    pub title: String,
    /// Each round's name, and its matches from the top. Each has half as many as the one before.
    pub rounds: Vec<(String, Vec<[Entrant; 2]>)>,
}

impl Plot for Vec<Bracket> {
    fn draw(&self, canvas: &mut Canvas) {
        for bracket in self {
            if !canvas.is_full() {
                bracket.draw(canvas);
            }
        }
    }
}

impl Bracket {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.heading(&self.title, Text::GROUP);
        let column = ((canvas.span() + GAP) / self.rounds.len().max(1) as i32).min(WIDEST_COLUMN);
        let (names_y, top, width) = (canvas.advance(24), canvas.y, column - GAP);
        for (round, (name, matches)) in (0..).zip(&self.rounds) {
            let (left, pitch) = (canvas.left() + round * column, MATCH_HEIGHT << round);
            canvas.label((left, names_y), Text::NOTE.fitted(name, width), Text::NOTE);
            for (place, entrants) in (0..).zip(matches) {
                let middle = top + place * pitch + pitch / 2;
                for feeder in [middle - pitch / 4, middle + pitch / 4].into_iter().filter(|_| round > 0) {
                    let bend = left - GAP / 2;
                    let path = vec![(left - GAP, feeder), (bend, feeder), (bend, middle), (left, middle)];
                    canvas.shapes.push(Shape::Path(path, palette::MUTED, 1));
                }
                for (entrant, y) in entrants.iter().zip([middle - LINE_HEIGHT, middle]) {
                    entrant.draw(canvas, (left, y), width);
                }
            }
        }
        canvas.advance(MATCH_HEIGHT * self.rounds.first().map_or(0, |(_, matches)| matches.len() as i32));
    }
}

impl Entrant {
    fn draw(&self, canvas: &mut Canvas, (left, top): (i32, i32), width: i32) {
        let (fill, style) = if self.has_won { (palette::MINT, Text::LABEL) } else { (palette::GRID, Text::NOTE) };
        canvas.rectangle((left, top), (left + width, top + LINE_HEIGHT - 1), fill);
        let (y, room) = (top + LINE_HEIGHT / 2, width - 12 - style.width(&self.points));
        canvas.label((left + 4, y), style.fitted(&self.name, room), style);
        canvas.label((left + width - 4, y), &self.points, style.aligned(Align::Right));
    }
}
