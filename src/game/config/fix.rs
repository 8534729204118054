//! Chooses the fix that an error suggests, by reading the file again with each candidate in place.

use super::document::Document;
use super::source::Source;
use super::syntax;
use super::table::Table;
use crate::support::error::{Error, Fix, Result};

/// How many candidates are tried for one value.
const MAX_TRIALS: usize = 16;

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
    let Some(repair) = syntax::repair(source) else { return choose(source, error, trial) };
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
