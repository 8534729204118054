//! Checks a proof with the square-by-square reference. It shares neither moves nor clocks with the prover.
//!
//! Each fact is checked by itself, against the facts that follow it in one move. That is enough: play among safe
//! positions meets the claim however long it lasts, and in any other the clock that is needed falls with each ply until
//! a move that cannot be taken back.

use super::claim::{Aim, Claim, MOST_PLIES, SHORT_COUNT, UNCOUNTED};
use super::facts::{Fact, Facts};
use super::keys::SHARDS;
use crate::game::board::{Geometry, KingRun, Position, Side, Word};
use crate::game::reference::{Board, Piece, Referee, Step};
use crate::game::rules::{self, EndgameRule, Rules};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::parallel;

pub const OUR_FAULT: &str = "this is a fault in draughtslab; please report it with the variant";

/// Checks every fact that has not been checked yet.
pub fn check_facts<W: Word>(rules: &Rules, facts: &Facts, cancel: &Cancel) -> Result<()> {
    parallel::each(SHARDS, &|shard| {
        let checker = Checker::<W>::new(rules, facts);
        let count = facts.shard(shard).values.len();
        for number in 0..count {
            let (fact, (position, tag)) = {
                let shard = facts.shard(shard);
                (shard.values[number], facts.packing.unpack::<W>(shard.key(number)))
            };
            let Fact { needs: Some(needs), is_checked: false, .. } = fact else { continue };
            cancel.check()?;
            let (claim, safe_clock) = Claim::of_tag(tag);
            if !checker.follows(claim, &board_of(rules.geometry(), &position), safe_clock, needs) {
                let fen = position.fen(rules.geometry());
                let error = Error::failure(format!("the proof does not stand up to its check, in the position {fen}"));
                return Err(error.help(OUR_FAULT));
            }
            facts.mark_checked(shard, number);
        }
        Ok(())
    })
}

/// Whether the facts, which must all have been checked, prove `claim` for a game that starts at `start`. With `next`, the first move leads there.
pub fn confirms<W: Word>(
    rules: &Rules,
    facts: &Facts,
    claim: Claim,
    start: &Position<W>,
    next: Option<&Position<W>>,
) -> bool {
    let (checker, board) = (Checker::<W>::new(rules, facts), board_of(rules.geometry(), start));
    let clock = checker.first_clock(claim, &board);
    let Some(next) = next.map(|next| board_of(rules.geometry(), next)) else {
        return checker.holds(claim, &board, clock);
    };
    let mut steps = checker.referee.steps(&board).into_iter().filter(|step| step.after == next);
    steps.any(|step| {
        let most = checker.next_clock(claim, &board, clock, &step);
        if rules.draw.repetitions != 2 || checker.is_safe(claim, &board) || !checker.is_reversible(&step) {
            return checker.holds(claim, &step.after, most);
        }
        // One return to the start would end the game, so the proof must be past needing it.
        let avoids_start = |clock: u8| clock == 0 || !checker.is_stated(claim, &board, clock - 1);
        (0..=most).any(|clock| avoids_start(clock) && checker.holds(claim, &step.after, clock))
    })
}

fn board_of<W: Word>(geometry: &Geometry, position: &Position<W>) -> Board {
    let at = |square| (geometry.cell(square).1, geometry.cell(square).0);
    let piece = |square| Piece { white: position.pieces(Side::White).has(square), king: position.kings.has(square) };
    let run = |side: Side| {
        let run = if side == position.turn { position.own_run } else { position.enemy_run };
        (run.length > 0).then(|| (at(run.square), run.length.into()))
    };
    Board {
        pieces: position.occupied().squares().map(|square| (at(square), piece(square))).collect(),
        white_to_move: position.turn == Side::White,
        marks: position.marks.squares().map(at).collect(),
        runs: [Side::Black, Side::White].map(run),
    }
}

fn position_of<W: Word>(geometry: &Geometry, board: &Board) -> Position<W> {
    let square = |&(row, column): &(i32, i32)| geometry.square_at(column, row);
    let set = |wanted: fn(&Piece) -> bool| {
        W::of(board.pieces.iter().filter(|(_, piece)| wanted(piece)).filter_map(|(at, _)| square(at)))
    };
    let run = |white: bool| {
        let (at, length) = board.runs[usize::from(white)]?;
        Some(KingRun { square: square(&at)?, length: length as u8 })
    };
    let pieces = Position::new(
        set(|piece| piece.white),
        set(|piece| !piece.white),
        set(|piece| piece.king),
        side(board.white_to_move),
    );
    Position {
        marks: W::of(board.marks.iter().filter_map(square)),
        own_run: run(board.white_to_move).unwrap_or_default(),
        enemy_run: run(!board.white_to_move).unwrap_or_default(),
        ..pieces
    }
}

fn side(white: bool) -> Side {
    if white { Side::White } else { Side::Black }
}

#[derive(Clone, Copy, PartialEq)]
enum Count {
    KingMoves,
    NoCapture,
    Ending(EndgameRule),
    /// The plies in which no position can yet have stood often enough, where runs hide repetitions from the proof.
    Runs,
}

struct Checker<'a, W> {
    rules: &'a Rules,
    referee: Referee<'a>,
    facts: &'a Facts,
    /// With the plies that each allows.
    counts: Vec<(Count, u32)>,
    games_end: bool,
    word: std::marker::PhantomData<W>,
}

