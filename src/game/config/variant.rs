//! A named rule set, and how it is written.

use std::sync::Arc;

use super::switch;
use crate::game::rules::{Rules, SWITCHES};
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
    pub(crate) rules: Arc<Rules>,
}

impl Variant {
    /// The built-in name, or the stem of the file.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// A variant file that sets every switch, and so stands alone.
    pub fn to_toml(&self) -> String {
        let mut text = format!("format = {FORMAT}\n");
        let line = |(key, value): (&String, &toml::Value)| format!("{key} = {}\n", inline_toml(value));
        for (key, value) in &self.to_table() {
            match value.as_table() {
                Some(table) => text.extend([format!("\n[{key}]\n")].into_iter().chain(table.iter().map(line))),
                None => text.push_str(&line((key, value))),
            }
        }
        text
    }

    pub(crate) fn to_table(&self) -> toml::Table {
        let header = [("name", &self.name), ("description", &self.description), ("source", &self.source)];
        let mut table: toml::Table = header
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(key, text)| (key.to_owned(), text.as_str().into()))
            .collect();
        for switch in SWITCHES.iter().filter(|switch| switch.key != "board.start" || self.rules.board.start.is_some()) {
            let (group, leaf) = switch.parts();
            if let toml::Value::Table(group) = table.entry(group).or_insert_with(|| toml::Table::new().into()) {
                group.insert(leaf.to_owned(), switch::write((switch.value)(&self.rules)));
            }
        }
        table
    }
}
