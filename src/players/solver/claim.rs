//! What a proof sets out to show, and how the draw rules bear on it.
//!
//! A position is *safe* for a claim if the claim would hold were a draw rule to end the game there. Play may stay among
//! safe positions for ever, so repetition cannot harm a proof there. It must leave any other position before a counter
//! runs out, and a proof shows that by a number that falls with each ply, so nothing repeats. Either way what is proved
//! of a position does not depend on the path to it, which is the graph-history problem.
//!
//! One number, the clock, stands for all the counters. In a safe position it is at least the plies that are left until
//! one runs out, and in any other it is at most that. It thus always errs against the claim.

use crate::game::board::{Position, Side, Word};
use crate::game::engine::{Engine, Move};
use crate::game::history::{History, Outcome, winner_on_material};
use crate::game::rules::{EndgameRule, Rules, Step};

/// The clock of a safe position in which no counter is being followed.
pub const UNCOUNTED: u8 = u8::MAX;
/// No clock is higher. A win that needs more plies than this with no capture or advance is not proved.
pub const MOST_PLIES: u8 = 250;
/// A counter of up to this many plies is always followed, since it ends lines sooner than it multiplies them.
pub const SHORT_COUNT: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Win,
    /// Not to lose, with no help from any long counter.
    Hold,
    /// Not to lose, if only because a long counter runs out.
    Outlast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Claim {
    pub side: Side,
    pub aim: Aim,
}

impl Claim {
    /// What a key says of it. The clock of a safe position is part of the question, and that of any other is not.
    pub fn tag(self, safe_clock: u8) -> u16 {
        u16::from(safe_clock) << 3 | (self.aim as u16) << 1 | self.side as u16
    }

    pub fn of_tag(tag: u16) -> (Self, u8) {
        let aim = [Aim::Win, Aim::Hold, Aim::Outlast][usize::from(tag >> 1 & 3).min(2)];
        (Self { side: Side::BOTH[usize::from(tag & 1)], aim }, (tag >> 3) as u8)
    }

    pub fn is_met_by(self, winner: Option<Side>) -> bool {
        winner.map_or(self.aim != Aim::Win, |winner| winner == self.side)
    }
}

/// A position as a claim sees it.
#[derive(Clone, Copy, Debug)]
pub struct State<W> {
    pub position: Position<W>,
    pub is_safe: bool,
    pub clock: u8,
    /// The plies that a search may still spend on moves that can be taken back.
    pub horizon: u8,
    /// Whether the move that led here could be taken back.
    pub is_reversible: bool,
    /// Whether its clock went on from that of the position before.
    pub is_carried: bool,
}

impl<W> State<W> {
    /// How far a search from here may go.
    pub fn reach(&self) -> u8 {
        self.clock.min(self.horizon)
    }
}

#[derive(Clone, Copy)]
enum Counter {
    KingMoves,
    NoCapture,
    Ending(EndgameRule),
    /// Two positions that differ only in a king's run repeat each other, though the proof tells them apart. So where
    /// runs are counted, a win must get on sooner than anything can have been repeated.
    Repetition,
}

/// A claim under one set of rules.
pub struct Terms<'a, W> {
    pub engine: &'a Engine<W>,
    pub claim: Claim,
    /// Each with its plies, and whether the clock of a safe position follows it.
    counters: Vec<(Counter, u32, bool)>,
    /// Whether some rule ends every game.
    games_end: bool,
}

/// Whether some counter is too long for any aim but [`Aim::Outlast`] to follow.
pub fn has_long_counter(rules: &Rules) -> bool {
    counters(rules).any(|(counter, plies)| plies > SHORT_COUNT && is_followed(rules, counter, plies, Aim::Outlast))
}

fn counters(rules: &Rules) -> impl Iterator<Item = (Counter, u32)> {
    let draw = &rules.draw;
    let cycles = if rules.kings.max_run > 0 { draw.repetitions.saturating_sub(1) } else { 0 };
    let general = [(Counter::KingMoves, 2 * draw.king_moves), (Counter::NoCapture, 2 * draw.no_capture_moves)];
    let general = general.into_iter().chain([(Counter::Repetition, 4 * cycles)]).filter(|&(_, plies)| plies > 0);
    general.chain(draw.endgames.iter().map(|&rule| (Counter::Ending(rule), 2 * rule.moves)))
}

fn is_followed(rules: &Rules, counter: Counter, plies: u32, aim: Aim) -> bool {
    let is_sure = match counter {
        Counter::KingMoves => rules.draw.endgames.iter().all(|rule| !rule.restarts_king_moves),
        Counter::NoCapture | Counter::Ending(_) => true,
        Counter::Repetition => false,
    };
    is_sure && plies <= if aim == Aim::Outlast { MOST_PLIES.into() } else { SHORT_COUNT }
}

