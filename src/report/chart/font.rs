//! The embedded font, which measures every label and draws those of the PNG files.
//!
//! plotters' own bitmap text ignores each glyph's left bearing, which spaces letters unevenly.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, ScaleFont, point};

/// Named in SVG files. The fallbacks are no wider, so text that was measured to fit still does.
pub const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

static FONT: LazyLock<Option<FontRef<'static>>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).ok());

/// The glyphs of `text` at `size` pixels to the em, and their total width.
fn set(font: &FontRef, text: &str, size: f32) -> (Vec<Glyph>, f32) {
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

pub fn width(text: &str, size: i32) -> i32 {
    FONT.as_ref().map_or(0, |font| set(font, text, size as f32).1.ceil() as i32)
}

/// The pixels of `text`, from the start of its baseline, with how much of each is covered.
pub fn pixels(text: &str, size: i32) -> Vec<((i32, i32), f32)> {
    let Some(font) = FONT.as_ref() else { return Vec::new() };
    let mut pixels = Vec::new();
    for outline in set(font, text, size as f32).0.into_iter().filter_map(|glyph| font.outline_glyph(glyph)) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, cover| {
            pixels.push(((corner.x as i32 + x as i32, corner.y as i32 + y as i32), cover.min(1.0)))
        });
    }
    pixels.retain(|&(_, cover)| cover > 0.01);
    pixels
}
