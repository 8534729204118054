//! A set of squares for each of four directions, worked on all at once: in an array, or in one or two vector registers.

use std::ops::{BitAnd, BitOr};

use wide::u64x2;

use super::{each_way, union};
use crate::game::board::{Geometry, Word};
#[cfg(target_arch = "x86_64")]
use crate::support::lanes::Lanes;

/// How far the bits move for some steps in each of four directions.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Shifts {
    /// Towards higher squares. A direction that leads the other way has a shift that leaves nothing.
    up: [u64; 4],
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    down: [u64; 4],
}

impl Shifts {
    /// For `steps` steps in the directions from `first` on.
    pub fn new(geometry: &Geometry, first: usize, steps: i32) -> Self {
        let towards =
            |sign: i32| each_way!(|way| u64::try_from(sign * steps * geometry.stride(first + way)).unwrap_or(64));
        Self { up: towards(1), down: towards(-1) }
    }

    /// The size of the shift in `way`, and in the opposite one.
    #[inline(always)]
    pub fn size(&self, way: usize) -> u32 {
        self.up[way & 2] as u32
    }
}

pub trait Ways<W: Word>: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// Whether one instruction shifts several sets, each by its own distance.
    const IS_VECTOR: bool;

    fn sets(self) -> [W; 4];
    fn without(self, other: Self) -> Self;
    /// Each set moved in its direction. The caller masks out squares that would leave the board.
    fn shifted(self, shifts: &Shifts) -> Self;
    fn shifted_back(self, shifts: &Shifts) -> Self;
    /// Each direction with the set of the opposite one.
    fn reversed(self) -> Self;
    /// Each direction with the set of one that crosses it.
    fn turned(self) -> Self;
    /// A bit for each direction whose set is not empty.
    fn in_use(self) -> u32;

    #[inline(always)]
    fn any(self) -> bool {
        self.in_use() != 0
    }

    /// Each direction with the union of all four sets.
    #[inline(always)]
    fn merged(self) -> Self {
        let axes = self | self.reversed();
        axes | axes.turned()
    }

    #[inline(always)]
    fn union(self) -> W {
        self.merged().sets()[0]
    }

    #[inline(always)]
    fn count(self) -> u32 {
        let [a, b, c, d] = self.sets();
        a.count() + b.count() + c.count() + d.count()
    }

    /// Not empty if some square is in more than one of the sets.
    #[inline(always)]
    fn shared(self) -> Self {
        let axes = self | self.reversed();
        (self & self.reversed()) | (axes & axes.turned())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Array<W>(pub [W; 4]);

impl<W: Word> BitAnd for Array<W> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(each_way!(|way| self.0[way] & other.0[way]))
    }
}

impl<W: Word> BitOr for Array<W> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(each_way!(|way| self.0[way] | other.0[way]))
    }
}

impl<W: Word> Ways<W> for Array<W> {
    const IS_VECTOR: bool = false;

    #[inline(always)]
    fn sets(self) -> [W; 4] {
        self.0
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(each_way!(|way| self.0[way] & !other.0[way]))
    }

    #[inline(always)]
    fn shifted(self, shifts: &Shifts) -> Self {
        let ([a, b, c, d], first, second) = (self.0, shifts.size(0), shifts.size(2));
        Self([a.raised(first), b.lowered(first), c.raised(second), d.lowered(second)])
    }

    #[inline(always)]
    fn shifted_back(self, shifts: &Shifts) -> Self {
        self.reversed().shifted(shifts).reversed()
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self(each_way!(|way| self.0[way ^ 1]))
    }

    #[inline(always)]
    fn turned(self) -> Self {
        Self(each_way!(|way| self.0[way ^ 2]))
    }

    #[inline(always)]
    fn in_use(self) -> u32 {
        let [a, b, c, d] = each_way!(|way| u32::from(self.0[way].any()) << way);
        a | b | c | d
    }

