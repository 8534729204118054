//! The assumed rules that a difference between two variants rests on.

use super::cells::Cell;
use crate::game::config::Variant;
use crate::game::rules::{Role, SWITCHES, Switch, differences};
use crate::lab::study::design::Metric;

/// Assumed draw rules matter once they end this share of the games.
const NOTABLE_SHARE: f64 = 0.01;

/// Each draw rule, and the metric that counts the games it ends.
const DRAW_RULES: [(&str, Metric); 6] = [
    ("draw.king_moves", Metric::DrawKingMoves),
    ("draw.no_capture_moves", Metric::DrawNoCapture),
    ("draw.repetitions", Metric::DrawRepetition),
    ("draw.endgames", Metric::DrawEndgame),
    ("draw.blocked", Metric::DrawStalemate),
    ("draw.material_lead", Metric::WonOnMaterial),
];

/// Switches that matter to a finding, and whose values the source of one variant does not state.
#[derive(Clone, Debug, PartialEq)]
pub struct Assumption {
    pub variant: String,
    pub keys: Vec<&'static str>,
    /// The share of its games that those of them which are draw rules ended.
    pub games_ended: f64,
}

/// What the games in `cell`, played under `variant`, rest on when they are compared with those of `other`.
/// A rule of play always counts. A draw rule counts if it ended games, or is one of the differences.
pub fn assumption(variant: &Variant, cell: &Cell, other: &Variant) -> Option<Assumption> {
    let ended_by = |key: &str| {
        let (_, metric) = DRAW_RULES.iter().find(|(rule, _)| *rule == key)?;
        Some(cell.estimate(*metric)?.value).filter(|&share| share > 0.0)
    };
    let assumed: Vec<&Switch> = SWITCHES.iter().filter(|switch| variant.assumes(switch.key)).collect();
    let games_ended: f64 = assumed.iter().filter_map(|switch| ended_by(switch.key)).sum();
    let games_ended = if games_ended >= NOTABLE_SHARE { games_ended } else { 0.0 };
    let changes = differences(&variant.rules, &other.rules);
    let differs = |key| changes.iter().any(|change| change.switch.key == key && change.inert.is_none());
    let matters = |switch: &&Switch| match switch.role() {
        Role::Draws if games_ended > 0.0 => ended_by(switch.key).is_some(),
        Role::Draws => differs(switch.key),
        _ => true,
    };
    let keys: Vec<&str> = assumed.into_iter().filter(matters).map(|switch| switch.key).collect();
    (!keys.is_empty()).then(|| Assumption { variant: variant.id.clone(), keys, games_ended })
}
