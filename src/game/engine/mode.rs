//! Tests a condition once, then enters code that was compiled for the answer.

use super::Engine;
use super::ways::{Array, Pairs, Ways};
use crate::game::board::Word;
use crate::support::cpu::{Cpu, Modern, call_portable};
#[cfg(target_arch = "x86_64")]
use crate::support::lanes::Lanes;

/// What the code being run may take for granted. Each mode is a type of its own, so the branches
/// that it rules out are never compiled for it.
pub trait Mode: Copy {
    /// Every piece keeps to the grid's own lines, and the only side rules are missed captures and the pool.
    const USUAL: bool = false;
    /// The rules are usual, and have no side rule at all.
    const PLAIN: bool = false;
    /// Most processors of this kind have a faster mode.
    const IS_FALLBACK: bool = false;
    type Ways<W: Word>: Ways<W>;

    fn ways<W: Word>(self, sets: [W; 4]) -> Self::Ways<W>;

    #[inline(always)]
    fn cpu(self) -> Cpu {
        Cpu::PORTABLE
    }

    /// Calls `work`, which must be `#[inline(always)]`, in a function of its own with this mode's instructions.
    #[inline(always)]
    fn call<A, B, C, R>(self, a: A, b: B, c: C, work: impl FnOnce(A, B, C) -> R) -> R {
        call_portable(a, b, c, work)
    }

    /// As [`Self::call`], for work that captures what it needs.
    #[inline(always)]
    fn apart<R>(self, work: impl FnOnce() -> R) -> R {
        self.call(
            (),
            (),
            (),
            #[inline(always)]
            |(), (), ()| work(),
        )
    }

    #[inline(always)]
    fn every_way<W: Word>(self, set: W) -> Self::Ways<W> {
        self.ways([set; 4])
    }
}

/// Right for any rules on any processor.
#[derive(Clone, Copy, Debug)]
pub struct General;

impl Mode for General {
    const IS_FALLBACK: bool = cfg!(target_arch = "x86_64");
    type Ways<W: Word> = Array<W>;

    #[inline(always)]
    fn ways<W: Word>(self, sets: [W; 4]) -> Array<W> {
        Array(sets)
    }
}

/// For usual rules and words of 64 bits, with only the instructions that every processor of its kind has.
#[derive(Clone, Copy, Debug)]
pub struct Paired<const PLAIN: bool>;

impl<const PLAIN: bool> Mode for Paired<PLAIN> {
    const USUAL: bool = true;
    const PLAIN: bool = PLAIN;
    type Ways<W: Word> = Pairs;

    #[inline(always)]
    fn ways<W: Word>(self, sets: [W; 4]) -> Pairs {
        Pairs::new(super::each_way!(|way| sets[way].cast()))
    }
}

/// For words that are too wide for a vector's lanes.
impl Mode for Modern {
    type Ways<W: Word> = Array<W>;

    #[inline(always)]
    fn cpu(self) -> Cpu {
        self.into()
    }

    #[inline(always)]
    fn ways<W: Word>(self, sets: [W; 4]) -> Array<W> {
        Array(sets)
    }

    #[inline(always)]
    fn call<A, B, C, R>(self, a: A, b: B, c: C, work: impl FnOnce(A, B, C) -> R) -> R {
        Modern::call(self, a, b, c, work)
    }
}

/// For words of 64 bits, with the four directions in one register.
#[derive(Clone, Copy, Debug)]
pub struct Vectored<const USUAL: bool, const PLAIN: bool>(pub Modern);

impl<const USUAL: bool, const PLAIN: bool> Mode for Vectored<USUAL, PLAIN> {
    const USUAL: bool = USUAL;
    const PLAIN: bool = PLAIN;
    #[cfg(target_arch = "x86_64")]
    type Ways<W: Word> = Lanes;
    #[cfg(not(target_arch = "x86_64"))]
    type Ways<W: Word> = Array<W>;

