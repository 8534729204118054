//! A map: named dots on two axes, with a colour and a size each, and a line to a neighbour.

use super::canvas::{Canvas, Point, Shape, Text};
use super::palette::{self, Colour};
use super::{Axis, Plot};

const HEIGHT: i32 = 720;
const RADII: [f64; 2] = [3.0, 9.0];
const LABEL: Text = Text { size: 11, ..Text::LABEL };

pub struct Site {
    pub name: String,
    pub at: (f64, f64),
    pub colour: Colour,
    /// From 0 to 1.
    pub size: f64,
    /// The index of the site that it is joined to.
    pub neighbour: Option<usize>,
}

pub struct Map {
    pub x: Axis,
    pub y: Axis,
    pub sites: Vec<Site>,
    pub legend: Vec<(&'static str, Colour)>,
}

/// Its top left and bottom right.
type Area = [Point; 2];

fn overlap([(left, top), (right, bottom)]: Area, other: Area) -> bool {
    left < other[1].0 && other[0].0 < right && top < other[1].1 && other[0].1 < bottom
}

/// Where a label of this `width` may stand beside a dot, nearest first.
fn places((x, y): Point, radius: i32, width: i32) -> impl Iterator<Item = Area> {
    (0..14).flat_map(move |ring| {
        let (gap, half) = (radius + 3 + 7 * ring, LABEL.size / 2 + 1);
        let (right, left, centred) = (x + gap, x - gap - width, x - width / 2);
        let middles = [(right, y), (left, y), (centred, y - gap - half), (centred, y + gap + half)];
        let corners = [(right, y - gap), (right, y + gap), (left, y - gap), (left, y + gap)];
        middles.into_iter().chain(corners).map(move |(left, y)| [(left, y - half), (left + width, y + half)])
    })
}

impl Plot for Map {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.swatches(self.legend.iter().copied());
        canvas.heading(&self.y.title, Text::NOTE);
        canvas.advance(8);
        let (top, bottom) = (canvas.y, canvas.y + HEIGHT);
        let vertical = self.y.scale(self.sites.iter().map(|site| site.at.1), (bottom - 12, top));
        let left = vertical.draw_at_left(canvas);
        let horizontal = self.x.scale(self.sites.iter().map(|site| site.at.0), (left, canvas.right()));
        horizontal.draw_grid(canvas, top, bottom);
        let centre = |site: &Site| (horizontal.pixel(site.at.0), vertical.pixel(site.at.1));
        let radius = |site: &Site| (RADII[0] + site.size * (RADII[1] - RADII[0])).round() as i32;
        for site in &self.sites {
            let neighbour = site.neighbour.and_then(|index| self.sites.get(index));
            neighbour.into_iter().for_each(|other| canvas.line(centre(site), centre(other), palette::SKY, 2));
        }
        let around = |site: &Site| {
            [-1, 1].map(|sign| (centre(site).0 + sign * radius(site), centre(site).1 + sign * radius(site)))
        };
        let mut taken: Vec<Area> = self.sites.iter().map(around).collect();
        for site in &self.sites {
            let ((x, y), name) = (centre(site), LABEL.fitted(&site.name, canvas.span() / 3));
            let is_free = |area: &Area| {
                let is_inside =
                    area[0].0 >= left && area[1].0 <= canvas.width && area[0].1 >= top && area[1].1 <= bottom;
                is_inside && !taken.iter().any(|other| overlap(*area, *other))
            };
            let Some(area @ [from, to]) = places((x, y), radius(site), LABEL.width(&name)).find(is_free) else {
                continue;
            };
            let nearest = (x.clamp(from.0, to.0), y.clamp(from.1, to.1));
            if (nearest.0 - x).abs().max((nearest.1 - y).abs()) > radius(site) + 4 {
                canvas.line((x, y), nearest, palette::MUTED, 1);
            }
            canvas.label((from.0, from.1.midpoint(to.1)), name, LABEL);
            taken.push(area);
        }
        for site in &self.sites {
            canvas.shapes.push(Shape::Dot(centre(site), radius(site) + 1, palette::WHITE));
            canvas.shapes.push(Shape::Dot(centre(site), radius(site), site.colour));
        }
        canvas.advance(HEIGHT);
        horizontal.draw_below(canvas, &self.x.title);
    }
}
