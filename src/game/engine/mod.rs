//! Move generation. The switches are compiled into masks once, and one generator serves them all.

mod captures;
mod chain;
mod choices;
mod generate;
mod hops;
mod mode;
mod moves;
mod perft;
mod play;
mod priority;
mod route;
mod side_rules;

pub(crate) use mode::fast;
pub use mode::{Assuming, GENERAL, Mode};
pub use moves::{Move, MoveList};
pub use perft::{MAX_PERFT_DEPTH, divide};

use crate::game::board::{DIRECTIONS, Geometry, Grid, Side, Square, Word};
use crate::game::rules::{Goal, MidChain, Removal, Rules};
use crate::support::cpu::Cpu;
use priority::Priority;

/// `std::array::from_fn` for the four directions, certain to be unrolled.
macro_rules! each_way {
    (|$way:ident| $value:expr) => {
        [
            {
                let $way: usize = 0;
                $value
            },
            {
                let $way: usize = 1;
                $value
            },
            {
                let $way: usize = 2;
                $value
            },
            {
                let $way: usize = 3;
                $value
            },
        ]
    };
}
use each_way;

#[inline(always)]
fn union<W: Word>([a, b, c, d]: [W; 4]) -> W {
    a | b | c | d
}

/// Where a short jump from `from` over `victim` lands.
#[inline(always)]
fn beyond(from: Square, victim: Square) -> Square {
    victim.wrapping_add(victim).wrapping_sub(from)
}

/// A rule set in the form that move generation reads.
#[derive(Debug)]
pub struct Engine<W> {
    rules: Rules,
    cpu: Cpu,
    board: W,
    long_diagonals: W,
    /// The size of one step along each pair of directions.
    shifts: [u32; DIRECTIONS / 2],
    /// What one step in each direction adds to a square, wrapping round.
    strides: [Square; DIRECTIONS],
    /// Indexed by side.
    men: [Mobility<W>; 2],
    short_kings: Mobility<W>,
    /// Indexed by side.
    crowning_rows: [W; 2],
    /// Indexed by square, then direction.
    rays: Box<[[W; DIRECTIONS]; 256]>,
    /// The kings that a man cannot take, as a mask: all squares or none.
    shielded: W,
    /// The kings that fly, as a mask: all squares or none.
    flying: W,
    /// Where a flying king may turn straight back, as a mask: all squares or none.
    turning_back: W,
    /// The kings that affect priority, as a mask: all squares or none.
    ranked_kings: W,
    priority: Priority,
    eight_ways: bool,
    /// Where landing changes how a man's move goes on. Indexed by side.
    eventful_landings: [W; 2],
    /// How many pieces each side starts with.
    full_strength: [u32; 2],
    /// Whether any of the rules in `side_rules` is on.
    has_side_rules: bool,
    /// See `Mode`.
    is_plain: bool,
}

/// Where a piece that moves one square at a time has room to go.
#[derive(Debug)]
struct Mobility<W> {
    /// For each direction, the squares onto which it may step.
    steps: [W; 4],
    /// For each direction, the squares over which it may jump.
    jumps: [W; DIRECTIONS],
    /// For each square and each pair of directions, the neighbours that it may jump over.
    neighbours: Box<[[W; DIRECTIONS / 2]; 256]>,
}

impl<W: Word> Mobility<W> {
    fn new(geometry: &Geometry, may_step: impl Fn(usize) -> bool, may_jump: impl Fn(usize) -> bool) -> Self {
        let room = |square, direction| geometry.ray(square, direction).next().is_some();
        let jumps: [W; DIRECTIONS] =
            std::array::from_fn(|way| geometry.select(|over| may_jump(way) && room(over, way) && room(over, way ^ 1)));
        let neighbours = by_square(geometry, |from| {
            let neighbour = |way: usize| geometry.ray(from, way).next().filter(|&over| jumps[way].has(over));
            std::array::from_fn(|axis| W::of([2 * axis, 2 * axis + 1].into_iter().filter_map(neighbour)))
        });
        let steps = std::array::from_fn(|way| geometry.select(|to| may_step(way) && room(to, way ^ 1)));
        Self { steps, jumps, neighbours }
    }
}

