//! Sets of squares, held in the narrowest integer that fits the board.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::support::cpu::Cpu;

/// A square's bit in a [`Word`]. Its number in notation comes from the geometry.
pub type Square = u8;

/// The word that fits every board. Code that need not be fast uses it alone.
pub type Wide = bnum::BUint<4>;

/// A set of squares.
pub trait Word:
    Copy
    + Debug
    + Default
    + Ord
    + Hash
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    const EMPTY: Self;
    const BITS: u32;

    fn bit(square: Square) -> Self;
    /// Shifts towards higher squares by less than 64.
    fn raised(self, by: u32) -> Self;
    /// Shifts towards lower squares by less than 64.
    fn lowered(self, by: u32) -> Self;
    /// The 64 squares from `square` up.
    fn upward_of(self, square: Square) -> u64;
    fn count(self) -> u32;
    /// The lowest member of a set that has one.
    fn lowest(self) -> Square;
    /// The highest member of a set that has one.
    fn highest(self) -> Square;
    fn without_lowest(self) -> Self;
    /// Every square up to the lowest member; every square at all if there is none.
    fn up_to_lowest(self) -> Self;
    /// Every square down to the highest member; every square at all if there is none.
    fn down_to_highest(self) -> Self;
    fn from_wide(wide: Wide) -> Self;
    fn to_wide(self) -> Wide;
    /// Mixes this set into a hash.
    fn hashed(self, hash: u64) -> u64;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn has(self, square: Square) -> bool {
        (self & Self::bit(square)).any()
    }

    /// The members, lowest first.
    #[inline(always)]
    fn squares(self) -> Squares<Self> {
        Squares(self)
    }

    fn of(squares: impl IntoIterator<Item = Square>) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::bit(square))
    }

    /// Member number `n`, from 0, of a set that has that many.
    #[inline(always)]
    fn nth(self, mut n: u32, cpu: Cpu) -> Square {
        let limbs = *self.to_wide().digits();
        let (mut limb, mut base) = (limbs[0], 0);
        for &next in &limbs[1..Self::BITS as usize / 64] {
            let count = limb.count_ones();
            (limb, base, n) = if n >= count { (next, base + 64, n - count) } else { (limb, base, n) };
        }
        (base + cpu.nth_bit(limb, n)) as Square
    }

    #[inline(always)]
    fn cast<V: Word>(self) -> V {
        V::from_wide(self.to_wide())
    }
}

pub struct Squares<W>(W);

impl<W: Word> Iterator for Squares<W> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.lowest();
        self.0 = self.0.without_lowest();
        Some(square)
    }
}

#[inline(always)]
fn mixed(hash: u64, limb: u64) -> u64 {
    let product = u128::from(hash ^ limb) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

macro_rules! impl_word {
    (#[$inline:meta] $word:ty, $limbs:literal, $zero:expr, $one:expr, $from_limbs:expr, $to_limbs:expr) => {
        impl Word for $word {
            const EMPTY: Self = $zero;
            const BITS: u32 = 64 * $limbs;

            #[$inline]
            fn bit(square: Square) -> Self {
                $one.wrapping_shl(square.into())
            }
            #[$inline]
            fn raised(self, by: u32) -> Self {
                self << (by & 63)
            }
            #[$inline]
            fn lowered(self, by: u32) -> Self {
                self >> (by & 63)
            }
            #[$inline]
            fn upward_of(self, square: Square) -> u64 {
                $to_limbs(self.wrapping_shr(square.into()))[0]
            }
            #[$inline]
            fn count(self) -> u32 {
                self.count_ones()
            }
            #[$inline]
            fn lowest(self) -> Square {
                self.trailing_zeros() as Square
            }
            #[$inline]
            fn highest(self) -> Square {
                (self.leading_zeros() ^ (64 * $limbs - 1)) as Square
            }
            #[$inline]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub($one)
            }
            #[$inline]
            fn up_to_lowest(self) -> Self {
                self ^ self.wrapping_sub($one)
            }
            #[$inline]
            fn down_to_highest(self) -> Self {
                !(!$zero >> 1u32).wrapping_shr((self | $one).leading_zeros())
            }
            #[$inline]
            fn from_wide(wide: Wide) -> Self {
                $from_limbs(*wide.digits())
            }
            #[$inline]
            fn to_wide(self) -> Wide {
                Wide::from_digits($to_limbs(self))
            }
            #[$inline]
            fn hashed(self, hash: u64) -> u64 {
                $to_limbs(self)[..$limbs].iter().fold(hash, |hash, &limb| mixed(hash, limb))
            }
        }
    };
}

impl_word! { #[inline(always)] u64, 1, 0u64, 1u64, |limbs: [u64; 4]| limbs[0], |word: u64| [word, 0, 0, 0] }
impl_word! {
    #[inline(always)] u128, 2, 0u128, 1u128,
    |limbs: [u64; 4]| u128::from(limbs[0]) | u128::from(limbs[1]) << 64,
    |word: u128| [word as u64, (word >> 64) as u64, 0, 0]
}
// Forcing these inline too would cost more in compile time than it gains.
impl_word! { #[inline] Wide, 4, Wide::ZERO, Wide::ONE, Wide::from_digits, |word: Wide| *word.digits() }

/// Evaluates `$body` with `$W` as the narrowest word that fits `$geometry`.
macro_rules! with_word {
    ($geometry:expr, $W:ident => $body:expr) => {
        match $geometry.bits() {
            ..=64 => {
                type $W = u64;
                $body
            }
            65..=128 => {
                type $W = u128;
                $body
            }
            _ => {
                type $W = $crate::game::board::Wide;
                $body
            }
        }
    };
}
pub(crate) use with_word;
