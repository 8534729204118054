//! Where the pieces stand and whose turn it is.

use std::ops::Not;

use super::{Geometry, Square, Word};
use crate::support::text::named_enum;

named_enum! {
    /// A player's colour.
    pub enum Side {
        /// Starts at the bottom of the board, on the highest-numbered squares.
        White = "white",
        /// Starts at the top of the board, on the lowest-numbered squares.
        Black = "black",
    }
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::White, Self::Black];

    pub(crate) fn title(self) -> &'static str {
        ["White", "Black"][self as usize]
    }
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

/// Quiet moves made in a row by one king. All zero when there is no run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KingRun {
    pub square: Square,
    pub length: u8,
}

/// The pieces as the side to move sees them, so that move generation need not branch on colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position<W> {
    pub own: W,
    pub enemy: W,
    /// The kings of both sides.
    pub kings: W,
    /// Enemy pieces that may be huffed this turn.
    pub marks: W,
    pub own_run: KingRun,
    pub enemy_run: KingRun,
    pub turn: Side,
}

impl<W: Word> Position<W> {
    pub fn new(white: W, black: W, kings: W, turn: Side) -> Self {
        let (own, enemy) = if turn == Side::White { (white, black) } else { (black, white) };
        let no_run = KingRun::default();
        Self { own, enemy, kings, marks: W::EMPTY, own_run: no_run, enemy_run: no_run, turn }
    }

    #[inline(always)]
    pub fn pieces(&self, side: Side) -> W {
        if side == self.turn { self.own } else { self.enemy }
    }

    #[inline(always)]
    pub fn occupied(&self) -> W {
        self.own | self.enemy
    }

    /// The side of the piece on `square`, and whether it is a king.
    pub fn piece_at(&self, square: Square) -> Option<(Side, bool)> {
        let side = Side::BOTH.into_iter().find(|&side| self.pieces(side).has(square))?;
        Some((side, self.kings.has(square)))
    }

    /// The position once the enemy piece on `square` is huffed, before the move that follows.
    #[inline(always)]
    pub fn huffed(&self, square: Square) -> Self {
        let rest = !W::bit(square);
        Self { enemy: self.enemy & rest, kings: self.kings & rest, marks: W::EMPTY, ..*self }
    }

    /// The same pieces with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self::new(self.pieces(Side::White), self.pieces(Side::Black), self.kings, !self.turn)
    }

    /// Whether a repetition rule counts the two as one position: what a FEN shows is the same.
    #[inline(always)]
    pub fn repeats(&self, other: &Self) -> bool {
        self.own == other.own
            && self.enemy == other.enemy
            && self.kings == other.kings
            && self.marks == other.marks
            && self.turn == other.turn
    }

    /// The same for any two positions that repeat each other.
    #[inline(always)]
    pub fn repetition_key(&self) -> u64 {
        Self { own_run: KingRun::default(), enemy_run: KingRun::default(), ..*self }.key()
    }

    #[inline(always)]
    pub fn key(&self) -> u64 {
        let run = |run: KingRun| u64::from(run.square) << 8 | u64::from(run.length);
        let state = run(self.own_run) << 17 | run(self.enemy_run) << 1 | self.turn as u64;
        // A marked square is occupied, so marks need a round of their own; most positions have none.
        let hash = self.kings.hashed(self.enemy.hashed(self.own.hashed(state.hashed(0x243f_6a88_85a3_08d3))));
        if self.marks.any() { self.marks.hashed(hash) } else { hash }
    }

    /// As a FEN, with the squares in order.
    pub fn fen(&self, geometry: &Geometry) -> String {
        let (mut fen, mut digits) = (String::with_capacity(160), itoa::Buffer::new());
        fen.push_str(&self.turn.title()[..1]);
        let mut list = |label: &str, set: W, kings: W| {
            fen.push_str(label);
            for (index, at) in set.squares().enumerate() {
                fen.extend((index > 0).then_some(','));
                fen.extend(kings.has(at).then_some('K'));
                fen.push_str(digits.format(geometry.number(at)));
            }
        };
        list(":W", self.pieces(Side::White), self.kings);
        list(":B", self.pieces(Side::Black), self.kings);
        if self.marks.any() {
            list(":X", self.marks, W::EMPTY);
        }
        fen
    }

    pub fn cast<V: Word>(&self) -> Position<V> {
        Position {
            own: self.own.cast(),
            enemy: self.enemy.cast(),
            kings: self.kings.cast(),
            marks: self.marks.cast(),
            own_run: self.own_run,
            enemy_run: self.enemy_run,
            turn: self.turn,
        }
    }
}
