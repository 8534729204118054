//! A family of players that err as people do. In each turn one looks some way ahead, may overlook a kind of capture,
//! and then prefers the moves that seem better by the softmax rule. `fitting` has the likelihood of the same steps.

mod lookahead;
mod model;

pub use lookahead::{Capture, INFINITY, Lookahead, MAX_DEPTH};
pub use model::{CASUAL, CHILD, Judgement, Model, Parameter};

use std::cmp::Reverse;

use itertools::Itertools;

use super::agent::{Agent, Fault, Stance};
use super::handmade::MAN;
use crate::game::board::{Position, Word};
use crate::game::engine::{Engine, Move};
use crate::game::history::History;
use crate::game::rules::Goal;
use crate::support::rng::Rng;

/// A step towards the middle columns is this natural, where moving the same piece again counts 1.
const CENTRAL_STEP: f64 = 0.45;
/// A player thinks of resigning when it is this far behind.
const CLEARLY_BEHIND: i32 = MAN;
/// It thinks of a draw when neither side is this far ahead, and no more than this share of the pieces is left.
const NEARLY_LEVEL: i32 = 3 * MAN / 4;
const ENDING_SHARE: f64 = 0.4;

/// How much habit speaks for `mv`. `earlier` is the position of the mover's last turn.
pub fn naturalness<W: Word>(engine: &Engine<W>, earlier: Option<&Position<W>>, mv: &Move<W>) -> f64 {
    let geometry = engine.geometry();
    let off_centre = |square| (2 * geometry.cell(square).0 + 1 - geometry.width).abs();
    let has_just_moved = earlier.is_some_and(|earlier| !earlier.own.has(mv.from));
    f64::from(u8::from(has_just_moved)) + CENTRAL_STEP * f64::from((off_centre(mv.from) - off_centre(mv.to)).signum())
}

/// The position after `mv` as its player expects it. One who has not seen a capture does not see the huff coming either.
pub fn expected<W: Word>(engine: &Engine<W>, position: &Position<W>, mv: &Move<W>) -> Position<W> {
    engine.play(position, &Move { marks: W::EMPTY, ..*mv })
}

/// The way of ending the game early that a player has in mind, when its move in `position` seems worth `score`.
pub fn temptation<W: Word>(engine: &Engine<W>, position: &Position<W>, score: i32) -> Option<Parameter> {
    let rules = engine.rules();
    let is_ending =
        f64::from(position.occupied().count()) <= ENDING_SHARE * f64::from(rules.start::<W>().occupied().count());
    // A race to crown or to lose everything is hardly ever drawn.
    let seems_drawn = is_ending && score.abs() < NEARLY_LEVEL && rules.win.goal == Goal::LastMove;
    // One who gives odds is behind from the start.
    let seems_lost = score <= -CLEARLY_BEHIND && !rules.has_uneven_start();
    if seems_lost { Some(Parameter::Resigns) } else { seems_drawn.then_some(Parameter::Agrees) }
}

pub struct Human<W> {
    model: Model,
    lookahead: Lookahead<W>,
    rng: Rng,
    stance: Stance,
}

/// A move that the player considers.
struct Candidate<W> {
    place: usize,
    next: Position<W>,
    /// How much better than it is the move seems.
    bias: i32,
}

impl<W: Word> Human<W> {
    pub fn new(model: Model, lookahead: Lookahead<W>, rng: Rng) -> Self {
        Self { model, lookahead, rng, stance: Stance::PlaysOn }
    }

    /// The places of the moves that it chooses among. Having seen a capture that is due, it keeps the rules.
    fn noticed(&mut self, engine: &Engine<W>, position: &Position<W>, moves: &[Move<W>]) -> Vec<usize> {
        let (attention, model) = (self.rng.fraction(), &self.model);
        let is_seen = |mv: &Move<W>| {
            let overlooks = |capture| attention < model[Parameter::Oversight] * model.difficulty(capture);
            !engine.rules().captures_can_be_missed() || !Capture::of(engine, position, mv).is_some_and(overlooks)
        };
        let lawful = moves.iter().positions(|mv| mv.marks.is_empty() && is_seen(mv)).collect_vec();
        let noticed = if lawful.is_empty() { moves.iter().positions(is_seen).collect_vec() } else { lawful };
        // Where the rules leave it nothing else, the opponent points the capture out.
        if noticed.is_empty() { (0..moves.len()).collect() } else { noticed }
    }

    /// The move with the highest score plus Gumbel noise is a draw from the softmax, and needs only one alpha-beta
    /// search. `libm` gives the same logarithms on every machine.
    fn bias(&mut self, naturalness: f64) -> i32 {
        let gumbel = -libm::log(-libm::log(self.rng.fraction()));
        let log_odds = self.model[Parameter::Habit] * naturalness + gumbel;
        (f64::from(MAN) * self.model[Parameter::Noise] * log_odds).round().clamp(-10_000.0, 10_000.0) as i32
    }

