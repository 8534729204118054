//! Figures as readers see them.

use serde_json::{Value, json};

use crate::support::stats::Estimate;
use crate::support::text::fixed;

pub fn percent(share: f64) -> String {
    format!("{}%", fixed(100.0 * share, 1))
}

pub fn signed(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    if text.starts_with('-') || text.bytes().all(|b| matches!(b, b'0' | b'.')) { text } else { format!("+{text}") }
}

/// "12.5% (10.1 to 15.3)".
pub fn percent_with_interval(share: Estimate) -> String {
    format!("{} ({} to {})", percent(share.value), fixed(100.0 * share.low, 1), fixed(100.0 * share.high, 1))
}

/// "+35 (+12 to +58)".
pub fn elo_with_interval(elo: Estimate) -> String {
    format!("{} ({} to {})", signed(elo.value, 0), signed(elo.low, 0), signed(elo.high, 0))
}

/// The fields of all these objects, in one.
pub fn merged<const N: usize>(objects: [Value; N]) -> Value {
    let fields =
        objects.into_iter().filter_map(|object| if let Value::Object(fields) = object { Some(fields) } else { None });
    Value::Object(fields.flatten().collect())
}

/// The value under `name`, with `low` and `high`. All are null if there is no estimate.
pub fn interval(name: &str, estimate: impl Into<Option<Estimate>>) -> Value {
    let [value, low, high] = estimate.into().map(|known| known.value_and_ends().map(Some)).unwrap_or_default();
    json!({ name: value, "low": low, "high": high })
}
