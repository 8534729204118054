//! A parsed TOML file whose every key remembers its place.

use toml::de::{DeTable, DeValue};

use super::item::Item;
use super::source::Source;
use super::syntax;
use super::table::Table;
use crate::support::error::{Error, Result};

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
