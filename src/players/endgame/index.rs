//! Numbers the positions of one material. Each of the four kinds of piece is ranked on its own, so
//! the numbers at which two would share a square stand for no position.

use std::fmt;
use std::hash::Hasher;
use std::ops::Range;

use super::MAX_PIECES;
use crate::game::board::{Geometry, Position, Side, Square, Word};
use crate::support::text::{counted, listed};

/// What one side has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Force {
    pub men: u32,
    pub kings: u32,
}

impl Force {
    pub fn count(self) -> u32 {
        self.men + self.kings
    }
}

impl fmt::Display for Force {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let men = (self.men > 0).then(|| format!("{} {}", self.men, if self.men == 1 { "man" } else { "men" }));
        f.write_str(&listed((self.kings > 0).then(|| counted(self.kings.into(), "king")).into_iter().chain(men), "and"))
    }
}

/// White's force and Black's.
pub type Slice = [Force; 2];

/// A fast hash, since a slice is looked up for every move. Users do not choose the keys, so it need not resist collisions.
#[derive(Default)]
pub struct SliceHasher(u64);

impl Hasher for SliceHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = self.0 << 4 | u64::from(bytes.iter().fold(0, |all, byte| all | byte));
    }

    fn finish(&self) -> u64 {
        self.0.hashed(0)
    }
}

#[inline(always)]
fn groups<W: Word>(position: &Position<W>) -> [W; 4] {
    let [white, black] = Side::BOTH.map(|side| position.pieces(side));
    [white & !position.kings, black & !position.kings, white & position.kings, black & position.kings]
}

#[inline(always)]
fn counts([white, black]: Slice) -> [u32; 4] {
    [white.men, black.men, white.kings, black.kings]
}

#[inline(always)]
pub fn slice_of<W: Word>(position: &Position<W>) -> Slice {
    let [white_men, black_men, white_kings, black_kings] = groups(position);
    [
        Force { men: white_men.count(), kings: white_kings.count() },
        Force { men: black_men.count(), kings: black_kings.count() },
    ]
}

pub struct Numbering {
    /// For each kind of piece, the squares that it can stand on.
    squares: [Vec<Square>; 4],
    /// For each kind, each square's place in that list.
    places: Box<[[u8; 256]; 4]>,
    /// `choose[n][k]`, saturating.
    choose: Box<[[u64; MAX_PIECES as usize + 1]; 257]>,
    /// Each square as the other side sees it. A board of an odd width and an even height has no such symmetry.
    opposites: Option<Box<[Square; 256]>>,
}

/// Turns the board round, or else over, so that each side's back row becomes the other's.
fn opposites(geometry: &Geometry) -> Option<Box<[Square; 256]>> {
    [true, false].into_iter().find_map(|is_turned_round| {
        let mut opposites = Box::new([0; 256]);
        for &square in geometry.squares() {
            let (column, row) = geometry.cell(square);
            let column = if is_turned_round { geometry.width - 1 - column } else { column };
            opposites[usize::from(square)] = geometry.square_at(column, geometry.height - 1 - row)?;
        }
        Some(opposites)
    })
}

impl Numbering {
    pub fn new(geometry: &Geometry) -> Self {
        let all = || geometry.squares().iter().copied();
        let men = |side: Side| all().filter(|&square| geometry.rank(square, !side) > 0).collect();
        let squares: [Vec<Square>; 4] = [men(Side::White), men(Side::Black), all().collect(), all().collect()];
        let mut places = Box::new([[0; 256]; 4]);
        for (places, squares) in places.iter_mut().zip(&squares) {
            squares.iter().enumerate().for_each(|(place, &square)| places[usize::from(square)] = place as u8);
        }
        let mut choose = Box::new([[0u64; MAX_PIECES as usize + 1]; 257]);
        choose[0][0] = 1;
        for n in 1..choose.len() {
            choose[n] =
                std::array::from_fn(|k| if k == 0 { 1 } else { choose[n - 1][k - 1].saturating_add(choose[n - 1][k]) });
        }
        Self { squares, places, choose, opposites: opposites(geometry) }
    }

    /// Whether `slice` has no table of its own, since that with the colours swapped has the same values.
    #[inline(always)]
    pub fn is_swapped(&self, [white, black]: Slice) -> bool {
        self.opposites.is_some() && (white.men, white.kings) < (black.men, black.kings)
    }

    /// The slice whose table holds `slice`.
    pub fn stored(&self, slice: Slice) -> Slice {
        if self.is_swapped(slice) { [slice[1], slice[0]] } else { slice }
    }

    /// The same game with the colours swapped.
    #[inline(always)]
    pub fn swapped<W: Word>(&self, position: &Position<W>) -> Position<W> {
        let Some(opposites) = &self.opposites else { return *position };
        let opposite = |set: W| W::of(set.squares().map(|square| opposites[usize::from(square)]));
        let (own, enemy, kings) = (opposite(position.own), opposite(position.enemy), opposite(position.kings));
        Position { own, enemy, kings, turn: !position.turn, ..*position }
    }

