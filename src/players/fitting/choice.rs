//! One turn of a recorded game as the family of human players sees it, and the chance of each of its moves.

use itertools::Itertools;

use super::selection::Game;
use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move, MoveList};
use crate::players::agents::MAN;
use crate::players::agents::human::{self, Capture, INFINITY, Lookahead, MAX_DEPTH, Model, Parameter};
use crate::support::error::Result;

const DEPTHS: usize = MAX_DEPTH as usize + 1;
/// The share of moves that no thought explains, such as slips of the mouse. Without it, one would decide a fit.
const STRAY: f64 = 0.001;
/// Keeps a weight above zero.
const LEAST_EXPONENT: f64 = -600.0;

struct Alternative {
    naturalness: f64,
    threat: Option<Capture>,
    /// By depth from 0, as far as the turn has been searched.
    scores: [i32; DEPTHS],
}

/// A turn with more than one move to choose among.
pub struct Choice {
    /// Its game's index.
    pub game: usize,
    played: usize,
    alternatives: Vec<Alternative>,
    /// By depth, how the move played might have tempted its player to end the game.
    temptations: [Option<Parameter>; DEPTHS],
}

/// The moves that a player who made `played` chose among. One who missed a capture did not weigh it.
fn considered<W: Word>(engine: &Engine<W>, position: &Position<W>, played: &Move<W>) -> Result<MoveList<W>> {
    let mut moves = MoveList::default();
    engine.generate(position, &mut moves);
    moves.retain(|mv| mv.marks.any() == played.marks.any());
    moves.check().map(|()| moves)
}

/// The choices of `game`, searched as far as `depth`.
pub fn choices<W: Word>(
    engine: &Engine<W>,
    lookahead: &mut Lookahead<W>,
    (index, game): (usize, &Game),
    depth: u32,
) -> Result<Vec<Choice>> {
    let mut choices = Vec::new();
    for ply in game.plies() {
        let (position, played) = (game.turns[ply].0.cast(), game.turns[ply].1.cast());
        let (moves, earlier) = (considered(engine, &position, &played)?, game.turns[ply - 2].0.cast());
        let Some(played) = moves.iter().position(|mv| *mv == played).filter(|_| moves.len() > 1) else { continue };
        let alternative = |mv: &Move<W>| {
            let (next, mut scores) = (human::expected(engine, &position, mv), [0; DEPTHS]);
            (0..=depth).for_each(|plies| scores[plies as usize] = lookahead.score(engine, &next, plies, -INFINITY));
            Alternative {
                naturalness: human::naturalness(engine, Some(&earlier), mv),
                threat: lookahead.threat(engine, &next),
                scores,
            }
        };
        let alternatives = moves.iter().map(alternative).collect_vec();
        let temptations = alternatives[played].scores.map(|score| human::temptation(engine, &position, score));
        choices.push(Choice { game: index, played, alternatives, temptations });
    }
    lookahead.check().map(|()| choices)
}

/// For each turn of `game` in which a capture was due and could be missed: its kind, and whether it was missed.
pub fn duties<W: Word>(engine: &Engine<W>, game: &Game) -> Vec<(Capture, bool)> {
    let duty = |ply: usize| {
        let (position, mut moves) = (game.turns[ply].0.cast(), MoveList::default());
        engine.generate(&position, &mut moves);
        let (lawful, quiet) = (moves.iter().filter(|mv| mv.marks.is_empty()), |mv: &Move<W>| mv.victims().is_empty());
        let easiest = lawful.map(|mv| Capture::of(engine, &position, mv)).min()??;
        moves.iter().any(quiet).then(|| (easiest, quiet(&game.turns[ply].1.cast())))
    };
    game.plies().filter(|_| engine.rules().captures_can_be_missed()).filter_map(duty).collect()
}

impl Choice {
    /// Whether some move would allow such a capture, and none that is easier to see.
    pub fn has_threat(&self, kind: Capture) -> bool {
        self.alternatives.iter().any(|each| each.threat == Some(kind))
    }

    /// Each set of the kinds of threat here that `model` may be blind to, as a mask, with its chance.
    fn blindnesses(&self, model: &Model) -> Vec<(u8, f64)> {
        let mut sets = vec![(0, 1.0)];
        for kind in Capture::ALL.into_iter().filter(|&kind| self.has_threat(kind)) {
            let misses = model[Parameter::missing(kind)];
            let either = |(mask, chance): (u8, f64)| {
                [(mask, chance * (1.0 - misses)), (mask | 1 << kind as u8, chance * misses)]
            };
            sets = sets.into_iter().flat_map(either).collect();
        }
        sets
    }

    /// The chance that `model` gives each move, over all that it might have seen and overlooked.
    fn chances(&self, model: &Model) -> Vec<f64> {
        let (temperature, count) = (f64::from(MAN) * model[Parameter::Noise], self.alternatives.len());
        let log_odds = |alternative: &Alternative, depth: u32| {
            f64::from(alternative.scores[depth as usize]) / temperature
                + model[Parameter::Habit] * alternative.naturalness
        };
        let (blindnesses, mut chances) = (self.blindnesses(model), vec![STRAY / count as f64; count]);
        for (depth, depth_chance) in model.depths() {
            // To a player who sees the move's threat, and to one who is blind to it.
            let looks = |each: &Alternative| {
                [log_odds(each, depth), log_odds(each, if each.threat.is_some() { 0 } else { depth })]
            };
            let highest = self.alternatives.iter().flat_map(looks).fold(f64::MIN, f64::max);
            let weight = |log_odds: f64| (log_odds - highest).max(LEAST_EXPONENT).exp();
            let weights = self
                .alternatives
                .iter()
                .map(|each| (looks(each).map(weight), each.threat.map_or(0, |kind| 1 << kind as u8)))
                .collect_vec();
            for &(mask, blind_chance) in &blindnesses {
                let seeming = || weights.iter().map(|&(weights, kind)| weights[usize::from(kind & mask != 0)]);
                let share = (1.0 - STRAY) * depth_chance * blind_chance / seeming().sum::<f64>();
                chances.iter_mut().zip(seeming()).for_each(|(chance, weight)| *chance += share * weight);
            }
        }
        chances
    }

    pub fn log_likelihood(&self, model: &Model) -> f64 {
        self.chances(model)[self.played].ln()
    }

    /// Whether the move played is the one that `model` finds likeliest. A tie gives its share.
    pub fn match_of(&self, model: &Model) -> f64 {
        self.share_of(self.chances(model).into_iter().enumerate().max_set_by(|a, b| a.1.total_cmp(&b.1)))
    }

    /// The same for a search to exactly `depth`.
    pub fn match_at(&self, depth: u32) -> f64 {
        self.share_of(self.alternatives.iter().enumerate().max_set_by_key(|(_, each)| each.scores[depth as usize]))
    }

    fn share_of<T>(&self, best: Vec<(usize, T)>) -> f64 {
        f64::from(u8::from(best.iter().any(|(place, _)| *place == self.played))) / best.len() as f64
    }

    /// The chance that this turn tempted `model` to that `ending`.
    pub fn temptation(&self, model: &Model, ending: Parameter) -> f64 {
        model
            .depths()
            .filter(|&(depth, _)| self.temptations[depth as usize] == Some(ending))
            .map(|(_, chance)| chance)
            .sum()
    }
}
