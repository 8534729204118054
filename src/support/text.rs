//! Small helpers for text that people read or type.

use std::borrow::Cow;
use std::fmt::Display;

use unicode_normalization::UnicodeNormalization;

/// Declares an enum whose values have fixed names in files.
macro_rules! named_enum {
    ($(#[$meta:meta])* $vis:vis enum $name:ident {
        $($(#[$value_meta:meta])* $value:ident = $text:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        $vis enum $name {
            $($(#[$value_meta])* #[serde(rename = $text)] $value,)+
        }

        impl $crate::support::text::Named for $name {
            const ALL: &'static [Self] = &[$(Self::$value),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$value => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::support::text::Named::name(*self))
            }
        }
    };
}
pub(crate) use named_enum;

/// An enum declared with `named_enum!`.
pub trait Named: Copy + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    fn names() -> Vec<&'static str> {
        Self::ALL.iter().map(|value| value.name()).collect()
    }

    fn from_name(text: &str) -> Option<Self> {
        let wanted = canonical(text);
        Self::ALL.iter().copied().find(|value| canonical(value.name()) == wanted)
    }
}

/// The spelling in which ids and values are compared: letter case and `_` against `-` do not count.
pub fn canonical(text: &str) -> String {
    text.trim().to_lowercase().replace('_', "-")
}

/// The same for all the ways in which people type one person's name: capitals, spaces, accents that are stored
/// apart from their letters, and a full stop after an initial.
pub fn name_key(name: &str) -> String {
    let composed: String = name.nfkc().collect();
    composed.split_whitespace().collect::<Vec<_>>().join(" ").trim_end_matches('.').to_lowercase()
}

/// The candidate that `typed` is most likely a slip for, if any is close.
pub fn closest<'a>(typed: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let typed = canonical(typed);
    let likeness = |known: &str| strsim::jaro_winkler(&typed, known);
    // Short words that merely start alike, such as `stack` and `start`, have a high likeness too.
    let is_near_miss = |known: &str| {
        let slips = (typed.chars().count().max(known.chars().count()) / 3).max(1);
        let is_part = known.contains(&typed) || typed.contains(known);
        likeness(known) > 0.8 && (is_part || strsim::osa_distance(&typed, known) <= slips)
    };
    let near =
        candidates.iter().map(|&candidate| (candidate, canonical(candidate))).filter(|(_, known)| is_near_miss(known));
    near.max_by(|a, b| likeness(&a.1).total_cmp(&likeness(&b.1))).map(|(candidate, _)| candidate)
}

/// A hint for a name that is none of `candidates`.
pub fn suggestion(typed: &str, candidates: &[&str]) -> String {
    match closest(typed, candidates) {
        Some(best) => format!("did you mean `{best}`?"),
        None => format!("choose from: {}", candidates.join(", ")),
    }
}

fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Spells out control characters, so that text from a file cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }
    let spell = |c: char| if is_control(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

/// `value` on one line that cannot steer a terminal. JSON itself escapes only the controls below a space.
pub fn inline_json(value: &serde_json::Value) -> String {
    let escape = |c: char| if is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    value.to_string().chars().map(escape).collect()
}

/// `value` on one line that cannot steer a terminal, and that reads back the same.
pub fn inline_toml(value: &toml::Value) -> String {
    match value {
        // A JSON string is a TOML string too.
        toml::Value::String(text) if text.contains(is_control) => inline_json(&text.as_str().into()),
        toml::Value::Array(items) => format!("[{}]", items.iter().map(inline_toml).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}

/// `text`, cut in the middle to at most `limit` characters, since names often differ at their ends.
pub fn shortened(text: &str, limit: usize) -> String {
    let length = text.chars().count();
    if length <= limit {
        return text.to_owned();
    }
    let tail = limit.saturating_sub(1) / 3;
    let head = limit.saturating_sub(1) - tail;
    text.chars().take(head).chain(['…']).chain(text.chars().skip(length - tail)).collect()
}

/// "a", "a and b", "a, b and c".
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// A whole number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "1 game", "2,000 games".
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A forecast of `seconds` as a round number of one unit, which is named in the singular.
pub fn round_time(seconds: f64) -> (u64, &'static str) {
    let (amount, unit) = match seconds {
        ..55.0 => (seconds, "second"),
        ..7200.0 => (seconds / 60.0, "minute"),
        _ => (seconds / 3600.0, "hour"),
    };
    let step = if amount > 20.0 { 5 } else { 1 };
    (((amount / step as f64).round() as u64).max(1).saturating_mul(step), unit)
}

/// "25 seconds", "1 minute".
pub fn rough_time(seconds: f64) -> String {
    let (amount, unit) = round_time(seconds);
    counted(amount, unit)
}

/// A number with `decimals` places, and never "-0".
pub fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    match text.strip_prefix('-') {
        Some(digits) if digits.bytes().all(|b| matches!(b, b'0' | b'.')) => digits.to_owned(),
        _ => text,
    }
}

/// `text` as one word of a shell command, quoted if it has to be.
pub fn shell_word(text: &str) -> String {
    // Quoting fails only on a NUL, which no argument or path can hold.
    shlex::try_quote(text).map_or_else(|_| printable(text).into_owned(), Cow::into_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_naturally() {
        assert_eq!(counted(1_002_003, "game"), "1,002,003 games");
        assert_eq!(fixed(-0.004, 2), "0.00");
        assert_eq!(fixed(-0.006, 2), "-0.01");
    }

    #[test]
    fn escapes_cannot_reach_a_terminal() {
        assert_eq!(printable("a\u{1b}[2Jé"), "a\\u{1b}[2Jé");
    }
}