    #[inline(always)]
    fn cpu(self) -> Cpu {
        self.0.into()
    }

    #[inline(always)]
    fn ways<W: Word>(self, sets: [W; 4]) -> Self::Ways<W> {
        #[cfg(target_arch = "x86_64")]
        return Lanes::new(self.0, super::each_way!(|way| sets[way].cast()));
        #[cfg(not(target_arch = "x86_64"))]
        Array(sets)
    }

    #[inline(always)]
    fn call<A, B, C, R>(self, a: A, b: B, c: C, work: impl FnOnce(A, B, C) -> R) -> R {
        self.0.call(a, b, c, work)
    }
}

/// Evaluates `$body` in the fastest mode that applies to an `Engine<$W>`. The body takes what it names
/// by value, and gains from the processor only in what it calls that is `#[inline(always)]`.
macro_rules! fast {
    ($engine:expr, $W:ty, |$mode:ident| $body:expr) => {{
        use $crate::game::engine::{Engine, General, Paired, Vectored};
        let engine: &Engine<$W> = $engine;
        // Each copy costs compile time, so wider words get fewer.
        if const { Engine::<$W>::FITS_A_LANE }
            && let Some(cpu) = engine.modern_cpu()
        {
            if engine.is_plain() {
                fast!(@in Vectored::<true, true>(cpu), $mode, $body)
            } else if engine.is_usual() {
                fast!(@in Vectored::<true, false>(cpu), $mode, $body)
            } else {
                fast!(@in Vectored::<false, false>(cpu), $mode, $body)
            }
        } else if const { Engine::<$W>::FITS_TWO_WORDS }
            && let Some(cpu) = engine.modern_cpu()
        {
            fast!(@in cpu, $mode, $body)
        } else if const { Engine::<$W>::HAS_A_PLAIN_COPY } && engine.is_plain() {
            fast!(@in Paired::<true>, $mode, $body)
        } else if const { Engine::<$W>::HAS_A_USUAL_COPY } && engine.is_usual() {
            fast!(@in Paired::<false>, $mode, $body)
        } else {
            fast!(@in General, $mode, $body)
        }
    }};
    (@in $value:expr, $mode:ident, $body:expr) => {{
        let $mode = $value;
        $crate::game::engine::Mode::apart(
            $mode,
            #[inline(always)]
            move || $body,
        )
    }};
}
pub(crate) use fast;

impl<W: Word> Engine<W> {
    pub const FITS_A_LANE: bool = cfg!(target_arch = "x86_64") && W::BITS == 64;
    pub const FITS_TWO_WORDS: bool = cfg!(target_arch = "x86_64") && W::BITS == 128;
    /// These two are about the portable modes. Few x86 processors need them, so there the second is left out.
    pub const HAS_A_PLAIN_COPY: bool = W::BITS == 64;
    pub const HAS_A_USUAL_COPY: bool = !cfg!(target_arch = "x86_64") && W::BITS == 64;

    #[inline(always)]
    pub fn modern_cpu(&self) -> Option<Modern> {
        self.cpu.modern()
    }

    #[inline(always)]
    pub fn is_usual(&self) -> bool {
        self.is_usual
    }

    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Calls `work` with this processor's instructions, for code that has nothing to gain from a mode.
    #[inline(always)]
    pub fn native<R>(&self, work: impl FnOnce() -> R) -> R {
        if const { W::BITS <= 128 }
            && let Some(modern) = self.cpu.modern()
        {
            modern.apart(work)
        } else {
            General.apart(work)
        }
    }

    /// Calls `work` in place, but for the widest word and old processors, which are not worth the compile time of each copy.
    #[inline(always)]
    pub(super) fn in_place<M: Mode, R>(&self, mode: M, work: impl FnOnce() -> R) -> R {
        if const { W::BITS > 128 || M::IS_FALLBACK } { mode.apart(work) } else { work() }
    }
}
