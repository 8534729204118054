//! Results, on any of the scales that tournaments use.

use std::cmp::Ordering;

use crate::game::notation::move_text::STEP_SIGNS;

/// The points of the colour that starts a full game, then of the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score([f64; 2]);

impl Score {
    /// Reads `2-0`, `1/2-1/2`, `4:6`, and PDN's result formats: `1+ - 1-`, `1 1/2 - 1/2` and `1.01-0.99`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().replace(STEP_SIGNS, "-").replace(':', "-").replace('½', " 1/2");
        if text.trim() == "1/2" {
            return Some(Self([0.5; 2]));
        }
        let split_at = |dash: usize| Some(Self([points(&text[..dash])?, points(&text[dash + 1..])?]));
        text.match_indices('-').take(3).find_map(|(dash, _)| split_at(dash))
    }

    /// The half points of the colour that starts a full game, or `None` if both sides lost.
    pub fn half_points(self) -> Option<u64> {
        let [first, second] = self.0;
        // PDN's result formats share a draw's two points unevenly.
        let is_uneven_draw = self.is_out_of(2.0) && first.max(second) < 2.0;
        match first.total_cmp(&second) {
            Ordering::Equal if first == 0.0 => None,
            Ordering::Greater if !is_uneven_draw => Some(2),
            Ordering::Less if !is_uneven_draw => Some(0),
            _ => Some(1),
        }
    }

    /// Whether it is on one of PDN's scales.
    pub fn is_standard(self) -> bool {
        [0.0, 1.0, 2.0].into_iter().any(|total| self.is_out_of(total))
    }

    /// Whether a side has no points. No move looks like that, since there is no square 0.
    pub(super) fn has_zero(self) -> bool {
        self.0.contains(&0.0)
    }

    fn is_out_of(self, total: f64) -> bool {
        (self.0[0] + self.0[1] - total).abs() < 1e-6
    }
}

fn points(text: &str) -> Option<f64> {
    let text = text.trim();
    // A plus draw marks the side that stood better.
    let text = text.strip_suffix(['+', '-']).unwrap_or(text);
    let (whole, half) = text.strip_suffix("1/2").map_or((text, 0.0), |whole| (whole.trim(), 0.5));
    if whole.is_empty() {
        return (half > 0.0).then_some(half);
    }
    let is_plain = whole.len() <= 5 && whole.bytes().all(|b| b.is_ascii_digit() || b == b'.' || b == b',');
    is_plain.then(|| whole.replace(',', ".").parse::<f64>().ok()).flatten().map(|whole| whole + half)
}
