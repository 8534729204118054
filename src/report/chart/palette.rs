//! Colours that colour-blind readers can tell apart, from Okabe and Ito's set and Paul Tol's.

pub use plotters::style::RGBColor as Colour;

pub const BLUE: Colour = Colour(0x00, 0x72, 0xb2);
pub const SKY: Colour = Colour(0x56, 0xb4, 0xe9);
pub const ORANGE: Colour = Colour(0xe6, 0x9f, 0x00);
pub const VERMILION: Colour = Colour(0xd5, 0x5e, 0x00);
pub const GREEN: Colour = Colour(0x00, 0x9e, 0x73);
pub const PURPLE: Colour = Colour(0xcc, 0x79, 0xa7);
pub const YELLOW: Colour = Colour(0xf0, 0xe4, 0x42);
pub const NAVY: Colour = Colour(0x33, 0x22, 0x88);
pub const TEAL: Colour = Colour(0x44, 0xaa, 0x99);
pub const SAND: Colour = Colour(0x99, 0x99, 0x33);
pub const INK: Colour = Colour(0x1f, 0x23, 0x28);
pub const MUTED: Colour = Colour(0x57, 0x60, 0x6a);
pub const GREY: Colour = Colour(0xc9, 0xce, 0xd4);
pub const GRID: Colour = Colour(0xe6, 0xea, 0xee);
pub const MINT: Colour = Colour(0xdc, 0xf2, 0xe6);
pub const WHITE: Colour = Colour(0xff, 0xff, 0xff);
/// Fills, and the text on a fill, which stay as they are on a dark screen.
pub const CHARCOAL: Colour = Colour(0x4a, 0x4f, 0x57);
pub const SLATE: Colour = Colour(0x7b, 0x85, 0x90);
pub const PALE: Colour = Colour(0xe9, 0xe4, 0xda);
const ON_DARK: Colour = Colour(0xfe, 0xfe, 0xfe);
const ON_LIGHT: Colour = Colour(0x14, 0x17, 0x1a);

/// The colours that change on a dark screen, each with what it becomes.
pub const IN_THE_DARK: [[Colour; 2]; 5] = [
    [WHITE, Colour(0x23, 0x20, 0x1d)],
    [INK, Colour(0xec, 0xe6, 0xdc)],
    [MUTED, Colour(0xb0, 0xa6, 0x98)],
    [GRID, Colour(0x3d, 0x37, 0x31)],
    [MINT, Colour(0x1f, 0x40, 0x30)],
];

/// Colours for series, in order of use.
pub const SERIES: [Colour; 7] = [BLUE, ORANGE, GREEN, PURPLE, INK, SKY, VERMILION];

/// White at 0, blue at 1 and vermilion at -1.
pub fn shade(strength: f64) -> Colour {
    let Colour(red, green, blue) = if strength < 0.0 { VERMILION } else { BLUE };
    let mix = |channel: u8| (245.0 + (f64::from(channel) - 245.0) * strength.abs().min(1.0)).round() as u8;
    Colour(mix(red), mix(green), mix(blue))
}

/// The colour of text that can be read on `background`.
pub fn legible_on(Colour(red, green, blue): Colour) -> Colour {
    if 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) < 125_000 { ON_DARK } else { ON_LIGHT }
}