impl<'a, W: Word> Terms<'a, W> {
    pub fn new(engine: &'a Engine<W>, claim: Claim) -> Self {
        let (rules, draw) = (engine.rules(), &engine.rules().draw);
        let counters =
            counters(rules).map(|(counter, plies)| (counter, plies, is_followed(rules, counter, plies, claim.aim)));
        let men_must_advance = !rules.directions().men_steps.contains(&Step::Sideways);
        let stalling_ends = draw.no_capture_moves > 0 || (draw.king_moves > 0 && men_must_advance);
        let games_end = draw.repetitions > 0 || (stalling_ends && !rules.crowning.pool);
        Self { engine, claim, counters: counters.collect(), games_end }
    }

    pub fn is_safe(&self, position: &Position<W>) -> bool {
        self.claim.is_met_by(winner_on_material(self.engine.rules(), position))
            && (self.games_end || self.claim.aim != Aim::Win)
    }

    /// For a position with no move.
    pub fn is_met_in(&self, position: &Position<W>) -> bool {
        self.claim.is_met_by(Outcome::without_moves(self.engine.rules(), position).winner())
    }

    /// The fewest plies in which a counter that is followed could run out, from wherever it starts.
    pub fn shortest_followed(&self) -> u32 {
        self.counters
            .iter()
            .filter(|(.., is_followed)| *is_followed)
            .map(|&(_, plies, _)| plies)
            .min()
            .unwrap_or(u32::MAX)
    }

    fn may_run(&self, counter: Counter, position: &Position<W>) -> bool {
        let has_both = |pieces: W| (pieces & position.kings).any() && (pieces & !position.kings).any();
        match counter {
            Counter::KingMoves | Counter::NoCapture => true,
            Counter::Ending(rule) => rule.fits(position, self.engine.long_diagonals()),
            Counter::Repetition => has_both(position.own) || has_both(position.enemy),
        }
    }

    /// `position` as the start of a game.
    pub fn start(&self, position: Position<W>) -> State<W> {
        let is_safe = self.is_safe(&position);
        let mut clock = u32::from(if is_safe { UNCOUNTED } else { MOST_PLIES });
        for &(counter, plies, is_followed) in &self.counters {
            let has_started = || match counter {
                Counter::Ending(rule) => rule.may_start(&position, self.engine.long_diagonals()),
                _ => true,
            };
            if (is_followed || !is_safe) && self.may_run(counter, &position) && (!is_safe || has_started()) {
                clock = clock.min(plies);
            }
        }
        State { position, is_safe, clock: clock as u8, horizon: u8::MAX, is_reversible: false, is_carried: false }
    }

    /// The last position of a game that is under way.
    pub fn state_of(&self, game: &History<W>) -> State<W> {
        let fresh = self.start(*game.position());
        if !fresh.is_safe {
            return State { clock: game.counters().plies_left().min(fresh.clock.into()) as u8, ..fresh };
        }
        let moves = (0..game.plies()).filter_map(|ply| game.move_at(self.engine, ply));
        moves.fold(self.start(*game.position_at(0)), |state, mv| self.follow(&state, &mv))
    }

    /// The state after the legal move `mv`.
    pub fn follow(&self, before: &State<W>, mv: &Move<W>) -> State<W> {
        let (engine, position) = (self.engine, &before.position);
        let mut next = self.start(engine.play(position, mv));
        let (is_quiet, by_king) = (mv.taken.is_empty(), position.kings.has(mv.from));
        next.is_reversible = match engine.rules().crowning.pool {
            true => (mv.taken & !position.kings).is_empty(),
            false => is_quiet && (by_king || engine.is_sideways(mv)),
        };
        let goes_on = |counter: Counter| match counter {
            Counter::KingMoves => is_quiet && by_king,
            Counter::NoCapture => is_quiet,
            Counter::Ending(rule) => {
                let starts_again = rule.restart && (!is_quiet || engine.crowns(position, mv));
                !starts_again && self.may_run(counter, &next.position)
            }
            Counter::Repetition => next.is_reversible,
        };
        let counts = |&&(counter, _, is_followed): &&(Counter, u32, bool)| {
            (is_followed || !next.is_safe) && self.may_run(counter, position)
        };
        let mut running = self.counters.iter().filter(counts).map(|&(counter, ..)| goes_on(counter));
        next.is_carried = match next.is_safe {
            true => before.is_safe && before.clock != UNCOUNTED && running.all(|goes_on| goes_on),
            false => next.is_reversible || running.any(|goes_on| goes_on),
        };
        if next.is_reversible && !next.is_safe {
            next.horizon = before.horizon.saturating_sub(1);
        }
        if next.is_carried {
            // The clock of a safe position says nothing of how few plies are left.
            let left = if before.is_safe == next.is_safe { before.clock.saturating_sub(1) } else { 0 };
            next.clock = next.clock.min(left);
        }
        next
    }
}
