//! The `[amendments]` table of `run.toml`: what a stored comparison has gained since it began.

use toml::Value;

use super::study_file::{RESTORE, index, read_pace};
use super::{MAX_GAMES, Plan, level_file};
use crate::game::config::{Item, Table};
use crate::lab::study::design::{Level, Match, Pace, Purpose, Strides, Study};
use crate::support::error::Result;
use crate::support::filesystem::FilePath;
use crate::support::text::Named;

impl Plan {
    /// Adds what `table` says that the comparison has gained.
    pub fn read_amendments(mut self, table: &Table, folder: &FilePath) -> Result<Self> {
        let Some(mut study) = self.study.take() else { return Ok(self) };
        let added =
            table.read("levels", |item| item.each(|level| level_file::read(level, folder)))?.unwrap_or_default();
        study.added_levels = added.len();
        study.levels.extend(added.into_iter().map(|level| Level { strides: Strides::default(), ..level }));
        study.check_levels()?;
        let batch = |item: &Item| match &item.list()?[..] {
            [variant, level, purpose, replicate, pairs] => {
                let (variant, level) = (index(variant, self.variants.len())?, index(level, study.levels.len())?);
                let replicate = index(replicate, *Study::REPLICATE_RANGE.end() as usize)? as u32;
                let purpose: Purpose = purpose.choice()?;
                Ok((Match { variant, level, purpose, replicate }, pairs.integer(1..=MAX_GAMES)?))
            }
            _ => Err(item.error("this is not a batch").help(RESTORE)),
        };
        study.batches = table.read("batches", |item| item.each(batch))?.unwrap_or_default();
        study.is_adaptive = table.read("adaptive", Item::flag)?.unwrap_or(false);
        study.pace = read_pace(table)?;
        let plan = self.with_study(study);
        plan.check_size().map(|()| plan)
    }

    /// Empty for a plan that is as it began.
    pub fn amendments(&self) -> toml::Table {
        let Some(study) = &self.study else { return toml::Table::new() };
        let added: Vec<Value> =
            study.levels[study.levels.len() - study.added_levels..].iter().map(level_file::write).collect();
        let batch = |&(Match { variant, level, purpose, replicate }, pairs): &(Match, u64)| {
            let [variant, level, replicate, pairs] =
                [variant as u64, level as u64, replicate.into(), pairs].map(|number| Value::Integer(number as i64));
            Value::Array(vec![variant, level, purpose.name().into(), replicate, pairs])
        };
        let (batches, has_own_pace) =
            (study.batches.iter().map(batch).collect::<Vec<_>>(), study.pace != Pace::default());
        let entries = [
            ("pace", has_own_pace.then(|| study.pace.seconds_a_ply.into())),
            ("within", has_own_pace.then(|| study.pace.within_minutes.into())),
            ("adaptive", study.is_adaptive.then(|| true.into())),
            ("levels", (!added.is_empty()).then(|| added.into())),
            ("batches", (!batches.is_empty()).then(|| batches.into())),
        ];
        entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
    }
}
