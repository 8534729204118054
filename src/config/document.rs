//! A parsed TOML file whose every key remembers its place.

use toml::de::{DeTable, DeValue};

use super::{Item, Source};
use crate::error::{Error, Result};
use crate::text::{canonical, suggestion};

pub struct Document<'a> {
    source: &'a Source,
    root: DeValue<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let root = DeTable::parse(source.content()).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let help = syntax_help(source.line_at(offset).1, error.message());
            Error::input(format!("this is not valid TOML: {}", error.message().trim()))
                .at(source.location(offset))
                .help(help)
        })?;
        Ok(Self { source, root: DeValue::Table(root.into_inner()) })
    }

    pub fn root(&self) -> Result<Table<'_>> {
        Item::root(self.source, &self.root).table()
    }
}

/// The mend for the usual slips in a line of TOML.
fn syntax_help(line: &str, message: &str) -> String {
    let line = line.trim();
    if line.contains(['“', '”', '„', '‘', '’']) {
        return format!("use straight quotes: {}", line.replace(['“', '”', '„', '‘', '’'], "\""));
    }
    if line.contains(['\u{a0}', '\u{200b}', '\u{feff}']) {
        return "the line holds an invisible character, such as a no-break space: type it again".into();
    }
    if message.contains("duplicate") {
        return "give each key and each [table] once".into();
    }
    let Some((key, value)) = line.split_once('=').or_else(|| line.split_once(':')) else {
        return "each line is `key = value`, a [table] or a # comment".into();
    };
    let (key, value) = (key.trim(), value.split('#').next().unwrap_or_default().trim());
    let digits = value.replace([',', ' '], "");
    match value.to_lowercase().as_str() {
        "true" | "yes" | "on" => format!("write {key} = true"),
        "false" | "no" | "off" => format!("write {key} = false"),
        "" => format!("give {key} a value, or remove the line"),
        _ if digits.parse::<u64>().is_ok() && !value.starts_with("0,") => format!("write {key} = {digits}"),
        _ if value.replace(',', ".").parse::<f64>().is_ok() => format!("write {key} = {}", value.replace(',', ".")),
        _ if value.contains('\\') => {
            format!("use single quotes around backslashes: {key} = {}", value.replace('"', "'"))
        }
        _ if !value.contains(['"', '\'', '[', '{']) => format!("put text in quotes: {key} = \"{value}\""),
        _ => "check that quotes and brackets are closed, and that commas separate a list's items".into(),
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
