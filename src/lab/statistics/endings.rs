//! What exact play says about endings: their usual results, and the forced wins that a draw rule cuts short.

use std::collections::BTreeMap;

use crate::game::board::{Position, Wide, Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::{Engine, MoveList, fast};
use crate::game::history::{History, Termination};
use crate::game::rules::Rules;
use crate::lab::aggregate::{Cells, CountedOut};
use crate::lab::spec::Spec;
use crate::players::agents::{AlphaBeta, Evaluator, Limits, Terms};
use crate::players::endgame::{self, Detail, Scope, Slice, Tables, Value, requirements, slice_of};
use crate::support::error::Result;
use crate::support::parallel;
use crate::support::rng::Seed;
use crate::support::services::Services;

/// A report looks into this many games that a counter drew, with tables of that many entries. Its rule sets
/// share both, so that it takes about a second however many they are.
const MOST_EXAMINED: usize = 2000;
const TABLE_ENTRIES: u64 = 1_500_000;
const TABLE_PIECES: u32 = 3;
const NODES: u64 = 3000;

/// One material, with White to move.
#[derive(Clone, Debug)]
pub struct Ending {
    pub slice: Slice,
    /// Wins, draws and losses over every position.
    pub results: [u64; 3],
    /// The same over the positions where neither side can capture.
    pub settled: [u64; 3],
    /// The plies and the FEN of the longest win.
    pub longest: Option<(u16, String)>,
    /// Whether a draw rule could stop the longest win short.
    pub is_cut_short: bool,
}

impl Ending {
    /// The result of most settled positions, and its share of them.
    pub fn usual(&self) -> (&'static str, f64) {
        let counts = if self.settled == [0; 3] { self.results } else { self.settled };
        let (result, count) =
            ["win", "draw", "loss"].into_iter().zip(counts).max_by_key(|&(_, count)| count).unwrap_or_default();
        (result, count as f64 / counts.iter().sum::<u64>().max(1) as f64)
    }
}

/// Solves `rules` for the pieces of `scope`, and sums up each material.
pub fn endings(rules: &Rules, scope: Scope, services: &Services, advanced: impl Fn(u64)) -> Result<Vec<Ending>> {
    with_word!(rules.geometry(), W => {
        let engine = Engine::<W>::new(rules);
        let tables = Tables::build(&engine, scope, services, advanced)?;
        let mut slices = endgame::slices(rules, scope.pieces);
        slices.sort_by_key(|[white, black]| (white.count() + black.count(), black.count(), white.men, black.men));
        parallel::map(&slices, |&slice| Ok(ending(&engine, &tables, slice)))
    })
}

fn ending<W: Word>(engine: &Engine<W>, tables: &Tables, slice: Slice) -> Ending {
    let (results, settled, longest) = fast!(engine, W, |mode| {
        let (mut results, mut settled, mut longest) = ([0; 3], [0; 3], None);
        tables.for_each(
            slice,
            #[inline(always)]
            |position: &Position<W>, value| {
                let result = (1 - value.score().signum()) as usize;
                results[result] += 1;
                settled[result] +=
                    u64::from(engine.is_calm(mode, position) && engine.is_calm(mode, &position.passed()));
                if let Value::Win(plies) = value
                    && longest.is_none_or(|(most, _)| plies > most)
                {
                    longest = Some((plies, *position));
                }
            },
        );
        (results, settled, longest)
    });
    let longest = longest.filter(|_| tables.detail == Detail::Distances);
    let longest = longest.map(|(plies, position)| (plies, tables.for_white(&position)));
    let is_cut_short = longest.is_some_and(|(plies, position)| {
        tables.best_line(engine, position).1.is_some()
            || u32::from(plies) > History::new(engine, position).counters().plies_left()
    });
    let longest = longest.map(|(plies, position)| (plies, position.fen(engine.geometry())));
    Ending { slice, results, settled, longest, is_cut_short }
}

/// The endings of each variant of a comparison.
#[derive(Clone, Debug)]
pub struct ExactEndings {
    pub pieces: u32,
    /// The baseline first.
    pub variants: Vec<Solved>,
}

#[derive(Clone, Debug)]
pub struct Solved {
    pub variant: String,
    /// Or why these rules have no tables.
    pub endings: std::result::Result<Vec<Ending>, String>,
    /// For a subject, if the baseline has tables too: the materials whose usual result differs, the baseline's first.
    pub changes: Option<Vec<[Ending; 2]>>,
}

impl ExactEndings {
    pub(super) fn solve(compared: &[Variant], pieces: u32, services: &Services) -> Result<Self> {
        let mut variants: Vec<Solved> = Vec::new();
        for variant in compared {
            let endings = match endings(&variant.rules, Scope::of(pieces), services, |_| {}) {
                Err(error) if error.is_bad_input() => Err(error.message().to_owned()),
                solved => Ok(solved?),
            };
            let baseline = variants.first().and_then(|baseline| baseline.endings.as_ref().ok());
            let changes = baseline.zip(endings.as_ref().ok()).map(|(baseline, subject)| changes(baseline, subject));
            variants.push(Solved { variant: variant.id.clone(), endings, changes });
        }
        Ok(Self { pieces, variants })
    }
}

fn changes(baseline: &[Ending], subject: &[Ending]) -> Vec<[Ending; 2]> {
    let change = |ours: &Ending| {
        let theirs = baseline.iter().find(|theirs| theirs.slice == ours.slice && theirs.usual().0 != ours.usual().0)?;
        Some([theirs.clone(), ours.clone()])
    };
    subject.iter().filter_map(change).collect()
}

/// Games that a draw rule ended while one side could still win by force.
#[derive(Clone, Debug)]
pub struct CutShort {
    pub variant: String,
    pub level: String,
    pub rule: Termination,
    /// Of all whole games. Only wins that could be proved count, so it is a floor.
    pub share: f64,
    /// The number of the first such game, and the position that could not be won in time.
    pub example: (u64, String),
}

pub(super) fn cut_short(spec: &Spec, cells: &Cells, services: &Services) -> Result<Vec<CutShort>> {
    let places = itertools::iproduct!(0..spec.variants.len(), 0..spec.players.len());
    let cells = places.filter_map(|(variant, player)| Some((variant, player, cells.at(spec, variant, player)?)));
    let cells: Vec<_> = cells.filter(|(.., cell)| !cell.counted_out.is_empty()).collect();
    // Each game that is examined, with its player and the share of that player's games that it stands for.
    let mut by_variant: BTreeMap<usize, Vec<(usize, f64, CountedOut)>> = BTreeMap::new();
    for &(variant, player, cell) in &cells {
        let examined = &cell.counted_out[..cell.counted_out.len().min(MOST_EXAMINED.div_ceil(cells.len()))];
        let weight = cell.counted_out.len() as f64 / examined.len() as f64 / cell.whole_games as f64;
        by_variant.entry(variant).or_default().extend(examined.iter().map(|&game| (player, weight, game)));
    }
    let mut found: BTreeMap<(usize, usize, Termination), CutShort> = BTreeMap::new();
    let entries = TABLE_ENTRIES / by_variant.len().max(2) as u64;
    for (index, games) in by_variant {
        let variant = &spec.variants[index];
        let positions: Vec<Position<Wide>> = games.iter().map(|(.., game)| game.position).collect();
        let verdicts = games.into_iter().zip(are_cut_short(variant, &positions, entries, services)?);
        for ((player, weight, CountedOut { game, rule, position }), _) in verdicts.filter(|&(_, is_win)| is_win) {
            let first = || CutShort {
                variant: variant.id.clone(),
                level: spec.players[player].name.clone(),
                rule,
                share: 0.0,
                example: (game, position.fen(variant.rules.geometry())),
            };
            found.entry((index, player, rule)).or_insert_with(first).share += weight;
        }
    }
    Ok(found.into_values().collect())
}

/// For each position, whether one side can win by force, but not before a draw rule ends the game. The
/// proof is by exact tables of up to so many `entries`, or by a short search, so some long wins are missed.
fn are_cut_short(
    variant: &Variant,
    positions: &[Position<Wide>],
    entries: u64,
    services: &Services,
) -> Result<Vec<bool>> {
    let mut switches = variant.rules.switches().clone();
    (switches.draw.king_moves, switches.draw.no_capture_moves, switches.draw.endgames) = (0, 0, Vec::new());
    let (rules, lifted) = (&variant.rules, Variant::from_switches(&variant.id, switches)?.rules);
    // A report leaves nothing in the cache.
    let services = &Services { cache: None, ..services.clone() };
    let is_solvable = requirements(rules, Scope::of(TABLE_PIECES), &Services::default()).is_ok();
    let materials: Vec<Slice> = positions.iter().filter(|_| is_solvable).map(slice_of).collect();
    with_word!(rules.geometry(), W => {
        let (engine, lifted) = (&Engine::<W>::new(rules), &Engine::<W>::new(&lifted));
        let tables = Tables::build_within(engine, TABLE_PIECES, &materials, entries, services)?;
        let is_cut_short = |position: Position<W>| match tables.probe(rules, &position) {
            Some(_) => Ok(tables.best_line(engine, position).1.is_some()),
            None => Ok(is_proved(lifted, position, services)? && !is_proved(engine, position, services)?),
        };
        parallel::map(positions, |position| is_cut_short(position.cast()))
    })
}

/// Whether a short search finds a win for either side.
fn is_proved<W: Word>(engine: &Engine<W>, position: Position<W>, services: &Services) -> Result<bool> {
    let (mut history, mut moves) = (History::new(engine, position), MoveList::default());
    if history.options(engine, &mut moves)?.is_some() {
        return Ok(false);
    }
    let mut searcher =
        AlphaBeta::new(Evaluator::new(engine, &Terms::default()), Limits::nodes(NODES), Seed(0).rng(), services);
    Ok(searcher.analyse(engine, &mut history, &moves)?.is_proof())
}
