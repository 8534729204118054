//! The odds that the stronger player can give: men off the board, and the first move.

use std::cmp::Reverse;

use crate::game::board::{Position, Side, Square, Wide, Word};
use crate::game::config::Variant;
use crate::support::text::{Named, named_enum};

/// The side that gives the odds.
pub const STRONG: Side = Side::White;

named_enum! {
    /// Which men go first, the most usual way first. Each keeps the two wings in balance.
    pub enum Pattern {
        /// From the front row, outside in, so that the back row stays whole for longest.
        Wings = "wings",
        /// From the front row, inside out.
        Centre = "centre",
        /// From the back row, which opens the way to a king.
        Back = "back",
    }
}

#[derive(Clone, Debug)]
pub struct Odds {
    /// The rules with that start. Its id tells these odds from all others.
    pub variant: Variant,
    pub removed: Vec<Square>,
    pub pattern: Pattern,
    pub first: Side,
}

impl Odds {
    /// All that `base` allows, each start once, fewest men first and then the most usual.
    pub fn all(base: &Variant) -> Vec<Self> {
        let start = base.rules.start::<Wide>();
        let spare = start.pieces(STRONG).count().saturating_sub(base.rules.win.min_pieces) as usize;
        let orders: Vec<(Pattern, Vec<Square>)> =
            Pattern::ALL.iter().map(|&pattern| (pattern, order(base, pattern))).collect();
        let mut all: Vec<Self> = Vec::new();
        for men in 0..=spare {
            for ((pattern, order), first) in orders.iter().flat_map(|order| [(order, !STRONG), (order, STRONG)]) {
                let odds = order.get(..men).and_then(|removed| Self::new(base, removed, *pattern, first));
                all.extend(odds.filter(|odds| all.iter().all(|known| known.variant.rules != odds.variant.rules)));
            }
        }
        all
    }

    fn new(base: &Variant, removed: &[Square], pattern: Pattern, first: Side) -> Option<Self> {
        let (start, gone) = (base.rules.start::<Wide>(), Wide::of(removed.iter().copied()));
        let [white, black] = Side::BOTH.map(|side| start.pieces(side) & !gone);
        let mut switches = base.rules.switches().clone();
        switches.board.start = Some(Position::new(white, black, start.kings, first).fen(base.rules.geometry()));
        let variant = Variant::from_switches(&format!("{}-{pattern}-{first}", removed.len()), switches).ok()?;
        let mut removed = removed.to_vec();
        removed.sort_unstable();
        Some(Self { variant, removed, pattern, first })
    }

    pub fn men(&self) -> usize {
        self.removed.len()
    }

    pub fn fen(&self) -> String {
        self.variant.rules.start::<Wide>().fen(self.variant.rules.geometry())
    }
}

/// "no men", "1 man", "3 men".
pub fn men(count: usize) -> String {
    match count {
        0 => "no men".into(),
        1 => "1 man".into(),
        _ => format!("{count} men"),
    }
}

/// The strong side's men, in the order in which they are taken off.
fn order(base: &Variant, pattern: Pattern) -> Vec<Square> {
    let (geometry, start) = (base.rules.geometry(), base.rules.start::<Wide>());
    let offset = |square: Square| 2 * geometry.cell(square).0 + 1 - geometry.width;
    let (mut left, mut order) = (start.pieces(STRONG) & !start.kings, Vec::new());
    loop {
        let tilt: i32 = order.iter().map(|&square| offset(square).signum()).sum();
        let priority = |&square: &Square| {
            let (rank, outward) = (geometry.rank(square, STRONG), offset(square).abs());
            let balance = Reverse((tilt + offset(square).signum()).abs());
            match pattern {
                Pattern::Wings => (rank, balance, outward),
                Pattern::Centre => (rank, balance, -outward),
                Pattern::Back => (-rank, balance, outward),
            }
        };
        let Some(next) = left.squares().max_by_key(priority) else { return order };
        left ^= Wide::of([next]);
        order.push(next);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn men_go_from_both_wings_and_the_back_row_last() {
        let base = Variant::built_in("english").unwrap();
        let numbers: Vec<u16> =
            order(&base, Pattern::Wings).into_iter().map(|at| base.rules.geometry().number(at)).collect();
        assert_eq!(numbers, [21, 24, 22, 23, 28, 25, 27, 26, 29, 32, 30, 31]);
    }
}