impl<'a, W: Word> Checker<'a, W> {
    fn new(rules: &'a Rules, facts: &'a Facts) -> Self {
        let (draw, mut counts) = (&rules.draw, Vec::new());
        counts.extend((draw.king_moves > 0).then_some((Count::KingMoves, 2 * draw.king_moves)));
        counts.extend((draw.no_capture_moves > 0).then_some((Count::NoCapture, 2 * draw.no_capture_moves)));
        counts.extend(draw.endgames.iter().map(|&rule| (Count::Ending(rule), 2 * rule.moves)));
        counts.extend(
            (rules.kings.max_run > 0 && draw.repetitions > 0).then(|| (Count::Runs, 4 * (draw.repetitions - 1))),
        );
        let men_can_stall = rules.directions().men_steps.contains(&rules::Step::Sideways);
        let cannot_stall = draw.no_capture_moves > 0 || (draw.king_moves > 0 && !men_can_stall);
        let games_end = draw.repetitions > 0 || (cannot_stall && !rules.crowning.pool);
        let referee = Referee::new(rules, &board_of(rules.geometry(), &rules.start::<W>()));
        Self { rules, referee, facts, counts, games_end, word: std::marker::PhantomData }
    }

    fn is_safe(&self, claim: Claim, board: &Board) -> bool {
        let endless_play_will_do = claim.aim != Aim::Win;
        claim.is_met_by(self.referee.winner_on_material(board).map(side)) && (self.games_end || endless_play_will_do)
    }

    /// The counts that may be running on `board`. For a safe clock, they are only those that the claim follows.
    fn running(&self, claim: Claim, board: &Board, for_safe_clock: bool) -> impl Iterator<Item = (Count, u32)> {
        let has = |white, king| board.pieces.values().any(|&piece| piece == Piece { white, king });
        let longest = if claim.aim == Aim::Outlast { MOST_PLIES.into() } else { SHORT_COUNT };
        let is_restarted = self.rules.draw.endgames.iter().any(|rule| rule.restarts_king_moves);
        self.counts.iter().copied().filter(move |&(count, plies)| match count {
            _ if for_safe_clock && plies > longest => false,
            Count::KingMoves => !(for_safe_clock && is_restarted),
            Count::NoCapture => true,
            Count::Ending(rule) => self.referee.fits(&rule, board),
            Count::Runs => {
                !for_safe_clock && [true, false].into_iter().any(|white| has(white, true) && has(white, false))
            }
        })
    }

    fn first_clock(&self, claim: Claim, board: &Board) -> u8 {
        let is_safe = self.is_safe(claim, board);
        let may_be_waiting = |count| matches!(count, Count::Ending(rule) if !self.referee.may_start(&rule, board));
        let counts = self.running(claim, board, is_safe).filter(|&(count, _)| !(is_safe && may_be_waiting(count)));
        let most = if is_safe { UNCOUNTED } else { MOST_PLIES };
        counts.map(|(_, plies)| plies).fold(most.into(), u32::min) as u8
    }

    fn is_reversible(&self, step: &Step) -> bool {
        match self.rules.crowning.pool {
            // Each man that comes back is paid for by one that is crowned, so only the loss of a man is for good.
            true => !step.took_a_man,
            false => !step.took && (step.by_king || step.ends.is_some_and(|(from, to)| from.0 == to.0)),
        }
    }

    fn next_clock(&self, claim: Claim, board: &Board, clock: u8, step: &Step) -> u8 {
        let after = &step.after;
        let crowns = !step.by_king && step.ends.is_some_and(|(_, to)| after.pieces[&to].king);
        let is_reversible = self.is_reversible(step);
        let goes_on = |(count, _): (Count, u32)| match count {
            Count::KingMoves => step.by_king && !step.took,
            Count::NoCapture => !step.took,
            Count::Ending(rule) => self.referee.fits(&rule, after) && !(rule.restart && (step.took || crowns)),
            Count::Runs => is_reversible,
        };
        let (was_safe, fresh) = (self.is_safe(claim, board), self.first_clock(claim, after));
        let carried = fresh.min(clock.saturating_sub(1));
        if self.is_safe(claim, after) {
            let is_carried = was_safe && clock != UNCOUNTED && self.running(claim, board, true).all(goes_on);
            return if is_carried { carried } else { fresh };
        }
        match is_reversible || self.running(claim, board, false).any(goes_on) {
            true if was_safe => 0,
            true => carried,
            false => fresh,
        }
    }

    /// Whether there is a fact for `board` with this clock.
    fn is_stated(&self, claim: Claim, board: &Board, clock: u8) -> bool {
        let tag = claim.tag(if self.is_safe(claim, board) { clock } else { 0 });
        let fact = self.facts.get(&self.facts.packing.pack(&position_of::<W>(self.rules.geometry(), board), tag));
        fact.needs.is_some_and(|needs| needs <= clock)
    }

    /// Whether the game is over on `board` as the claim wants.
    fn ends_well(&self, claim: Claim, board: &Board, clock: u8) -> bool {
        match self.referee.steps(board).is_empty() {
            true => claim.is_met_by(self.referee.ending(board).0.map(side)),
            false => clock == 0 && self.is_safe(claim, board),
        }
    }

    fn holds(&self, claim: Claim, board: &Board, clock: u8) -> bool {
        self.is_stated(claim, board, clock) || self.ends_well(claim, board, clock)
    }

    /// Whether a fact follows from those after it.
    fn follows(&self, claim: Claim, board: &Board, safe_clock: u8, needs: u8) -> bool {
        let clock = if self.is_safe(claim, board) { safe_clock } else { needs };
        let steps = self.referee.steps(board);
        let mut next = steps.iter().map(|step| (&step.after, self.next_clock(claim, board, clock, step)));
        if clock == 0 || steps.is_empty() {
            false
        } else if side(board.white_to_move) == claim.side {
            next.clone().any(|(after, clock)| self.is_stated(claim, after, clock))
                || next.any(|(after, clock)| self.ends_well(claim, after, clock))
        } else {
            next.all(|(after, clock)| self.holds(claim, after, clock))
        }
    }
}
