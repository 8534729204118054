//! Replays the games of a comparison, and folds them into its cells.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::StudyFindings;
use super::activity::{self, Activity, Impact, Impacts};
use super::cells::Cells;
use super::cut_short::CountedOut;
use super::standards::Standards;
use super::sums::{Pair, Sums};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::history::Termination;
use crate::game::rules::Switch;
use crate::lab::analysis::{Features, Material, VariantSummary};
use crate::lab::plan::{Fixtures, Plan, Unit};
use crate::lab::play::Record;
use crate::lab::study::design::{Match, Method, Metric, Pace, Purpose, Study};
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::services::Services;
use crate::support::text::Named;

/// No chart has room for the games of more rule sets.
const MOST_SHOWN: usize = 64;

/// What a replay finds. All but the features are only for a report.
#[derive(Default)]
struct Examined {
    features: Features,
    impacts: Vec<Impact>,
    material: Option<Material>,
}

/// It is told whether the game will be shown.
type Examiner = Box<dyn Fn(&Record, bool) -> Result<Examined> + Send + Sync>;

fn examiner<W: Word>(variant: &Variant, others: &[Variant], pace: Pace) -> Examiner {
    let engine = Engine::<W>::new(&variant.rules);
    let others: Vec<Engine<W>> = others.iter().map(|other| Engine::new(&other.rules)).collect();
    Box::new(move |record, is_shown| {
        Ok(Examined {
            features: Features::of(&engine, record, pace)?,
            impacts: if others.is_empty() { Vec::new() } else { activity::impacts(&engine, &others, record)? },
            material: is_shown.then(|| Material::of(&engine, record)).transpose()?,
        })
    })
}

fn is_unfinished(record: &Record) -> bool {
    record.termination.is_forfeit() || record.termination == Termination::Unplayable
}

/// The games so far of the pair that is being read.
struct OpenPair {
    unit: Unit,
    of: Match,
    games: Vec<Examined>,
    points: f64,
    plies: f64,
    digest: Seed,
}

/// A variant and a level, by their indices.
type Place = (usize, usize);

pub struct Collector {
    plan: Arc<Plan>,
    study: Study,
    fixtures: Fixtures,
    /// Whether it gathers all that a report shows, or only figures.
    is_for_report: bool,
    /// By variant.
    examiners: Vec<Examiner>,
    /// By variant, each switch that is tried the other way, with the variant that has it so.
    trials: Vec<Vec<(usize, &'static Switch)>>,
    sums: BTreeMap<Place, Sums>,
    /// For each of the variant's trials.
    impacts: BTreeMap<Place, Vec<Impacts>>,
    shown: BTreeMap<Place, (VariantSummary, CountedOut)>,
    pair: Option<OpenPair>,
    seen: HashSet<Seed>,
    games: u64,
}

impl Collector {
    /// Nothing for a plan that is no comparison.
    pub fn new(plan: &Arc<Plan>, is_for_report: bool) -> Option<Self> {
        let (study, mut examiners, mut trials) = (plan.study.clone()?, Vec::new(), Vec::new());
        for (index, variant) in plan.variants.iter().enumerate() {
            let rivals = match index {
                _ if !is_for_report || study.sweep.is_some() || index > study.subjects => 0..0,
                0 => 1..study.subjects + 1,
                _ => 0..1,
            };
            let tried = |rival: usize| {
                let alternatives = activity::alternatives(variant, &plan.variants[rival]);
                alternatives.into_iter().map(move |(switch, rules)| ((rival, switch), rules))
            };
            let (switches, others): (Vec<_>, Vec<Variant>) = rivals.flat_map(tried).unzip();
            examiners.push(with_word!(variant.rules.geometry(), W => examiner::<W>(variant, &others, study.pace)));
            trials.push(switches);
        }
        let (sums, impacts, shown, pair, seen, games) = Default::default();
        let (plan, fixtures) = (plan.clone(), plan.fixtures());
        Some(Self { plan, study, fixtures, is_for_report, examiners, trials, sums, impacts, shown, pair, seen, games })
    }

    /// Goes on under `plan`, which has the same games as before and more after them.
    pub fn extend(&mut self, plan: &Arc<Plan>) {
        (self.plan, self.fixtures) = (plan.clone(), plan.fixtures());
        self.study = plan.study.clone().unwrap_or_default();
    }

