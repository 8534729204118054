//! One TOML value, read as the type that its key needs, and a table with the checks on its keys.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use toml::de::DeValue;

use super::meant;
use super::source::{Source, is_in_key};
use crate::support::error::{Error, Fix, Location, Result};
use crate::support::text::{Named, canonical, closest, listed, shortened, suggestion};

const NO_GUESS: Option<&str> = None;

#[derive(Clone)]
pub struct Item<'a> {
    source: &'a Source,
    /// The dotted path from the top of the file.
    key: String,
    offset: usize,
    value: &'a DeValue<'a>,
    span: Range<usize>,
    /// The span of all that the key is given, which is wider for an item of a list.
    entry_span: Range<usize>,
    usual: Option<String>,
}

impl<'a> Item<'a> {
    pub(super) fn root(source: &'a Source, value: &'a DeValue<'a>) -> Self {
        Self { source, key: String::new(), offset: 0, value, span: 0..0, entry_span: 0..0, usual: None }
    }

    /// Sets a typical value, which an error suggests if it cannot guess what the user meant.
    pub fn usually(&self, usual: impl Display) -> Self {
        Self { usual: Some(usual.to_string()), ..self.clone() }
    }

    /// The same value under the name that errors should give it.
    pub fn renamed(&self, key: &str) -> Self {
        Self { key: key.to_owned(), ..self.clone() }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    /// The key as the user wrote it. There is none for a table under a [heading].
    fn written_key(&self) -> Option<&'a str> {
        let key = self.source.content().get(..self.entry_span.start)?.trim_end().strip_suffix('=')?.trim_end();
        Some(&key[key.trim_end_matches(|c| is_in_key(c) || c == '"' || c == '\'').len()..])
    }

