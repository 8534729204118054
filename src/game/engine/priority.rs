//! Capture priority as one comparable key.

use crate::game::board::Word;
use crate::game::rules::{Preference, Switches};

/// Of two captures, the one with the greater rank is legal. The middle field is the order in
/// which kings are taken; the others hold the filters before and after that one.
pub type Rank<W> = (u64, W, u64);

/// Every filter but `earliest-king` is linear in these three, so a list of filters is too.
#[derive(Clone, Copy, Debug, Default)]
struct Weights {
    piece_taken: u64,
    king_taken: u64,
    by_king: u64,
}

impl Weights {
    /// Adds a filter, whose values fit in `bits`, that breaks the ties left by those so far.
    fn then(&mut self, bits: u32, piece_taken: u64, king_taken: u64, by_king: u64) {
        self.piece_taken = (self.piece_taken << bits) + piece_taken;
        self.king_taken = (self.king_taken << bits) + king_taken;
        self.by_king = (self.by_king << bits) + by_king;
    }

    #[inline(always)]
    fn score(&self, pieces: u32, kings: u32, by_king: bool) -> u64 {
        self.piece_taken * u64::from(pieces) + self.king_taken * u64::from(kings) + self.by_king * u64::from(by_king)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Priority {
    before_order: Weights,
    after_order: Weights,
    /// Whether `earliest-king` is among the filters.
    pub by_order: bool,
    /// Whether any filter looks at kings.
    pub by_kings: bool,
}

impl Priority {
    pub fn new(switches: &Switches) -> Self {
        let mut priority = Self { by_kings: !switches.capture.prefer.is_empty(), ..Self::default() };
        if switches.capture.maximum {
            priority.before_order.then(8, 1, 0, 0);
        }
        for preference in &switches.capture.prefer {
            let weights = if priority.by_order { &mut priority.after_order } else { &mut priority.before_order };
            match preference {
                Preference::WithKing => weights.then(1, 0, 0, 1),
                Preference::MostKings => weights.then(8, 0, 1, 0),
                // A man is 256 and a king 511: just under two men, and no chain is long enough for the shortfall to reach a man.
                Preference::MostValue => weights.then(17, 256, 255, 0),
                Preference::EarliestKing => priority.by_order = true,
            }
        }
        priority
    }

    /// Whether the longer of two captures ranks higher, if neither has a king in it.
    #[inline(always)]
    pub fn prefers_longer(&self) -> bool {
        self.before_order.piece_taken | self.after_order.piece_taken != 0
    }

    /// Whether every capture has the same rank.
    pub fn is_free_choice(&self) -> bool {
        !self.by_kings && !self.prefers_longer()
    }

    #[inline(always)]
    pub fn rank<W: Word>(&self, pieces: u32, kings_taken: W, king_order: W, by_king: bool) -> Rank<W> {
        if !self.by_kings {
            return (self.before_order.piece_taken * u64::from(pieces), W::EMPTY, 0);
        }
        let kings = kings_taken.count();
        let order = if self.by_order { king_order } else { W::EMPTY };
        (self.before_order.score(pieces, kings, by_king), order, self.after_order.score(pieces, kings, by_king))
    }
}
