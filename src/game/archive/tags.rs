//! The PDN tags that say which rules a game has: `GameType`, `Variant`, and this project's `Rules`.

use super::game_types::{self, ENGLISH_FROM_WHITE};
use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::notation::pdn::RawGame;
use crate::game::notation::square::Numbering;
use crate::support::error::Result;
use crate::support::text::{canonical, shortened};

/// Pool checkers with White to start and algebraic squares.
const UNIFIED_POOL: &str = "23,W,8,8,A0,0";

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

/// Names that mean international draughts on the sites that write them, unless a `GameType` says more.
const VAGUE_NAMES: [&str; 3] = ["standard", "from-position", "normal"];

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
        let numbered = game_type.and_then(game_types::by_number).map(|known| known.id);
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
                let warning = name.map(|_| format!("Variant \"{}\" is not known, and is passed over", shown(name)));
                (typed.transpose()?, warning)
            }
        })
    }
}

/// A variant that has no number of its own is given that of a relative on the same board.
fn is_offshoot(named: &Variant, typed: &Variant) -> bool {
    let has_number = game_types::STANDARD.iter().any(|known| known.id == named.id);
    !has_number && named.rules.board.size == typed.rules.board.size
}

fn from_game_type(text: &str, tag: &'static str) -> Result<Declared> {
    game_types::parse(text).map(|(variant, numbering)| Declared { variant, numbering: Some(numbering), tag })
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
    let variant = by_id.or_else(|| {
        let mut built_ins = VARIANTS.ids().into_iter().filter_map(|id| Variant::built_in(id).ok());
        built_ins.find(|known| simplified(&known.name) == name)
    });
    Ok(variant.map(|variant| Declared { variant, numbering: None, tag: "Variant" }))
}