    /// Takes the next games, in order.
    pub fn add(&mut self, records: &[Record]) -> Result<()> {
        self.games += records.len() as u64;
        let examine = |record: &Record| {
            let unit = self.fixtures.unit_of(record.game);
            let Some(of) = self.fixtures.matchups[unit.matchup].role else { return Ok(None) };
            if is_unfinished(record) {
                return Ok(Some((unit, of, Examined::default())));
            }
            let is_shown = self.is_for_report
                && of.variant <= self.study.subjects.min(MOST_SHOWN)
                && self.study.is_headline(of.level);
            let examined = match of.purpose {
                Purpose::Whole => self.examiners[of.variant](record, is_shown)?,
                Purpose::Adjudicated => Examined { features: Features::of_adjudicated(record), ..Examined::default() },
                Purpose::Skill => Examined::default(),
            };
            Ok(Some((unit, of, examined)))
        };
        let examined: Vec<_> = records.par_iter().map(examine).collect::<Result<_>>()?;
        for (record, (unit, of, game)) in
            records.iter().zip(examined).filter_map(|(record, game)| Some((record, game?)))
        {
            if is_unfinished(record) {
                self.sums.entry((of.variant, of.level)).or_default().add_unfinished(of.purpose, record.termination);
                continue;
            }
            if self.pair.as_ref().is_some_and(|pair| pair.unit != unit) {
                self.close_pair();
            }
            if let Some(material) = &game.material {
                let (summary, counted_out) = self.shown.entry((of.variant, of.level)).or_default();
                summary.add(record, material, self.plan.variants[of.variant].rules.win.goal);
                counted_out
                    .extend(game.features.counted_out.map(|position| (record.game, record.termination, position)));
            }
            if !game.impacts.is_empty() {
                let sums = self
                    .impacts
                    .entry((of.variant, of.level))
                    .or_insert_with(|| vec![Impacts::default(); game.impacts.len()]);
                sums.iter_mut().zip(&game.impacts).for_each(|(sums, impact)| sums.consider(impact, record));
            }
            let digest = Seed(unit.matchup as u64);
            let pair =
                self.pair.get_or_insert(OpenPair { unit, of, games: Vec::new(), points: 0.0, plies: 0.0, digest });
            pair.points += record.winner.half_points(self.fixtures.game(&self.plan, record.game).first) as f64 / 2.0;
            pair.plies += f64::from(record.plies);
            pair.digest = pair.digest.with(record.line_of_play().0);
            pair.games.push(game);
        }
        Ok(())
    }

    fn close_pair(&mut self) {
        let Some(OpenPair { unit, of, games, points, plies, digest }) = self.pair.take() else { return };
        // A list of openings comes round again. Games that draw their own are evidence even when alike.
        let is_copy = self.study.method == Method::EvenOpenings && !self.seen.insert(digest);
        let (place, features) = ((of.variant, of.level), games.iter().map(|game| &game.features).collect());
        self.sums.entry(place).or_default().add(Pair { of, turn: unit.turn, games: features, points, is_copy });
        if of.purpose != Purpose::Whole {
            return;
        }
        self.shown.get_mut(&place).into_iter().for_each(|(summary, _)| summary.end_cluster(is_copy));
        for (trial, impacts) in self.impacts.get_mut(&place).into_iter().flatten().enumerate() {
            impacts.add(&games.iter().map(|game| game.impacts[trial]).collect::<Vec<_>>(), plies, is_copy);
        }
    }

    /// As [`Self::all_cells`], less the ways of ending that no game had.
    pub fn cells(&mut self, metrics: &[Metric]) -> Cells {
        let mut cells = self.all_cells(metrics);
        for metric in Metric::ALL.iter().filter(|metric| metric.is_cause()) {
            if cells.all().filter_map(|cell| cell.estimate(*metric)).all(|rate| rate.value == 0.0) {
                cells.0.values_mut().flatten().for_each(|(_, cell)| drop(cell.figures.remove(metric)));
            }
        }
        cells
    }

    /// The figures of the games so far, in `metrics`.
    pub fn all_cells(&mut self, metrics: &[Metric]) -> Cells {
        self.close_pair();
        let cell = |(&(variant, level), sums): (&Place, &Sums)| {
            let mut cell = sums.cell(&self.study, level, &self.plan.variants[variant].rules, metrics);
            let results = cell.estimate(Metric::DecisiveRate).zip(cell.estimate(Metric::FirstScore));
            cell.outcomes = self.shown.get(&(variant, level)).map(|(summary, _)| match results {
                Some((won, score)) if cell.adjudicated_games > 0 => {
                    summary.outcomes().reweighted(won.value, score.value)
                }
                _ => summary.outcomes(),
            });
            (self.plan.variants[variant].id.clone(), self.study.levels[level].name.clone(), cell)
        };
        let mut cells = Cells::default();
        for (variant, level, cell) in self.sums.par_iter().map(cell).collect::<Vec<_>>() {
            cells.0.entry(variant).or_default().insert(level, cell);
        }
        cells
    }

    pub fn standards(&self) -> Standards<'_> {
        let is_usual_look = self.study.is_usual_size
            && self.study.batches.is_empty()
            && self.plan.length.rounds() == Study::USUAL_ROUNDS
            && self.games == self.fixtures.last_game();
        Standards { study: &self.study, is_usual_look }
    }

    fn activity(&self) -> Vec<Activity> {
        let mut activity = Vec::new();
        for (index, variant) in self.plan.variants.iter().enumerate() {
            for level in self.study.by_strength() {
                let tried = self.impacts.get(&(index, level)).into_iter().flatten().zip(&self.trials[index]);
                activity.extend(tried.filter_map(|(sums, &(rival, switch))| {
                    sums.activity(
                        &variant.id,
                        &self.plan.variants[rival].id,
                        switch.key,
                        &self.study.levels[level].name,
                    )
                }));
            }
        }
        activity
    }

    pub fn finish(mut self, services: &Services) -> Result<StudyFindings> {
        self.close_pair();
        let is_fair = |place: &Place| self.sums.get(place).is_some_and(Sums::is_fair_sample);
        self.shown.retain(|place, _| is_fair(place));
        self.impacts.retain(|place, _| is_fair(place));
        let cells = self.cells(Metric::ALL);
        // A sweep has too many rule sets to solve endings for each.
        let counted_out = self
            .shown
            .iter()
            .filter(|_| self.study.sweep.is_none())
            .map(|(&place, (summary, games))| (place, summary.games, games));
        let cut_short = super::cut_short::find(&self.plan, &self.study, counted_out, services)?;
        StudyFindings::new(&self.plan, self.standards(), cells, self.activity(), cut_short, services)
    }
}
