//! Follows every chain of jumps that one piece can make.

use std::collections::HashMap;

use super::Engine;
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
    jumps: u32,
    explored: Option<Explored<W>>,
}

impl<'a, W: Word, C: Collector<W>> Walk<'a, W, C> {
    /// Walks the chains of `pieces`. Returns false if there were too many to follow.
    #[inline(always)]
    pub fn run(engine: &'a Engine<W>, position: &'a Position<W>, pieces: W, collector: &'a mut C) -> bool {
        let mut walk = Self { engine, position, collector, from: 0, occupied: W::EMPTY, jumps: 0, explored: None };
        for from in pieces.squares() {
            walk.from = from;
            walk.occupied = position.occupied() ^ W::bit(from);
            walk.explored = None;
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

    /// Jumps over each of `hurdles` that has a free square behind it. Returns whether any has.
    ///
    /// Such jumps never land where a victim stood, so the removal rule does not matter here.
    #[inline(always)]
    fn hop(&mut self, chain: Chain<W>, hurdles: W, then: impl Fn(&mut Self, Chain<W>, Square)) -> bool {
        let explores = self.explores(chain);
        let mut went_on = false;
        for victim in (hurdles & self.position.enemy & !chain.taken).squares() {
            let landing = victim.wrapping_add(victim).wrapping_sub(chain.at);
            if !self.occupied.has(landing) {
                went_on = true;
                if explores {
                    then(self, self.after_jump(chain, victim, landing), victim);
                }
            }
        }
        went_on
    }

    fn man(&mut self, chain: Chain<W>) -> bool {
        let (engine, turn) = (self.engine, self.position.turn);
        let hurdles =
            engine.men[turn as usize].hurdles[usize::from(chain.at)] & !(self.position.kings & engine.shielded);
        self.hop(
            chain,
            hurdles,
            #[inline(always)]
            |walk, next, victim| {
                let crowned = engine.crowning_row(turn).has(next.at);
                let went_on = match engine.rules.crowning.mid_chain {
                    MidChain::Stop if crowned => false,
                    MidChain::Continue if crowned => {
                        let back = (0..DIRECTIONS).find(|&way| engine.rays[usize::from(next.at)][way].has(victim));
                        walk.king(next, back.map_or(0, |way| walk.barred_after(way ^ 1)))
                    }
                    _ => walk.man(next),
                };
                if !went_on {
                    walk.collector.finish(walk.from, next, crowned);
                }
            },
        )
    }

    fn short_king(&mut self, chain: Chain<W>) -> bool {
        let hurdles = self.engine.short_kings.hurdles[usize::from(chain.at)];
        self.hop(
            chain,
            hurdles,
            #[inline(always)]
            |walk, next, _| {
                if !walk.short_king(next) {
                    walk.collector.finish(walk.from, next, true);
                }
            },
        )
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

    fn flying_king(&mut self, chain: Chain<W>, barred: u8) -> bool {
        let engine = self.engine;
        let explores = self.explores(chain);
        let occupied = match engine.rules.capture.removal {
            Removal::End => self.occupied,
            Removal::Immediate => self.occupied & !chain.taken,
        };
        let victims = self.position.enemy & !chain.taken;
        let mut went_on = false;
        for direction in 0..if engine.eight_ways { DIRECTIONS } else { 4 } {
            if barred >> direction & 1 == 1 || (engine.rays[usize::from(chain.at)][direction] & victims).is_empty() {
                continue;
            }
            let victim = engine.nearest(chain.at, direction, occupied);
            let landings = engine.reach(victim, direction, occupied);
            if victims.has(victim) && landings.any() {
                went_on = true;
                if explores {
                    self.land(chain, victim, direction, landings);
                }
            }
        }
        went_on
    }

    /// Tries the squares behind `victim`, nearest first, as the landing rule allows.
    #[inline(always)]
    fn land(&mut self, chain: Chain<W>, victim: Square, direction: usize, mut landings: W) {
        let rule = self.engine.rules.kings.landing;
        let first = self.engine.nearest(victim, direction, landings);
        if rule == Landing::Adjacent {
            landings = W::bit(first);
        }
        let barred = self.barred_after(direction);
        let mut dead_ends = W::EMPTY;
        for at in [first].into_iter().chain((landings ^ W::bit(first)).squares()) {
            if !self.king(self.after_jump(chain, victim, at), barred) {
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
