//! Move generation. The switches are compiled into masks once, and one generator serves them all.

mod captures;
mod chain;
mod choices;
mod extra_steps;
mod generate;
mod hops;
mod mobility;
mod mode;
mod moves;
mod perft;
mod side_rules;
mod ways;

pub use choices::Steps;
pub(crate) use mode::fast;
pub use mode::{General, Mode, Paired, Vectored};
pub use moves::{Move, MoveList};
pub use perft::{MAX_PERFT_DEPTH, divide};

use crate::game::board::{DIRECTIONS, Distances, Geometry, Side, Square, Word};
use crate::game::rules::{Goal, Line, MidChain, Removal, Rules, Step};
use crate::support::cpu::Cpu;
use captures::Priority;
use mobility::{Mobility, by_square};
use ways::Shifts;

/// The first of the grid's own four directions, and of the four that cross them.
const ALONG: usize = 0;
const ACROSS: usize = 4;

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

/// Those of `sets` for the four directions from `first` on.
#[inline(always)]
fn four<W: Word, M: Mode>(mode: M, sets: &[W; DIRECTIONS], first: usize) -> M::Ways<W> {
    mode.ways(each_way!(|way| sets[first + way]))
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
    distances: Distances<W>,
    /// Along the grid's own lines and across them, the shifts for 1, 2, 4 and 8 steps.
    shifts: [[Shifts; 4]; 2],
    /// For each direction, the squares that have a square behind them.
    arrivals: [W; DIRECTIONS],
    /// What one step in each direction adds to a square, wrapping round.
    strides: [Square; DIRECTIONS],
    /// Indexed by side.
    men: [Mobility<W>; 2],
    /// The same for a man's first jump.
    men_setting_out: [Mobility<W>; 2],
    kings: Mobility<W>,
    /// For each pair of directions, the squares over which some piece may jump.
    jumped_squares: [W; DIRECTIONS / 2],
    /// Indexed by side.
    crowning_rows: [W; 2],
    /// Indexed by square.
    rows: Box<[u8; 256]>,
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
    /// Whether a chain may end where it could go on.
    may_stop_short: bool,
    /// Whether some capture runs across the grid's own lines.
    eight_ways: bool,
    /// Whether there may be quiet moves of the kinds in `extra_steps`.
    has_extra_steps: bool,
    men_step_sideways: bool,
    /// Whether `hops` holds: men capture along the lines that kings do, and a first jump is like any other.
    has_regular_captures: bool,
    /// Where landing changes how a man's move goes on. Indexed by side.
    eventful_landings: [W; 2],
    /// How many pieces each side starts with.
    full_strength: [u32; 2],
    /// Whether a game can be won while the loser has moves.
    ends_early: bool,
    /// See `Mode`.
    is_usual: bool,
    is_plain: bool,
}

impl<W: Word> Engine<W> {
    /// Compiles `rules`, whose board must fit `W`.
    pub fn new(rules: &Rules) -> Self {
        let geometry = rules.geometry();
        let eight_ways = rules.captures_eight_ways();
        let directions = rules.directions();
        let all_if = |condition: bool| if condition { !W::EMPTY } else { W::EMPTY };
        let men = Side::BOTH.map(|side| Mobility::of_men(rules, side, rules.men.capture_backward));
        let kings = Mobility::<W>::of_kings(rules);
        let sets_out_backward = rules.men.capture_backward && rules.men.first_jump_backward;
        let has_regular_captures =
            directions.men_captures == directions.king_captures && sets_out_backward == rules.men.capture_backward;
        let has_extra_steps = rules.has_unusual_steps();
        let crowning_rows: [W; 2] = Side::BOTH.map(|side| geometry.back_row(!side));
        let can_jump_from_far_row = rules.men.capture_backward || directions.men_captures.contains(&Line::Straight);
        let eventful = all_if(match rules.crowning.mid_chain {
            MidChain::Pass => rules.crowning.pool,
            MidChain::Stop => rules.crowning.pool || can_jump_from_far_row,
            MidChain::Continue => true,
        });
        let ends_early = rules.win.min_pieces > 1 || rules.win.goal == Goal::FirstKing;
        let has_usual_directions = has_regular_captures && !eight_ways && !has_extra_steps;
        let is_usual = has_usual_directions && !ends_early && rules.kings.max_run == 0;
        Self {
            rules: rules.clone(),
            cpu: Cpu::detect(),
            board: geometry.select(|_| true),
            distances: Distances::new(geometry),
            long_diagonals: geometry.long_diagonals(),
            shifts: [ALONG, ACROSS].map(|first| [1, 2, 4, 8].map(|steps| Shifts::new(geometry, first, steps))),
            arrivals: std::array::from_fn(|way| geometry.select(|to| geometry.ray(to, way ^ 1).next().is_some())),
            strides: std::array::from_fn(|way| geometry.stride(way) as Square),
            jumped_squares: std::array::from_fn(|axis| {
                kings.jumps[2 * axis] | men[0].jumps[2 * axis] | men[1].jumps[2 * axis]
            }),
            men,
            men_setting_out: Side::BOTH.map(|side| Mobility::of_men(rules, side, sets_out_backward)),
            kings,
            crowning_rows,
            rows: by_square(geometry, |square| geometry.cell(square).1 as u8),
            rays: by_square(geometry, |from| std::array::from_fn(|way| W::of(geometry.ray(from, way)))),
            shielded: all_if(!rules.men.capture_kings),
            flying: all_if(rules.kings.flying),
            turning_back: all_if(rules.capture.reverse && rules.capture.removal != Removal::End),
            ranked_kings: all_if(!rules.capture.prefer.is_empty()),
            priority: Priority::new(rules),
            may_stop_short: !rules.capture.must_continue,
            eight_ways,
            has_extra_steps,
            men_step_sideways: directions.men_steps.contains(&Step::Sideways),
            has_regular_captures,
            eventful_landings: crowning_rows.map(|row| row & eventful),
            full_strength: Side::BOTH.map(|side| rules.start::<W>().pieces(side).count()),
            ends_early,
            is_usual,
            is_plain: is_usual && !rules.captures_can_be_missed() && !rules.crowning.pool,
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
    pub fn distances(&self) -> &Distances<W> {
        &self.distances
    }

    #[inline(always)]
    pub fn crowning_row(&self, side: Side) -> W {
        self.crowning_rows[side as usize]
    }

    /// The shifts for one step in the four directions from `first` on.
    #[inline(always)]
    fn one_step(&self, first: usize) -> &Shifts {
        &self.shifts[first / 4][0]
    }

    /// `set` moved one step. The caller masks out squares that would leave the board.
    #[inline(always)]
    fn shifted(&self, set: W, direction: usize) -> W {
        let shift = self.one_step(direction).size(direction);
        if direction.is_multiple_of(2) { set.raised(shift) } else { set.lowered(shift) }
    }
}
