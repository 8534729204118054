//! The default evaluation. Its weights follow from the switches, never from a variant's name.

use std::sync::Arc;

use super::learned::Learned;
use crate::game::board::{Grid, Position, Side, Square, Word};
use crate::game::engine::Engine;
use crate::game::rules::{Goal, Landing, Switches};
use crate::support::cpu::Cpu;

/// Scores are in hundredths of a man.
pub const MAN: i32 = 100;

/// Weights that a tournament sets by hand. The rest come from the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Terms(pub [Option<i32>; 5]);

impl Terms {
    pub const KEYS: [&str; 5] = ["king", "centre", "back_row", "advancement", "long_diagonal"];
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
pub enum Evaluator<W> {
    Handmade(Handmade<W>),
    Learned(Arc<Learned<W>>),
}

impl<W: Word> Evaluator<W> {
    /// The default evaluation.
    pub fn new(engine: &Engine<W>, terms: &Terms) -> Self {
        Self::Handmade(Handmade::new(engine, terms))
    }

    /// How good a calm position is for the side to move.
    #[inline(always)]
    pub fn score(&self, cpu: Cpu, engine: &Engine<W>, position: &Position<W>) -> i32 {
        match self {
            Self::Handmade(terms) => terms.score(engine, position),
            Self::Learned(tables) => tables.score(cpu, engine, position),
        }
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
    /// What a lead in material gains, in 256ths of itself, for each piece that has left the board.
    trade_bonus: i32,
    starting_pieces: i32,
    giveaway: bool,
    /// Short kings have to walk up to what they want to take.
    hunts: bool,
}

impl<W: Word> Handmade<W> {
    fn new(engine: &Engine<W>, terms: &Terms) -> Self {
        let (rules, geometry) = (engine.rules(), engine.geometry());
        let diagonal = if rules.kings.flying && geometry.grid == Grid::Diagonal { 20 } else { 0 };
        let defaults = match rules.win.goal {
            Goal::LastMove => [king_value(rules), 1, 10, if rules.kings.flying { 24 } else { 12 }, diagonal],
            Goal::FirstKing => [king_value(rules), 5, 20, 24, 0],
            Goal::Giveaway => [MAN, 0, 0, 0, 0],
        };
        let [king, centre, back_row, advancement, long_diagonal] =
            std::array::from_fn(|term| terms.0[term].unwrap_or(defaults[term]));
        let central = |place: i32, length: i32| place.min(length - 1 - place) >= (length + 2) / 4;
        let starting_pieces = rules.start::<W>().occupied().count() as i32;
        Self {
            king,
            centre,
            back_row,
            advancement: 16 * advancement / (geometry.height - 1),
            long_diagonal,
            centre_squares: geometry.select(|square| {
                let (column, row) = geometry.cell(square);
                central(column, geometry.width) && central(row, geometry.height)
            }),
            rank_bits: Side::BOTH.map(|side| {
                std::array::from_fn(|bit| geometry.select(|square| geometry.rank(square, side) >> bit & 1 == 1))
            }),
            trade_bonus: (160 / starting_pieces).max(1),
            starting_pieces,
            giveaway: rules.win.goal == Goal::Giveaway,
            hunts: !rules.kings.flying,
        }
    }

    #[inline(always)]
    fn score(&self, engine: &Engine<W>, position: &Position<W>) -> i32 {
        let Position { own, enemy, kings, turn, .. } = *position;
        let balance = |ours: W, theirs: W| ours.count() as i32 - theirs.count() as i32;
        let (own_men, enemy_men) = (own & !kings, enemy & !kings);
        let material = MAN * balance(own_men, enemy_men) + self.king * balance(own & kings, enemy & kings);
        let (own_ranks, enemy_ranks) = (&self.rank_bits[turn as usize], &self.rank_bits[!turn as usize]);
        let mut ranks = 0;
        for bit in 0..4 {
            ranks += balance(own_men & own_ranks[bit], enemy_men & enemy_ranks[bit]) << bit;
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
            if self.hunts && material != 0 {
                let (hunters, prey) = if material > 0 { (own, enemy) } else { (enemy, own) };
                score -= material.signum() * pursuit(engine, hunters & kings, prey);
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
pub(super) fn pursuit<W: Word>(engine: &Engine<W>, hunters: W, prey: W) -> i32 {
    const PER_SQUARE: i32 = 2;
    const MOST_PER_KING: i32 = 16;
    let geometry = engine.geometry();
    let distance = |from: Square, to: Square| {
        let (from, to) = (geometry.cell(from), geometry.cell(to));
        (from.0 - to.0).abs() + (from.1 - to.1).abs()
    };
    let nearest = |king| prey.squares().map(|target| distance(king, target)).min().unwrap_or(0);
    hunters.squares().map(|king| PER_SQUARE * nearest(king).min(MOST_PER_KING)).sum()
}
