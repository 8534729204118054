//! The laboratory's figures for games that people played.

use std::collections::{BTreeMap, HashSet};

use super::features::Features;
use super::material::Material;
use super::measures::Measures;
use super::outcomes::{Outcomes, VariantSummary};
use crate::game::archive::{Entry, Reading, Recorded};
use crate::game::board::{Side, Wide};
use crate::game::config::Variant;
use crate::game::engine::MoveList;
use crate::game::history::{History, Termination};
use crate::game::notation::move_text;
use crate::lab::play::{Record, Winner};
use crate::lab::study::design::{Metric, Pace};
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::stats::{Block, Estimate};
use crate::support::text::Named;

/// The finished games of one variant. Each is taken as independent of the others.
pub struct Collection {
    variant: Variant,
    summary: VariantSummary,
    measures: Measures,
    seen: HashSet<Seed>,
}

pub struct RecordedFindings {
    pub variant: Variant,
    pub outcomes: Outcomes,
    /// Without the ways of ending that never occurred.
    pub metrics: BTreeMap<Metric, Estimate>,
}

impl Collection {
    pub fn findings(&self) -> RecordedFindings {
        let figure = |&metric: &Metric| Some((metric, self.measures.figure(metric)?.estimate));
        // People's games were not played at any one pace.
        let timeless = Metric::ALL.iter().filter(|&&metric| metric != Metric::FinishRate);
        let mut metrics: BTreeMap<Metric, Estimate> = timeless.filter_map(figure).collect();
        metrics.retain(|metric, estimate| !metric.is_cause() || estimate.value > 0.0);
        RecordedFindings { variant: self.variant.clone(), outcomes: self.summary.outcomes(), metrics }
    }
}

/// Adds `entry` to its variant's collection, if it is legal, whole and has a result. Returns its record,
/// and the colour that moved first.
pub fn collect(collections: &mut Vec<Collection>, entry: &Entry) -> Result<Option<(Record<'static>, Side)>> {
    let (Some(reading), Ok(game)) = (&entry.reading, &entry.checked) else { return Ok(None) };
    if !game.is_whole {
        return Ok(None);
    }
    let Some(record) = record(entry, reading, game)? else { return Ok(None) };
    let index = collections.iter().position(|known| known.variant == reading.variant).unwrap_or_else(|| {
        let variant = reading.variant.clone();
        collections.push(Collection {
            variant,
            summary: VariantSummary::default(),
            measures: Measures::default(),
            seen: HashSet::new(),
        });
        collections.len() - 1
    });
    let collection = &mut collections[index];
    let is_copy = !collection.seen.insert(record.line_of_play());
    collection.summary.add(&record, &Material::of(&reading.engine, &record)?, reading.variant.rules.win.goal);
    collection.summary.end_cluster(is_copy);
    let (features, block) = (Features::of(&reading.engine, &record, Pace::default())?, Block::new(0, 0, 0));
    collection.measures.add_cluster(block, features.ratios.iter(), is_copy);
    if !is_copy {
        collection.measures.add_balances(block, features.balances);
    }
    Ok(Some((record, game.start.turn)))
}

fn record(entry: &Entry, reading: &Reading, game: &Recorded) -> Result<Option<Record<'static>>> {
    let (engine, usual) = (&reading.engine, reading.variant.rules.start::<Wide>());
    let (mut history, mut moves) = (History::new(engine, game.start), Vec::new());
    for mv in &game.moves {
        moves.push(move_text::text(engine, history.position(), mv));
        history.push(engine, mv);
    }
    let outcome = history.options(engine, &mut MoveList::default())?;
    let winner = match (entry.raw.half_points(), outcome) {
        (Some(half_points), _) => [Some(!usual.turn), None, Some(usual.turn)][half_points as usize],
        (None, Some(outcome)) => outcome.winner(),
        (None, None) => return Ok(None),
    };
    let termination = match outcome.filter(|outcome| outcome.winner() == winner) {
        Some(outcome) => outcome.termination(),
        None if winner.is_some() => Termination::Resigned,
        None if entry.raw.tag("Termination").is_some_and(|(name, _)| name == "ply-cap") => Termination::PlyCap,
        None => Termination::Agreed,
    };
    let player = |side: Side| entry.player(side).unwrap_or(side.title()).to_owned().into();
    Ok(Some(Record {
        game: entry.number,
        variant: reading.variant.id.clone().into(),
        pair: entry.number,
        first: player(game.start.turn),
        second: player(!game.start.turn),
        winner: Winner::by_colour(winner, game.start.turn),
        termination,
        plies: moves.len() as u32,
        opening: entry.number,
        opening_plies: 0,
        opening_choices: None,
        fen: (game.start != usual).then(|| game.start.fen(engine.geometry())),
        moves: moves.join(" ").into(),
        check: 0,
    }))
}
