//! Four 64-bit words in one AVX2 register.
//!
//! SAFETY, for every block here: each needs only AVX2, and a `Lanes` can be made only from a `Modern`,
//! which proves that the processor has it. Every pattern of bits is valid both as words and as a register.

#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm256_and_si256, _mm256_andnot_si256, _mm256_castsi256_pd, _mm256_cmpeq_epi64, _mm256_movemask_pd,
    _mm256_or_si256, _mm256_permute4x64_epi64, _mm256_shuffle_epi32, _mm256_sllv_epi64, _mm256_srlv_epi64,
};
use std::mem::transmute;
use std::ops::{BitAnd, BitOr};

use super::cpu::Modern;

#[derive(Clone, Copy, Debug)]
pub struct Lanes(__m256i);

#[inline(always)]
fn register(words: [u64; 4]) -> __m256i {
    unsafe { transmute(words) }
}

impl Lanes {
    #[inline(always)]
    pub fn new(_: Modern, words: [u64; 4]) -> Self {
        Self(register(words))
    }

    #[inline(always)]
    pub fn words(self) -> [u64; 4] {
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    pub fn and_not(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    /// Each word shifted left by its count. A count of 64 or more leaves nothing.
    #[inline(always)]
    pub fn shifted_left(self, counts: [u64; 4]) -> Self {
        Self(unsafe { _mm256_sllv_epi64(self.0, register(counts)) })
    }

    #[inline(always)]
    pub fn shifted_right(self, counts: [u64; 4]) -> Self {
        Self(unsafe { _mm256_srlv_epi64(self.0, register(counts)) })
    }

    /// In the order 1, 0, 3, 2.
    #[inline(always)]
    pub fn neighbours_swapped(self) -> Self {
        Self(unsafe { _mm256_shuffle_epi32::<0b01_00_11_10>(self.0) })
    }

    /// In the order 2, 3, 0, 1.
    #[inline(always)]
    pub fn halves_swapped(self) -> Self {
        Self(unsafe { _mm256_permute4x64_epi64::<0b01_00_11_10>(self.0) })
    }

    /// A bit for each word, set if that word is not 0.
    #[inline(always)]
    pub fn non_zero(self) -> u32 {
        let zeros = unsafe { _mm256_cmpeq_epi64(self.0, register([0; 4])) };
        0b1111 ^ unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(zeros)) } as u32
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }
}