    #[inline(always)]
    fn any(self) -> bool {
        union(self.0).any()
    }

    #[inline(always)]
    fn merged(self) -> Self {
        Self([union(self.0); 4])
    }
}

/// For words of 64 bits, in the two-word registers that every processor has: NEON, SIMD128 or SSE2.
#[derive(Clone, Copy, Debug)]
pub struct Pairs {
    /// The two directions that lead to higher squares, and their opposites.
    up: u64x2,
    down: u64x2,
}

impl Pairs {
    #[inline(always)]
    pub fn new([a, b, c, d]: [u64; 4]) -> Self {
        Self { up: u64x2::from_array([a, c]), down: u64x2::from_array([b, d]) }
    }
}

impl BitAnd for Pairs {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self { up: self.up & other.up, down: self.down & other.down }
    }
}

impl BitOr for Pairs {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { up: self.up | other.up, down: self.down | other.down }
    }
}

/// The first word of `left`, and the second of `right`.
#[inline(always)]
fn blended(left: u64x2, right: u64x2) -> u64x2 {
    u64x2::from_array([left.to_array()[0], right.to_array()[1]])
}

impl<W: Word> Ways<W> for Pairs {
    const IS_VECTOR: bool = cfg!(target_arch = "aarch64");

    #[inline(always)]
    fn sets(self) -> [W; 4] {
        debug_assert_eq!(W::BITS, 64);
        let ([a, c], [b, d]) = (self.up.to_array(), self.down.to_array());
        [a.cast(), b.cast(), c.cast(), d.cast()]
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self { up: self.up & !other.up, down: self.down & !other.down }
    }

    /// A shift of 64 or more wraps round. That is harmless, since so many steps lead off the board.
    #[inline(always)]
    fn shifted(self, shifts: &Shifts) -> Self {
        let (Self { up, down }, first, second) = (self, shifts.size(0), shifts.size(2));
        if <Self as Ways<W>>::IS_VECTOR {
            let sizes = u64x2::from_array([shifts.up[0], shifts.up[2]]);
            return Self { up: up << sizes, down: down >> sizes };
        }
        Self { up: blended(up << first, up << second), down: blended(down >> first, down >> second) }
    }

    #[inline(always)]
    fn shifted_back(self, shifts: &Shifts) -> Self {
        let reversed = <Self as Ways<W>>::reversed;
        reversed(Ways::<W>::shifted(reversed(self), shifts))
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self { up: self.down, down: self.up }
    }

    #[inline(always)]
    fn turned(self) -> Self {
        let [a, b, c, d]: [u64; 4] = self.sets();
        Self::new([c, d, a, b])
    }

    #[inline(always)]
    fn in_use(self) -> u32 {
        Array::<W>(self.sets()).in_use()
    }

    #[inline(always)]
    fn any(self) -> bool {
        let [first, second] = (self.up | self.down).to_array();
        first | second != 0
    }
}

/// For words of 64 bits.
#[cfg(target_arch = "x86_64")]
impl<W: Word> Ways<W> for Lanes {
    const IS_VECTOR: bool = true;

    #[inline(always)]
    fn sets(self) -> [W; 4] {
        debug_assert_eq!(W::BITS, 64);
        each_way!(|way| self.words()[way].cast())
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self.and_not(other)
    }

    #[inline(always)]
    fn shifted(self, shifts: &Shifts) -> Self {
        self.shifted_left(shifts.up) | self.shifted_right(shifts.down)
    }

    #[inline(always)]
    fn shifted_back(self, shifts: &Shifts) -> Self {
        self.shifted_left(shifts.down) | self.shifted_right(shifts.up)
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        self.neighbours_swapped()
    }

    #[inline(always)]
    fn turned(self) -> Self {
        self.halves_swapped()
    }

    #[inline(always)]
    fn in_use(self) -> u32 {
        self.non_zero()
    }
}
