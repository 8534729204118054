//! How often people draw, under the rules for which that is on record.

use crate::game::config::Variant;
use crate::game::rules::play_alike;

/// Each row names its source.
const RECORDS: &str = include_str!("people.csv");

#[derive(Clone, Debug, serde::Deserialize)]
pub struct RealResult {
    pub variant: String,
    pub players: String,
    pub games: u64,
    pub draw_rate: f64,
    pub source: String,
}

/// The records of games under the rules of `variant`, whatever it is called, each under its id.
pub fn real_results(variant: &Variant) -> Vec<RealResult> {
    let matches = |record: &RealResult| {
        Variant::built_in(&record.variant).is_ok_and(|known| play_alike(&known.rules, &variant.rules))
    };
    let records = csv::Reader::from_reader(RECORDS.as_bytes()).into_deserialize().flatten();
    records.filter(matches).map(|record| RealResult { variant: variant.id.clone(), ..record }).collect()
}
