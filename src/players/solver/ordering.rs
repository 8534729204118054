//! Which moves the prover tries, and in what order. The best move of a proof is the one that leaves least to prove.
//! Scores are in hundredths of a man.

use super::claim::{Aim, Claim};
use super::guide::{Adviser, WON_IN_THE_TABLES, is_decisive};
use crate::game::board::{Position, Word};
use crate::game::engine::Engine;

/// By breadth, the least score of a move that is tried for a win, and for a draw.
const WINNING_FLOORS: [i32; 5] = [60, 10, -100, -400, i32::MIN];
const HOLDING_FLOORS: [i32; 5] = [-100, -100, -250, -1000, i32::MIN];
/// An enemy king beyond the tables can wander through millions of positions, so the narrowest search asks this much.
const FLOOR_AGAINST_A_KING: i32 = 200;
/// What a draw in the tables is worth to a claimant who needs a win, and to one who does not. Steering for the tables
/// keeps a proof of a draw small, since all its lines then share the same few endings.
const DRAW_TO_A_WINNER: i32 = -300;
const DRAW_TO_A_HOLDER: i32 = 500;
/// A wrong choice costs the claimant a whole search, and a wrong order of the replies much less.
const CHOICE_DEPTH: u32 = 5;
/// Under the pool even small endings are searched, so each search must cost less.
const POOL_CHOICE_DEPTH: u32 = 4;
const REPLY_DEPTH: u32 = 3;
/// Each reply and each piece counts a little against a move.
const REPLY_COST: i32 = 5;
const PIECE_COST: i32 = 20;
/// Under the pool each crowning puts a piece back, so a claimant who only needs a draw keeps its men at home.
const POOL_PIECE_COST: i32 = 200;
const POOL_ADVANCE_COST: i32 = 30;

fn draw_to_the_claimant(claim: Claim) -> i32 {
    if claim.aim == Aim::Win { DRAW_TO_A_WINNER } else { DRAW_TO_A_HOLDER }
}

/// Of the claimant's move to `next`, which leaves so many `replies`. Nothing if it is not worth trying at this `breadth`.
pub fn promise<W: Word>(
    adviser: &mut Adviser<W>,
    claim: Claim,
    breadth: u8,
    next: &Position<W>,
    replies: usize,
) -> Option<i32> {
    let has_pool = adviser.engine.rules().crowning.pool;
    let depth = if has_pool { POOL_CHOICE_DEPTH } else { CHOICE_DEPTH };
    let (score, pieces) = (adviser.score(next, depth, draw_to_the_claimant(claim)), next.occupied().count());
    let floor = match claim.aim {
        _ if adviser.value(next).is_some() => i32::MIN,
        Aim::Win => WINNING_FLOORS[usize::from(breadth)],
        _ if breadth == 0 && (next.own & next.kings).any() && adviser.guide.is_beyond_tables(pieces) => {
            FLOOR_AGAINST_A_KING
        }
        _ => HOLDING_FLOORS[usize::from(breadth)],
    };
    let keeps_pool_small = has_pool && claim.aim != Aim::Win && score <= WON_IN_THE_TABLES;
    let promise = match keeps_pool_small {
        true => score.min(DRAW_TO_A_HOLDER) - REPLY_COST * replies as i32 - pool_cost(adviser.engine, next),
        false if is_decisive(score) => score,
        false => score - REPLY_COST * replies as i32 - PIECE_COST * pieces as i32,
    };
    (score >= floor).then_some(promise)
}

/// For the side that has just moved. One king is all that it needs to pass the time.
fn pool_cost<W: Word>(engine: &Engine<W>, next: &Position<W>) -> i32 {
    let (kings, men) = ((next.enemy & next.kings).count() as i32, next.enemy & !next.kings);
    let advance: i32 = men.squares().map(|square| engine.geometry().rank(square, !next.turn)).sum();
    let needless = if kings > 0 { POOL_PIECE_COST * (kings - 1) + POOL_ADVANCE_COST * advance } else { 0 };
    POOL_PIECE_COST * next.occupied().count() as i32 + needless
}

/// How likely the opponent's move to `next` is to refute `claim`.
pub fn danger<W: Word>(adviser: &mut Adviser<W>, claim: Claim, next: &Position<W>) -> i32 {
    adviser.score(next, REPLY_DEPTH, -draw_to_the_claimant(claim))
}
