//! A move, and the stack that holds the moves of every ply of a search.

use crate::game::board::{Square, Word};
use crate::support::error::{Error, Result};

/// One ply. Captures that differ only in their path are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move<W> {
    /// The enemy pieces that leave the board, a huffed one included.
    pub taken: W,
    /// The mover's pieces, where they stood, that this move leaves open to a huff.
    pub marks: W,
    /// For a huff of the last piece, `from` and `to` are both the huffed square.
    pub from: Square,
    pub to: Square,
    /// The man was crowned during the chain and ended it away from the far row.
    pub crowned_on_the_way: bool,
    pub huffed: Option<Square>,
    /// Where an enemy man comes back from the pool.
    pub returned: Option<Square>,
}

impl<W: Word> Move<W> {
    #[inline(always)]
    pub fn new(from: Square, to: Square, taken: W) -> Self {
        Self { taken, marks: W::EMPTY, from, to, crowned_on_the_way: false, huffed: None, returned: None }
    }

    /// The pieces jumped over.
    #[inline(always)]
    pub fn victims(&self) -> W {
        self.huffed.map_or(self.taken, |square| self.taken & !W::bit(square))
    }

    pub fn cast<V: Word>(&self) -> Move<V> {
        let Self { from, to, crowned_on_the_way, huffed, returned, .. } = *self;
        Move { taken: self.taken.cast(), marks: self.marks.cast(), from, to, crowned_on_the_way, huffed, returned }
    }

    pub fn is_huff_alone(&self) -> bool {
        self.from == self.to && self.victims().is_empty()
    }
}

/// Generators append to this list, so one allocation serves a whole search.
#[derive(Debug, Default)]
pub struct MoveList<W> {
    moves: Vec<Move<W>>,
    overflowed: bool,
}

impl<W> MoveList<W> {
    /// Whether a position had too many captures to list. Every list made since is void.
    #[inline(always)]
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    pub(super) fn overflow(&mut self) {
        self.overflowed = true;
    }

    /// Refuses, once the list has overflowed.
    #[inline(always)]
    pub fn check(&self) -> Result<()> {
        if self.overflowed { Err(too_many_captures()) } else { Ok(()) }
    }
}

#[cold]
fn too_many_captures() -> Error {
    Error::unplayable("a position has too many different captures to list them all").help(
        "use a smaller board, or rules that give flying kings fewer choices, such as kings.landing = \"adjacent\"",
    )
}

impl<W> std::ops::Deref for MoveList<W> {
    type Target = Vec<Move<W>>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.moves
    }
}

impl<W> std::ops::DerefMut for MoveList<W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.moves
    }
}
