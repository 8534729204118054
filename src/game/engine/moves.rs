//! A move, the stack that holds the moves of every ply of a search, and how a move is made.

use std::hint::select_unpredictable;

use derive_more::{Deref, DerefMut};

use super::{Engine, General, Mode, each_way, union};
use crate::game::board::{DIRECTIONS, KingRun, Position, Square, Word};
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
#[derive(Debug, Default, Deref, DerefMut)]
pub struct MoveList<W> {
    #[deref]
    #[deref_mut]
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

impl<W: Word> Engine<W> {
    /// Whether `mv` turns a man into a king.
    #[inline(always)]
    pub fn crowns(&self, position: &Position<W>, mv: &Move<W>) -> bool {
        (position.own & !position.kings).has(mv.from)
            && (mv.crowned_on_the_way || self.crowning_row(position.turn).has(mv.to))
    }

    /// Whether the quiet move `mv` runs along a row, under rules that let a man do that, and so take it back.
    #[inline(always)]
    pub fn is_sideways(&self, mv: &Move<W>) -> bool {
        self.men_step_sideways && self.rows[usize::from(mv.from)] == self.rows[usize::from(mv.to)]
    }

    /// Calls `visit` with every position from which a quiet move that crowns nothing, by one of `movers`,
    /// would lead to `position`, whether or not that move would have been legal there.
    #[inline(always)]
    pub fn each_predecessor(&self, position: &Position<W>, movers: W, mut visit: impl FnMut(Position<W>)) {
        for to in movers.squares() {
            let mut origins = union(each_way!(|way| self.origins(position, to, way)));
            if self.has_extra_steps {
                origins = (4..DIRECTIONS).fold(origins, |origins, way| origins | self.origins(position, to, way));
            }
            for moved in origins.squares().map(|from| W::bit(from) | W::bit(to)) {
                let kings = if position.kings.has(to) { position.kings ^ moved } else { position.kings };
                visit(Position {
                    own: position.enemy ^ moved,
                    enemy: position.own,
                    kings,
                    turn: !position.turn,
                    ..*position
                });
            }
        }
    }

    /// The squares from which the enemy piece on `to` could have come by a quiet move in `direction`.
    #[inline(always)]
    fn origins(&self, position: &Position<W>, to: Square, direction: usize) -> W {
        let (empty, is_king) = (self.board ^ position.occupied(), position.kings.has(to));
        let mobility = if is_king { &self.kings } else { &self.men[!position.turn as usize] };
        let passable = match is_king {
            true => empty & self.flying,
            false if self.rules.men.line_moves => position.enemy & !position.kings,
            false => W::EMPTY,
        };
        if mobility.steps[direction].has(to) { self.sight(to, direction ^ 1, !passable) & empty } else { W::EMPTY }
    }

    /// The position after the legal move `mv`.
    pub fn play(&self, position: &Position<W>, mv: &Move<W>) -> Position<W> {
        self.play_in(General, position, mv)
    }

    /// [`Self::play`], for code that is inside [`fast!`].
    #[inline(always)]
    pub fn play_in<M: Mode>(&self, _: M, position: &Position<W>, mv: &Move<W>) -> Position<W> {
        let (from, to) = (W::bit(mv.from), W::bit(mv.to));
        let lands_as_king = (position.kings & from).any() | mv.crowned_on_the_way;
        let king = select_unpredictable(lands_as_king, to, to & self.crowning_row(position.turn));
        let mut next = Position {
            own: position.enemy & !mv.taken,
            enemy: position.own ^ from ^ to,
            kings: (position.kings & !(from | mv.taken)) | king,
            marks: W::EMPTY,
            own_run: KingRun::default(),
            enemy_run: KingRun::default(),
            turn: !position.turn,
        };
        if !M::PLAIN
            && (mv.marks.any()
                | mv.huffed.is_some()
                | mv.returned.is_some()
                | (!M::USUAL && self.rules.kings.max_run > 0))
        {
            self.apply_side_rules::<M>(position, mv, &mut next);
        }
        next
    }

    #[inline(always)]
    fn apply_side_rules<M: Mode>(&self, position: &Position<W>, mv: &Move<W>, next: &mut Position<W>) {
        let (from, to) = (W::bit(mv.from), W::bit(mv.to));
        // A huff of the last piece moves nothing, so nothing stands on `to`.
        next.kings &= next.occupied();
        next.marks = if (mv.marks & from).any() { mv.marks ^ from ^ to } else { mv.marks };
        if let Some(square) = mv.returned {
            next.own |= W::bit(square);
        }
        if !M::USUAL && self.rules.kings.max_run > 0 {
            let has_men = |pieces: W| (pieces & !next.kings).any();
            if has_men(next.own) && !mv.taken.has(position.enemy_run.square) {
                next.own_run = position.enemy_run;
            }
            if has_men(next.enemy) && (position.own & position.kings & from).any() && mv.victims().is_empty() {
                let so_far = if position.own_run.square == mv.from { position.own_run.length } else { 0 };
                next.enemy_run = KingRun { square: mv.to, length: so_far.saturating_add(1) };
            }
        }
    }
}
