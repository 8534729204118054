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

/// Gathers every path of one capture.
struct AllRoutes<'a, W>(Finder<'a, W>, Vec<Vec<Square>>);

impl<W: Word> Collector<W> for AllRoutes<'_, W> {
    fn landed(&mut self, chain: Chain<W>) -> bool {
        self.0.landed(chain)
    }

    fn finish(&mut self, from: Square, chain: Chain<W>, endings: W, as_king: bool) {
        const MOST: usize = 64;
        let Self(finder, routes) = self;
        // Only paths that take their kings as early as the best one does are legal.
        let best = finder.found.take();
        finder.finish(from, chain, endings, as_king);
        if finder.found > best {
            routes.clear();
        }
        if finder.found.is_some() && finder.found >= best && routes.len() < MOST {
            routes.push(finder.route.clone());
        }
        finder.found = finder.found.max(best);
    }
}

impl<W: Word> Engine<W> {
    /// The squares between two that are on one line.
    #[inline]
    pub fn between(&self, from: Square, to: Square) -> W {
        let (outward, back) = (&self.rays[usize::from(from)], &self.rays[usize::from(to)]);
        (0..DIRECTIONS).fold(W::EMPTY, |between, way| between | (outward[way] & back[way ^ 1]))
    }

    /// The position once any huff of `mv` is made, and a finder for its path there.
    fn finder<'a>(&self, position: &Position<W>, mv: &'a Move<W>) -> (Position<W>, Finder<'a, W>) {
        let position = mv.huffed.map_or(*position, |square| position.huffed(square));
        let ends_as_king = position.kings.has(mv.from) || self.crowns(&position, mv);
        let mut route = Vec::with_capacity(8);
        route.extend([mv.from, mv.to]);
        (position, Finder { wanted: mv, victims: mv.victims(), ends_as_king, trail: [0; 256], found: None, route })
    }

    /// The squares that the legal move `mv` visits, its start included.
    pub fn route(&self, position: &Position<W>, mv: &Move<W>) -> Vec<Square> {
        let (position, mut finder) = self.finder(position, mv);
        Walk::run(self, &position, W::bit(mv.from), &mut finder);
        finder.route
    }

    /// Every way to play the legal move `mv`: its start, and for each landing the squares that will do.
    pub fn routes(&self, position: &Position<W>, mv: &Move<W>) -> Vec<Vec<W>> {
        let (position, finder) = self.finder(position, mv);
        let mut all = AllRoutes(finder, Vec::new());
        Walk::run(self, &position, W::bit(mv.from), &mut all);
        let routes = if all.1.is_empty() { vec![all.0.route] } else { all.1 };
        routes.iter().map(|route| self.with_other_landings(route, mv.victims())).collect()
    }

    /// Between two victims on one line, a flying king may touch down anywhere. A walk tries only the first square.
    fn with_other_landings(&self, route: &[Square], mut victims: W) -> Vec<W> {
        let mut landings: Vec<W> = route.iter().map(|&square| W::bit(square)).collect();
        for (place, leg) in
            route.windows(3).enumerate().filter(|_| self.rules.kings.landing != crate::game::rules::Landing::Adjacent)
        {
            let &[from, at, next] = leg else { continue };
            victims &= !self.between(from, at);
            let next_victim = self.between(at, next) & victims;
            if self.between(from, next).has(at) && next_victim.any() {
                landings[place + 1] |= self.between(at, next_victim.lowest());
            }
        }
        landings
    }
}
