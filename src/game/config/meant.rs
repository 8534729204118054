//! What a value that was refused seems to be meant as.

use crate::support::text::canonical;

const QUOTES: [char; 7] = ['"', '\'', '“', '”', '„', '‘', '’'];

pub fn flag(text: &str) -> Option<bool> {
    match canonical(text).as_str() {
        "true" | "yes" | "on" | "y" | "1" => Some(true),
        "false" | "no" | "off" | "n" | "0" => Some(false),
        _ => None,
    }
}

/// The readings of `text` as a whole number, likeliest first. `key` tells minutes from millions.
pub fn whole_numbers(text: &str, key: &str) -> Vec<i128> {
    let (figure, scale) = split_unit(text, key);
    let exact = ungrouped(&figure).parse::<i128>().ok().map(|whole| whole.saturating_mul(scale));
    let rounded = decimal(&figure).map(|number| (number * scale as f64).round() as i128);
    let off = matches!(canonical(text).as_str(), "off" | "no" | "none" | "never" | "false").then_some(0);
    [exact, rounded, off].into_iter().flatten().collect()
}

/// `text` as a number, perhaps with a decimal comma or a percent sign.
pub fn number(text: &str) -> Option<f64> {
    match text.trim().strip_suffix('%') {
        Some(percent) => decimal(percent).map(|percent| percent / 100.0),
        None => decimal(text),
    }
}

fn decimal(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// The figure of `10k` or `2 s`, and what its unit multiplies it by.
fn split_unit(text: &str, key: &str) -> (String, i128) {
    let units: &[(&str, i128)] = match key.ends_with("_ms") {
        true => &[("ms", 1), ("sec", 1000), ("s", 1000), ("min", 60_000), ("m", 60_000)],
        false => &[("k", 1000), ("m", 1_000_000)],
    };
    let text = text.to_lowercase().replace([' ', '_', '\''], "");
    let with_unit = units.iter().find_map(|&(unit, scale)| Some((text.strip_suffix(unit)?.to_owned(), scale)));
    with_unit.unwrap_or((text, 1))
}

/// `figure` without the points or commas between its thousands.
fn ungrouped(figure: &str) -> String {
    let groups: Vec<&str> = figure.split(['.', ',']).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !figure.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    if is_grouped { groups.concat() } else { figure.to_owned() }
}

/// A value as valid TOML. Whatever is not a value as it stands is text, or a list of such.
pub fn toml(value: &str) -> String {
    let straightened = value.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'");
    if let Some(valid) = [value, &straightened].into_iter().find(|text| text.parse::<toml::Value>().is_ok()) {
        return valid.to_owned();
    }
    match value.strip_prefix('[').map(|rest| rest.strip_suffix(']').unwrap_or(rest)) {
        Some(items) if !items.contains(['[', '{']) => list(items),
        _ => toml::Value::from(value.trim_matches(QUOTES)).to_string(),
    }
}

/// Items between commas, as a TOML list.
pub fn list(items: &str) -> String {
    let items = items.split(',').map(str::trim).filter(|item| !item.is_empty());
    format!("[{}]", items.map(toml).collect::<Vec<_>>().join(", "))
}

/// The value of a line, less its comment.
pub fn without_comment(value: &str) -> &str {
    let opens_text = value.starts_with(QUOTES) || value.starts_with('[');
    let text_end = value.rfind(QUOTES).filter(|_| opens_text).unwrap_or(0);
    value[..value[text_end..].find('#').map_or(value.len(), |hash| text_end + hash)].trim()
}
