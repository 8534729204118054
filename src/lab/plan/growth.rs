//! A stored comparison grows by games and players. Its games keep their numbers, so whatever is new comes last.

use std::collections::BTreeMap;

use super::{Length, Plan, level_file};
use crate::lab::study::design::{Level, Match, Method, Strides, Study};

impl Plan {
    /// Adds a batch for each match that has fewer pairs than `wanted` gives it.
    pub fn topped_up(self, wanted: impl IntoIterator<Item = (Match, u64)>) -> Self {
        let has: BTreeMap<Match, u64> = self.fixtures().matches().collect();
        let lack = |(of, pairs): (Match, u64)| (of, pairs.saturating_sub(has.get(&of).copied().unwrap_or(0)));
        self.amended(|study| study.batches.extend(wanted.into_iter().map(lack).filter(|&(_, pairs)| pairs > 0)))
    }

    /// `self`, which is what a command asks for, as a continuation of `stored`. If the two are not
    /// the same comparison, what comes back still differs from `stored` in that respect.
    pub fn continuing(self, stored: &Self) -> Result<Self, String> {
        let (Some(wanted), Some(old)) = (self.study.clone(), &stored.study) else { return Ok(self) };
        if (wanted.subjects, wanted.attributions.len()) != (old.subjects, old.attributions.len()) {
            return Ok(self);
        }
        let (levels, added_levels) = joined_levels(old, &wanted)?;
        let Study { sweep, training_games, weights, endgames, pace, .. } = wanted.clone();
        let study = Study { levels, added_levels, sweep, training_games, weights, endgames, pace, ..old.clone() };
        study.check_levels().map_err(|error| error.message().to_owned())?;
        let variants =
            self.variants[..=old.subjects].iter().chain(&stored.variants[old.subjects + 1..]).cloned().collect();
        let grown = Self { variants, length: stored.length, ..self.clone() }.with_study(study.clone());

        // What the command would have planned, had the folder been empty.
        let mut asked = Study { batches: Vec::new(), replicates: wanted.replicates, ..study };
        for level in &mut asked.levels {
            level.strides = match wanted.level_named(&level.name).map(|index| wanted.levels[index].strides) {
                Some(Strides { whole: 1.., .. }) if old.method == Method::EvenOpenings => {
                    Strides { whole: 1, skill: 1 }
                }
                strides => strides.unwrap_or_default(),
            };
        }
        let is_same_shape = old.batches.is_empty()
            && asked.replicates == old.replicates
            && asked.levels.iter().map(|level| level.strides).eq(old.levels.iter().map(|level| level.strides));
        let length = match old.method {
            Method::EvenOpenings if wanted.is_usual_size => stored.length,
            _ if wanted.is_usual_size && is_same_shape => {
                Length::Pairs(stored.length.rounds().max(self.length.rounds()))
            }
            _ => self.length,
        };
        if is_same_shape {
            return Ok(Self { length, ..grown });
        }
        let asked = Self { length, ..grown.clone() }.with_study(asked).fixtures();
        Ok(grown.topped_up(asked.matches()))
    }
}

/// The stored levels and then the new, and how many of them all were not there at the start.
fn joined_levels(old: &Study, wanted: &Study) -> Result<(Vec<Level>, usize), String> {
    let mut levels: Vec<Level> = old.levels.iter().map(|level| Level { is_asked: false, ..level.clone() }).collect();
    for level in &wanted.levels {
        match old.level_named(&level.name) {
            Some(index) if level_file::write(&levels[index]) != level_file::write(level) => {
                return Err(format!("its player `{}` is another agent of that name", level.name));
            }
            // Only the command knows where an agent's files are.
            Some(index) => levels[index] = Level { strides: levels[index].strides, ..level.clone() },
            None => levels.push(Level { strides: Strides::default(), ..level.clone() }),
        }
    }
    let added = old.added_levels + levels.len() - old.levels.len();
    Ok((levels, added))
}
