//! Exact endgame tables, by retrograde analysis. They ignore the draw counters.

mod draw_rules;
mod index;
mod retrograde;
mod store;
#[cfg(test)]
mod tests;

pub use index::{Force, Slice, slice_of};
pub use store::Detail;

use std::collections::HashMap;

use itertools::{Itertools, iproduct};

use crate::game::board::{Position, Side, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::{History, Outcome};
use crate::game::rules::{Goal, Role, Rules, SWITCHES};
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::grouped;
use index::Numbering;
use store::Store;

/// What a position is worth to the side to move, with the plies to the end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win(u16),
    Draw,
    Loss(u16),
}

impl Value {
    /// The longest distance that a table can hold.
    const MAX_PLIES: u16 = 32_000;

    /// A draw is 0, which is also what a position has until it is solved.
    #[inline(always)]
    fn encode(self) -> u16 {
        match self {
            Self::Draw => 0,
            Self::Win(plies) => 2 * plies + 1,
            Self::Loss(plies) => 2 * plies + 2,
        }
    }

    #[inline(always)]
    fn decode(code: u16) -> Self {
        match code {
            0 => Self::Draw,
            _ if code % 2 == 1 => Self::Win(code / 2),
            _ => Self::Loss(code / 2 - 1),
        }
    }

    #[inline(always)]
    fn without_distance(self) -> Self {
        match self {
            Self::Win(_) => Self::Win(0),
            Self::Draw => Self::Draw,
            Self::Loss(_) => Self::Loss(0),
        }
    }

    /// For the other side.
    pub fn reversed(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies),
        }
    }

    /// The value of the move that led here, for the side that played it.
    #[inline(always)]
    pub fn before(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Draw => Self::Draw,
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    /// Greater is better: a quick win, then a slow one, a draw, a slow loss, a quick one.
    #[inline(always)]
    pub fn score(self) -> i32 {
        match self {
            Self::Win(plies) => 100_000 - i32::from(plies),
            Self::Draw => 0,
            Self::Loss(plies) => i32::from(plies) - 100_000,
        }
    }

    #[inline(always)]
    pub fn plies(self) -> u16 {
        match self {
            Self::Win(plies) | Self::Loss(plies) => plies,
            Self::Draw => 0,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Win(_) => "win",
            Self::Draw => "draw",
            Self::Loss(_) => "loss",
        }
    }
}

pub const MAX_PIECES: u32 = 8;
pub const DEFAULT_MEMORY_MB: u64 = 4096;

/// The value of every position with up to some number of pieces.
#[derive(derive_more::Debug)]
#[debug("Tables of {pieces} pieces")]
pub struct Tables {
    pub pieces: u32,
    pub detail: Detail,
    numbering: Numbering,
    stores: HashMap<Slice, Store, std::hash::BuildHasherDefault<index::SliceHasher>>,
}

/// Refuses rules that tables cannot be exact for.
pub fn check_solvable(rules: &Rules) -> Result<()> {
    for switch in SWITCHES.iter().filter(|switch| switch.is_changed(rules)) {
        if let Role::Moves { unsolvable: Some(reason), .. } = switch.role() {
            let (key, off) = (switch.key, switch.default_in(rules));
            let error = Error::input(format!("there are no endgame tables for rules with {key}: {reason}"));
            return Err(error.help(format!(
                "`solve` without --pieces proves one position under any rules, and --set {key}={off} lifts the rule"
            )));
        }
    }
    Ok(())
}

/// Which tables are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub pieces: u32,
    pub detail: Detail,
    /// Tables that would take more memory than this to build are refused.
    pub limit_mb: u64,
}

impl Scope {
    /// With distances, and the usual limit.
    pub fn of(pieces: u32) -> Self {
        Self { pieces, detail: Detail::Distances, limit_mb: DEFAULT_MEMORY_MB }
    }
}

