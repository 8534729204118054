//! A list of shapes that grows downward, with text that is wrapped or cut to fit. plotters paints it as SVG or PNG.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};
use plotters::coord::Shift;
use plotters::element::{Circle, PathElement, Rectangle};
use plotters::prelude::{
    BitMapBackend, DrawingArea, DrawingAreaErrorKind, DrawingBackend, IntoDrawingArea, SVGBackend,
};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, IntoFont};

use super::MAX_HEIGHT;
use super::palette::{self, Colour};
use crate::support::error::{Error, Result};
use crate::support::text::{printable, shortened};

pub type Point = (i32, i32);

const MARGIN: i32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy)]
pub struct Text {
    pub size: i32,
    pub colour: Colour,
    pub align: Align,
}

impl Text {
    pub const TITLE: Self = Self { size: 18, colour: palette::INK, align: Align::Left };
    pub const GROUP: Self = Self { size: 14, ..Self::TITLE };
    pub const LABEL: Self = Self { size: 13, ..Self::TITLE };
    pub const NOTE: Self = Self { size: 12, colour: palette::MUTED, align: Align::Left };

    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    pub fn on(self, background: Colour) -> Self {
        Self { colour: palette::legible_on(background), align: Align::Centre, ..self }
    }

    pub fn width(self, text: &str) -> i32 {
        FONT.as_ref().map_or(0, |font| glyphs(font, text, self.size as f32).1.ceil() as i32)
    }

    pub fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> i32 {
        texts.into_iter().map(|text| self.width(&shortened(&printable(text), 120))).max().unwrap_or(0)
    }

    /// `text` as lines that are at most `width` wide, broken at spaces.
    pub fn wrapped(self, text: &str, width: i32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in shortened(text, 500).split_whitespace().map(|word| self.fitted(word, width)) {
            match lines.last_mut().filter(|line| self.width(&format!("{line} {word}")) <= width) {
                Some(line) => line.extend([" ", &word]),
                None => lines.push(word),
            }
        }
        lines
    }

    /// `text`, shortened until it is at most `width` wide.
    pub fn fitted(self, text: &str, width: i32) -> String {
        let text = printable(text);
        let longest = text.chars().count().min(120);
        (1..=longest)
            .rev()
            .map(|length| shortened(&text, length))
            .find(|cut| self.width(cut) <= width)
            .unwrap_or_default()
    }
}

pub enum Shape {
    Rectangle([Point; 2], Colour),
    Path(Vec<Point>, Colour, i32),
    Dot(Point, i32, Colour),
    /// The point is at the middle of the text's height.
    Label(Point, String, Text),
}

pub struct Canvas {
    pub width: i32,
    /// The top of the space that is still free.
    pub y: i32,
    pub shapes: Vec<Shape>,
}

impl Canvas {
    pub fn new(width: i32) -> Self {
        Self { width, y: MARGIN, shapes: Vec::new() }
    }

    pub fn left(&self) -> i32 {
        MARGIN
    }

    pub fn right(&self) -> i32 {
        self.width - MARGIN
    }

    pub fn span(&self) -> i32 {
        self.right() - self.left()
    }

    pub fn is_full(&self) -> bool {
        self.y > MAX_HEIGHT
    }

    /// Takes a band of `height`, and returns its middle.
    pub fn advance(&mut self, height: i32) -> i32 {
        self.y += height;
        self.y - height / 2
    }

    pub fn rectangle(&mut self, from: Point, to: Point, colour: Colour) {
        self.shapes.push(Shape::Rectangle([from, to], colour));
    }

    pub fn line(&mut self, from: Point, to: Point, colour: Colour, thickness: i32) {
        self.shapes.push(Shape::Path(vec![from, to], colour, thickness));
    }

    pub fn label(&mut self, at: Point, text: impl Into<String>, style: Text) {
        self.shapes.push(Shape::Label(at, text.into(), style));
    }

    /// At the left, on as many lines as it needs: a name may differ from the next anywhere.
    pub fn heading(&mut self, text: &str, style: Text) {
        for (index, line) in style.wrapped(text, self.span()).into_iter().enumerate() {
            let y = self.advance(style.size + if index == 0 { 8 } else { 3 });
            self.label((self.left(), y), line, style);
        }
    }

    /// Text across the whole width, wrapped at spaces.
    pub fn paragraph(&mut self, text: &str, style: Text) {
        let x = if style.align == Align::Centre { self.width / 2 } else { self.left() };
        for line in style.wrapped(text, self.span()) {
            let y = self.advance(style.size * 3 / 2);
            self.label((x, y), line, style);
        }
    }

