//! How games are written, so that other programs know their rules too.

use std::borrow::Cow;

use super::game_types::STANDARD;
use crate::board::{LongDiagonal, Side, Wide};
use crate::config::builtin::VARIANTS;
use crate::config::{Variant, differences, spelt_out};
use crate::notation::pdn::Writer;
use crate::notation::square::Spelling;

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
        } else if let Some(&(number, _, usual)) = STANDARD.iter().find(|(_, id, _)| *id == variant.id) {
            // Square 1 is at White's top left, which is the bottom right for a Black that starts.
            let (colour, numbers) = if style.first == Side::White { ('W', "N2") } else { ('B', "N1") };
            if usual == "A0" {
                style.names = Spelling { algebraic: true, ..Spelling::default() }.names(geometry);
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
