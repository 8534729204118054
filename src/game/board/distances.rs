//! How far a square is from a set of squares, in rows plus columns.

use super::{Geometry, Square, Word};

/// Distances are told apart up to this.
const FAR: usize = 16;

/// Indexed by square, then by distance: the squares that are no further off.
#[derive(Debug)]
pub struct Distances<W>(Vec<[W; FAR]>);

impl<W: Word> Distances<W> {
    pub fn new(geometry: &Geometry) -> Self {
        let mut table = vec![[W::EMPTY; FAR]; geometry.bits()];
        for &from in geometry.squares() {
            let (within, (column, row)) = (&mut table[usize::from(from)], geometry.cell(from));
            for &to in geometry.squares() {
                let distance = geometry.cell(to).0.abs_diff(column) + geometry.cell(to).1.abs_diff(row);
                if let Some(ring) = within.get_mut(distance as usize) {
                    *ring |= W::bit(to);
                }
            }
            for distance in 1..FAR {
                let nearer = within[distance - 1];
                within[distance] |= nearer;
            }
        }
        Self(table)
    }

    /// From `square` to the nearest of `targets`, or 16 if that is less.
    #[inline(always)]
    pub fn nearest(&self, square: Square, targets: W) -> i32 {
        // A sum as wide as a word lets the compiler test four distances at once.
        let mut distance = 0;
        for within in self.0[usize::from(square)] {
            distance += i64::from((within & targets).is_empty());
        }
        distance as i32
    }
}
