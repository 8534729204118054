//! A TOML table, and the checks on its keys.

use super::item::Item;
use crate::support::error::{Error, Result};
use crate::support::text::{canonical, suggestion};

impl<'a> Item<'a> {
    pub fn table(&self) -> Result<Table<'a>> {
        Ok(Table { owner: self.clone(), entries: self.entries()? })
    }
}

/// The entries of a table, in the order written.
pub struct Table<'a> {
    owner: Item<'a>,
    entries: Vec<(&'a str, Item<'a>)>,
}

impl<'a> Table<'a> {
    pub fn get(&self, key: &str) -> Option<&Item<'a>> {
        self.entries.iter().find(|(name, _)| *name == key).map(|(_, item)| item)
    }

    /// The value of `key` as `read` takes it, if the key is there.
    pub fn read<T>(&self, key: &str, read: impl FnOnce(&Item<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// `example` is a line that would supply the key.
    pub fn require(&self, key: &str, example: &str) -> Result<&Item<'a>> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing")).help(format!("add {example}")))
    }

    pub fn entries(&self) -> impl Iterator<Item = (&'a str, &Item<'a>)> {
        self.entries.iter().map(|(name, item)| (*name, item))
    }

    /// Refuses any key that is not in `known`. `outer` are the keys that belong above every table.
    pub fn allow(&self, known: &[&str], outer: &[&str]) -> Result<()> {
        let Some((name, item)) = self.entries().find(|(name, _)| !known.contains(name)) else { return Ok(()) };
        let help = match outer.iter().find(|key| canonical(key) == canonical(name)) {
            Some(key) => format!("move `{key}` to the top of the file, above the first [table]"),
            None => suggestion(name, known),
        };
        Err(item.error(format!("unknown key `{}`", item.key())).help(help))
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.owner.error(message)
    }
}
