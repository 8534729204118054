//! Follows every chain of jumps that one piece can make.

use std::collections::HashSet;

use super::{Engine, beyond, each_way, union};
use crate::game::board::{DIRECTIONS, Position, Square, Word};
use crate::game::rules::{Landing, MidChain, Removal};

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
    /// A chain by the piece on `from` has ended on any of `endings`, as a king or as a man.
    fn finish(&mut self, from: Square, chain: Chain<W>, endings: W, as_king: bool);

    /// The piece has landed. Returns whether chains that go on from here are of interest.
    #[inline(always)]
    fn landed(&mut self, _chain: Chain<W>) -> bool {
        true
    }
}

pub struct Walk<'a, W, C> {
    engine: &'a Engine<W>,
    position: &'a Position<W>,
    collector: &'a mut C,
    from: Square,
    /// Every piece but the one that captures.
    occupied: W,
    /// For each pair of directions, the enemy pieces with a free square on both sides.
    exposed: [W; 4],
    men_neighbours: &'a [[W; 4]; 256],
    men_may_take: W,
    crowning_row: W,
    jumps: u32,
    /// The jumps of a flying king, each with its direction, that have been followed.
    explored: Option<HashSet<(Chain<W>, usize)>>,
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
            men_neighbours: &engine.men[position.turn as usize].neighbours,
            men_may_take: !(position.kings & engine.shielded),
            crowning_row: engine.crowning_row(position.turn),
            jumps: 0,
            explored: None,
        };
        for from in pieces.squares() {
            walk.from = from;
            walk.occupied = position.occupied() ^ W::bit(from);
            walk.exposed = walk.exposed_among(position.enemy, walk.occupied);
            if walk.jumps >= JUMPS_BEFORE_REMEMBERING {
                walk.explored = None;
            }
            let chain = Chain { taken: W::EMPTY, king_order: W::EMPTY, length: 0, at: from };
            if position.kings.has(from) {
                walk.king(chain, W::EMPTY);
            } else {
                walk.man_among(chain, &engine.men_setting_out[position.turn as usize].neighbours);
            }
        }
        walk.jumps <= MAX_JUMPS
    }

    /// For each pair of directions, those of `pieces` that have a free square on both sides.
    #[inline(always)]
    fn exposed_among(&self, pieces: W, obstacles: W) -> [W; 4] {
        let engine = self.engine;
        each_way!(|axis| if axis < self.axes() {
            let blocked = engine.shifted(obstacles, 2 * axis) | engine.shifted(obstacles, 2 * axis + 1);
            pieces & engine.jumped_squares[axis] & !blocked
        } else {
            W::EMPTY
        })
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

    /// The neighbours that a piece with these `neighbours` can jump. Such a jump never lands where a
    /// victim stood, so the removal rule does not matter here.
    #[inline(always)]
    fn jumpable(&self, chain: Chain<W>, neighbours: &[[W; 4]; 256]) -> W {
        let neighbours = &neighbours[usize::from(chain.at)];
        union(each_way!(|axis| neighbours[axis] & self.exposed[axis])) & !chain.taken
    }

    #[inline(always)]
    fn hop(&self, chain: Chain<W>, victim: Square) -> Chain<W> {
        self.after_jump(chain, victim, beyond(chain.at, victim))
    }

    #[inline(always)]
    fn man(&mut self, chain: Chain<W>) -> bool {
        self.man_among(chain, self.men_neighbours)
    }

    #[inline(always)]
    fn man_among(&mut self, chain: Chain<W>, neighbours: &[[W; 4]; 256]) -> bool {
        let jumpable = self.jumpable(chain, neighbours) & self.men_may_take;
        if jumpable.any() && self.explores(chain) {
            self.man_over(jumpable, chain.taken, chain.king_order, chain.length, chain.at);
        }
        jumpable.any()
    }

    /// The chain's fields are separate arguments, so that they are passed in registers.
    fn man_over(&mut self, jumpable: W, taken: W, king_order: W, length: u32, at: Square) {
        for victim in jumpable.squares() {
            let next = self.hop(Chain { taken, king_order, length, at }, victim);
            let crowned = self.crowning_row.has(next.at);
            let goes_on = if crowned { self.past_the_far_row(next, victim) } else { self.man(next) };
            if !goes_on || self.engine.may_stop_short {
                self.collector.finish(self.from, next, W::bit(next.at), crowned);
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
                let back = self.engine.rays[usize::from(chain.at)].into_iter().find(|ray| ray.has(victim));
                self.king(chain, back.unwrap_or_default() & !self.engine.turning_back)
            }
        }
    }

    fn short_king(&mut self, chain: Chain<W>) -> bool {
        let jumpable = self.jumpable(chain, &self.engine.kings.neighbours);
        if jumpable.any() && self.explores(chain) {
            for victim in jumpable.squares() {
                let next = self.hop(chain, victim);
                if !self.short_king(next) || self.engine.may_stop_short {
                    self.collector.finish(self.from, next, W::bit(next.at), true);
                }
            }
        }
        jumpable.any()
    }

    /// Goes on as a king, which may not jump any of `barred`. Returns whether it can.
    #[inline(always)]
    fn king(&mut self, chain: Chain<W>, barred: W) -> bool {
        if self.engine.flying.is_empty() {
            return self.short_king(chain);
        }
        let (obstacles, exposed) = self.outlook(chain.taken);
        let [a, b, c, d] = each_way!(|axis| axis < self.axes()
            && self.fly_over(self.line(chain.at, axis, obstacles) & exposed[axis] & !barred, axis, chain));
        a | b | c | d
    }

    #[inline(always)]
    fn axes(&self) -> usize {
        if self.engine.eight_ways { 4 } else { 2 }
    }

    /// The pieces in a king's way once `taken` have been jumped, and those that are then exposed to it.
    #[inline(always)]
    fn outlook(&self, taken: W) -> (W, [W; 4]) {
        let (obstacles, exposed) = match self.engine.rules.capture.removal {
            Removal::End => (self.occupied, self.exposed),
            Removal::Immediate => {
                (self.occupied & !taken, self.exposed_among(self.position.enemy, self.occupied & !taken))
            }
        };
        (obstacles, each_way!(|axis| exposed[axis] & self.engine.kings.jumps[2 * axis] & !taken))
    }

    /// What a flying king on `at` sees both ways along `axis`.
    #[inline(always)]
    fn line(&self, at: Square, axis: usize, obstacles: W) -> W {
        self.engine.sight(at, 2 * (axis % 4), obstacles) | self.engine.sight(at, 2 * (axis % 4) + 1, obstacles)
    }

    /// Follows a flying king over each of `jumpable`, which lie along `axis`. Returns whether there are any.
    #[inline(always)]
    fn fly_over(&mut self, jumpable: W, axis: usize, chain: Chain<W>) -> bool {
        if jumpable.any() && self.explores(chain) {
            for victim in jumpable.squares() {
                let next = self.after_jump(chain, victim, victim);
                let direction = 2 * axis + usize::from(victim < chain.at);
                if self.jumps < JUMPS_BEFORE_REMEMBERING || self.is_new(next, direction) {
                    let walk = &mut *self;
                    walk.engine.native(
                        #[inline(always)]
                        move || walk.land(next, direction),
                    );
                }
            }
        }
        jumpable.any()
    }

    /// Goes on along `axis` from each of `landings`. Returns those from which it can.
    #[inline(always)]
    fn turn(&mut self, chain: Chain<W>, landings: W, axis: usize, obstacles: W, exposed: W) -> W {
        let mut turns = W::EMPTY;
        for at in landings.squares() {
            if self.fly_over(self.line(at, axis, obstacles) & exposed, axis, Chain { at, ..chain }) {
                turns |= W::bit(at);
            }
        }
        turns
    }

    #[cold]
    fn is_new(&mut self, chain: Chain<W>, direction: usize) -> bool {
        self.explored.get_or_insert_default().insert((chain, direction))
    }

    /// Tries the squares behind the victim on `chain.at`, as the landing rule allows.
    #[inline(always)]
    fn land(&mut self, chain: Chain<W>, direction: usize) {
        let (engine, victim, axis) = (self.engine, chain.at, direction / 2 % 4);
        let (rule, (obstacles, exposed)) = (engine.rules.kings.landing, self.outlook(chain.taken));
        let (line, ahead) =
            (self.line(victim, axis, obstacles), engine.rays[usize::from(victim)][direction % DIRECTIONS]);
        let first = victim.wrapping_add(engine.strides[direction % DIRECTIONS]);
        let landings = if rule == Landing::Adjacent { W::bit(first) } else { line & ahead & !obstacles };
        // A jump along the same line is the same move from any of the squares, so only the first tries it.
        let in_line = line & exposed[axis] & (ahead | engine.turning_back);
        let mut dead_ends =
            if self.fly_over(in_line, axis, Chain { at: first, ..chain }) { W::EMPTY } else { landings };
        dead_ends &= !self.turn(chain, landings, axis ^ 1, obstacles, exposed[axis ^ 1]);
        if engine.eight_ways {
            for across in [axis ^ 2, axis ^ 3] {
                dead_ends &= !self.turn(chain, landings, across, obstacles, exposed[across]);
            }
        }
        let goes_on = dead_ends != landings;
        let endings = match rule {
            Landing::Any | Landing::Adjacent if engine.may_stop_short => landings,
            Landing::Any | Landing::Adjacent => dead_ends,
            _ if goes_on && !engine.may_stop_short => W::EMPTY,
            Landing::AdjacentAfterKing if self.position.kings.has(victim) => W::bit(first),
            Landing::AdjacentLast => W::bit(first),
            // A king that stops short must still land where it could have gone on.
            _ if goes_on => landings & !dead_ends,
            _ => dead_ends,
        };
        if endings.any() {
            self.collector.finish(self.from, chain, endings, true);
        }
    }
}
