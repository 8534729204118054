//! The `GameType` tag: its numbers, and the board and notation that its long form gives.

use crate::game::board::{Grid, Side};
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::notation::square::Numbering;
use crate::game::rules::{Role, Rules, differences};
use crate::support::error::{Error, Result};
use crate::support::text::shortened;

#[derive(Clone, Copy)]
pub struct GameType {
    pub number: &'static str,
    /// The built-in that it means.
    pub id: &'static str,
    /// Its usual notation, as the long form writes it.
    pub notation: &'static str,
}

/// The numbers of PDN 3.0.
pub const STANDARD: [GameType; 14] = [
    GameType { number: "20", id: "international", notation: "N2" },
    GameType { number: "21", id: "english", notation: "N1" },
    GameType { number: "22", id: "italian", notation: "N2" },
    GameType { number: "23", id: "american-pool", notation: "N1" },
    GameType { number: "24", id: "spanish", notation: "N1" },
    GameType { number: "25", id: "russian", notation: "A0" },
    GameType { number: "26", id: "brazilian", notation: "A0" },
    GameType { number: "27", id: "canadian", notation: "N2" },
    GameType { number: "28", id: "portuguese", notation: "N1" },
    GameType { number: "29", id: "czech", notation: "A0" },
    GameType { number: "30", id: "turkish", notation: "A0" },
    GameType { number: "31", id: "thai", notation: "N2" },
    GameType { number: "40", id: "frisian", notation: "N2" },
    GameType { number: "41", id: "spantsiretti", notation: "A0" },
];

/// The games that PDN 3.0 tells from another of the same number by the long form alone.
pub const LONG_FORMS: [GameType; 1] = [GameType { number: "23", id: "jamaican", notation: "A1" }];

/// lidraughts' numbers for games that the standard cannot describe.
pub const OTHER_GOALS: [GameType; 2] = [
    GameType { number: "96", id: "breakthrough", notation: "N2" },
    GameType { number: "98", id: "antidraughts", notation: "N2" },
];

/// lidraughts' numbers for a standard game from another start.
const OTHER_STARTS: [GameType; 2] = [
    GameType { number: "97", id: "frysk", notation: "N2" },
    GameType { number: "99", id: "international", notation: "N2" },
];

/// English draughts as PlayStrategy has it: the side at the bottom starts, and is written as White.
pub const ENGLISH_FROM_WHITE: &str = "21,W,8,8,N1,0";

/// The rules and the numbering that a `GameType` gives.
pub fn parse(text: &str) -> Result<(Variant, Numbering)> {
    // 32 is PlayStrategy's number, and free in the standard.
    let capitals = if text == "32" { ENGLISH_FROM_WHITE.to_owned() } else { text.to_ascii_uppercase() };
    let fields: Vec<&str> = capitals.split(',').map(str::trim).collect();
    let fault = |fault: &str| Error::input(format!("GameType \"{}\" {fault}", shortened(text, 40)));
    let malformed = || fault("is neither a number nor of the form 20,W,10,10,N2,0");
    let GameType { id, mut notation, .. } =
        by_number(&capitals).ok_or_else(|| fault("is not a kind of draughts that is known"))?;
    let mut variant = Variant::built_in(id)?;
    match fields[1..] {
        [] => {}
        [colour @ ("W" | "B"), width, height, given, ref inverted @ ..] if matches!(inverted, [] | ["0" | "1"]) => {
            let mut overrides = vec![
                format!("board.first={}", if colour == "W" { "white" } else { "black" }),
                format!("board.size=[{width},{height}]"),
            ];
            let inverted = inverted.first().filter(|_| variant.rules.board.grid == Grid::Diagonal);
            overrides.extend(
                inverted.map(|&flag| format!("board.long_diagonal={}", if flag == "1" { "right" } else { "left" })),
            );
            variant = on_board(&variant, &overrides).map_err(|_| fault("gives a board that cannot be played on"))?;
            notation = given;
        }
        _ => return Err(malformed()),
    }
    let numbering = numbering(notation, variant.rules.board.first).ok_or_else(malformed)?;
    Ok((variant, numbering))
}

/// The type that the number at the start of a `GameType` stands for.
pub fn by_number(text: &str) -> Option<GameType> {
    let wanted = text.split(',').next()?.trim();
    STANDARD.into_iter().chain(OTHER_GOALS).chain(OTHER_STARTS).find(|known| known.number == wanted)
}

/// `usual` on the board that `overrides` give. Where that game is a built-in of its own, it is that one.
fn on_board(usual: &Variant, overrides: &[String]) -> Result<Variant> {
    let moved = usual.with_overrides(overrides)?;
    if is_same_game(&usual.rules, &moved.rules) {
        return Ok(moved);
    }
    let mut built_ins = VARIANTS.ids().into_iter().filter_map(|id| Variant::built_in(id).ok());
    built_ins
        .find(|known| is_same_game(&known.rules, &moved.rules))
        .map_or(Ok(moved), |known| known.with_overrides(overrides))
}

/// Whether the two differ at most in their draw rules and in the colour that starts.
fn is_same_game(a: &Rules, b: &Rules) -> bool {
    differences(a, b).iter().all(|change| change.switch.role() == Role::Draws || change.switch.key == "board.first")
}

/// The numbering that the players of a built-in use, if the standard gives one.
pub fn customary_numbering(variant: &Variant) -> Option<Numbering> {
    let GameType { notation, .. } = STANDARD.iter().chain(&LONG_FORMS).find(|known| known.id == variant.id)?;
    numbering(notation, variant.rules.board.first)
}

/// Whether PlayStrategy has this built-in on the usual board, which is the mirror image of its own.
pub fn is_mirrored_online(variant: &Variant) -> bool {
    ["24", "28"].into_iter().filter_map(by_number).any(|known| known.id == variant.id)
}

fn numbering(notation: &str, first: Side) -> Option<Numbering> {
    let [kind, corner @ b'0'..=b'3'] = *notation.as_bytes() else { return None };
    // The corner of the first square is as the starting player sees the board.
    let turned = first == Side::Black;
    let (right, top) = ((corner & 1 == 1) != turned, (corner & 2 == 2) != turned);
    match kind {
        b'N' => Some(Numbering { numbers_flipped: [right, !top], ..Numbering::default() }),
        b'A' | b'S' => Some(Numbering { names_flipped: [right, top], ..Numbering::default() }),
        _ => None,
    }
}
