//! One TOML value, read as the type that its key needs.

use std::fmt::Display;
use std::ops::RangeInclusive;

use toml::de::DeValue;

use super::{Source, Table};
use crate::error::{Error, Location, Result};
use crate::text::{Named, canonical, closest, listed, shortened};

#[derive(Clone)]
pub struct Item<'a> {
    source: &'a Source,
    /// The dotted path from the top of the file.
    key: String,
    offset: usize,
    value: &'a DeValue<'a>,
}

impl<'a> Item<'a> {
    pub(super) fn root(source: &'a Source, value: &'a DeValue<'a>) -> Self {
        Self { source, key: String::new(), offset: 0, value }
    }

    /// The same value under the name that errors should give it.
    pub fn renamed(&self, key: &str) -> Self {
        Self { key: key.to_owned(), ..self.clone() }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// The key as it stands on its own line, without its tables.
    fn leaf(&self) -> &str {
        self.key.rsplit('.').next().unwrap_or_default()
    }

    pub fn location(&self) -> Location {
        self.source.location(self.offset)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(self.location())
    }

    /// The value is not `wanted`; `example` is one that is.
    pub fn mismatch(&self, wanted: &str, example: impl Display) -> Error {
        let found = match self.value {
            DeValue::String(text) => format!("the text \"{}\"", shortened(text, 40)),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(_) => "a date".into(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".into(),
        };
        self.error(format!("`{}` must be {wanted}, not {found}", self.key))
            .help(format!("write {} = {example}", self.leaf()))
    }

    pub fn as_text(&self) -> Option<&'a str> {
        self.value.as_str()
    }

    pub fn is_list(&self) -> bool {
        self.value.is_array()
    }

    pub fn is_table(&self) -> bool {
        self.value.is_table()
    }

    pub fn text(&self) -> Result<&'a str> {
        self.as_text().ok_or_else(|| self.mismatch("text in quotes", "\"…\""))
    }

    /// Text, a number or a flag, as text.
    pub fn scalar(&self) -> Result<String> {
        let other =
            || self.value.as_bool().map(|flag| flag.to_string()).or(self.decimal().map(|number| number.to_string()));
        self.as_text()
            .map(str::to_owned)
            .or_else(other)
            .ok_or_else(|| self.mismatch("text, a number, true or false", "\"…\""))
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| {
            let meant = match self.as_text().map(canonical).as_deref() {
                Some("true" | "yes" | "on" | "y" | "1") => "true",
                Some("false" | "no" | "off" | "n" | "0") => "false",
                _ if self.whole() == Some(1) => "true",
                _ if self.whole() == Some(0) => "false",
                _ => "true, or false",
            };
            self.mismatch("true or false", meant)
        })
    }

    fn whole(&self) -> Option<i128> {
        self.value.as_integer().and_then(|number| i128::from_str_radix(number.as_str(), number.radix()).ok())
    }

    fn decimal(&self) -> Option<f64> {
        self.value.as_float().and_then(|number| number.as_str().parse().ok()).or(self.whole().map(|whole| whole as f64))
    }

    /// The number that the value seems to be meant as, whatever its type.
    fn meant_number(&self) -> Option<f64> {
        self.decimal().or_else(|| self.as_text()?.trim().parse().ok()).filter(|number: &f64| number.is_finite())
    }

    pub fn integer<T>(&self, range: RangeInclusive<T>) -> Result<T>
    where
        T: Copy + Display + Ord + TryFrom<i128> + Into<i128>,
    {
        self.whole().and_then(|whole| T::try_from(whole).ok()).filter(|value| range.contains(value)).ok_or_else(|| {
            let (low, high): (i128, i128) = ((*range.start()).into(), (*range.end()).into());
            let example = self.meant_number().map_or(low, |meant| (meant as i128).clamp(low, high));
            self.mismatch(&format!("a whole number from {low} to {high}"), example)
        })
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        self.decimal().filter(|value| range.contains(value)).ok_or_else(|| {
            let (low, high) = (*range.start(), *range.end());
            let percent = || Some(self.as_text()?.trim().strip_suffix('%')?.trim().parse::<f64>().ok()? / 100.0);
            let meant = self.meant_number().or_else(percent).filter(|meant| range.contains(meant));
            self.mismatch(&format!("a number from {low} to {high}"), meant.unwrap_or(low.midpoint(high)))
        })
    }

    pub fn choice<T: Named>(&self) -> Result<T> {
        self.as_text().and_then(T::from_name).ok_or_else(|| {
            let names = T::names();
            let meant = self.as_text().and_then(|text| closest(text, &names)).unwrap_or(names[0]);
            self.mismatch(&listed(names.iter().map(|name| format!("\"{name}\"")), "or"), format!("\"{meant}\""))
        })
    }

    pub fn list(&self) -> Result<Vec<Item<'a>>> {
        let Some(values) = self.value.as_array() else {
            if self.is_table() {
                let help = format!("head each entry with double brackets: [[{}]]", self.key);
                return Err(self.error(format!("`{}` must be a list, not a table", self.key)).help(help));
            }
            return Err(self.mismatch("a list", self.as_text().map_or("[]".into(), |text| format!("[\"{text}\"]"))));
        };
        Ok(values
            .iter()
            .map(|value| Self { offset: value.span().start, value: value.get_ref(), ..self.clone() })
            .collect())
    }

    /// Each item of a list, as `read` takes it.
    pub fn each<T>(&self, read: impl FnMut(&Item<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.list()?.iter().map(read).collect()
    }

    pub fn table(&self) -> Result<Table<'a>> {
        let table = self.value.as_table().ok_or_else(|| self.mismatch("a table", "{ key = value }"))?;
        let mut entries: Vec<(&str, Item)> = Vec::new();
        for (name, value) in table {
            let leaf: &str = name.get_ref();
            let key = if self.key.is_empty() { leaf.to_owned() } else { format!("{}.{leaf}", self.key) };
            entries.push((leaf, Self { source: self.source, key, offset: name.span().start, value: value.get_ref() }));
        }
        entries.sort_by_key(|(_, item)| item.offset);
        Ok(Table { owner: self.clone(), entries })
    }
}
