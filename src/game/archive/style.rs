//! How games are written, so that other programs know their rules too.

use std::borrow::Cow;

use super::tags::{GameType, LONG_FORMS, OTHER_GOALS, STANDARD, customary_numbering};
use crate::game::board::{LongDiagonal, Position, Side, Wide};
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::notation::pdn::Writer;
use crate::game::notation::square::{self, Spelling};
use crate::game::rules::{Role, Rules, Switch, differences, spelt_out};

/// How the games of one variant are written.
pub struct Style {
    /// The tags that let any reader, and this one above all, know the rules.
    tags: Vec<(&'static str, String)>,
    /// The colour that starts a full game.
    pub first: Side,
    /// The start of a full game, where other programs would expect another.
    start: Option<String>,
    /// The name of each square by its number, where other programs expect names.
    names: Vec<String>,
}

impl Style {
    pub fn of(variant: &Variant) -> Self {
        let (rules, geometry, start) = (&variant.rules, variant.rules.geometry(), variant.rules.start::<Wide>());
        let (mut tags, mut names) = (vec![("Variant", variant.id.clone())], Vec::new());
        let is_built_in = changes_from(&variant.id, rules).is_some_and(|changes| changes.is_empty());
        if !is_built_in {
            tags.push(("Rules", spelt_out(rules.resolved())));
        }
        let game_type = nearest_game_type(rules);
        if let Some(GameType { number, id, notation: usual }) = game_type {
            // Square 1 is at White's top left, which is the bottom right for a Black that starts.
            let (colour, numbers) = if start.turn == Side::White { ('W', "N2") } else { ('B', "N1") };
            if usual.starts_with('A') && is_built_in && id == variant.id {
                let numbering = customary_numbering(variant).unwrap_or_default();
                names = Spelling { algebraic: true, numbering }.names(geometry);
            }
            let notation = if names.is_empty() { numbers } else { usual };
            let ([width, height], inverted) =
                (rules.board.size, u8::from(rules.board.long_diagonal == LongDiagonal::Right));
            tags.push(("GameType", format!("{number},{colour},{width},{height},{notation},{inverted}")));
        }
        let expected = game_type.map_or("international", |known| known.id);
        let starts_otherwise = implied_start(expected, rules) != Some(start);
        Self { tags, first: start.turn, start: starts_otherwise.then(|| start.fen(geometry)), names }
    }

    /// Writes the tags from `Result` on, then the moves. `winner` is `None` for an unfinished game.
    pub fn write(
        &self,
        pdn: &mut Writer,
        fen: Option<&str>,
        moves: &str,
        comments: &[String],
        winner: Option<Option<Side>>,
    ) {
        // By custom the first figure of a result is that of the colour that starts a full game.
        let result = winner
            .map_or("*", |winner| winner.map_or("1/2-1/2", |side| if side == self.first { "1-0" } else { "0-1" }));
        pdn.tag("Result", result);
        self.tags.iter().for_each(|(name, value)| pdn.tag(name, value));
        fen.or(self.start.as_deref()).iter().for_each(|fen| pdn.tag("FEN", &self.renamed(fen)));
        pdn.moves(&self.renamed(moves), comments, self.opener(fen) != self.first, result);
    }

    /// The colour that moves first in a game from `fen`.
    pub fn opener(&self, fen: Option<&str>) -> Side {
        fen.map_or(self.first, |fen| if fen.starts_with('W') { Side::White } else { Side::Black })
    }

    /// `text` with the squares named as other programs expect.
    pub fn renamed<'a>(&self, text: &'a str) -> Cow<'a, str> {
        if self.names.is_empty() { text.into() } else { square::renamed(text, &self.names).into() }
    }
}

/// The switches in which `rules` differ from the built-in `id`, if there is one.
fn changes_from(id: &str, rules: &Rules) -> Option<Vec<&'static Switch>> {
    let built_in = Variant::built_in(VARIANTS.find(id)?.0).ok()?;
    Some(differences(&built_in.rules, rules).iter().map(|change| change.switch).collect())
}

/// The start that the built-in `id` has on the board of `rules`.
fn implied_start(id: &str, rules: &Rules) -> Option<Position<Wide>> {
    let mut switches = Variant::built_in(id).ok()?.rules.with_role_of(Role::Board, rules);
    switches.board.first = rules.start::<Wide>().turn;
    Some(Variant::from_switches(id, switches).ok()?.rules.start())
}

/// The game type that has the same moves and goal as `rules`, and differs least in its board and draws.
fn nearest_game_type(rules: &Rules) -> Option<GameType> {
    // On an odd board the two players do not have the same corner at their left, which the tag takes for granted.
    if rules.board.size.iter().any(|side| side % 2 == 1) {
        return None;
    }
    // A `FEN` tag can tell the start, and the long form of a `GameType` the board, but for its grid.
    let can_be_told = |switch: &&Switch| !matches!(switch.role(), Role::Moves { .. }) && switch.key != "board.grid";
    let distance = |game_type: &GameType| {
        let changes = changes_from(game_type.id, rules).filter(|changes| changes.iter().all(can_be_told))?;
        Some(((changes.iter().any(|switch| switch.key == "board.size"), changes.len()), *game_type))
    };
    let candidates = STANDARD.iter().chain(&LONG_FORMS).chain(&OTHER_GOALS).filter_map(distance);
    candidates.min_by_key(|&(distance, _)| distance).map(|(_, game_type)| game_type)
}
