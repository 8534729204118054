//! A parsed TOML file whose keys remember their places. When a file is refused, the fix that the error suggests is
//! chosen by reading the file again with each candidate in place, after repairing the usual mistakes of syntax.

use toml::de::{DeTable, DeValue};

use super::item::{Item, Table};
use super::meant;
use super::source::{Source, is_in_key};
use crate::support::error::{Error, Fix, Result};

/// How many candidates are tried for one value.
const MAX_TRIALS: usize = 16;
/// How many faulty lines are repaired in one file.
const MAX_REPAIRS: usize = 32;
const INVISIBLE: [char; 3] = ['\u{a0}', '\u{200b}', '\u{feff}'];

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

    /// Whether `source` passes `test`, the usual slips of syntax aside.
    pub fn resembles(source: &Source, test: impl Fn(&Table) -> bool) -> bool {
        let repair = repair(source);
        let document = Document::parse(repair.as_ref().map_or(source, |repair| &repair.source));
        document.is_ok_and(|document| document.root().is_ok_and(|table| test(&table)))
    }

    pub fn root(&self) -> Result<Table<'_>> {
        Item::root(self.source, &self.root).table()
    }
}

impl Document<'_> {
    /// Parses `source` and gives it to `read`. If either refuses it, the error suggests only what both accept.
    pub fn read<T>(source: &Source, read: impl Fn(&Table) -> Result<T>) -> Result<T> {
        let result = Document::parse(source).and_then(|document| read(&document.root()?));
        result.map_err(|error| with_suggestion(source, error, |table| read(table).map(drop)))
    }
}

/// Adds a suggested fix to the `error` that `source` gave. `accepts` reads the file as the caller did.
pub fn with_suggestion(source: &Source, error: Error, accepts: impl Fn(&Table) -> Result<()>) -> Error {
    let trial = |source: &Source| Document::parse(source).and_then(|document| accepts(&document.root()?));
    let Some(repair) = repair(source) else { return choose(source, error, trial) };
    // Only the key's reader knows whether a bare `8x8` or `yes` is text, so its error is preferred.
    match trial(&repair.source) {
        Ok(()) => error.help(format!("write {}", repair.first_line)),
        Err(deeper) => choose(&repair.source, deeper, trial),
    }
}

fn choose(source: &Source, mut error: Error, trial: impl Fn(&Source) -> Result<()>) -> Error {
    let Some(fix) = error.take_fix(source.origin()) else { return error };
    let mut untried: Vec<String> = fix.values.iter().rev().cloned().collect();
    // If the file has several mistakes, this is a candidate that corrects the first.
    let mut partial = None;
    for _ in 0..MAX_TRIALS {
        let Some(value) = untried.pop() else { break };
        let Err(mut next) = trial(&source.replaced(fix.span.clone(), &value)) else {
            return error.help(source.advice(&fix.key, &value));
        };
        match next.take_fix(source.origin()) {
            Some(again) if (fix.span.start..fix.span.start + value.len()).contains(&again.span.start) => {
                untried.extend(refined(&value, fix.span.start, &again));
            }
            None if next.place() == error.place() => {}
            _ => partial = partial.or(Some(value)),
        }
    }
    error.help(match partial {
        _ if without_line(source, &fix).is_some_and(|rest| trial(&rest).is_ok()) => {
            "remove the line to get the default".into()
        }
        Some(value) => source.advice(&fix.key, &value),
        None => "`draughtslab new` and `draughtslab new tournament` print examples".into(),
    })
}

/// Applies each value of `fix` to the candidate `value`, which starts at byte `start`. The likeliest comes last.
fn refined(value: &str, start: usize, fix: &Fix) -> Vec<String> {
    let around = value.get(..fix.span.start - start).zip(value.get(fix.span.end - start..));
    let Some((before, after)) = around else { return Vec::new() };
    fix.values.iter().rev().map(|inner| format!("{before}{inner}{after}")).collect()
}

/// The file without the faulty entry, if that has its lines to itself.
fn without_line(source: &Source, fix: &Fix) -> Option<Source> {
    let before = source.content().get(..fix.span.start)?;
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let is_alone = before[start..].trim_start().starts_with(&fix.key);
    (source.is_file() && is_alone).then(|| source.replaced(start..fix.span.end, ""))
}

/// A file made valid TOML. It is read only to find out what to suggest, never to be played.
pub struct Repair {
    pub source: Source,
    /// The first faulty line, as repaired.
    pub first_line: String,
}

/// Nothing if `source` is valid, or has a fault that is not in the value of one line.
pub fn repair(source: &Source) -> Option<Repair> {
    let mut repair: Option<Repair> = None;
    for _ in 0..MAX_REPAIRS {
        let current = repair.as_ref().map_or(source, |repair| &repair.source);
        let Err(error) = DeTable::parse(current.content()) else { return repair };
        let span = current.line_span(error.span()?.start);
        let line = repaired_line(&current.content()[span.clone()])?;
        let source = current.replaced(span, &line);
        repair = Some(Repair { source, first_line: repair.map_or(line, |repair| repair.first_line) });
    }
    None
}

fn repaired_line(line: &str) -> Option<String> {
    let (key, value) = entry(line).filter(|(_, value)| !value.is_empty() && !line.contains(INVISIBLE))?;
    Some(format!("{key} = {}", meant::toml(value))).filter(|repaired| repaired != line)
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(['=', ':'])?;
    let key = key.trim();
    (!key.is_empty() && key.chars().all(is_in_key)).then(|| (key, meant::without_comment(value.trim())))
}

/// What to look for in a line that the parser refused with `message`.
pub fn syntax_help(line: &str, message: &str) -> String {
    match entry(line) {
        _ if line.contains(INVISIBLE) => {
            "the line holds an invisible character, such as a no-break space: type it again".into()
        }
        _ if message.contains("duplicate") => "give each key and each [table] once".into(),
        _ if line.contains(['“', '”', '„', '‘', '’']) => "use straight quotes".into(),
        Some((key, "")) => format!("give {key} a value, or remove the line"),
        None if !line.contains(['=', ',', '"', '\'']) => "each line is `key = value`, a [table] or a # comment".into(),
        _ => "check that text is in quotes, that quotes and brackets are closed, and that commas separate items".into(),
    }
}
