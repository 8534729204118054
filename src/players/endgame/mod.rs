//! Exact endgame tables, by retrograde analysis. They ignore the draw counters.

mod draw_rules;
mod index;
mod retrograde;

pub use index::{Force, Slice, slice_of};

use std::collections::HashMap;

use itertools::iproduct;

use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::{History, Outcome};
use crate::game::rules::{Goal, Role, Rules, SWITCHES};
use crate::support::error::{Error, Result};
use crate::support::services::Services;
use crate::support::text::grouped;
use index::Numbering;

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
    numbering: Numbering,
    values: HashMap<Slice, Vec<u16>, std::hash::BuildHasherDefault<index::SliceHasher>>,
}

/// Refuses rules that tables cannot be exact for.
pub fn check_solvable(rules: &Rules) -> Result<()> {
    for switch in SWITCHES.iter().filter(|switch| switch.is_changed(rules)) {
        if let Role::Moves { unsolvable: Some(reason), .. } = switch.role() {
            let (key, off) = (switch.key, switch.default_in(rules));
            let error = Error::input(format!("these rules cannot be solved exactly with {key}: {reason}"));
            return Err(error.help(format!("--set {key}={off} solves the game without that rule")));
        }
    }
    Ok(())
}

/// The entries of the tables of up to `pieces` pieces, and the megabytes that building them takes.
/// Refuses rules that have no tables, and tables larger than `limit_mb` or the free memory.
pub fn requirements(rules: &Rules, pieces: u32, limit_mb: u64, services: &Services) -> Result<(u64, u64)> {
    check_solvable(rules)?;
    let numbering = Numbering::new(rules.geometry());
    let sizes: Vec<u64> = slices(rules, pieces).into_iter().map(|slice| numbering.size(slice)).collect();
    let entries = sizes.iter().fold(0u64, |sum, &size| sum.saturating_add(size));
    // The slice being solved needs as much again for its schedule.
    let megabytes = (entries.saturating_add(sizes.iter().copied().max().unwrap_or(0)) >> 19) + 1;
    let limit = services.free_megabytes.map_or(limit_mb, |free| free.min(limit_mb));
    if megabytes > limit {
        let message = format!(
            "tables of {pieces} pieces need {} MB of memory, and the limit is {} MB",
            grouped(megabytes),
            grouped(limit)
        );
        return Err(
            Error::input(message).help("use fewer pieces, or raise `solve --memory-mb` if the machine has more")
        );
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
    slices.sort_by_key(|[white, black]| (white.count() + black.count(), white.men + black.men));
    slices
}

impl Tables {
    /// Builds the tables, or reads them from the cache. `advanced` hears of each batch of entries done.
    pub fn build<W: Word>(
        engine: &Engine<W>,
        pieces: u32,
        limit_mb: u64,
        services: &Services,
        advanced: impl Fn(u64),
    ) -> Result<Self> {
        requirements(engine.rules(), pieces, limit_mb, services)?;
        Self::solve(engine, pieces, slices(engine.rules(), pieces), services, advanced)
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
        Self::solve(engine, pieces, chosen, services, |_| {})
    }

    /// Each of `slices` comes after those that it can turn into.
    fn solve<W: Word>(
        engine: &Engine<W>,
        pieces: u32,
        slices: Vec<Slice>,
        services: &Services,
        advanced: impl Fn(u64),
    ) -> Result<Self> {
        let mut tables = Self { pieces, numbering: Numbering::new(engine.geometry()), values: HashMap::default() };
        for slice in slices {
            let (key, size) = (cache_key(engine.rules(), slice), tables.numbering.size(slice));
            let solve = || retrograde::solve(engine, &tables, slice, &services.cancel);
            let values =
                services.cached(&key, |bytes| decode_slice(bytes, size), |values| encode_slice(values), solve)?;
            tables.values.insert(slice, values);
            advanced(size);
        }
        Ok(tables)
    }

    /// The value for the side to move, if the position is in the tables or has ended the game.
    #[inline]
    pub fn probe<W: Word>(&self, rules: &Rules, position: &Position<W>) -> Option<Value> {
        if rules.is_wiped_out(position.own) || (rules.win.goal == Goal::FirstKing && position.kings.any()) {
            return Some(ended(rules, position));
        }
        let slice = index::slice_of(position);
        Some(Value::decode(self.values.get(&slice)?[self.numbering.index(slice, position)]))
    }

    /// Calls `visit` with every position of `slice` that has White to move, and its value.
    pub fn for_each<W: Word>(&self, slice: Slice, mut visit: impl FnMut(&Position<W>, Value)) {
        let placements = self.numbering.placements::<W>(slice);
        for (index, &code) in self.values.get(&slice).into_iter().flatten().enumerate().step_by(2) {
            placements.position(index).iter().for_each(|position| visit(position, Value::decode(code)));
        }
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
fn ended<W: Word>(rules: &Rules, position: &Position<W>) -> Value {
    match Outcome::without_moves(rules, position).winner() {
        Some(side) if side == position.turn => Value::Win(0),
        Some(_) => Value::Loss(0),
        None => Value::Draw,
    }
}

/// Part of each key, to be raised if the numbering or the values change.
const CACHE_VERSION: u32 = 2;

fn cache_key(rules: &Rules, [white, black]: Slice) -> String {
    let material = format!("{}m{}k-{}m{}k", white.men, white.kings, black.men, black.kings);
    format!("{:016x}-endgames-v{CACHE_VERSION}/{material}", rules.fingerprint)
}

/// A solved slice is cached as little-endian values.
fn encode_slice(values: &[u16]) -> Vec<u8> {
    values.iter().map(|value| value.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

fn decode_slice(bytes: &[u8], size: u64) -> Option<Vec<u16>> {
    (bytes.len() as u64 == 2 * size).then(|| bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect())
}
