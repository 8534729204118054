//! The PDN tags that say which rules a game has: `GameType`, `Variant`, and this project's `Rules`.

use std::borrow::Cow;

use crate::board::{Grid, LongDiagonal, Side, Wide};
use crate::config::builtin::VARIANTS;
use crate::config::{Variant, differences, spelt_out};
use crate::error::{Error, Result};
use crate::notation::pdn::{RawGame, Writer};
use crate::notation::square::{self, Numbering};
use crate::rules::Switches;
use crate::text::shortened;

/// The numbers of PDN 3.0, with the built-in that each means and its usual notation.
const GAME_TYPES: [(&str, &str, &str); 14] = [
    ("20", "international", "N2"),
    ("21", "english", "N1"),
    ("22", "italian", "N2"),
    ("23", "american-pool", "N1"),
    ("24", "spanish", "N1"),
    ("25", "russian", "A0"),
    ("26", "brazilian", "A0"),
    ("27", "canadian", "N2"),
    ("28", "spanish", "N1"),
    ("29", "czech", "A0"),
    ("30", "turkish", "A0"),
    ("31", "thai", "N2"),
    ("40", "frisian", "N2"),
    ("41", "spantsiretti", "A0"),
];

/// How the games of one variant are written.
pub struct Style {
    /// The tags that let any reader, and this one above all, know the rules.
    tags: Vec<(&'static str, String)>,
    /// The colour that starts a full game.
    pub first: Side,
    /// The name of each square by its number, where other programs expect names.
    names: Vec<String>,
}

impl Style {
    pub fn of(variant: &Variant) -> Self {
        let (rules, geometry) = (&variant.rules, variant.rules.geometry());
        let mut style =
            Self { tags: vec![("Variant", variant.id.clone())], first: rules.start::<Wide>().turn, names: Vec::new() };
        let built_in = VARIANTS.find(&variant.id).and_then(|(id, _)| Variant::load(id).ok());
        if built_in.is_none_or(|built_in| !differences(&built_in.rules, rules).is_empty()) {
            style.tags.push(("Rules", spelt_out(rules)));
        } else if let Some(&(number, _, usual)) = GAME_TYPES.iter().find(|(_, id, _)| *id == variant.id) {
            // Square 1 is at White's top left, which is the bottom right for a Black that starts.
            let (colour, numbers) = if style.first == Side::White { ('W', "N2") } else { ('B', "N1") };
            if usual == "A0" {
                style.names = geometry.squares().iter().map(|&at| square::algebraic(geometry, at)).collect();
            }
            let notation = if style.names.is_empty() { numbers } else { usual };
            let ([width, height], inverted) =
                (rules.board.size, u8::from(rules.board.long_diagonal == LongDiagonal::Right));
            style.tags.push(("GameType", format!("{number},{colour},{width},{height},{notation},{inverted}")));
        }
        style
    }

    /// Writes the tags from `Result` on, then the moves. `winner` is `None` for an unfinished game.
    pub fn write(&self, pdn: &mut Writer, fen: Option<&str>, moves: &str, winner: Option<Option<Side>>) {
        // By custom the first figure of a result is that of the colour that starts a full game.
        let result = winner
            .map_or("*", |winner| winner.map_or("1/2-1/2", |side| if side == self.first { "1-0" } else { "0-1" }));
        pdn.tag("Result", result);
        self.tags.iter().for_each(|(name, value)| pdn.tag(name, value));
        fen.iter().for_each(|fen| pdn.tag("FEN", &self.renamed(fen)));
        pdn.moves(&self.renamed(moves), self.opener(fen) != self.first, result);
    }

    /// The colour that moves first in a game from `fen`.
    pub fn opener(&self, fen: Option<&str>) -> Side {
        fen.map_or(self.first, |fen| if fen.starts_with('W') { Side::White } else { Side::Black })
    }

    /// `text` with names in place of its square numbers.
    fn renamed<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.names.is_empty() {
            return text.into();
        }
        let rename = |piece: &'a str| {
            let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
            [
                digits
                    .parse::<usize>()
                    .ok()
                    .and_then(|number| self.names.get(number.checked_sub(1)?))
                    .map_or(digits, String::as_str),
                rest,
            ]
        };
        text.split_inclusive(|c: char| !c.is_ascii_digit()).flat_map(rename).collect::<String>().into()
    }
}

/// The values of the tags that [`declared`] reads.
pub fn declaration(game: &RawGame) -> [Option<String>; 3] {
    ["Rules", "Variant", "GameType"].map(|name| game.tag(name).map(|(value, _)| value.to_owned()))
}

/// The rules and the numbering that a game's tags declare, and which tag that is.
pub fn declared([rules, name, game_type]: &[Option<String>; 3]) -> Result<Option<(Variant, Numbering, &'static str)>> {
    if let Some(rules) = rules.as_ref().filter(|rules| rules.starts_with("board.size")) {
        let overrides: Vec<String> = rules.split(';').map(str::to_owned).collect();
        let variant = Variant::from_switches(name.as_deref().unwrap_or("house rules"), Switches::default())?
            .with_overrides(&overrides);
        return Ok(Some((variant.map_err(|error| error.context("the Rules tag"))?, Numbering::default(), "Rules")));
    }
    let typed = game_type.as_deref().map(from_game_type).transpose()?;
    let named = name
        .as_deref()
        .and_then(|name| VARIANTS.find(name.trim_end_matches('!')))
        .map(|(id, _)| Variant::load(id))
        .transpose()?;
    Ok(match (typed, named) {
        // Sites give a variant that has no number of its own the number of its parent.
        (Some((typed, numbering)), Some(named)) if typed.id != named.id => Some((named, numbering, "Variant")),
        (Some((typed, numbering)), _) => Some((typed, numbering, "GameType")),
        (None, named) => named.map(|named| (named, Numbering::default(), "Variant")),
    })
}

fn from_game_type(text: &str) -> Result<(Variant, Numbering)> {
    let fields: Vec<&str> = text.split(',').map(str::trim).collect();
    let unknown =
        || Error::input(format!("GameType \"{}\" is not a kind of draughts that is known", shortened(text, 40)));
    let &(_, id, usual_notation) = GAME_TYPES.iter().find(|(number, ..)| *number == fields[0]).ok_or_else(unknown)?;
    let mut variant = Variant::load(id)?;
    let mut notation = usual_notation;
    if let [_, colour @ ("W" | "B"), width, height, given, ref inverted @ ..] = fields[..] {
        let mut overrides = vec![
            format!("board.first={}", if colour == "W" { "white" } else { "black" }),
            format!("board.size=[{width},{height}]"),
        ];
        let inverted = inverted.first().filter(|_| variant.rules.board.grid == Grid::Diagonal);
        overrides.extend(
            inverted.map(|&flag| format!("board.long_diagonal={}", if flag == "1" { "right" } else { "left" })),
        );
        (variant, notation) = (variant.with_overrides(&overrides).map_err(|_| unknown())?, given);
    } else if fields.len() > 1 {
        return Err(unknown());
    }
    let [kind, corner @ b'0'..=b'3'] = *notation.as_bytes() else { return Err(unknown()) };
    // The corner of the first square is as the starting player sees the board.
    let turned = variant.rules.board.first == Side::Black;
    let (right, top) = ((corner & 1 == 1) != turned, (corner & 2 == 2) != turned);
    let numbering = match kind {
        b'N' => Numbering { numbers_flipped: [right, !top], ..Numbering::default() },
        _ => Numbering { names_flipped: [right, top], ..Numbering::default() },
    };
    Ok((variant, numbering))
}