    /// Names in rows, each after a key that `draw_key` draws from its index and its left middle.
    pub fn legend(&mut self, names: &[&str], key_width: i32, draw_key: impl Fn(&mut Self, usize, Point)) {
        let (mut x, mut y) = (self.right(), 0);
        for (index, name) in names.iter().enumerate() {
            let lines = Text::LABEL.wrapped(name, self.span() - key_width - 6);
            let width = if lines.len() > 1 { self.span() } else { key_width + 6 + Text::LABEL.widest(&lines) };
            if x + width > self.right() {
                (x, y) = (self.left(), self.advance(20));
            }
            draw_key(self, index, (x, y));
            for (number, line) in lines.into_iter().enumerate() {
                let y = if number == 0 { y } else { self.advance(16) };
                self.label((x + key_width + 6, y), line, Text::LABEL);
            }
            x += width + 16;
        }
        self.advance(6);
    }

    pub fn swatches<'a>(&mut self, entries: impl Iterator<Item = (&'a str, Colour)>) {
        let (names, colours): (Vec<_>, Vec<_>) = entries.unzip();
        self.legend(&names, 12, |canvas, index, (x, y)| canvas.rectangle((x, y - 6), (x + 12, y + 6), colours[index]));
    }
}

/// Named in SVG files. The fallbacks are no wider, so text that was measured to fit still does.
const FONT_FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

/// The embedded font, which measures every label and draws those of the PNG files.
static FONT: LazyLock<Option<FontRef<'static>>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).ok());

/// The glyphs of `text` at `size` pixels to the em, and their total width.
fn glyphs(font: &FontRef, text: &str, size: f32) -> (Vec<Glyph>, f32) {
    let scaled = font.as_scaled(size * font.height_unscaled() / font.units_per_em().unwrap_or(2048.0));
    let mut pen = 0.0;
    let place = |c: char| {
        let glyph = Glyph { position: point(pen, 0.0), ..scaled.scaled_glyph(c) };
        // A browser finds another font for a missing glyph, which is then often a full em wide.
        pen += if glyph.id.0 == 0 { size } else { scaled.h_advance(glyph.id) };
        glyph
    };
    (text.chars().map(place).collect(), pen)
}

/// The pixels of `text`, from the start of its baseline, with how much of each is covered.
///
/// plotters' own bitmap text ignores each glyph's left bearing, which spaces letters unevenly.
fn text_pixels(text: &str, size: i32) -> Vec<((i32, i32), f32)> {
    let Some(font) = FONT.as_ref() else { return Vec::new() };
    let mut pixels = Vec::new();
    for outline in glyphs(font, text, size as f32).0.into_iter().filter_map(|glyph| font.outline_glyph(glyph)) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            pixels.push(((corner.x as i32 + x as i32, corner.y as i32 + y as i32), cover.min(1.0)))
        });
    }
    pixels.retain(|&(_, cover)| cover > 0.01);
    pixels
}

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
        let font = (FONT_FAMILY, f64::from(style.size) * SVG_FONT_RATIO).into_font();
        area.draw_text(text, &font.color(&style.colour).pos(Pos::new(across, VPos::Center)), (at.0, at.1 + 1))
    };
    paint(canvas, &area, 1, 0, label).map_err(failed)?;
    drop(area);
    Ok(svg.replacen("<svg ", r#"<svg class="chart" "#, 1).replacen(
        '>',
        &format!("><style>{}</style>", dark_style()),
        1,
    ))
}

/// plotters writes colours as attributes, and these rules override them.
fn dark_style() -> String {
    let hex = |Colour(red, green, blue)| format!("#{red:02X}{green:02X}{blue:02X}");
    let rules = palette::IN_THE_DARK.into_iter().flat_map(|colours| {
        let [light, dark] = colours.map(hex);
        ["fill", "stroke"].map(|paint| format!(".chart [{paint}='{light}']{{{paint}:{dark}}}"))
    });
    format!("@media screen and (prefers-color-scheme:dark){{{}}}", rules.collect::<String>())
}

pub fn png(canvas: &Canvas) -> Result<Vec<u8>> {
    let (width, height) = ((canvas.width * PNG_SCALE) as u32, (canvas.y * PNG_SCALE) as u32);
    let mut pixels = vec![0; 3 * width as usize * height as usize];
    let area = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
    let label = |at: Point, text: &str, style: Text| {
        let size = style.size * PNG_SCALE;
        let left = at.0 - [0, 1, 2][style.align as usize] * Text { size, ..style }.width(text) / 2;
        let baseline = at.1 + size * 35 / 100;
        let mut pixels = text_pixels(text, size).into_iter();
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
