//! Paints a canvas with plotters, as SVG or PNG.

use plotters::coord::Shift;
use plotters::element::{Circle, PathElement, Rectangle};
use plotters::prelude::{
    BitMapBackend, DrawingArea, DrawingAreaErrorKind, DrawingBackend, IntoDrawingArea, SVGBackend,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, IntoFont};

use super::canvas::{Canvas, Point, Shape, Text};
use super::{font, palette};
use crate::support::error::{Error, Result};

/// PNG files have this many pixels to one of the layout, to be sharp on dense screens.
const PNG_SCALE: i32 = 2;
/// plotters divides every SVG font size by this.
const SVG_FONT_RATIO: f64 = 1.24;

type Painted<B> = std::result::Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("cannot draw a chart: {cause}"))
}

pub fn svg(canvas: &Canvas) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (canvas.width as u32, canvas.y as u32)).into_drawing_area();
    let label = |at: Point, text: &str, style: Text| {
        let across = [HPos::Left, HPos::Center, HPos::Right][style.align as usize];
        let font = (font::FAMILY, f64::from(style.size) * SVG_FONT_RATIO).into_font();
        area.draw_text(text, &font.color(&style.colour).pos(Pos::new(across, VPos::Center)), (at.0, at.1 + 1))
    };
    paint(canvas, &area, 1, 0, label).map_err(failed)?;
    drop(area);
    Ok(svg)
}

pub fn png(canvas: &Canvas) -> Result<Vec<u8>> {
    let (width, height) = ((canvas.width * PNG_SCALE) as u32, (canvas.y * PNG_SCALE) as u32);
    let mut pixels = vec![0; 3 * width as usize * height as usize];
    let area = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
    let label = |at: Point, text: &str, style: Text| {
        let size = style.size * PNG_SCALE;
        let left = at.0 - [0, 1, 2][style.align as usize] * font::width(text, size) / 2;
        let baseline = at.1 + size * 35 / 100;
        let mut pixels = font::pixels(text, size).into_iter();
        pixels
            .try_for_each(|((x, y), cover)| area.draw_pixel((left + x, baseline + y), &style.colour.mix(cover.into())))
    };
    paint(canvas, &area, PNG_SCALE, 1, label).map_err(failed)?;
    drop(area);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels).and_then(|()| writer.finish()))
        .map_err(failed)?;
    Ok(file)
}

/// `inset` is 1 for a backend that fills a rectangle's far edges too.
fn paint<B: DrawingBackend>(
    canvas: &Canvas,
    area: &DrawingArea<B, Shift>,
    scale: i32,
    inset: i32,
    label: impl Fn(Point, &str, Text) -> Painted<B>,
) -> Painted<B> {
    let scaled = |(x, y): Point| (x * scale, y * scale);
    area.fill(&palette::WHITE)?;
    for shape in &canvas.shapes {
        match shape {
            Shape::Rectangle([from, to], colour) => area
                .draw(&Rectangle::new([scaled(*from), (to.0 * scale - inset, to.1 * scale - inset)], colour.filled())),
            Shape::Path(points, colour, thickness) => {
                let points: Vec<Point> = points.iter().copied().map(scaled).collect();
                area.draw(&PathElement::new(points, colour.stroke_width((thickness * scale - inset) as u32)))
            }
            Shape::Dot(at, radius, colour) => area.draw(&Circle::new(scaled(*at), radius * scale, colour.filled())),
            Shape::Label(at, text, style) => label(scaled(*at), text, *style),
        }?;
    }
    area.present()
}
