//! Recovers the path of a capture, which a move does not store.

use super::chain::{Chain, Collector, Walk};
use super::{Engine, Move};
use crate::game::board::{DIRECTIONS, Position, Square, Word};

struct Finder<'a, W> {
    wanted: &'a Move<W>,
    victims: W,
    ends_as_king: bool,
    /// The squares of the chain being walked, by jump.
    trail: [Square; 256],
    /// The king order of the path in `route`, since `earliest-king` can make only some paths legal.
    found: Option<W>,
    route: Vec<Square>,
}

impl<W: Word> Collector<W> for Finder<'_, W> {
    fn landed(&mut self, chain: Chain<W>) -> bool {
        self.trail[usize::from(chain.length as u8)] = chain.at;
        (chain.taken & !self.victims).is_empty()
    }

    fn finish(&mut self, _: Square, chain: Chain<W>, endings: W, as_king: bool) {
        let same_move = endings.has(self.wanted.to) && chain.taken == self.victims && as_king == self.ends_as_king;
        if same_move && self.found < Some(chain.king_order) {
            self.found = Some(chain.king_order);
            self.route.clear();
            self.route.extend(&self.trail[..chain.length as usize]);
            self.route.push(self.wanted.to);
        }
    }
}

impl<W: Word> Engine<W> {
    /// The squares between two that are on one line.
    #[inline]
    pub fn between(&self, from: Square, to: Square) -> W {
        let (outward, back) = (&self.rays[usize::from(from)], &self.rays[usize::from(to)]);
        (0..DIRECTIONS).fold(W::EMPTY, |between, way| between | (outward[way] & back[way ^ 1]))
    }

    /// The squares that the legal move `mv` visits, its start included.
    pub fn route(&self, position: &Position<W>, mv: &Move<W>) -> Vec<Square> {
        let position = mv.huffed.map_or(*position, |square| position.huffed(square));
        let ends_as_king = position.kings.has(mv.from) || self.crowns(&position, mv);
        let mut route = Vec::with_capacity(8);
        route.extend([mv.from, mv.to]);
        let mut finder =
            Finder { wanted: mv, victims: mv.victims(), ends_as_king, trail: [0; 256], found: None, route };
        Walk::run(self, &position, W::bit(mv.from), &mut finder);
        finder.route
    }
}
