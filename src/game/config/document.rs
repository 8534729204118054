//! A parsed TOML file whose every key remembers its place.

use toml::de::{DeTable, DeValue};

use super::{Item, Source, mend, syntax};
use crate::support::error::{Error, Result};
use crate::support::text::{canonical, suggestion};

pub struct Document<'a> {
    source: &'a Source,
    root: DeValue<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let root = DeTable::parse(source.content()).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let help = syntax::help(source.line_at(offset).1, error.message());
            Error::input(format!("this is not valid TOML: {}", error.message().trim()))
                .at(source.location(offset))
                .help(help)
        })?;
        Ok(Self { source, root: DeValue::Table(root.into_inner()) })
    }

    /// Parses `source` and gives it to `read`. If either refuses it, the error suggests only what both accept.
    pub fn read<T>(source: &Source, read: impl Fn(&Table) -> Result<T>) -> Result<T> {
        let result = Document::parse(source).and_then(|document| read(&document.root()?));
        result.map_err(|error| mend::settle(source, error, |table| read(table).map(drop)))
    }

    /// Whether `source` passes `test`, the usual slips of syntax aside.
    pub fn resembles(source: &Source, test: impl Fn(&Table) -> bool) -> bool {
        let repair = syntax::repair(source);
        let document = Document::parse(repair.as_ref().map_or(source, |repair| &repair.source));
        document.is_ok_and(|document| document.root().is_ok_and(|table| test(&table)))
    }

    pub fn root(&self) -> Result<Table<'_>> {
        Item::root(self.source, &self.root).table()
    }
}

/// The entries of a table, in the order written.
pub struct Table<'a> {
    pub(super) owner: Item<'a>,
    pub(super) entries: Vec<(&'a str, Item<'a>)>,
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
