//! A named rule set, how it is written, and its names in the Hub protocol.

use std::sync::Arc;

use itertools::Itertools;

use super::builtin::VARIANTS;
use super::switch;
use crate::game::rules::{Difference, Role, Rules, SWITCHES, Switch, differences};
use crate::support::text::inline_toml;

/// The version of every file format that this release writes.
pub const FORMAT: u32 = 1;

/// A set of rules that is known to be playable.
///
/// ```
/// use draughtslab::Variant;
///
/// let small = Variant::load("international")?.set("board.size", "8")?;
/// assert_eq!(small.start()?.moves().len(), 7);
/// # Ok::<(), draughtslab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) source: String,
    /// The keys of the switches whose values `source` does not state, in the order of the switches.
    pub(crate) assumed: Vec<String>,
    pub(crate) rules: Arc<Rules>,
}

impl Variant {
    /// The built-in name, or the stem of the file.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The same with a name that tells it from the rules that it was made from.
    pub(crate) fn named_as_changed(self) -> Self {
        Self { name: format!("{} as changed", self.name), ..self }
    }

    /// A variant file that sets every switch, and so stands alone. Directions that follow the grid
    /// are comments, and go on following it.
    pub fn to_toml(&self) -> String {
        let mut text = format!("format = {FORMAT}\n");
        for (key, value) in &self.to_table(|_| true) {
            let Some(table) = value.as_table() else {
                text.push_str(&format!("{key} = {}\n", inline_toml(value)));
                continue;
            };
            text.push_str(&format!("\n[{key}]\n"));
            for (leaf, value) in table {
                let follows =
                    Switch::find(&format!("{key}.{leaf}")).is_ok_and(|switch| switch.follows_the_grid(&self.rules));
                text.push_str(&format!("{}{leaf} = {}\n", if follows { "# " } else { "" }, inline_toml(value)));
            }
        }
        text
    }

    /// The switches that a file must set to make these rules of `parent`. That includes any which only
    /// `parent` assumes, since a file confirms a value by setting it.
    pub(crate) fn changes_from(&self, parent: &Self) -> Vec<&'static Switch> {
        let (mut switches, mut needed) = (parent.rules.switches().clone(), Vec::new());
        // The rows follow switches that are declared after them, so they are settled last.
        let (rows, others): (Vec<&Switch>, Vec<&Switch>) =
            SWITCHES.iter().partition(|switch| switch.key == "board.rows");
        for switch in others.into_iter().chain(rows) {
            let value = (switch.value)(&self.rules);
            let is_confirmed = parent.assumes(switch.key) && !self.assumes(switch.key);
            let must_be_set = is_confirmed || (switch.value)(&switches) != value;
            if must_be_set && (switch.set)(&mut switches, value).is_some() {
                needed.push(switch.key);
            }
        }
        SWITCHES.iter().filter(|switch| needed.contains(&switch.key)).collect()
    }

    /// The id and every switch, to stand in a list of variants. As in [`Self::to_toml`], directions that follow
    /// the grid are not set, so that they go on following it.
    pub(crate) fn to_listed_table(&self) -> toml::Table {
        let table = self.to_table(|switch| !switch.follows_the_grid(&self.rules));
        [("id".to_owned(), self.id.as_str().into())].into_iter().chain(table).collect()
    }

    /// The header and the `wanted` switches.
    pub(crate) fn to_table(&self, wanted: impl Fn(&Switch) -> bool) -> toml::Table {
        let header = [("name", &self.name), ("description", &self.description), ("source", &self.source)];
        let mut table: toml::Table = header
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(key, text)| (key.to_owned(), text.as_str().into()))
            .collect();
        if !self.assumed.is_empty() {
            table.insert("assumed".into(), switch::abridged(&self.assumed).into());
        }
        let has_value = |switch: &Switch| switch.key != "board.start" || self.rules.board.start.is_some();
        for switch in SWITCHES.iter().filter(|switch| has_value(switch) && wanted(switch)) {
            let (group, leaf) = switch.parts();
            if let toml::Value::Table(group) = table.entry(group).or_insert_with(|| toml::Table::new().into()) {
                group.insert(leaf.to_owned(), switch::write((switch.value)(&self.rules)));
            }
        }
        table
    }

    /// What these rules may be called over the Hub protocol, which carries only a name: Scan's name
    /// for the same moves, a built-in's id, and last a name that only the very same rules have.
    pub(crate) fn hub_names(&self) -> Vec<String> {
        const SCAN: [(&str, &str); 5] = [
            ("normal", "international"),
            ("killer", "killer"),
            ("bt", "breakthrough"),
            ("frisian", "frisian"),
            ("losing", "antidraughts"),
        ];
        let moves_alike = |id: &str| {
            let is_harmless = |change: &Difference| matches!(change.switch.role(), Role::Start | Role::Draws);
            Self::built_in(id).is_ok_and(|other| differences(&other.rules, &self.rules).iter().all(is_harmless))
        };
        let own = VARIANTS.find(&self.id).map(|(id, _)| (id, id));
        let names = SCAN.into_iter().chain(own).filter(|(_, id)| moves_alike(id)).map(|(name, _)| name.to_owned());
        names.chain([format!("rules-{:016x}", self.rules.fingerprint)]).dedup().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::rules::spelt_out;
    use crate::support::filesystem::FilePath;

    fn from_text(text: &str) -> Variant {
        Variant::from_text("mine", text, &FilePath::default()).unwrap()
    }

    #[test]
    fn rules_spelt_out_before_a_default_was_corrected_keep_their_meaning() {
        let original = "draw.endgames = [{ pieces = 3, moves = 16 }, { pieces = 2, moves = 5 }]";
        let stored = Variant::from_spelt_out("", "board.size = 10").unwrap().rules;
        assert_eq!(stored, from_text(original).rules);
        assert_eq!(spelt_out(stored.resolved()), "board.size = 10");

        let today = Variant::built_in("international").unwrap().rules;
        assert_ne!(today.fingerprint, stored.fingerprint);
        assert_eq!(Variant::from_spelt_out("", &spelt_out(today.resolved())).unwrap().rules, today);
    }
}
