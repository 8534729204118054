//! Ranks and lists the captures that a walk finds, each once, and recovers the path of one, which a move does not store.

use super::chain::{Chain, Collector, Walk};
use super::{Engine, Move, MoveList};
use crate::game::board::{DIRECTIONS, Position, Square, Word};
use crate::game::rules::{Preference, Switches};

/// Up to this many captures, a duplicate is found by looking; beyond it, by sorting afterwards.
const SHORT_LIST: usize = 64;
/// The most captures that one position may have.
const MAX_CAPTURES: usize = 1 << 18;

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

struct Best<'a, W> {
    list: &'a mut Vec<Move<W>>,
    start: usize,
    priority: &'a Priority,
    rank: Rank<W>,
    kings: W,
    crowning_row: W,
    /// Two chains of up to this many jumps cannot be the same move.
    distinct_length: u32,
}

impl<W: Word> Collector<W> for Best<'_, W> {
    #[inline(always)]
    fn finish(&mut self, from: Square, chain: Chain<W>, endings: W, as_king: bool) {
        let by_king = self.kings.has(from);
        let rank = self.priority.rank(chain.length, chain.taken & self.kings, chain.king_order, by_king);
        if rank < self.rank {
            return;
        }
        if rank > self.rank {
            self.rank = rank;
            self.list.truncate(self.start);
        }
        let earlier = self.list.len() - self.start;
        if earlier > MAX_CAPTURES {
            return;
        }
        let may_repeat = chain.length > self.distinct_length && earlier <= SHORT_LIST;
        for to in endings.squares() {
            let crowned_on_the_way = as_king && !by_king && !self.crowning_row.has(to);
            let is_same = |mv: &Move<W>| {
                (mv.taken, mv.to, mv.from, mv.crowned_on_the_way) == (chain.taken, to, from, crowned_on_the_way)
            };
            if !(may_repeat && self.list[self.start..][..earlier].iter().any(is_same)) {
                self.list.push(Move { crowned_on_the_way, ..Move::new(from, to, chain.taken) });
            }
        }
    }
}

#[cold]
fn tidy_long_list<W: Word>(list: &mut MoveList<W>, start: usize, complete: bool) {
    let mut captures = list.split_off(start);
    if !complete || captures.len() > MAX_CAPTURES {
        return list.overflow();
    }
    captures.sort_unstable();
    captures.dedup();
    list.append(&mut captures);
}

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
    /// Appends the finished captures by `pieces` that rank highest under `priority`.
    #[inline(always)]
    pub(super) fn list_captures(&self, position: &Position<W>, pieces: W, priority: &Priority, list: &mut MoveList<W>) {
        self.native(
            #[inline(always)]
            move || {
                let start = list.len();
                let crowning_row = self.crowning_row(position.turn);
                let men_only = (pieces & position.kings).is_empty() && self.eventful_landings[0].is_empty();
                let distinct_length = if men_only { 2 } else { 1 };
                let mut best = Best {
                    list,
                    start,
                    priority,
                    rank: (0, W::EMPTY, 0),
                    kings: position.kings,
                    crowning_row,
                    distinct_length,
                };
                let complete = Walk::run(self, position, pieces, &mut best);
                if !complete || list.len() - start > SHORT_LIST {
                    tidy_long_list(list, start, complete);
                }
            },
        )
    }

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
