//! The shape of the board: which squares are played on, their bits, numbers and neighbours.

use super::{Side, Square, Word};
use crate::support::text::named_enum;

/// Directions come in opposite pairs, the even one leading to higher squares. The first four are the
/// grid's own. The last four cross them: the rows and columns of a diagonal grid, or the diagonals of the other.
pub const DIRECTIONS: usize = 8;
/// Distances are told apart up to this.
const FAR: usize = 16;

named_enum! {
    /// Which squares are played on: those of one colour, or all.
    pub enum Grid {
        Diagonal = "diagonal",
        Orthogonal = "orthogonal",
    }
}

named_enum! {
    /// Which of White's corners is a playing square.
    pub enum LongDiagonal {
        Left = "left",
        Right = "right",
    }
}

/// Bits are laid out so that one step in a direction is the same shift everywhere on the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub width: i32,
    pub height: i32,
    pub grid: Grid,
    long_diagonal: LongDiagonal,
    /// The playing squares in the order of their numbers.
    squares: Vec<Square>,
    /// Each bit's square number, or 0 for padding.
    numbers: Vec<u16>,
    /// Each bit's column from the left and row from the top.
    cells: Vec<(i32, i32)>,
}

impl Geometry {
    pub const SIDES: std::ops::RangeInclusive<u32> = 4..=16;

    /// A board whose sides are within [`Self::SIDES`].
    pub fn new([width, height]: [u32; 2], grid: Grid, long_diagonal: LongDiagonal) -> Self {
        let mut geometry = Self {
            width: width as i32,
            height: height as i32,
            grid,
            long_diagonal,
            squares: Vec::new(),
            numbers: Vec::new(),
            cells: Vec::new(),
        };
        for row in 0..geometry.height {
            for column in 0..geometry.width {
                let Some(square) = geometry.square_at(column, row) else { continue };
                geometry.squares.push(square);
                geometry.numbers.resize(square.into(), 0);
                geometry.numbers.push(geometry.squares.len() as u16);
                geometry.cells.resize(usize::from(square) + 1, (column, row));
            }
        }
        geometry
    }

    /// How many bits a set of squares needs.
    pub fn bits(&self) -> usize {
        self.numbers.len()
    }

    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// The playing square in `column` from the left and `row` from the top, if it is one.
    pub fn square_at(&self, column: i32, row: i32) -> Option<Square> {
        let from_corner = match self.long_diagonal {
            LongDiagonal::Left => column,
            LongDiagonal::Right => self.width - 1 - column,
        };
        let on_board = (0..self.width).contains(&column) && (0..self.height).contains(&row);
        let playing = self.grid == Grid::Orthogonal || (from_corner + self.height - 1 - row) % 2 == 0;
        (on_board && playing).then(|| self.offset(column, row) as Square)
    }

    fn offset(&self, columns: i32, rows: i32) -> i32 {
        match self.grid {
            // An odd stride gives every playing square the same parity, so halving loses nothing.
            Grid::Diagonal => (rows * (self.width | 1) + columns) / 2,
            Grid::Orthogonal => rows * self.width + columns,
        }
    }

    /// The column from the left and the row from the top.
    pub fn cell(&self, square: Square) -> (i32, i32) {
        self.cells[usize::from(square)]
    }

    #[inline]
    pub fn number(&self, square: Square) -> u16 {
        self.numbers[usize::from(square)]
    }

    /// Rows between `square` and the back row of `side`.
    pub fn rank(&self, square: Square, side: Side) -> i32 {
        let (_, row) = self.cell(square);
        if side == Side::Black { row } else { self.height - 1 - row }
    }

    /// The columns and rows crossed by one step in `direction`.
    pub fn vector(&self, direction: usize) -> (i32, i32) {
        let axes = match self.grid {
            Grid::Diagonal => [(-1, 1), (1, 1), (2, 0), (0, 2)],
            Grid::Orthogonal => [(1, 0), (0, 1), (-1, 1), (1, 1)],
        };
        let (columns, rows) = axes[direction / 2];
        if direction.is_multiple_of(2) { (columns, rows) } else { (-columns, -rows) }
    }

    /// The change of bit made by one step in `direction`.
    pub fn stride(&self, direction: usize) -> i32 {
        let (columns, rows) = self.vector(direction);
        self.offset(columns, rows)
    }

    pub fn is_backward(&self, direction: usize, side: Side) -> bool {
        let (_, rows) = self.vector(direction);
        if side == Side::White { rows > 0 } else { rows < 0 }
    }

    /// The squares from `square`, not included, to the edge.
    pub fn ray(&self, square: Square, direction: usize) -> impl Iterator<Item = Square> {
        let ((column, row), (columns, rows)) = (self.cell(square), self.vector(direction));
        (1..).map_while(move |steps| self.square_at(column + steps * columns, row + steps * rows))
    }

    pub fn select<W: Word>(&self, wanted: impl Fn(Square) -> bool) -> W {
        W::of(self.squares.iter().copied().filter(|&square| wanted(square)))
    }

    pub fn back_row<W: Word>(&self, side: Side) -> W {
        self.select(|square| self.rank(square, side) == 0)
    }

    /// The diagonals that start in a playing corner. An orthogonal grid has none.
    pub fn long_diagonals<W: Word>(&self) -> W {
        if self.grid == Grid::Orthogonal {
            return W::EMPTY;
        }
        let (right, bottom) = (self.width - 1, self.height - 1);
        let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)];
        let corners = corners.into_iter().filter_map(|(column, row)| self.square_at(column, row));
        W::of(corners.flat_map(|corner| (0..4).flat_map(move |way| self.ray(corner, way)).chain([corner])))
    }
}

/// How far a square is from a set of squares, in rows plus columns.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::text::Named;

    #[test]
    fn a_step_is_one_shift_on_every_board() {
        for (width, height) in Geometry::SIDES.flat_map(|w| Geometry::SIDES.map(move |h| (w, h))) {
            for (&grid, &diagonal) in Grid::ALL.iter().flat_map(|g| LongDiagonal::ALL.iter().map(move |d| (g, d))) {
                let geometry = Geometry::new([width, height], grid, diagonal);
                assert!(geometry.squares().is_sorted_by(|a, b| a < b));
                for (&square, way) in geometry.squares().iter().flat_map(|s| (0..DIRECTIONS).map(move |d| (s, d))) {
                    if let Some(next) = geometry.ray(square, way).next() {
                        assert_eq!(i32::from(next) - i32::from(square), geometry.stride(way));
                    }
                }
            }
        }
    }

    #[test]
    fn the_long_diagonal_runs_from_5_to_46() {
        let geometry = Geometry::new([10, 10], Grid::Diagonal, LongDiagonal::Left);
        let numbers: Vec<u16> = geometry.long_diagonals::<u64>().squares().map(|s| geometry.number(s)).collect();
        assert_eq!(numbers, [5, 10, 14, 19, 23, 28, 32, 37, 41, 46]);
    }
}
