//! The default evaluation. Its weights follow from the switches, never from a variant's name.

use std::collections::BTreeMap;

use crate::game::board::{Grid, Position, Side, Word};
use crate::game::engine::Engine;
use crate::game::rules::{Goal, Landing, Switches};
use crate::support::text::named_enum;

/// Scores are in hundredths of a man.
pub const MAN: i32 = 100;

named_enum! {
    pub enum Term {
        King = "king",
        Centre = "centre",
        BackRow = "back_row",
        Advancement = "advancement",
        LongDiagonal = "long_diagonal",
    }
}

/// Weights that a tournament sets by hand. The rest come from the rules.
pub type Terms = BTreeMap<Term, i32>;

fn usual_weight(term: Term, switches: &Switches) -> i32 {
    let is_flying = switches.kings.flying;
    match (switches.win.goal, term) {
        (Goal::Giveaway, Term::King) => MAN,
        (Goal::Giveaway, _) => 0,
        (_, Term::King) => king_value(switches),
        (Goal::FirstKing, Term::Centre) => 5,
        (Goal::FirstKing, Term::BackRow) => 20,
        (Goal::FirstKing, Term::Advancement) => 24,
        (Goal::FirstKing, Term::LongDiagonal) => 0,
        (Goal::LastMove, Term::Centre) => 1,
        (Goal::LastMove, Term::BackRow) => 10,
        (Goal::LastMove, Term::Advancement) if is_flying => 24,
        (Goal::LastMove, Term::Advancement) => 12,
        (Goal::LastMove, Term::LongDiagonal) if is_flying && switches.board.grid == Grid::Diagonal => 20,
        (Goal::LastMove, Term::LongDiagonal) => 0,
    }
}

pub fn king_value(switches: &Switches) -> i32 {
    match (switches.kings.flying, switches.kings.landing) {
        (false, _) if switches.men.capture_kings => 150,
        (false, _) => 200,
        (true, Landing::Adjacent) => 250,
        (true, _) => 300,
    }
}

#[derive(Clone, Debug)]
pub struct Handmade<W> {
    king: i32,
    centre: i32,
    back_row: i32,
    /// For one row, in sixteenths of a score unit.
    advancement: i32,
    long_diagonal: i32,
    centre_squares: W,
    /// For each side, the squares whose rank has bit 0, 1, 2 and 3 set.
    rank_bits: [[W; 4]; 2],
    last_rank: i32,
    /// What a lead in material gains, in 256ths of itself, for each piece that has left the board.
    trade_bonus: i32,
    starting_pieces: i32,
    giveaway: bool,
    /// Short kings have to walk up to what they want to take.
    pursues: bool,
}

impl<W: Word> Handmade<W> {
    pub fn new(engine: &Engine<W>, terms: &Terms) -> Self {
        let (rules, geometry) = (engine.rules(), engine.geometry());
        let weight = |term| terms.get(&term).copied().unwrap_or_else(|| usual_weight(term, rules));
        let central = |place: i32, length: i32| place.min(length - 1 - place) >= (length + 2) / 4;
        let starting_pieces = rules.start::<W>().occupied().count() as i32;
        Self {
            king: weight(Term::King),
            centre: weight(Term::Centre),
            back_row: weight(Term::BackRow),
            advancement: 16 * weight(Term::Advancement) / (geometry.height - 1),
            long_diagonal: weight(Term::LongDiagonal),
            centre_squares: geometry.select(|square| {
                let (column, row) = geometry.cell(square);
                central(column, geometry.width) && central(row, geometry.height)
            }),
            rank_bits: Side::BOTH.map(|side| {
                std::array::from_fn(|bit| geometry.select(|square| geometry.rank(square, side) >> bit & 1 == 1))
            }),
            last_rank: geometry.height - 1,
            trade_bonus: (160 / starting_pieces).max(1),
            starting_pieces,
            giveaway: rules.win.goal == Goal::Giveaway,
            pursues: !rules.kings.flying,
        }
    }

    #[inline(always)]
    pub fn score(&self, engine: &Engine<W>, position: &Position<W>) -> i32 {
        let Position { own, enemy, kings, turn, .. } = *position;
        let balance = |ours: W, theirs: W| ours.count() as i32 - theirs.count() as i32;
        let (own_men, enemy_men) = (own & !kings, enemy & !kings);
        let material = MAN * balance(own_men, enemy_men) + self.king * balance(own & kings, enemy & kings);
        // An enemy man has come as many rows as one of ours on its square has left to go.
        let mut ranks = -self.last_rank * enemy_men.count() as i32;
        for bit in 0..4 {
            ranks += (((own_men | enemy_men) & self.rank_bits[turn as usize][bit]).count() as i32) << bit;
        }
        // A back row is worth keeping only while the other side has a man to keep out.
        let guards = |men: W, side: Side, attackers: W| {
            if attackers.any() { men & engine.crowning_row(!side) } else { W::EMPTY }
        };
        let mut score = self.advancement * ranks / 16
            + self.centre * balance(own & self.centre_squares, enemy & self.centre_squares)
            + self.back_row * balance(guards(own_men, turn, enemy_men), guards(enemy_men, !turn, own_men));
        if self.giveaway {
            return score + self.giveaway_score(engine, position, material);
        }
        let traded = self.starting_pieces - position.occupied().count() as i32;
        score += material + material * traded * self.trade_bonus / 256;
        if kings.any() {
            let holds = |pieces: W| i32::from((pieces & kings & engine.long_diagonals()).any());
            score += self.long_diagonal * (holds(own) - holds(enemy));
            if self.pursues && material != 0 {
                let (pursuers, targets) = if material > 0 { (own, enemy) } else { (enemy, own) };
                score -= material.signum() * pursuit(engine, pursuers & kings, targets);
            }
        }
        score
    }

    /// Pieces are there to be lost, and the player with more choice can force the other to take them.
    fn giveaway_score(&self, engine: &Engine<W>, position: &Position<W>, material: i32) -> i32 {
        -material / 4 + 4 * (engine.mobility(position) as i32 - engine.mobility(&position.passed()) as i32)
    }
}

/// What it costs the side ahead that its kings are far from any enemy. Without this, it has no
/// reason to close in, and shuffles a won ending into a draw.
#[inline(always)]
pub(super) fn pursuit<W: Word>(engine: &Engine<W>, pursuers: W, targets: W) -> i32 {
    const PER_SQUARE: i32 = 2;
    let mut distances = 0;
    for king in pursuers.squares().filter(|_| targets.any()) {
        distances += engine.distances().nearest(king, targets);
    }
    PER_SQUARE * distances
}
