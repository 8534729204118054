//! A move as the library's users see it.

use std::fmt;

use crate::game::board::{Position, Wide, Word};
use crate::game::engine::{self, Engine};

/// A legal move, with its squares by their numbers. It displays in the notation that [`Game::play`](super::Game::play) reads.
///
/// ```
/// let game = draughtslab::Variant::load("international")?.start_from("W:W33:B28,18")?;
/// let capture = &game.moves()[0];
/// assert_eq!((capture.path(), capture.taken()), (&[33, 22, 13][..], &[18, 28][..]));
/// assert_eq!((capture.huffed(), capture.returned()), (None, None));
/// assert_eq!(capture.to_string(), "33x22x13");
/// # Ok::<(), draughtslab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) inner: engine::Move<Wide>,
    path: Vec<u16>,
    taken: Vec<u16>,
    huffed: Option<u16>,
    returned: Option<u16>,
}

impl Move {
    pub(super) fn new(engine: &Engine<Wide>, position: &Position<Wide>, inner: engine::Move<Wide>) -> Self {
        let number = |square| engine.geometry().number(square);
        let path = match inner.victims().count() {
            _ if inner.is_huff_alone() => Vec::new(),
            0 | 1 => vec![inner.from, inner.to],
            _ => engine.route(position, &inner),
        };
        Self {
            path: path.into_iter().map(number).collect(),
            taken: inner.victims().squares().map(number).collect(),
            huffed: inner.huffed.map(number),
            returned: inner.returned.map(number),
            inner,
        }
    }

    /// How many enemy pieces the move removes, a huffed one included.
    pub fn captures(&self) -> usize {
        self.inner.taken.count() as usize
    }

    /// Where the piece starts, then each square on which it lands. Empty for a huff of the last piece.
    pub fn path(&self) -> &[u16] {
        &self.path
    }

    /// The squares of the pieces that it jumps, lowest first.
    pub fn taken(&self) -> &[u16] {
        &self.taken
    }

    /// The square of the piece that is huffed before the move.
    pub fn huffed(&self) -> Option<u16> {
        self.huffed
    }

    /// The square on which an enemy man comes back from the pool.
    pub fn returned(&self) -> Option<u16> {
        self.returned
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let squares: Vec<String> = self.path.iter().map(u16::to_string).collect();
        let path = squares.join(if self.taken.is_empty() { "-" } else { "x" });
        let huff = self.huffed.map(|square| format!("^{square}{}", if path.is_empty() { "" } else { "/" }));
        let gift = self.returned.map(|square| format!("@{square}"));
        f.pad(&(huff.unwrap_or_default() + &path + &gift.unwrap_or_default()))
    }
}
