//! Tests a condition once, then enters code that was compiled for the answer.

use super::Engine;
use crate::game::board::Word;
use crate::support::cpu::{Cpu, run_portable};

/// What the code being run may take for granted. Within [`Engine::fast`] it is a constant, so
/// the compiler drops every branch that it rules out.
#[derive(Clone, Copy, Debug)]
pub struct Mode {
    pub cpu: Cpu,
    /// The grid is diagonal, captures run four ways, and no rule in `side_rules` is on.
    pub plain: bool,
    /// The side to move has no king.
    pub(super) men_only: bool,
    /// The rules are plain, and the compiler can see whose turn it is.
    pub(super) turn_known: bool,
}

impl Mode {
    /// Right for any rules on any processor.
    pub const GENERAL: Self = Self { cpu: Cpu::PORTABLE, plain: false, men_only: false, turn_known: false };
}

impl<W: Word> Engine<W> {
    /// Calls `work`, which must be `#[inline(always)]`, in the fastest mode that applies.
    #[inline(always)]
    pub fn fast<R>(&self, work: impl FnOnce(Mode) -> R) -> R {
        // Wider words gain too little from a third copy to be worth compiling it.
        if const { W::BITS == 64 } && self.is_plain && self.cpu.is_modern() {
            return self.cpu.run(
                #[inline(always)]
                move |cpu| work(Mode { cpu, plain: true, ..Mode::GENERAL }),
            );
        }
        self.native(
            #[inline(always)]
            move |cpu| work(Mode { cpu, ..Mode::GENERAL }),
        )
    }

    /// As [`Self::fast`], for code that has nothing to gain from plain rules.
    #[inline(always)]
    pub(super) fn native<R>(&self, work: impl FnOnce(Cpu) -> R) -> R {
        if const { W::BITS > 128 } { run_portable(work) } else { self.cpu.run(work) }
    }

    /// Calls `work` in place, but for the widest word, where each copy would take long to compile.
    #[inline(always)]
    pub(super) fn in_place<R>(&self, mode: Mode, work: impl FnOnce(Mode) -> R) -> R {
        if const { W::BITS > 128 } { run_portable(|_| work(Mode::GENERAL)) } else { work(mode) }
    }
}