    /// The value as the user wrote it, less any quotes.
    fn written(&self) -> &'a str {
        self.as_text().or(self.source.content().get(self.span.clone())).unwrap_or_default()
    }

    pub fn location(&self) -> Location {
        self.source.location(self.offset)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(self.location())
    }

    /// An error that offers TOML `values`, likeliest first, in place of this one.
    pub fn refusal(&self, message: impl Into<String>, values: impl IntoIterator<Item = impl Display>) -> Error {
        self.offering(self.error(message), values)
    }

    /// As [`Self::refusal`], for an error that is made elsewhere.
    pub fn offering(&self, error: Error, values: impl IntoIterator<Item = impl Display>) -> Error {
        let (error, text, span) = (error.at(self.location()), self.source.content(), self.entry_span.clone());
        let (Some(key), Some(before), Some(after)) =
            (self.written_key(), text.get(span.start..self.span.start), text.get(self.span.end..span.end))
        else {
            return error.help(format!("give `{}` as `key = value`, not as a table", self.key));
        };
        let values = values.into_iter().map(|value| value.to_string()).chain(self.usual.clone());
        let values: Vec<String> = values.map(|value| format!("{before}{value}{after}")).collect();
        let error = values.first().into_iter().fold(error, |error, value| error.help(self.source.advice(key, value)));
        error.fix(Fix { key: key.to_owned(), span, values })
    }

    /// The value is not `wanted`; `example` is one that is.
    pub fn mismatch(&self, wanted: &str, example: impl Display) -> Error {
        self.mismatch_among(wanted, [example])
    }

    /// The value is not `wanted`, and may be meant as one of `values`.
    pub fn mismatch_among(&self, wanted: &str, values: impl IntoIterator<Item = impl Display>) -> Error {
        let found = match self.value {
            DeValue::String(text) => format!("the text \"{}\"", shortened(text, 40)),
            DeValue::Integer(number) => number.to_string(),
            DeValue::Float(number) => number.to_string(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Datetime(_) => "a date".into(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".into(),
        };
        let values = values.into_iter().map(|value| value.to_string());
        self.refusal(format!("`{}` must be {wanted}, not {found}", self.key), values.chain(self.only_item()))
    }

    /// The item in a list of one, since the brackets may be the only mistake.
    fn only_item(&self) -> Option<String> {
        let [only] = &self.value.as_array()?[..] else { return None };
        self.source.content().get(only.span()).map(str::to_owned)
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
        let quoted = || (!self.is_list() && !self.is_table()).then(|| toml::Value::from(self.written()));
        self.as_text().ok_or_else(|| self.mismatch_among("text in quotes", quoted()))
    }

    /// Text, a number or a flag, as text.
    pub fn scalar(&self) -> Result<String> {
        let other =
            || self.value.as_bool().map(|flag| flag.to_string()).or(self.decimal().map(|number| number.to_string()));
        self.as_text()
            .map(str::to_owned)
            .or_else(other)
            .ok_or_else(|| self.mismatch_among("text, a number, true or false", NO_GUESS))
    }

    /// The value with its own type, whatever that is. A date is taken as text.
    pub fn to_value(&self) -> Result<toml::Value> {
        Ok(match self.value {
            DeValue::Integer(_) => self.integer(i64::MIN..=i64::MAX)?.into(),
            DeValue::Float(_) => self
                .decimal()
                .filter(|number| number.is_finite())
                .ok_or_else(|| self.mismatch("a finite number", 0))?
                .into(),
            DeValue::Boolean(flag) => (*flag).into(),
            DeValue::String(_) | DeValue::Datetime(_) => self.written().into(),
            DeValue::Array(_) => self.each(Self::to_value)?.into(),
            DeValue::Table(_) => self.table()?.to_values()?.into(),
        })
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.mismatch_among("true or false", meant::flag(self.written())))
    }

    fn whole(&self) -> Option<i128> {
        self.value.as_integer().and_then(|number| i128::from_str_radix(number.as_str(), number.radix()).ok())
    }

    fn decimal(&self) -> Option<f64> {
        self.value.as_float().and_then(|number| number.as_str().parse().ok()).or(self.whole().map(|whole| whole as f64))
    }

    /// What to offer for a number outside `range`: `readings` that fit, the usual value, the nearest bound.
    fn numbers_to_offer<T>(&self, readings: &[T], range: RangeInclusive<T>) -> Vec<String>
    where
        T: Copy + Default + Display + PartialOrd,
    {
        let (low, high, zero) = (*range.start(), *range.end(), T::default());
        // Zero or less usually means "none" or "no limit", so the minimum would be a bad suggestion.
        let bound = readings.first().and_then(|&reading| match reading {
            _ if reading > high => Some(high),
            _ if reading < low && (reading > zero || low <= zero) => Some(low),
            _ => None,
        });
        let fitting = readings.iter().filter(|reading| range.contains(reading)).map(T::to_string);
        fitting.chain(self.usual.clone()).chain(bound.map(|bound| bound.to_string())).collect()
    }

    pub fn integer<T>(&self, range: RangeInclusive<T>) -> Result<T>
    where
        T: Copy + Display + Ord + TryFrom<i128> + Into<i128>,
    {
        self.whole().and_then(|whole| T::try_from(whole).ok()).filter(|value| range.contains(value)).ok_or_else(|| {
            let (low, high): (i128, i128) = ((*range.start()).into(), (*range.end()).into());
            let readings =
                self.whole().map_or_else(|| meant::whole_numbers(self.written(), &self.key), |whole| vec![whole]);
            self.mismatch_among(
                &format!("a whole number from {low} to {high}"),
                self.numbers_to_offer(&readings, low..=high),
            )
        })
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        self.decimal().filter(|value| range.contains(value)).ok_or_else(|| {
            let (low, high) = (*range.start(), *range.end());
            let number = meant::number(self.written());
            let percent = number.filter(|&number| high <= 1.0 && number >= 1.0).map(|number| number / 100.0);
            let readings: Vec<f64> = number.into_iter().chain(percent).collect();
            self.mismatch_among(&format!("a number from {low} to {high}"), self.numbers_to_offer(&readings, low..=high))
        })
    }

    pub fn choice<T: Named>(&self) -> Result<T> {
        self.as_text().and_then(T::from_name).ok_or_else(|| self.not_among(&T::names()))
    }

    pub fn name_among<'n>(&self, names: &[&'n str]) -> Result<&'n str> {
        let typed = self.as_text().map(canonical);
        names.iter().copied().find(|name| Some(canonical(name)) == typed).ok_or_else(|| self.not_among(names))
    }

    fn not_among(&self, names: &[&str]) -> Error {
        let quoted = |name: &&str| format!("\"{name}\"");
        let nearest = self.as_text().and_then(|text| closest(text, names));
        let values = nearest.iter().map(quoted).chain(self.only_item()).chain(names.iter().map(quoted));
        self.mismatch_among(&listed(names.iter().map(quoted), "or"), values)
    }

    pub fn list(&self) -> Result<Vec<Item<'a>>> {
        let Some(values) = self.value.as_array() else {
            if self.is_table() && self.written_key().is_none() {
                let help = format!("head each entry with double brackets: [[{}]]", self.key);
                return Err(self.error(format!("`{}` must be a list, not a table", self.key)).help(help));
            }
            let is_nothing = meant::whole_numbers(self.written(), "") == [0];
            let list = match self.as_text() {
                _ if is_nothing => "[]".into(),
                Some(text) if !text.contains('{') => meant::list(text),
                _ => format!("[{}]", self.written()),
            };
            return Err(self.mismatch("a list", list));
        };
        Ok(values
            .iter()
            .map(|value| Self {
                offset: value.span().start,
                span: value.span(),
                value: value.get_ref(),
                ..self.clone()
            })
            .collect())
    }

    /// Each item of a list, as `read` takes it.
    pub fn each<T>(&self, read: impl FnMut(&Item<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.list()?.iter().map(read).collect()
    }

    /// The keys and values of a table, in the order written.
    pub(super) fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let table = self.value.as_table().ok_or_else(|| self.mismatch_among("a table", NO_GUESS))?;
        let mut entries: Vec<(&str, Item)> = Vec::new();
        for (name, value) in table {
            let leaf: &str = name.get_ref();
            let key = if self.key.is_empty() { leaf.to_owned() } else { format!("{}.{leaf}", self.key) };
            let (offset, span, entry_span) = (name.span().start, value.span(), value.span());
            entries.push((leaf, Self { key, offset, span, entry_span, ..Self::root(self.source, value.get_ref()) }));
        }
        entries.sort_by_key(|(_, item)| item.offset);
        Ok(entries)
    }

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

    pub fn without<'k>(&self, keys: impl Iterator<Item = &'k str> + Clone) -> Self {
        let entries = self.entries.iter().filter(|(name, _)| !keys.clone().any(|key| key == *name));
        Self { owner: self.owner.clone(), entries: entries.cloned().collect() }
    }

    /// With those of the `defaults` that pass, and that it does not set itself.
    pub fn with_defaults(&self, defaults: &Self, passes: impl Fn(&str) -> bool) -> Self {
        let added = defaults.entries.iter().filter(|(name, _)| self.get(name).is_none() && passes(name));
        Self { owner: self.owner.clone(), entries: self.entries.iter().chain(added).cloned().collect() }
    }

    pub fn to_values(&self) -> Result<toml::Table> {
        self.entries().map(|(name, item)| Ok((name.to_owned(), item.to_value()?))).collect()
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