    /// The place of the move that seems best, and its score without the bias.
    fn best(&mut self, engine: &Engine<W>, mut candidates: Vec<Candidate<W>>) -> (usize, i32) {
        let mut depth = self.model.depth;
        while depth > 1 && self.rng.chance(self.model[Parameter::Lapse]) {
            depth -= 1;
        }
        let is_blind = Capture::ALL.map(|capture| self.rng.chance(self.model[Parameter::missing(capture)]));
        // With the likeliest first, the others need only be shown to be no better.
        candidates.sort_unstable_by_key(|candidate| (Reverse(candidate.bias), candidate.place));
        let (mut best, mut highest) = ((0, 0), -INFINITY);
        for Candidate { place, next, bias } in candidates {
            let threat = is_blind.contains(&true).then(|| self.lookahead.threat(engine, &next)).flatten();
            let depth = if threat.is_some_and(|threat| is_blind[threat as usize]) { 0 } else { depth };
            let score = self.lookahead.score(engine, &next, depth, highest - bias);
            if score + bias > highest {
                (best, highest) = ((place, score), score + bias);
            }
        }
        best
    }

    fn stance_after(&mut self, engine: &Engine<W>, position: &Position<W>, score: i32) -> Stance {
        match temptation(engine, position, score).filter(|&ending| self.rng.chance(self.model[ending])) {
            Some(Parameter::Resigns) => Stance::Resigns,
            Some(_) => Stance::OffersDraw,
            None if score < NEARLY_LEVEL && self.model[Parameter::Agrees] > 0.0 => Stance::WouldAgree,
            None => Stance::PlaysOn,
        }
    }
}

impl<W: Word> Agent<W> for Human<W> {
    fn choose(&mut self, engine: &Engine<W>, history: &mut History<W>, moves: &[Move<W>]) -> Result<usize, Fault> {
        let (position, earlier) =
            (history.position(), history.plies().checked_sub(2).map(|ply| history.position_at(ply)));
        let places = self.noticed(engine, position, moves);
        if let [only] = places[..] {
            self.stance = self.stance.min(Stance::WouldAgree);
            return Ok(only);
        }
        let candidate = |place: usize| Candidate {
            place,
            next: expected(engine, position, &moves[place]),
            bias: self.bias(naturalness(engine, earlier, &moves[place])),
        };
        let candidates = places.into_iter().map(candidate).collect_vec();
        let (place, score) = self.best(engine, candidates);
        self.stance = self.stance_after(engine, position, score);
        Ok(self.lookahead.check().map(|()| place)?)
    }

    fn stance(&self) -> Stance {
        self.stance
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::config::Variant;
    use crate::game::engine::MoveList;
    use crate::game::notation::fen;
    use crate::players::agents::{Evaluator, Terms};
    use crate::support::rng::Seed;

    /// In how many of 2,000 turns in `fen`, under huffing, the move and the stance of `model` pass.
    fn count(model: &Model, fen: &str, passes: impl Fn(&Move<u64>, Stance) -> bool) -> usize {
        let rules = Variant::built_in("international").unwrap().set("capture.huffing", "true").unwrap().rules;
        let (engine, mut moves) = (Engine::<u64>::new(&rules), MoveList::default());
        let mut history = History::new(&engine, fen::parse(&rules, fen).unwrap().cast());
        engine.generate(history.position(), &mut moves);
        let lookahead = Lookahead::new(&engine, Evaluator::new(&engine, &Terms::default()));
        let mut human = Human::new(model.clone(), lookahead, Seed(1).rng());
        (0..2000).filter(|_| passes(&moves[human.choose(&engine, &mut history, &moves).unwrap()], human.stance)).count()
    }

    #[test]
    fn backward_and_distant_captures_are_missed_more_than_plain_ones() {
        let missed = |fen| count(&CHILD, fen, |mv, _| mv.taken.is_empty());
        let [plain, backward, distant] = ["W:W28,46:B22,1", "W:W28,46:B33,1", "W:WK46,50:B19,1"].map(missed);
        assert!(
            (45..90).contains(&plain) && backward > plain + 25 && distant > plain + 25,
            "{plain} {backward} {distant}"
        );
    }

    #[test]
    fn it_resigns_only_when_behind_and_offers_a_draw_only_in_a_level_ending() {
        let mut model = CHILD.clone();
        (model[Parameter::Resigns], model[Parameter::Agrees]) = (0.5, 0.25);
        let shares = |fen| {
            [Stance::Resigns, Stance::OffersDraw].map(|wanted| count(&model, fen, |_, stance| stance == wanted) / 100)
        };
        assert!(matches!(shares("W:W47,48:B1-5"), [9 | 10, 0]));
        assert!(matches!(shares("W:W47,48:B3,4"), [0, 4 | 5]));
        assert_eq!([shares("W:W31-50:B1-20"), shares("W:W46-50:B3,4")], [[0; 2]; 2]);
    }
}
