//! Which rules the games of a file were read under, and why.

use serde_json::{Value, json};

use super::Reading;
use crate::support::text::{counted, printable};

/// Each variant's id, the reason for it and the number of its games, in the order of the file.
#[derive(Clone, Default)]
pub struct Readings(Vec<(String, String, u64)>);

impl Readings {
    /// Counts one game.
    pub fn add(&mut self, Reading { variant, reason, .. }: &Reading) {
        match self.0.iter_mut().rfind(|(id, known, _)| *id == variant.id && known == reason) {
            Some((.., games)) => *games += 1,
            None => self.0.push((variant.id.clone(), reason.clone(), 1)),
        }
    }

    pub fn sentences(&self) -> impl Iterator<Item = String> {
        self.0
            .iter()
            .map(|(id, reason, games)| format!("{} read as {}, {reason}.", counted(*games, "game"), printable(id)))
    }

    pub fn to_json(&self) -> Value {
        self.0.iter().map(|(id, reason, games)| json!({ "variant": id, "games": games, "reason": reason })).collect()
    }
}
