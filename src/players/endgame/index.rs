//! Numbers the positions of one material. Each of the four kinds of piece is ranked on its own, so
//! the numbers at which two would share a square stand for no position.

use std::fmt;
use std::hash::Hasher;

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
        Self { squares, places, choose }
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
    #[inline(always)]
    pub fn position(&self, index: usize) -> Option<Position<W>> {
        let (mut groups, mut rest, mut occupied) = ([W::EMPTY; 4], index / 2, W::EMPTY);
        for (group, sets) in groups.iter_mut().zip(&self.0).rev() {
            (*group, rest) = (sets[rest % sets.len()], rest / sets.len());
            if (*group & occupied).any() {
                return None;
            }
            occupied |= *group;
        }
        let [white_men, black_men, white_kings, black_kings] = groups;
        Some(Position::new(
            white_men | white_kings,
            black_men | black_kings,
            white_kings | black_kings,
            Side::BOTH[index % 2],
        ))
    }
}