    /// The entries of one block of `slice`: the placements of its kings, with either side to move.
    pub fn block_size(&self, [white, black]: Slice) -> u64 {
        self.ways(2, white.kings).saturating_mul(self.ways(3, black.kings)).saturating_mul(2)
    }

    #[inline(always)]
    fn ways(&self, kind: usize, count: u32) -> u64 {
        self.choose[self.squares[kind].len()][count as usize]
    }

    pub fn size(&self, slice: Slice) -> u64 {
        (0..4).fold(2, |size: u64, kind| size.saturating_mul(self.ways(kind, counts(slice)[kind])))
    }

    #[inline(always)]
    pub fn index<W: Word>(&self, slice: Slice, position: &Position<W>) -> usize {
        let (groups, mut index) = (groups(position), 0);
        for (kind, group) in groups.into_iter().enumerate() {
            index *= self.ways(kind, counts(slice)[kind]);
            for (order, square) in group.squares().enumerate() {
                index += self.choose[usize::from(self.places[kind][usize::from(square)])][order + 1];
            }
        }
        2 * index as usize + position.turn as usize
    }

    pub fn placements<W: Word>(&self, slice: Slice) -> Placements<W> {
        Placements(std::array::from_fn(|kind| subsets(&self.squares[kind], counts(slice)[kind])))
    }
}

/// The sets of `count` of `squares`, in the order of their ranks.
fn subsets<W: Word>(squares: &[Square], count: u32) -> Vec<W> {
    let Some(fewer) = count.checked_sub(1) else { return vec![W::EMPTY] };
    (0..squares.len())
        .flat_map(|top| subsets::<W>(&squares[..top], fewer).into_iter().map(move |rest| rest | W::bit(squares[top])))
        .collect()
}

/// Turns the numbers of one slice back into positions.
pub struct Placements<W>([Vec<W>; 4]);

impl<W: Word> Placements<W> {
    pub fn men(&self, side: Side) -> &[W] {
        &self.0[side as usize]
    }

    /// The numbers of the positions with these two placements of men, unless the men overlap.
    pub fn block(&self, white_men: usize, black_men: usize) -> Option<Range<usize>> {
        let size = 2 * self.0[2].len() * self.0[3].len();
        let first = (white_men * self.0[1].len() + black_men) * size;
        (self.0[0][white_men] & self.0[1][black_men]).is_empty().then_some(first..first + size)
    }

    /// The place in each list of the position numbered `index`.
    #[inline(always)]
    fn places(&self, index: usize) -> [usize; 4] {
        let (mut places, mut rest) = ([0; 4], index / 2);
        for kind in (1..4).rev() {
            (places[kind], rest) = (rest % self.0[kind].len(), rest / self.0[kind].len());
        }
        places[0] = rest;
        places
    }

    #[inline(always)]
    fn at(&self, places: [usize; 4], turn: Side) -> (Position<W>, bool) {
        let [white_men, black_men, white_kings, black_kings] = [0, 1, 2, 3].map(|kind| self.0[kind][places[kind]]);
        let (men, kings) = (white_men | black_men, white_kings | black_kings);
        let overlap = (white_men & black_men) | (white_kings & black_kings) | (men & kings);
        (Position::new(white_men | white_kings, black_men | black_kings, kings, turn), overlap.is_empty())
    }

    /// `index` must stand for a position.
    #[inline(always)]
    pub fn position(&self, index: usize) -> Position<W> {
        self.at(self.places(index), Side::BOTH[index % 2]).0
    }

    /// The positions of `numbers` that have White to move, each with its number. Black is to move in the next.
    #[inline(always)]
    pub fn within(&self, numbers: Range<usize>) -> Within<'_, W> {
        let places = if numbers.is_empty() { [0; 4] } else { self.places(numbers.start) };
        Within { placements: self, numbers, places }
    }
}

pub struct Within<'a, W> {
    placements: &'a Placements<W>,
    numbers: Range<usize>,
    /// Counted up like the wheels of an odometer, which spares three divisions for each position.
    places: [usize; 4],
}

impl<W: Word> Iterator for Within<'_, W> {
    type Item = (usize, Position<W>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while !self.numbers.is_empty() {
            let (index, (position, exists)) = (self.numbers.start, self.placements.at(self.places, Side::White));
            self.numbers.start += 2;
            for kind in (0..4).rev() {
                self.places[kind] += 1;
                if self.places[kind] < self.placements.0[kind].len() {
                    break;
                }
                self.places[kind] = 0;
            }
            if exists {
                return Some((index, position));
            }
        }
        None
    }
}
