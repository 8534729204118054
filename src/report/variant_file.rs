//! A variant file for people to read and keep: only what differs from its parent, each line explained.

use crate::game::config::Variant;
use crate::game::config::builtin::VARIANTS;
use crate::game::config::comments::Comments;
use crate::game::config::switch::abridged;
use crate::game::rules::Switch;
use crate::report::comparison::wording::sentence;
use crate::support::error::Result;
use crate::support::text::{inline_toml, printable};

/// `variant`, which was made from `base`, with `notes` at its head. It extends the built-in that `base` is named
/// after, or else the defaults, so that it can be moved anywhere.
pub fn variant_file(name: &str, notes: &[String], variant: &Variant, base: &Variant) -> Result<String> {
    let parent = Variant::built_in(VARIANTS.find(&base.id).map_or("international", |(id, _)| id))?;
    let (name, description, source) = (name.to_owned(), String::new(), String::new());
    let variant = Variant { name, description, source, ..variant.clone().with_assumptions_of(base) };
    let head = notes.iter().flat_map(|note| wrapped(note)).collect();
    Ok(file_extending(&parent, &variant, &Comments::from([(String::new(), head)])))
}

/// `variant` as changes to the built-in `parent`. The `comments` on a switch that it need not set go to its head.
pub fn file_extending(parent: &Variant, variant: &Variant, comments: &Comments) -> String {
    let changes = variant.changes_from(parent);
    let is_placed = |key: &String| changes.iter().any(|switch| switch.key == key);
    let mut text = commented(comments.iter().filter(|(key, _)| !is_placed(key)).flat_map(|(_, lines)| lines));
    for (key, value) in [("name", &variant.name), ("description", &variant.description), ("source", &variant.source)] {
        text.extend((!value.is_empty()).then(|| format!("{key} = {}\n", inline_toml(&value.as_str().into()))));
    }
    text += &format!("extends = \"{}\"\n", parent.id);
    let assumed = variant.assumed_beyond(parent);
    if !assumed.is_empty() {
        text += &format!("assumed = {}\n", inline_toml(&abridged(&assumed).into()));
    }
    let mut table = "";
    for switch in &changes {
        let (group, key) = switch.parts();
        if std::mem::replace(&mut table, group) != group {
            text += &format!("\n[{group}]\n");
        }
        text += &commented(explanation(switch, variant).iter().chain(comments.get(switch.key).into_iter().flatten()));
        text += &format!("{key} = {}\n", (switch.value)(&variant.rules));
    }
    text
}

/// The lines of comment that a file has above `switch`.
pub fn explanation(switch: &Switch, variant: &Variant) -> Vec<String> {
    if switch.key == "board.start" { Vec::new() } else { wrapped(&sentence(&switch.words(&variant.rules))) }
}

/// `text` as lines of comment, each without its `#`.
fn wrapped(text: &str) -> Vec<String> {
    let options = textwrap::Options::new(99).initial_indent(" ").subsequent_indent(" ").break_words(false);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}

fn commented<'a>(lines: impl Iterator<Item = &'a String>) -> String {
    lines.map(|line| format!("#{}\n", printable(&line.replace('\t', " ")))).collect()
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
            let saved = from_text(&file_extending(&parent, &mine, &Comments::new()));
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
