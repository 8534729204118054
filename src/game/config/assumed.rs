//! `assumed`: the switches whose values a variant's source does not state.

use super::item::Item;
use super::variant::Variant;
use crate::game::rules::{SWITCHES, Switch};
use crate::support::error::{Error, Result};
use crate::support::text::closest;

/// What `assumed` may list: every table, and then every switch.
pub fn assumable_names() -> Vec<&'static str> {
    let mut names: Vec<&str> = SWITCHES.iter().map(|switch| switch.parts().0).collect();
    names.dedup();
    names.extend(SWITCHES.iter().map(|switch| switch.key));
    names
}

/// The keys of the switches that the list `item` names.
pub(super) fn read(item: &Item) -> Result<Vec<String>> {
    let keys = item.each(|name| expand(name.text()?).map_err(|error| error.at(name.location())))?;
    Ok(keys.concat())
}

/// The key of the switch `name`, or those of the table `name`.
fn expand(name: &str) -> Result<Vec<String>> {
    let keys = keys_where(|switch| switch.key == name || switch.parts().0 == name);
    if !keys.is_empty() {
        return Ok(keys);
    }
    let with_its_table = SWITCHES.iter().find(|switch| switch.parts().1 == name).map(|switch| switch.key);
    let help = match with_its_table.or_else(|| closest(name, &assumable_names())) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "list switches such as \"draw.king_moves\", or whole tables such as \"draw\"".into(),
    };
    Err(Error::input(format!("`assumed` lists `{name}`, which is neither a switch nor a table of switches")).help(help))
}

fn keys_where(is_wanted: impl Fn(&Switch) -> bool) -> Vec<String> {
    SWITCHES.iter().filter(|switch| is_wanted(switch)).map(|switch| switch.key.to_owned()).collect()
}

fn lists(keys: &[String], switch: &Switch) -> bool {
    keys.iter().any(|key| key == switch.key)
}

/// The keys that are in either list, each once and in the order of the switches.
pub(super) fn union(a: &[String], b: &[String]) -> Vec<String> {
    keys_where(|switch| lists(a, switch) || lists(b, switch))
}

impl Variant {
    /// Whether the value of the switch `key` is assumed.
    pub(crate) fn assumes(&self, key: &str) -> bool {
        self.assumed.iter().any(|assumed| assumed == key)
    }

    /// The same, but it also assumes the switches and tables in `names`.
    pub(crate) fn assuming(self, names: &[String]) -> Result<Self> {
        let keys = names.iter().map(|name| expand(name)).collect::<Result<Vec<_>>>()?;
        Ok(Self { assumed: union(&self.assumed, &keys.concat()), ..self })
    }

    /// For a variant that was made from the bare switches of `base`: the same, but it also assumes
    /// what `base` does wherever it has kept the value.
    pub(crate) fn with_assumptions_of(self, base: &Self) -> Self {
        let is_kept = |switch: &Switch| (switch.value)(self.rules.resolved()) == (switch.value)(base.rules.resolved());
        let kept = keys_where(|switch| base.assumes(switch.key) && is_kept(switch));
        Self { assumed: union(&self.assumed, &kept), ..self }
    }

    /// The keys that a file must list under `assumed`, if it sets the switches of [`Self::changes_from`].
    pub(crate) fn assumed_beyond(&self, parent: &Self) -> Vec<String> {
        let changes = self.changes_from(parent);
        let is_inherited = |key: &str| parent.assumes(key) && changes.iter().all(|switch| switch.key != key);
        keys_where(|switch| self.assumes(switch.key) && !is_inherited(switch.key))
    }

    /// `words` about the switches in `keys`, with a mark if any of them is assumed.
    pub(crate) fn marked(&self, keys: &[&str], words: &str) -> String {
        if keys.iter().any(|key| self.assumes(key)) { format!("{words} (assumed)") } else { words.to_owned() }
    }
}
