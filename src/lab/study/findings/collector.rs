//! Replays the self-play games of a comparison, and folds them into its findings.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;

use super::StudyFindings;
use super::activity::{self, Impact, Impacts};
use super::cells::Cells;
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::rules::Switch;
use crate::lab::analysis::{Features, Measures, Summary};
use crate::lab::plan::{Fixtures, Plan, Unit};
use crate::lab::play::Record;
use crate::lab::study::design::{Match, Metric, Study};
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::stats::elo;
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

/// The sums of one match of self-play.
#[derive(Default)]
struct Sums {
    measures: Measures,
    /// For each switch that is tried the other way.
    impacts: Vec<Impacts>,
}

pub struct Collector<'a> {
    plan: &'a Plan,
    study: &'a Study,
    fixtures: Fixtures,
    /// By variant.
    examiners: Vec<Examiner>,
    /// By variant, each switch that is tried the other way, with the variant that has it so.
    trials: Vec<Vec<(&'a Variant, &'static Switch)>>,
    /// By matchup.
    sums: BTreeMap<usize, Sums>,
    pair: Vec<Examined>,
    seen: HashSet<Seed>,
}

impl<'a> Collector<'a> {
    pub fn new(plan: &'a Plan, study: &'a Study) -> Self {
        let (mut examiners, mut trials) = (Vec::new(), Vec::new());
        for (index, variant) in plan.variants.iter().enumerate() {
            let rivals = match index {
                _ if study.sweep.is_some() || index > study.subjects => 0..0,
                0 => 1..study.subjects + 1,
                _ => 0..1,
            };
            let tried = |rival: &'a Variant| {
                activity::alternatives(variant, rival).into_iter().map(move |(switch, rules)| ((rival, switch), rules))
            };
            let (switches, others): (Vec<_>, Vec<Variant>) = plan.variants[rivals].iter().flat_map(tried).unzip();
            examiners.push(with_word!(variant.rules.geometry(), W => examiner::<W>(variant, &others)));
            trials.push(switches);
        }
        let (sums, pair, seen) = Default::default();
        Self { plan, study, fixtures: plan.fixtures(), examiners, trials, sums, pair, seen }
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
        let sums = self.sums.entry(matchup).or_default();
        sums.measures.add_cluster(&pair.iter().map(|game| &game.features).collect::<Vec<_>>(), is_copy);
        sums.impacts.resize(pair[0].impacts.len(), Impacts::default());
        let plies = pair.iter().map(|game| f64::from(game.plies)).sum();
        for (trial, impacts) in sums.impacts.iter_mut().enumerate() {
            impacts.add(
                &pair.iter().filter_map(|game| game.impacts.get(trial).copied()).collect::<Vec<_>>(),
                plies,
                is_copy,
            );
        }
    }

    pub fn finish(mut self, summary: &Summary, services: &Services) -> Result<StudyFindings> {
        self.close_pair();
        let (mut cells, mut activity) = (Cells::default(), Vec::new());
        let matches = self.study.matches(self.plan.variants.len());
        for (matchup, (Match { variant, level, .. }, pairing)) in matches.into_iter().zip(&summary.pairings).enumerate()
        {
            let (id, games) = (&self.plan.variants[variant].id, pairing.tally.games());
            let cell = cells.0.entry(id.clone()).or_default().entry(level).or_default();
            if let Some(sums) = self.sums.get(&matchup) {
                cell.self_play_games = games;
                cell.metrics.extend(sums.measures.metrics());
                let tried = sums.impacts.iter().zip(&self.trials[variant]);
                activity.extend(
                    tried.filter_map(|(sums, (rival, switch))| sums.activity(id, &rival.id, switch.key, level)),
                );
            } else if games > 0 {
                cell.skill_games = games;
                cell.metrics.insert(Metric::Skill, elo::estimate(&pairing.points));
            }
        }
        for metric in Metric::ALL.iter().filter(|metric| metric.is_cause()) {
            if cells.all().filter_map(|cell| cell.metrics.get(metric)).all(|rate| rate.value == 0.0) {
                cells.0.values_mut().flatten().for_each(|(_, cell)| cell.metrics.retain(|other, _| other != metric));
            }
        }
        StudyFindings::new(self.plan, self.study, cells, activity, services)
    }
}
