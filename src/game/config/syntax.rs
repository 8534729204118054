//! The usual slips in a line of TOML.

use toml::de::DeTable;

use super::meant;
use super::source::{Source, is_in_key};

/// How many faulty lines are repaired in one file.
const MAX_REPAIRS: usize = 32;
const INVISIBLE: [char; 3] = ['\u{a0}', '\u{200b}', '\u{feff}'];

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
pub fn help(line: &str, message: &str) -> String {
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