/// A table with a slot for every `Square`, so that looking one up needs no bounds check.
fn by_square<T: Copy + Default>(geometry: &Geometry, entry: impl Fn(Square) -> T) -> Box<[T; 256]> {
    let mut table = Box::new([T::default(); 256]);
    for &square in geometry.squares() {
        table[usize::from(square)] = entry(square);
    }
    table
}

impl<W: Word> Engine<W> {
    /// Compiles `rules`, whose board must fit `W`.
    pub fn new(rules: &Rules) -> Self {
        let geometry = rules.geometry();
        let eight_ways = rules.captures_eight_ways();
        let captures_along = |way: usize| way < 4 || eight_ways;
        let all_if = |condition: bool| if condition { !W::EMPTY } else { W::EMPTY };
        let men = Side::BOTH.map(|side| {
            let forward = |way| !geometry.is_backward(way, side);
            Mobility::new(geometry, forward, |way| captures_along(way) && (forward(way) || rules.men.capture_backward))
        });
        let crowning_rows: [W; 2] = Side::BOTH.map(|side| geometry.back_row(!side));
        let can_jump_from_far_row = rules.men.capture_backward || eight_ways || geometry.grid == Grid::Orthogonal;
        let eventful = all_if(match rules.crowning.mid_chain {
            MidChain::Pass => rules.crowning.pool,
            MidChain::Stop => rules.crowning.pool || can_jump_from_far_row,
            MidChain::Continue => true,
        });
        let has_side_rules = rules.captures_can_be_missed()
            || rules.crowning.pool
            || rules.kings.max_run > 0
            || rules.win.goal == Goal::FirstKing;
        Self {
            rules: rules.clone(),
            cpu: Cpu::detect(),
            board: geometry.select(|_| true),
            long_diagonals: geometry.long_diagonals(),
            shifts: std::array::from_fn(|axis| geometry.stride(2 * axis) as u32),
            strides: std::array::from_fn(|way| geometry.stride(way) as Square),
            men,
            short_kings: Mobility::new(geometry, |_| true, captures_along),
            crowning_rows,
            rays: by_square(geometry, |from| std::array::from_fn(|way| W::of(geometry.ray(from, way)))),
            shielded: all_if(!rules.men.capture_kings),
            flying: all_if(rules.kings.flying),
            turning_back: all_if(rules.capture.reverse && rules.capture.removal != Removal::End),
            ranked_kings: all_if(!rules.capture.prefer.is_empty()),
            priority: Priority::new(rules),
            eight_ways,
            eventful_landings: crowning_rows.map(|row| row & eventful),
            full_strength: Side::BOTH.map(|side| rules.start::<W>().pieces(side).count()),
            has_side_rules,
            is_plain: !has_side_rules && !eight_ways && geometry.grid == Grid::Diagonal,
        }
    }

    #[inline(always)]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    #[inline(always)]
    pub fn geometry(&self) -> &Geometry {
        self.rules.geometry()
    }

    #[inline(always)]
    pub fn long_diagonals(&self) -> W {
        self.long_diagonals
    }

    #[inline(always)]
    pub fn crowning_row(&self, side: Side) -> W {
        self.crowning_rows[side as usize]
    }

    /// `set` moved one step. The caller masks out squares that would leave the board.
    #[inline(always)]
    fn shifted(&self, set: W, direction: usize) -> W {
        let shift = self.shifts[direction / 2];
        if direction.is_multiple_of(2) { set.raised(shift) } else { set.lowered(shift) }
    }

    /// The squares seen from `from`, up to and including the first occupied one.
    #[inline(always)]
    fn sight(&self, from: Square, direction: usize, occupied: W) -> W {
        let ray = self.rays[usize::from(from)][direction];
        let blockers = ray & occupied;
        ray & if direction.is_multiple_of(2) { blockers.up_to_lowest() } else { blockers.down_to_highest() }
    }
}
