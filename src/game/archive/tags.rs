//! The PDN tags that say which rules a game has: `Variant`, this project's `Rules`, and `GameType`, whose long form
//! also gives the board and the notation.

use crate::game::board::{Grid, Side};
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::notation::pdn::RawGame;
use crate::game::notation::square::Numbering;
use crate::game::rules::{Role, Rules, differences};
use crate::support::error::{Error, Result};
use crate::support::text::{canonical, shortened};

/// Pool checkers with White to start and algebraic squares.
const UNIFIED_POOL: &str = "23,W,8,8,A0,0";
/// Names that mean international draughts on the sites that write them, unless a `GameType` says more.
const VAGUE_NAMES: [&str; 3] = ["standard", "from-position", "normal"];
/// English draughts as PlayStrategy has it: the side at the bottom starts, and is written as White.
const ENGLISH_FROM_WHITE: &str = "21,W,8,8,N1,0";

/// Names that are no built-in's id, most of them PlayStrategy's or the standard's, and the `GameType` that each stands for.
const OTHER_NAMES: [(&str, &str); 12] = [
    ("american/english", ENGLISH_FROM_WHITE),
    ("anglo-american", ENGLISH_FROM_WHITE),
    ("american", "21"),
    ("checkers", "21"),
    ("pool", "23,W,8,8,N1,0"),
    ("pool-checkers-(unified)", UNIFIED_POOL),
    ("zimbabwean-pool", UNIFIED_POOL),
    ("zimbabwean", UNIFIED_POOL),
    ("10x10-international", "20"),
    ("portuguese", "28"),
    ("brkthru", "96"),
    ("losing", "98"),
];

/// The values of the `Rules`, `Variant` and `GameType` tags.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Declaration([Option<String>; 3]);

/// What a game's tags declare.
pub struct Declared {
    pub variant: Variant,
    /// `None` if the tags do not say.
    pub numbering: Option<Numbering>,
    /// The tag that decided.
    pub tag: &'static str,
}

impl Declaration {
    pub fn of(game: &RawGame) -> Self {
        Self(["Rules", "Variant", "GameType"].map(|name| game.tag(name).map(|(value, _)| value.to_owned())))
    }

    /// The rules that are declared, if any, and a warning if a tag had to be passed over.
    pub fn read(&self) -> Result<(Option<Declared>, Option<String>)> {
        let [rules, name, game_type] = self.0.each_ref().map(Option::as_deref);
        if let Some(rules) = rules.filter(|rules| rules.starts_with("board.size")) {
            let variant = Variant::from_spelt_out(name.unwrap_or("house rules"), rules)
                .map_err(|error| error.context("the Rules tag"))?;
            return Ok((Some(Declared { variant, numbering: Some(Numbering::default()), tag: "Rules" }), None));
        }
        let typed = game_type.map(|text| from_game_type(text, "GameType"));
        let name = name.filter(|name| typed.is_none() || !VAGUE_NAMES.contains(&simplified(name).as_str()));
        let named = name.map(from_name).transpose()?.flatten();
        let shown = |tag: Option<&str>| shortened(tag.unwrap_or_default(), 40);
        // The long form may turn the game that its number stands for into another built-in.
        let numbered = game_type.and_then(by_number).map(|known| known.id);
        let agree = |typed: &Variant, named: &Variant| typed.id == named.id || numbered == Some(named.id());
        Ok(match (typed, named) {
            (None, Some(named)) => (Some(named), None),
            (Some(Ok(typed)), Some(named)) if agree(&typed.variant, &named.variant) => (Some(typed), None),
            (Some(Ok(typed)), Some(named)) if is_offshoot(&named.variant, &typed.variant) => {
                (Some(Declared { numbering: typed.numbering, ..named }), None)
            }
            (Some(_), Some(named)) => {
                let (game_type, name) = (shown(game_type), shown(name));
                let warning = format!("GameType \"{game_type}\" does not go with Variant \"{name}\", which is taken");
                (Some(named), Some(warning))
            }
            (typed, None) => {
                let warning = name.map(|_| format!("Variant \"{}\" is not known, and is ignored", shown(name)));
                (typed.transpose()?, warning)
            }
        })
    }
}

/// A variant that has no number of its own is given that of a relative on the same board.
fn is_offshoot(named: &Variant, typed: &Variant) -> bool {
    let has_number = STANDARD.iter().any(|known| known.id == named.id);
    !has_number && named.rules.board.size == typed.rules.board.size
}

fn from_game_type(text: &str, tag: &'static str) -> Result<Declared> {
    parse_game_type(text).map(|(variant, numbering)| Declared { variant, numbering: Some(numbering), tag })
}

/// `name` as an id would spell it: "Russian draughts" is `russian`, and "Frysk!" is `frysk`.
fn simplified(name: &str) -> String {
    let name = canonical(name.trim_end_matches('!')).replace(' ', "-");
    name.trim_end_matches("-draughts").trim_end_matches("-checkers").to_owned()
}

fn from_name(name: &str) -> Result<Option<Declared>> {
    let name = simplified(name);
    if let Some((_, game_type)) = OTHER_NAMES.iter().find(|(other, _)| *other == name) {
        return from_game_type(game_type, "Variant").map(Some);
    }
    let id = if VAGUE_NAMES.contains(&name.as_str()) { "international" } else { &name };
    let by_id = VARIANTS.find(id).map(|(id, _)| Variant::built_in(id)).transpose()?;
    let variant = by_id.or_else(|| Variant::built_ins().find(|known| simplified(&known.name) == name));
    Ok(variant.map(|variant| Declared { variant, numbering: None, tag: "Variant" }))
}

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

/// The rules and the numbering that a `GameType` gives.
fn parse_game_type(text: &str) -> Result<(Variant, Numbering)> {
    // 32 is PlayStrategy's number, and free in the standard.
    let capitals = if text == "32" { ENGLISH_FROM_WHITE.to_owned() } else { text.to_ascii_uppercase() };
    let fields: Vec<&str> = capitals.split(',').map(str::trim).collect();
    let fault = |fault: &str| Error::input(format!("GameType \"{}\" {fault}", shortened(text, 40)));
    let malformed = || fault("is neither a number nor of the form 20,W,10,10,N2,0");
    let GameType { id, mut notation, .. } =
        by_number(&capitals).ok_or_else(|| fault("is not a known kind of draughts"))?;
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
fn by_number(text: &str) -> Option<GameType> {
    let wanted = text.split(',').next()?.trim();
    STANDARD.into_iter().chain(OTHER_GOALS).chain(OTHER_STARTS).find(|known| known.number == wanted)
}

/// `usual` on the board that `overrides` give. Where that game is a built-in of its own, it is that one.
fn on_board(usual: &Variant, overrides: &[String]) -> Result<Variant> {
    let moved = usual.with_overrides(overrides)?;
    if is_same_game(&usual.rules, &moved.rules) {
        return Ok(moved);
    }
    Variant::built_ins()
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