/// The entries of the tables, and the megabytes that building them takes.
/// Refuses rules that have no tables, and tables larger than the limit or the free memory.
pub fn requirements(rules: &Rules, scope: Scope, services: &Services) -> Result<(u64, u64)> {
    check_solvable(rules)?;
    let (Scope { pieces, detail, limit_mb }, numbering) = (scope, Numbering::new(rules.geometry()));
    let stored = || slices(rules, pieces).into_iter().filter(|&slice| !numbering.is_swapped(slice));
    let entries = stored().map(|slice| numbering.size(slice)).fold(0, u64::saturating_add);
    let block_size = if retrograde::is_one_block(rules) { Numbering::size } else { Numbering::block_size };
    let blocks: Vec<u64> = stored().map(|slice| block_size(&numbering, slice)).sorted().rev().collect();
    if blocks.first().is_some_and(|&largest| largest > u32::MAX.into()) {
        let error = Error::input(format!("tables of {pieces} pieces need more than 32,000 MB of memory on this board"));
        return Err(error.help("use fewer pieces"));
    }
    // Each thread works on one block at a time, and all but the few largest are small.
    let working = blocks.iter().take(4).sum::<u64>() * retrograde::WORKING_BYTES;
    let megabytes = (detail.bytes(entries).saturating_add(working) >> 20) + 1;
    let limit = services.free_megabytes.map_or(limit_mb, |free| free.min(limit_mb));
    if megabytes > limit {
        let message = format!(
            "tables of {pieces} pieces need {} MB of memory, and the limit is {} MB",
            grouped(megabytes),
            grouped(limit)
        );
        let help = "use fewer pieces; `solve` also has --results-only, and --memory-mb if the machine has more";
        return Err(Error::input(message).help(help));
    }
    Ok((entries, megabytes))
}

/// Every material, after those that it can turn into.
pub fn slices(rules: &Rules, pieces: u32) -> Vec<Slice> {
    let most_kings = if rules.win.goal == Goal::FirstKing { 0 } else { pieces };
    let forces = iproduct!(0..pieces, 0..=most_kings).map(|(men, kings)| Force { men, kings });
    let forces = forces.filter(|force| force.count() >= rules.win.min_pieces);
    let mut slices: Vec<Slice> = iproduct!(forces.clone(), forces).map(Slice::from).collect();
    slices.retain(|[white, black]| white.count() + black.count() <= pieces);
    slices.sort_by_key(|&slice| stage(slice));
    slices
}

/// A capture or a crowning leads to an earlier stage.
fn stage([white, black]: Slice) -> (u32, u32) {
    (white.count() + black.count(), white.men + black.men)
}

impl Tables {
    /// Builds the tables, or reads them from the cache. `advanced` hears of each batch of entries done.
    pub fn build<W: Word>(
        engine: &Engine<W>,
        scope: Scope,
        services: &Services,
        advanced: impl Fn(u64),
    ) -> Result<Self> {
        requirements(engine.rules(), scope, services)?;
        Self::solve(engine, scope, slices(engine.rules(), scope.pieces), services, &advanced)
    }

    /// The tables of as many of the `wanted` materials as fit in so many `entries`, those with the fewest men first.
    /// None of them has more than `pieces`.
    pub fn build_within<W: Word>(
        engine: &Engine<W>,
        pieces: u32,
        wanted: &[Slice],
        entries: u64,
        services: &Services,
    ) -> Result<Self> {
        let (all, numbering) = (slices(engine.rules(), pieces), Numbering::new(engine.geometry()));
        let can_become = |from: Slice, to: Slice| {
            (0..2).all(|side| to[side].count() <= from[side].count() && to[side].men <= from[side].men)
        };
        let mut chosen = Vec::new();
        for &slice in all.iter().filter(|slice| wanted.contains(slice)) {
            let with: Vec<Slice> =
                all.iter().copied().filter(|&other| chosen.contains(&other) || can_become(slice, other)).collect();
            if with.iter().map(|&slice| numbering.size(slice)).sum::<u64>() <= entries {
                chosen = with;
            }
        }
        Self::solve(engine, Scope::of(pieces), chosen, services, &|_| {})
    }

    /// With each of `slices` come all that it can turn into, and before it.
    fn solve<W: Word>(
        engine: &Engine<W>,
        Scope { pieces, detail, .. }: Scope,
        slices: Vec<Slice>,
        services: &Services,
        advanced: &dyn Fn(u64),
    ) -> Result<Self> {
        let numbering = Numbering::new(engine.geometry());
        let slices: Vec<Slice> = slices.into_iter().map(|slice| numbering.stored(slice)).unique().collect();
        let mut tables = Self { pieces, detail, numbering, stores: HashMap::default() };
        let key = |slice: Slice| cache_key(engine.rules(), detail, slice);
        for together in slices.chunk_by(|&one, &other| stage(one) == stage(other)) {
            let mut unsolved = Vec::new();
            for &slice in together {
                let size = tables.numbering.size(slice);
                let cached = services.cache.as_ref().and_then(|cache| cache.load(&key(slice)));
                let store = cached.and_then(|bytes| Store::from_bytes(detail, size, &bytes));
                unsolved.extend(store.is_none().then_some(slice));
                tables.stores.insert(slice, store.unwrap_or_else(|| Store::of_draws(detail, size)));
            }
            retrograde::solve(engine, &tables, &unsolved, &services.cancel)?;
            if let Some(cache) = &services.cache {
                unsolved.iter().for_each(|slice| cache.save(&key(*slice), &tables.stores[slice].to_bytes()));
            }
            advanced(together.iter().map(|&slice| tables.numbering.size(slice)).sum());
        }
        Ok(tables)
    }

