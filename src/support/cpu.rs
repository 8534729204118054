//! Runs hot code with the bit instructions of newer processors, where they exist. A portable
//! binary would otherwise count bits in software. Two hints speed up large tables.

#![allow(unsafe_code)]

/// Knowledge of whether this processor has POPCNT, LZCNT, BMI1, BMI2 and AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// True only if `detect` has found them.
    modern: bool,
}

impl Cpu {
    pub const PORTABLE: Self = Self { modern: false };

    /// Setting `DRAUGHTSLAB_PORTABLE` turns the instructions off, to test or measure without them.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if std::env::var_os("DRAUGHTSLAB_PORTABLE").is_none() {
            use std::arch::is_x86_feature_detected as has;
            return Self { modern: has!("popcnt") && has!("lzcnt") && has!("bmi1") && has!("bmi2") && has!("avx2") };
        }
        Self::PORTABLE
    }

    #[inline(always)]
    pub fn modern(self) -> Option<Modern> {
        self.modern.then_some(Modern(()))
    }

    /// The place of set bit number `n`, from 0, in a word that has that many.
    #[inline(always)]
    pub fn nth_bit(self, word: u64, n: u32) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if self.modern {
            // SAFETY: `modern` is true only if BMI2 was detected.
            return unsafe { std::arch::x86_64::_pdep_u64(1u64.wrapping_shl(n), word) }.trailing_zeros();
        }
        // `n` is nearly always small, and a fixed number of steps costs less than a loop whose end is not foreseen.
        const FIXED_STEPS: u32 = 6;
        let pass = |rest: u64, passed: u32| rest & rest.wrapping_sub(u64::from(passed < n));
        (FIXED_STEPS..n).fold((0..FIXED_STEPS).fold(word, pass), pass).trailing_zeros()
    }
}

/// Proof that the processor has those instructions.
#[derive(Clone, Copy, Debug)]
pub struct Modern(());

impl Modern {
    /// Calls `work`, which must be `#[inline(always)]`, with those instructions. Its arguments are passed in registers,
    /// unlike what a closure captures.
    #[inline(always)]
    pub fn call<A, B, C, R>(self, a: A, b: B, c: C, work: impl FnOnce(A, B, C) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: there is a `Modern` only if every feature that the function enables was detected.
        return unsafe { call_modern(a, b, c, work) };
        #[cfg(not(target_arch = "x86_64"))]
        call_portable(a, b, c, work)
    }
}

impl From<Modern> for Cpu {
    #[inline(always)]
    fn from(_: Modern) -> Self {
        Self { modern: true }
    }
}

/// Starts to bring `place` into the cache, without waiting for it.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<T>(place: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(place).cast());
    }
}

/// Asks for large pages under `table`, so that random look-ups cause fewer TLB misses.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn prefer_large_pages(table: &mut [u64]) {
    #[cfg(target_os = "linux")]
    {
        use rustix::mm::{Advice, madvise};
        const PAGE_BYTES: usize = 1 << 21;
        let skipped = table.as_ptr().align_offset(PAGE_BYTES);
        let aligned = table.get_mut(skipped..).unwrap_or_default();
        let bytes = size_of_val(aligned) / PAGE_BYTES * PAGE_BYTES;
        if bytes > 0 {
            // SAFETY: the bytes lie within `table`, and this advice never changes what they hold.
            // A refusal costs only speed.
            let _ = unsafe { madvise(aligned.as_mut_ptr().cast(), bytes, Advice::LinuxHugepage) };
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
#[inline(never)]
fn call_modern<A, B, C, R>(a: A, b: B, c: C, work: impl FnOnce(A, B, C) -> R) -> R {
    work(a, b, c)
}

/// As [`Modern::call`], with no instruction that an old processor lacks.
#[inline(never)]
pub fn call_portable<A, B, C, R>(a: A, b: B, c: C, work: impl FnOnce(A, B, C) -> R) -> R {
    work(a, b, c)
}
