//! The laboratory's figures for games that people played.

use std::collections::{BTreeMap, HashSet};

use super::features::{Features, Measures};
use super::outcomes::{Material, OutcomeSums, Outcomes};
use crate::game::archive::{Entry, Reading, Readings, Recorded};
use crate::game::board::{Side, Wide, Word};
use crate::game::config::Variant;
use crate::game::history::Outcome;
use crate::game::notation::move_text;
use crate::lab::metric::{Metric, Pace, Unit};
use crate::lab::record::{Record, Winner};
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::stats::{Block, Estimate};
use crate::support::text::Named;

/// No figure is given from fewer different games than this.
pub const FEWEST_GAMES: u64 = 10;

/// The finished games of one variant. Each is taken as independent of the others.
pub struct Collection {
    variant: Variant,
    readings: Readings,
    /// Every game, for its result.
    results: OutcomeSums,
    /// The games that have moves, for all else.
    played: OutcomeSums,
    measures: Measures,
    counts: BTreeMap<Metric, Count>,
    /// The most pieces that any of the games could have had on the board.
    most_pieces: u32,
    seen: HashSet<Seed>,
}

/// The games that show a metric.
#[derive(Clone, Copy, Default)]
struct Count {
    games: u64,
    /// Those that do not repeat an earlier game move for move.
    different: u64,
}

/// What the games show of one metric.
#[derive(Clone, Copy)]
pub struct Measured {
    /// `None` if the games are too few.
    pub estimate: Option<Estimate>,
    pub games: u64,
}

pub struct RecordedFindings {
    pub variant: Variant,
    pub readings: Readings,
    /// The results of all the games, and the lengths and endings of those that have moves.
    pub outcomes: Outcomes,
    /// The games that have a result and no moves.
    pub without_moves: u64,
    /// Without those that no game shows, and the ways of ending that never occurred.
    pub metrics: BTreeMap<Metric, Measured>,
}

impl RecordedFindings {
    pub fn estimate(&self, metric: Metric) -> Option<Estimate> {
        self.metrics.get(&metric)?.estimate
    }
}

impl Collection {
    fn new(variant: Variant) -> Self {
        Self {
            variant,
            readings: Readings::default(),
            results: OutcomeSums::default(),
            played: OutcomeSums::default(),
            measures: Measures::default(),
            counts: BTreeMap::new(),
            most_pieces: 0,
            seen: HashSet::new(),
        }
    }

    fn add(&mut self, reading: &Reading, game: &Recorded, record: &Record) -> Result<()> {
        let (engine, rules, has_moves) = (&reading.engine, &reading.variant.rules, !game.moves.is_empty());
        // Two bare results look alike, yet they are different games.
        let is_copy = has_moves && !self.seen.insert(record.line_of_play());
        let (material, block) = (Material::of(&game.start, &record.moves), Block::new(0, 0, 0));
        for summary in [&mut self.results].into_iter().chain(has_moves.then_some(&mut self.played)) {
            summary.add(record, &material, rules.win.goal);
            summary.end_cluster(is_copy);
        }
        let (Features { mut ratios, balances, .. }, _) = Features::of(engine, record, Pace::default(), |_, _, _| {})?;
        ratios.retain(|(metric, ..)| has_moves || Metric::RESULTS.contains(metric));
        self.measures.add_cluster(block, ratios.iter(), is_copy);
        let shown = ratios.iter().map(|&(metric, ..)| metric).chain(has_moves.then_some(Metric::KingValue));
        for metric in shown {
            let count = self.counts.entry(metric).or_default();
            count.games += 1;
            count.different += u64::from(!is_copy);
        }
        if has_moves {
            // The pool gives a side men back, up to a full set.
            let fullest = if rules.crowning.pool { rules.start() } else { game.start };
            let most = |side| game.start.pieces(side).count().max(fullest.pieces(side).count());
            self.most_pieces = self.most_pieces.max(most(Side::White) + most(Side::Black));
        }
        if has_moves && !is_copy {
            self.measures.add_balances(block, balances);
        }
        self.readings.add(reading);
        Ok(())
    }

    pub fn findings(&self) -> RecordedFindings {
        // People's games were not played at any one pace.
        let timeless = Metric::ALL.iter().filter(|&&metric| metric != Metric::FinishRate);
        let (results, mut outcomes) = (self.results.outcomes(), self.played.outcomes());
        (outcomes.games, outcomes.rule_draws) = (results.games, results.rule_draws);
        (outcomes.first_wins, outcomes.second_wins) = (results.first_wins, results.second_wins);
        (outcomes.draw_rate, outcomes.first_score) = (results.draw_rate, results.first_score);
        RecordedFindings {
            variant: self.variant.clone(),
            readings: self.readings.clone(),
            outcomes,
            without_moves: self.results.games - self.played.games,
            metrics: timeless.filter_map(|&metric| Some((metric, self.measured(metric)?))).collect(),
        }
    }

    fn measured(&self, metric: Metric) -> Option<Measured> {
        let (estimate, count) = (self.measures.figure(metric)?.estimate, self.counts.get(&metric)?);
        let [lowest, highest] = self.range(metric);
        let estimate = (!metric.is_cause() || estimate.value > 0.0).then(|| estimate.within(lowest, highest))?;
        Some(Measured { estimate: (count.different >= FEWEST_GAMES).then_some(estimate), games: count.games })
    }

    /// The least and the most that `metric` can be in these games.
    fn range(&self, metric: Metric) -> [f64; 2] {
        match metric {
            Metric::Plies | Metric::WonPlies | Metric::DrawnPlies | Metric::Branching => [1.0, f64::MAX],
            _ if metric.unit() == Unit::Pieces => [1.0, self.most_pieces.into()],
            _ => metric.range(),
        }
    }
}

/// Adds `entry` to its variant's collection, if it is legal, whole and has a result. Returns its record,
/// and the colour that moved first.
pub fn collect(collections: &mut Vec<Collection>, entry: &Entry) -> Result<Option<(Record<'static>, Side)>> {
    let (Some(reading), Ok(game)) = (&entry.reading, &entry.checked) else { return Ok(None) };
    let Some(outcome) = entry.outcome()?.filter(|_| game.is_whole) else { return Ok(None) };
    let index = collections.iter().position(|known| known.variant == reading.variant).unwrap_or_else(|| {
        collections.push(Collection::new(reading.variant.clone()));
        collections.len() - 1
    });
    let record = record(entry, reading, game, outcome);
    collections[index].add(reading, game, &record)?;
    Ok(Some((record, game.start.turn)))
}

fn record(entry: &Entry, reading: &Reading, game: &Recorded, outcome: Outcome) -> Record<'static> {
    let (engine, usual) = (&reading.engine, reading.variant.rules.start::<Wide>());
    let (mut position, mut moves) = (game.start, Vec::new());
    for mv in &game.moves {
        moves.push(move_text::text(engine, &position, mv));
        position = engine.play(&position, mv);
    }
    let player = |side: Side| entry.player(side).unwrap_or(side.title()).to_owned().into();
    Record {
        game: entry.number,
        variant: reading.variant.id.clone().into(),
        pair: entry.number,
        first: player(game.start.turn),
        second: player(!game.start.turn),
        winner: Winner::by_colour(outcome.winner(), game.start.turn),
        termination: outcome.termination(),
        plies: moves.len() as u32,
        opening: entry.number,
        opening_plies: 0,
        opening_choices: None,
        fen: (game.start != usual).then(|| game.start.fen(engine.geometry())),
        moves: moves.join(" ").into(),
        reports: entry.reports.clone().into(),
        adjudication: None,
        check: 0,
    }
}
