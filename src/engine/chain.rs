//! Follows every chain of jumps that one piece can make.

use std::collections::HashMap;

use super::{Engine, each_way};
use crate::board::{DIRECTIONS, Position, Square, Word};
use crate::rules::{Landing, MidChain, Removal};

/// After this many jumps a walk starts to remember where it has been, since paths that merge
/// multiply without end.
const JUMPS_BEFORE_REMEMBERING: u32 = 1 << 10;
/// After this many jumps a walk gives up, which bounds its time and memory.
const MAX_JUMPS: u32 = 1 << 20;

/// A capture in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chain<W> {
    pub taken: W,
    /// A bit for each jump, from the top down, set where it took a king. Kept only if a rule asks.
    pub king_order: W,
    pub length: u32,
    pub at: Square,
}

/// Receives what a walk finds.
pub trait Collector<W> {
    /// A chain by the piece on `from` has ended, as a king or as a man.
    fn finish(&mut self, from: Square, chain: Chain<W>, as_king: bool);

    /// The piece has landed. Returns whether chains that go on from here are of interest.
    #[inline(always)]
    fn landed(&mut self, _chain: Chain<W>) -> bool {
        true
    }
}

/// Whether a flying king could go on, for each chain and barred direction already explored.
type Explored<W> = HashMap<(Chain<W>, u8), bool>;

pub struct Walk<'a, W, C> {
    engine: &'a Engine<W>,
    position: &'a Position<W>,
    collector: &'a mut C,
    from: Square,
    /// Every piece but the one that captures.
    occupied: W,
    /// For each pair of directions, the enemy pieces with a free square on both sides.
    exposed: [W; 4],
    men_hurdles: &'a [[W; 4]; 256],
    men_may_take: W,
    crowning_row: W,
    jumps: u32,
    explored: Option<Explored<W>>,
}

impl<'a, W: Word, C: Collector<W>> Walk<'a, W, C> {
    /// Walks the chains of `pieces`. Returns false if there were too many to follow.
    #[inline(always)]
    pub fn run(engine: &'a Engine<W>, position: &'a Position<W>, pieces: W, collector: &'a mut C) -> bool {
        let mut walk = Self {
            engine,
            position,
            collector,
            from: 0,
            occupied: W::EMPTY,
            exposed: [W::EMPTY; 4],
            men_hurdles: &engine.men[position.turn as usize].hurdles,
            men_may_take: !(position.kings & engine.shielded),
            crowning_row: engine.crowning_row(position.turn),
            jumps: 0,
            explored: None,
        };
        for from in pieces.squares() {
            walk.from = from;
            walk.occupied = position.occupied() ^ W::bit(from);
            let exposed = |axis: usize| {
                position.enemy & engine.shifted(!walk.occupied, 2 * axis) & engine.shifted(!walk.occupied, 2 * axis + 1)
            };
            walk.exposed[..2].copy_from_slice(&[exposed(0), exposed(1)]);
            if engine.eight_ways {
                walk.exposed[2..].copy_from_slice(&[exposed(2), exposed(3)]);
            }
            if walk.jumps >= JUMPS_BEFORE_REMEMBERING {
                walk.explored = None;
            }
            let chain = Chain { taken: W::EMPTY, king_order: W::EMPTY, length: 0, at: from };
            if position.kings.has(from) {
                walk.king(chain, 0);
            } else {
                walk.man(chain);
            }
        }
        walk.jumps <= MAX_JUMPS
    }

    #[inline(always)]
    fn after_jump(&self, chain: Chain<W>, victim: Square, at: Square) -> Chain<W> {
        let mut king_order = chain.king_order;
        if self.engine.priority.by_order && self.position.kings.has(victim) {
            king_order |= W::bit((W::BITS - 1 - chain.length) as Square);
        }
        Chain { taken: chain.taken | W::bit(victim), king_order, length: chain.length + 1, at }
    }

