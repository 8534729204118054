//! Chooses the mend that an error suggests, by reading the file again with each candidate in place.

use super::document::Document;
use super::source::Source;
use super::syntax;
use super::table::Table;
use crate::support::error::{Error, Mend, Result};

/// How many candidates are tried for one value.
const MAX_TRIALS: usize = 16;

impl Document<'_> {
    /// Parses `source` and gives it to `read`. If either refuses it, the error suggests only what both accept.
    pub fn read<T>(source: &Source, read: impl Fn(&Table) -> Result<T>) -> Result<T> {
        let result = Document::parse(source).and_then(|document| read(&document.root()?));
        result.map_err(|error| settle(source, error, |table| read(table).map(drop)))
    }
}

/// What to tell the user of `source`, which was refused with `error`. `accepts` reads it as the caller did.
pub fn settle(source: &Source, error: Error, accepts: impl Fn(&Table) -> Result<()>) -> Error {
    let trial = |source: &Source| Document::parse(source).and_then(|document| accepts(&document.root()?));
    let Some(repair) = syntax::repair(source) else { return choose(source, error, trial) };
    // Only the key's reader knows whether a bare `8x8` or `yes` is text, so it has the first word.
    match trial(&repair.source) {
        Ok(()) => error.help(format!("write {}", repair.first_line)),
        Err(deeper) => choose(&repair.source, deeper, trial),
    }
}

fn choose(source: &Source, mut error: Error, trial: impl Fn(&Source) -> Result<()>) -> Error {
    let Some(mend) = error.take_mend(source.origin()) else { return error };
    let mut untried: Vec<String> = mend.values.iter().rev().cloned().collect();
    // A candidate that leaves only a fault elsewhere, for a file that has several.
    let mut partial = None;
    for _ in 0..MAX_TRIALS {
        let Some(value) = untried.pop() else { break };
        let Err(mut next) = trial(&source.replaced(mend.span.clone(), &value)) else {
            return error.help(source.advice(&mend.key, &value));
        };
        match next.take_mend(source.origin()) {
            Some(again) if (mend.span.start..mend.span.start + value.len()).contains(&again.span.start) => {
                untried.extend(refined(&value, mend.span.start, &again));
            }
            None if next.place() == error.place() => {}
            _ => partial = partial.or(Some(value)),
        }
    }
    error.help(match partial {
        _ if without_line(source, &mend).is_some_and(|rest| trial(&rest).is_ok()) => {
            "remove the line to get the default".into()
        }
        Some(value) => source.advice(&mend.key, &value),
        None => "`draughtslab new` and `draughtslab new tournament` print examples".into(),
    })
}

/// `value`, which stood at byte `start` and had a fault of its own, with each mend of that. Likeliest last.
fn refined(value: &str, start: usize, mend: &Mend) -> Vec<String> {
    let around = value.get(..mend.span.start - start).zip(value.get(mend.span.end - start..));
    let Some((before, after)) = around else { return Vec::new() };
    mend.values.iter().rev().map(|inner| format!("{before}{inner}{after}")).collect()
}

/// The file without the faulty entry, if that has its lines to itself.
fn without_line(source: &Source, mend: &Mend) -> Option<Source> {
    let before = source.content().get(..mend.span.start)?;
    let start = before.rfind('\n').map_or(0, |newline| newline + 1);
    let is_alone = before[start..].trim_start().starts_with(&mend.key);
    (source.is_file() && is_alone).then(|| source.replaced(start..mend.span.end, ""))
}
