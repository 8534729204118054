//! Replays the self-play games of a comparison, and folds them into its findings.

use std::collections::HashSet;

use rayon::prelude::*;

use super::activity::{self, Activity, Impact};
use super::{Cell, Findings};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::rules::Switch;
use crate::lab::analysis::features::Features;
use crate::lab::analysis::measures::Measures;
use crate::lab::analysis::{Summariser, Summary};
use crate::lab::tournament::study::{Metric, Study};
use crate::lab::tournament::{Fixtures, Folder, Plan, Record, Unit};
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::stats::{Sample, elo};
use crate::support::text::Named;

struct Examined {
    unit: Unit,
    line_of_play: Seed,
    plies: u32,
    features: Features,
    impacts: Vec<Impact>,
}

type Examiner = Box<dyn Fn(&Record) -> Result<(Features, Vec<Impact>)> + Send + Sync>;

fn examiner<W: Word>(variant: &Variant, others: &[Variant]) -> Examiner {
    let engine = Engine::<W>::new(&variant.rules);
    let others: Vec<Engine<W>> = others.iter().map(|other| Engine::new(&other.rules)).collect();
    Box::new(move |record| {
        let impacts = if others.is_empty() { Vec::new() } else { activity::impacts(&engine, &others, record)? };
        Ok((Features::of(&engine, record)?, impacts))
    })
}

pub struct Collector<'a> {
    study: &'a Study,
    fixtures: Fixtures,
    /// By variant.
    examiners: Vec<Examiner>,
    /// By variant, then level.
    cells: Vec<(Measures, Vec<Activity>)>,
    pair: Vec<Examined>,
    seen: HashSet<Seed>,
}

impl<'a> Collector<'a> {
    pub fn new(plan: &'a Plan, study: &'a Study) -> Self {
        let (mut examiners, mut cells) = (Vec::new(), Vec::new());
        for (index, variant) in plan.variants.iter().enumerate() {
            let rivals = match index {
                _ if study.sweep.is_some() || index > study.subjects => 0..0,
                0 => 1..study.subjects + 1,
                _ => 0..1,
            };
            let tried = |rival: usize| {
                activity::alternatives(variant, &plan.variants[rival])
                    .into_iter()
                    .map(move |(switch, rules)| ((rival, switch), rules))
            };
            let (switches, others): (Vec<(usize, &Switch)>, Vec<Variant>) = rivals.flat_map(tried).unzip();
            examiners.push(with_word!(variant.rules.geometry(), W => examiner::<W>(variant, &others)));
            for level in 0..study.levels.len() {
                let [games_changed, plies_changed, endings_changed] = [Sample::default(); 3];
                let activity = |&(against, switch)| Activity {
                    variant: index,
                    against,
                    switch,
                    level,
                    games_changed,
                    plies_changed,
                    endings_changed,
                };
                cells.push((Measures::default(), switches.iter().map(activity).collect()));
            }
        }
        Self { study, fixtures: plan.fixtures(), examiners, cells, pair: Vec::new(), seen: HashSet::new() }
    }

    /// Takes the next games, in order.
    pub fn add(&mut self, records: &[Record]) -> Result<()> {
        let examine = |record: &Record| {
            let unit = self.fixtures.unit_of(record.game);
            let matchup = self.fixtures.matchups[unit.matchup];
            let examined = (matchup.agents[0] == matchup.agents[1]).then(|| self.examiners[matchup.variant](record))?;
            Some(examined.map(|(features, impacts)| Examined {
                unit,
                line_of_play: record.line_of_play(),
                plies: record.plies,
                features,
                impacts,
            }))
        };
        for game in records.par_iter().filter_map(examine).collect::<Result<Vec<_>>>()? {
            if self.pair.first().is_some_and(|other| other.unit != game.unit) {
                self.close_pair();
            }
            self.pair.push(game);
        }
        Ok(())
    }

    fn close_pair(&mut self) {
        let pair = std::mem::take(&mut self.pair);
        let Some(matchup) = pair.first().map(|game| game.unit.matchup) else { return };
        let is_copy =
            !self.seen.insert(pair.iter().fold(Seed(matchup as u64), |digest, game| digest.with(game.line_of_play.0)));
        let (measures, activity) = &mut self.cells[matchup / 2];
        measures.add_cluster(&pair.iter().map(|game| &game.features).collect::<Vec<_>>(), is_copy);
        let (games, plies) = (pair.len() as f64, pair.iter().map(|game| f64::from(game.plies)).sum());
        for (index, activity) in activity.iter_mut().enumerate() {
            let total = |count: fn(&Impact) -> u32| {
                f64::from(pair.iter().filter_map(|game| game.impacts.get(index)).map(count).sum::<u32>())
            };
            activity.games_changed.add(total(|impact| impact.plies.min(1)), games, is_copy);
            activity.plies_changed.add(total(|impact| impact.plies), plies, is_copy);
            activity.endings_changed.add(total(|impact| impact.ending.into()), games, is_copy);
        }
    }

    pub fn finish(mut self, summary: &Summary) -> Findings {
        self.close_pair();
        let cell = |variant: usize, level: usize| {
            let matchup = self.study.self_play(variant, level);
            let (self_play, doubling) = (&summary.pairings[matchup], &summary.pairings[matchup + 1]);
            let mut metrics = self.cells[matchup / 2].0.metrics();
            metrics.extend((doubling.games() > 0).then(|| (Metric::Skill, elo::estimate(&doubling.points))));
            Cell { metrics, games: [self_play.games(), doubling.games()] }
        };
        let by_level = |variant| (0..self.study.levels.len()).map(|level| cell(variant, level)).collect();
        let mut cells: Vec<Vec<Cell>> = (0..self.examiners.len()).map(by_level).collect();
        for metric in Metric::ALL.iter().filter(|metric| metric.is_cause()) {
            if cells.iter().flatten().filter_map(|cell| cell.metrics.get(metric)).all(|rate| rate.value == 0.0) {
                cells.iter_mut().flatten().for_each(|cell| cell.metrics.retain(|other, _| other != metric));
            }
        }
        let activity = self
            .cells
            .into_iter()
            .flat_map(|(_, activity)| activity)
            .filter(|activity| !activity.games_changed.is_empty());
        Findings::new(self.study, cells, activity.collect())
    }
}

/// The findings of a folder, if it holds a comparison.
pub fn findings_of(folder: &Folder) -> Result<Option<Findings>> {
    let Some(study) = &folder.plan().study else { return Ok(None) };
    let (mut summariser, mut collector) = (Summariser::new(folder.plan()), Collector::new(folder.plan(), study));
    folder.read_games(|records| {
        records.iter().try_for_each(|record| summariser.add(record)).and_then(|()| collector.add(records))
    })?;
    Ok(Some(collector.finish(&summariser.finish())))
}