    /// The value for the side to move, if the position is in the tables or has ended the game.
    #[inline]
    pub fn probe<W: Word>(&self, rules: &Rules, position: &Position<W>) -> Option<Value> {
        self.look_up(rules, position)
    }

    #[inline(always)]
    fn look_up<W: Word>(&self, rules: &Rules, position: &Position<W>) -> Option<Value> {
        if rules.is_wiped_out(position.own) || (rules.win.goal == Goal::FirstKing && position.kings.any()) {
            return Some(ended(rules, position));
        }
        let (slice, position) = match index::slice_of(position) {
            slice @ [white, black] if self.numbering.is_swapped(slice) => {
                ([black, white], self.numbering.swapped(position))
            }
            slice => (slice, *position),
        };
        Some(self.stores.get(&slice)?.get(self.numbering.index(slice, &position)))
    }

    /// Calls `visit` with every position of `slice` that has White to move, and its value. Where the table is that of
    /// the other colours, the position is given as it stands there, with Black to move.
    #[inline(always)]
    pub fn for_each<W: Word>(&self, slice: Slice, mut visit: impl FnMut(&Position<W>, Value)) {
        let (stored, is_swapped) = (self.numbering.stored(slice), self.numbering.is_swapped(slice));
        let Some(store) = self.stores.get(&stored) else { return };
        let placements = self.numbering.placements::<W>(stored);
        for (index, position) in placements.within(0..self.numbering.size(stored) as usize) {
            visit(&if is_swapped { position.passed() } else { position }, store.get(index + usize::from(is_swapped)));
        }
    }

    pub fn bytes(&self) -> u64 {
        self.stores.keys().map(|&slice| self.detail.bytes(self.numbering.size(slice))).sum()
    }

    /// A position from [`Self::for_each`], with White to move.
    pub fn for_white<W: Word>(&self, position: &Position<W>) -> Position<W> {
        if position.turn == Side::White { *position } else { self.numbering.swapped(position) }
    }

    /// Best play from a won or lost position, and the draw that a counter would force on the way, if any.
    pub fn best_line<W: Word>(&self, engine: &Engine<W>, position: Position<W>) -> (Vec<Move<W>>, Option<Outcome>) {
        let (mut history, mut moves, mut line, mut cut) =
            (History::new(engine, position), MoveList::default(), Vec::new(), None);
        while let Some(value) = self.probe(engine.rules(), history.position()).filter(|value| value.plies() > 0) {
            cut = cut.or(history.ruling(engine));
            moves.clear();
            engine.generate(history.position(), &mut moves);
            let keeps = |mv: &&Move<W>| {
                self.probe(engine.rules(), &engine.play(history.position(), mv)).map(Value::before) == Some(value)
            };
            let Some(&mv) = moves.iter().find(keeps) else { break };
            history.push(engine, &mv);
            line.push(mv);
        }
        (line, cut)
    }
}

/// The value of a position that has no move.
#[inline(always)]
pub fn ended<W: Word>(rules: &Rules, position: &Position<W>) -> Value {
    match Outcome::without_moves(rules, position).winner() {
        Some(side) if side == position.turn => Value::Win(0),
        Some(_) => Value::Loss(0),
        None => Value::Draw,
    }
}

/// Part of each key, to be raised if the numbering or the values change.
const CACHE_VERSION: u32 = 3;

fn cache_key(rules: &Rules, detail: Detail, [white, black]: Slice) -> String {
    let material = format!("{}m{}k-{}m{}k", white.men, white.kings, black.men, black.kings);
    let kind = if detail == Detail::Results { "results" } else { "endgames" };
    format!("{:016x}-{kind}-v{CACHE_VERSION}/{material}", rules.fingerprint)
}