    #[inline(always)]
    fn explores(&mut self, chain: Chain<W>) -> bool {
        self.jumps += 1;
        self.collector.landed(chain) && self.jumps <= MAX_JUMPS
    }

    /// The neighbours that a piece with these `hurdles` can jump. Such a jump never lands where a
    /// victim stood, so the removal rule does not matter here.
    #[inline(always)]
    fn prey(&self, chain: Chain<W>, hurdles: &[[W; 4]; 256]) -> W {
        let hurdles = &hurdles[usize::from(chain.at)];
        let [a, b, c, d] = each_way!(|axis| hurdles[axis] & self.exposed[axis]);
        (a | b | c | d) & !chain.taken
    }

    #[inline(always)]
    fn hop(&self, chain: Chain<W>, victim: Square) -> Chain<W> {
        self.after_jump(chain, victim, victim.wrapping_add(victim).wrapping_sub(chain.at))
    }

    #[inline(always)]
    fn man(&mut self, chain: Chain<W>) -> bool {
        let prey = self.prey(chain, self.men_hurdles) & self.men_may_take;
        if prey.any() && self.explores(chain) {
            self.man_over(prey, chain.taken, chain.king_order, chain.length, chain.at);
        }
        prey.any()
    }

    /// The chain comes in pieces, which travel in registers.
    fn man_over(&mut self, prey: W, taken: W, king_order: W, length: u32, at: Square) {
        for victim in prey.squares() {
            let next = self.hop(Chain { taken, king_order, length, at }, victim);
            let crowned = self.crowning_row.has(next.at);
            if !if crowned { self.past_the_far_row(next, victim) } else { self.man(next) } {
                self.collector.finish(self.from, next, crowned);
            }
        }
    }

    /// Goes on, if the crowning rule lets it, after a man has jumped `victim` onto the far row.
    #[inline(never)]
    fn past_the_far_row(&mut self, chain: Chain<W>, victim: Square) -> bool {
        match self.engine.rules.crowning.mid_chain {
            MidChain::Pass => self.man(chain),
            MidChain::Stop => false,
            MidChain::Continue => {
                let back = (0..DIRECTIONS).find(|&way| self.engine.rays[usize::from(chain.at)][way].has(victim));
                self.king(chain, back.map_or(0, |way| self.barred_after(way ^ 1)))
            }
        }
    }

    fn short_king(&mut self, chain: Chain<W>) -> bool {
        let prey = self.prey(chain, &self.engine.short_kings.hurdles);
        if prey.any() && self.explores(chain) {
            for victim in prey.squares() {
                let next = self.hop(chain, victim);
                if !self.short_king(next) {
                    self.collector.finish(self.from, next, true);
                }
            }
        }
        prey.any()
    }

    /// Goes on as a king, in any direction whose bit is clear in `barred`. Returns whether it can.
    #[inline(always)]
    fn king(&mut self, chain: Chain<W>, barred: u8) -> bool {
        if !self.engine.rules.kings.flying {
            self.short_king(chain)
        } else if self.jumps < JUMPS_BEFORE_REMEMBERING {
            self.flying_king(chain, barred)
        } else {
            self.flying_king_once(chain, barred)
        }
    }

    #[cold]
    fn flying_king_once(&mut self, chain: Chain<W>, barred: u8) -> bool {
        if let Some(&went_on) = self.explored.get_or_insert_default().get(&(chain, barred)) {
            return went_on;
        }
        let went_on = self.flying_king(chain, barred);
        self.explored.get_or_insert_default().insert((chain, barred), went_on);
        went_on
    }

    #[inline(always)]
    fn barred_after(&self, direction: usize) -> u8 {
        if self.engine.rules.capture.reverse { 0 } else { 1 << (direction ^ 1) }
    }

    #[inline(always)]
    fn flying_king(&mut self, chain: Chain<W>, barred: u8) -> bool {
        self.engine.native(
            #[inline(always)]
            move |_| self.fly(chain, barred),
        )
    }

