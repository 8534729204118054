//! Figures as readers see them.

use serde_json::{Value, json};

use crate::players::agents::{MAN, SearchInfo};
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

/// A score in men: "+0.35".
pub fn men(score: i32) -> String {
    signed(f64::from(score) / f64::from(MAN), 2)
}

/// "+0.35/12 0.104s n=52000 pv=32-28 19-23", or whichever of those parts are known.
pub fn search_comment(SearchInfo { score, depth, nodes, time, line }: &SearchInfo) -> String {
    let depth = depth.map(|depth| format!("/{depth}")).unwrap_or_default();
    let parts = [
        Some(score.map(men).unwrap_or_default() + &depth).filter(|part| !part.is_empty()),
        time.map(|time| format!("{:.3}s", time.as_secs_f64())),
        nodes.map(|nodes| format!("n={nodes}")),
        (!line.is_empty()).then(|| format!("pv={line}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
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
