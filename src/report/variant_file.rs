//! A variant file for people to read and keep: only what differs from its parent, each line explained.

use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::config::switch::abridged;
use crate::report::comparison::wording::capitalised;
use crate::support::error::Result;
use crate::support::text::{inline_toml, printable};

/// `variant`, which was made from `base`, with `notes` at its head. It extends the built-in that `base` is named
/// after, or else the defaults, so that it can be moved anywhere.
pub fn variant_file(name: &str, notes: &[String], variant: &Variant, base: &Variant) -> Result<String> {
    let parent = Variant::built_in(VARIANTS.find(&base.id).map_or("international", |(id, _)| id))?;
    Ok(file_extending(&parent, name, notes, &variant.clone().with_assumptions_of(base)))
}

/// `variant` as changes to the built-in `parent`, with `notes` at its head.
pub fn file_extending(parent: &Variant, name: &str, notes: &[String], variant: &Variant) -> String {
    let mut text: String = notes.iter().map(|note| comment(note)).collect();
    text += &format!("name = {}\nextends = \"{}\"\n", inline_toml(&name.into()), parent.id);
    let assumed = variant.assumed_beyond(parent);
    if !assumed.is_empty() {
        text += &format!("assumed = {}\n", inline_toml(&abridged(&assumed).into()));
    }
    let mut table = "";
    for switch in variant.changes_from(parent) {
        let (group, key) = switch.parts();
        if std::mem::replace(&mut table, group) != group {
            text += &format!("\n[{group}]\n");
        }
        if switch.key != "board.start" {
            text += &comment(&format!("{}.", capitalised(&switch.words(&variant.rules))));
        }
        text += &format!("{key} = {}\n", (switch.value)(&variant.rules));
    }
    text
}

fn comment(text: &str) -> String {
    let options = textwrap::Options::new(100).initial_indent("# ").subsequent_indent("# ").break_words(false);
    textwrap::fill(&printable(text), options) + "\n"
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::support::filesystem::FilePath;

    fn from_text(text: &str) -> Variant {
        Variant::from_text("mine", text, &FilePath::default()).unwrap()
    }

    #[test]
    fn a_file_keeps_what_is_assumed_and_what_is_confirmed() {
        let mine =
            from_text("extends = 'tanzanian'\nassumed = ['kings.flying']\nkings.flying = false\ndraw.repetitions = 3");
        for parent in ["tanzanian", "giant", "international"].map(|id| Variant::built_in(id).unwrap()) {
            let saved = from_text(&file_extending(&parent, "mine", &[], &mine));
            assert_eq!(saved.rules, mine.rules);
            assert_eq!(saved.assumed, ["kings.flying", "draw.king_moves"], "{}", parent.id);
        }
    }

    #[test]
    fn a_design_assumes_what_it_has_kept_of_its_base() {
        let base = Variant::built_in("tanzanian").unwrap();
        let design = Variant::from_switches("", base.switches_with(&["draw.king_moves=5".into()]).unwrap()).unwrap();
        assert_eq!(from_text(&variant_file("mine", &[], &design, &base).unwrap()).assumed, ["draw.repetitions"]);
    }
}