    /// The pieces in a king's way once `taken` have been jumped.
    #[inline(always)]
    fn obstacles(&self, taken: W) -> W {
        if self.engine.rules.capture.removal == Removal::End { self.occupied } else { self.occupied & !taken }
    }

    /// For each direction, the squares from which a king could jump its neighbour, once `taken` have been jumped.
    #[inline(always)]
    fn take_offs(&self, taken: W) -> [W; DIRECTIONS] {
        let engine = self.engine;
        let (victims, empty) = (self.position.enemy & !taken, engine.board & !self.obstacles(taken));
        let [a, b, c, d] = each_way!(|way| engine.take_offs(victims, empty, way) & engine.short_kings.jumps[way]);
        if !engine.eight_ways {
            return [a, b, c, d, W::EMPTY, W::EMPTY, W::EMPTY, W::EMPTY];
        }
        let [e, f, g, h] =
            each_way!(|way| engine.take_offs(victims, empty, way + 4) & engine.short_kings.jumps[way + 4]);
        [a, b, c, d, e, f, g, h]
    }

    /// A bit for each direction in which one of `take_offs` is on a line from `at`, blocked or not.
    #[inline(always)]
    fn prospects(&self, at: Square, take_offs: &[W; DIRECTIONS]) -> u8 {
        let rays = &self.engine.rays[usize::from(at)];
        let [a, b, c, d] = each_way!(|way| u8::from(((rays[way] | W::bit(at)) & take_offs[way]).any()) << way);
        if !self.engine.eight_ways {
            return a | b | c | d;
        }
        let [e, f, g, h] =
            each_way!(|way| u8::from(((rays[way + 4] | W::bit(at)) & take_offs[way + 4]).any()) << (way + 4));
        a | b | c | d | e | f | g | h
    }

    #[inline(always)]
    fn fly(&mut self, chain: Chain<W>, barred: u8) -> bool {
        let (engine, occupied, take_offs) = (self.engine, self.obstacles(chain.taken), self.take_offs(chain.taken));
        let (explores, mut went_on) = (self.explores(chain), false);
        for direction in
            u64::from(self.prospects(chain.at, &take_offs) & !barred).squares().map(|way| usize::from(way) % DIRECTIONS)
        {
            let victim = engine.nearest(chain.at, direction, occupied);
            let landings = engine.reach(victim, direction, occupied);
            if (self.position.enemy & !chain.taken).has(victim) && landings.any() {
                went_on = true;
                if explores {
                    self.land(chain, victim, direction, landings);
                }
            }
        }
        went_on
    }

    /// Tries the squares behind `victim`, as the landing rule allows.
    #[inline(always)]
    fn land(&mut self, chain: Chain<W>, victim: Square, direction: usize, mut landings: W) {
        let rule = self.engine.rules.kings.landing;
        let first = self.engine.nearest(victim, direction, landings);
        let take_offs = self.take_offs(chain.taken | W::bit(victim));
        // A jump straight on is the same move from any of the squares, so only the first tries it.
        let straight_on = u8::from((landings & take_offs[direction]).any()) << direction;
        if rule == Landing::Adjacent {
            landings = W::bit(first);
        }
        let mut dead_ends = W::EMPTY;
        for at in landings.squares() {
            let barred =
                self.barred_after(direction) | if at == first { straight_on ^ 1 << direction } else { 1 << direction };
            let goes_on =
                self.prospects(at, &take_offs) & !barred != 0 && self.king(self.after_jump(chain, victim, at), barred);
            if !goes_on && straight_on == 0 {
                dead_ends |= W::bit(at);
            }
        }
        let endings = match rule {
            Landing::Any | Landing::Adjacent => dead_ends,
            _ if dead_ends != landings => W::EMPTY,
            Landing::AdjacentAfterKing if self.position.kings.has(victim) => W::bit(first),
            _ => dead_ends,
        };
        for at in endings.squares() {
            self.collector.finish(self.from, self.after_jump(chain, victim, at), true);
        }
    }
}
