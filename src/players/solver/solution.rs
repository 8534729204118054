//! What has been proved of a game and of its first moves.

use std::cmp::Ordering;

use super::claim::{Aim, Claim};
use crate::game::board::{Position, Side, Wide, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::game::history::History;
use crate::support::error::Result;

/// What has been proved of a result, for the side to move at the start. A win is `Greater`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub at_least: Ordering,
    pub at_most: Ordering,
}

impl Bounds {
    pub const UNKNOWN: Self = Self { at_least: Ordering::Less, at_most: Ordering::Greater };

    pub fn exact(self) -> Option<Ordering> {
        (self.at_least == self.at_most).then_some(self.at_least)
    }

    pub fn name(self) -> &'static str {
        self.exact().map_or("unknown", result_name)
    }

    /// These bounds once `claim` is proved, where they are those of `mover`.
    pub(super) fn with(self, claim: Claim, mover: Side) -> Self {
        let least = if claim.aim == Aim::Win { Ordering::Greater } else { Ordering::Equal };
        match claim.side == mover {
            true => Self { at_least: self.at_least.max(least), ..self },
            false => Self { at_most: self.at_most.min(least.reverse()), ..self },
        }
    }

    /// Whether `claim` could be true, and would tell us more.
    pub(super) fn would_gain_by(self, claim: Claim, mover: Side) -> bool {
        let narrowed = self.with(claim, mover);
        narrowed != self && narrowed.at_least <= narrowed.at_most
    }
}

pub fn result_name(result: Ordering) -> &'static str {
    match result {
        Ordering::Greater => "win",
        Ordering::Equal => "draw",
        Ordering::Less => "loss",
    }
}

/// Why something was left unproved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// By the user, or at a time limit.
    Cancelled,
    Memory,
    /// Every search was finished, but the result turns on draw counters that one clock cannot stand for.
    Counters,
}

#[derive(Clone, Debug)]
pub struct Solution<W> {
    pub result: Bounds,
    /// The length of the game with best play, where it is known exactly.
    pub plies: Option<u16>,
    /// Empty until the result is known.
    pub line: Vec<Move<W>>,
    pub moves: Vec<(Move<W>, Bounds)>,
    /// Those that play can reach, if they were counted.
    pub positions: Option<u64>,
    /// The positions of the proof, all of which have been checked.
    pub checked: u64,
    pub stop: Option<Stop>,
}

impl<W: Word> Solution<W> {
    pub fn widened(&self) -> Solution<Wide> {
        let Self { result, plies, positions, checked, stop, .. } = *self;
        let moves = self.moves.iter().map(|(mv, bounds)| (mv.cast(), *bounds)).collect();
        Solution { result, plies, line: self.line.iter().map(Move::cast).collect(), moves, positions, checked, stop }
    }

    /// Unless the game is over already.
    pub(super) fn unknown(engine: &Engine<W>, root: Position<W>) -> Result<Self> {
        let mut moves = MoveList::default();
        let result =
            History::new(engine, root).options(engine, &mut moves)?.map(|over| over.sign_for(root.turn).cmp(&0));
        moves.sort_by_key(|mv| (mv.huffed, mv.from, mv.to));
        Ok(Self {
            result: result.map_or(Bounds::UNKNOWN, |result| Bounds { at_least: result, at_most: result }),
            plies: result.filter(|result| result.is_ne()).map(|_| 0),
            line: Vec::new(),
            moves: moves.iter().map(|&mv| (mv, Bounds::UNKNOWN)).collect(),
            positions: result.map(|_| 1),
            checked: 0,
            stop: None,
        })
    }

    pub(super) fn bounds(&self, first_move: Option<Move<W>>) -> Bounds {
        self.moves.iter().find(|(mv, _)| Some(*mv) == first_move).map_or(self.result, |&(_, bounds)| bounds)
    }
}
