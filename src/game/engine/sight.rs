//! What flying kings see: the squares in a direction, up to and including the first occupied one.

use super::ways::Ways;
use super::{ALONG, Engine, Mode, each_way, four};
use crate::game::board::{Square, Word};

impl<W: Word> Engine<W> {
    #[inline(always)]
    pub(super) fn sight(&self, from: Square, direction: usize, occupied: W) -> W {
        let ray = self.rays[usize::from(from)][direction];
        let blockers = ray & occupied;
        ray & if direction.is_multiple_of(2) { blockers.up_to_lowest() } else { blockers.down_to_highest() }
    }

    /// What `kings`, one at least, see in the four directions from `first` on.
    #[inline(always)]
    pub(super) fn seen_by<M: Mode>(&self, mode: M, kings: W, first: usize, occupied: W) -> M::Ways<W> {
        if const { M::Ways::<W>::IS_VECTOR } {
            return self.filled(mode, mode.every_way(kings), first, occupied);
        }
        let mut seen = each_way!(|way| self.sight(kings.lowest(), first + way, occupied));
        for king in kings.without_lowest().squares() {
            seen = each_way!(|way| seen[way] | self.sight(king, first + way, occupied));
        }
        mode.ways(seen)
    }

    /// For each of the grid's own directions, what is seen from its `squares`.
    #[inline(always)]
    pub(super) fn seen_from<M: Mode>(&self, mode: M, squares: M::Ways<W>, occupied: W) -> M::Ways<W> {
        if const { M::Ways::<W>::IS_VECTOR } {
            return self.filled(mode, squares, ALONG, occupied);
        }
        let (squares, mut seen) = (squares.sets(), [W::EMPTY; 4]);
        each_way!(|way| for from in squares[way].squares() {
            seen[way] |= self.sight(from, way, occupied);
        });
        mode.ways(seen)
    }

    /// A Kogge-Stone fill: each round doubles the distance covered, for any number of squares and with no branch.
    #[inline(always)]
    fn filled<M: Mode>(&self, mode: M, squares: M::Ways<W>, first: usize, occupied: W) -> M::Ways<W> {
        let arrivals = four(mode, &self.arrivals, first);
        let (mut reached, mut open) = (squares, arrivals.without(mode.every_way(occupied)));
        for steps in &self.shifts[first / 4] {
            reached = reached | (reached.shifted(steps) & open);
            open = open & open.shifted(steps);
        }
        reached.shifted(self.one_step(first)) & arrivals
    }
}
