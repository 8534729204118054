//! A file's warnings, few enough for a person to read.

use super::Entry;
use crate::game::notation::pdn::Remark;
use crate::support::text::counted;

const MAX_SHOWN: usize = 50;

#[derive(Default)]
pub struct Warnings {
    /// Each different warning, the game that it first came in, and how many more games have it.
    shown: Vec<(Remark, u64, u64)>,
    left_out: u64,
}

impl Warnings {
    pub fn add(&mut self, entry: &Entry) {
        for warning in &entry.warnings {
            match self.shown.iter().position(|(known, ..)| known.message == warning.message) {
                Some(index) => self.shown[index].2 += 1,
                None if self.shown.len() < MAX_SHOWN => self.shown.push((warning.clone(), entry.number, 0)),
                None => self.left_out += 1,
            }
        }
    }

    /// A line for each, about the file called `name`.
    pub fn lines(&self, name: &str) -> Vec<String> {
        let line = |(Remark { line, ply, message }, game, more): &(Remark, u64, u64)| {
            let ply = if *ply == 0 { String::new() } else { format!(", ply {ply}") };
            let more = if *more == 0 { String::new() } else { format!(" (and in {})", counted(*more, "more game")) };
            format!("{name}:{line}: game {game}{ply}: {message}{more}")
        };
        let rest = (self.left_out > 0)
            .then(|| format!("{name}: {}, which `replay --json` lists", counted(self.left_out, "more warning")));
        self.shown.iter().map(line).chain(rest).collect()
    }
}
