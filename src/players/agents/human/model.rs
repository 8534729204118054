//! The numbers that make one member of the family of human players.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut, RangeInclusive};

use super::lookahead::Capture;
use crate::support::rng::Rng;
use crate::support::text::named_enum;

named_enum! {
    /// How it judges a position.
    pub enum Judgement {
        /// By the hand-written evaluation.
        Rough = "rough",
        /// By the nearest shipped evaluation as it stands, or else roughly, so that it never waits for a training.
        Borrowed = "borrowed",
        /// As `club` does, which learns the rules first.
        Trained = "trained",
    }
}

named_enum! {
    pub enum Parameter {
        /// Its chance of looking one ply less far, and then of one less again.
        Lapse = "lapse",
        /// The temperature of its choice, in men: a move that seems this much worse is played e times less often.
        Noise = "noise",
        /// The log-odds that it adds to a natural move.
        Habit = "habit",
        /// Its chances, in one turn, of overlooking each kind of capture that a move would allow.
        MissesPlain = "misses_plain",
        MissesBackward = "misses_backward",
        MissesDistant = "misses_distant",
        /// Its chance of overlooking a plain capture of its own, where the rules let that be missed.
        Oversight = "oversight",
        /// Its chance of resigning, in a turn in which it is clearly behind.
        Resigns = "resigns",
        /// Its chance of offering a draw, in a turn of a level ending.
        Agrees = "agrees",
    }
}

impl Parameter {
    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Self::Noise => 0.001..=100.0,
            Self::Habit => -10.0..=10.0,
            _ => 0.0..=1.0,
        }
    }

    pub fn missing(capture: Capture) -> Self {
        [Self::MissesPlain, Self::MissesBackward, Self::MissesDistant][capture as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub judgement: Judgement,
    /// The most quiet plies that it looks ahead, counting its own move.
    pub depth: u32,
    /// In the order of [`Parameter`].
    pub values: [f64; 9],
    /// The 95% intervals of a fit.
    pub intervals: BTreeMap<Parameter, [f64; 2]>,
    /// What a comparison tells its readers about this player.
    pub note: String,
}

impl Index<Parameter> for Model {
    type Output = f64;

    fn index(&self, parameter: Parameter) -> &f64 {
        &self.values[parameter as usize]
    }
}

impl IndexMut<Parameter> for Model {
    fn index_mut(&mut self, parameter: Parameter) -> &mut f64 {
        &mut self.values[parameter as usize]
    }
}

/// A guess, since there are no children's games to fit.
pub static CHILD: Model = Model {
    judgement: Judgement::Rough,
    depth: 1,
    values: [0.0, 0.14, 0.0, 0.28, 0.5, 0.55, 0.033, 0.0, 0.0],
    intervals: BTreeMap::new(),
    note: String::new(),
};
/// What `fit --quick` gives for the online games that `docs/players.md` names.
pub static CASUAL: Model = Model {
    judgement: Judgement::Borrowed,
    depth: 2,
    values: [0.393, 0.178, 0.382, 0.0179, 0.0374, 0.113, 0.00224, 0.0734, 0.0],
    intervals: BTreeMap::new(),
    note: String::new(),
};

/// Scaling never makes a slip certain.
const MOST_LIKELY_SLIP: f64 = 0.95;

impl Model {
    /// Each depth from 1, with its chance.
    pub fn depths(&self) -> impl Iterator<Item = (u32, f64)> {
        let lapse = self[Parameter::Lapse];
        let chance =
            move |depth: u32| lapse.powi((self.depth - depth) as i32) * if depth > 1 { 1.0 - lapse } else { 1.0 };
        (1..=self.depth).map(move |depth| (depth, chance(depth)))
    }

    /// How many times as often as a plain one it overlooks such a capture.
    pub fn difficulty(&self, capture: Capture) -> f64 {
        let plain = self[Parameter::MissesPlain];
        if plain > 0.0 { self[Parameter::missing(capture)] / plain } else { 1.0 }
    }

    /// The same player with `factor` times its chance of each oversight, and of a lapse in odds.
    pub fn slipping(mut self, factor: u64) -> Self {
        let factor = factor as f64;
        for slip in Capture::ALL.map(Parameter::missing).into_iter().chain([Parameter::Oversight]) {
            self[slip] = (factor * self[slip]).min(MOST_LIKELY_SLIP).max(self[slip]);
        }
        let lapse = self[Parameter::Lapse];
        self[Parameter::Lapse] = factor * lapse / (1.0 + (factor - 1.0) * lapse);
        self
    }

    /// Another player whom the same games might have come from. Each parameter is drawn from its interval, by a
    /// normal curve on either side of its value.
    pub fn drawn(mut self, rng: &mut Rng) -> Self {
        const HALF_INTERVAL: f64 = 1.96;
        for (parameter, [low, high]) in std::mem::take(&mut self.intervals) {
            // Twelve uniform numbers add up to a near-normal one, and to the same one on every machine.
            let deviation = ((0..12).map(|_| rng.fraction()).sum::<f64>() - 6.0) / HALF_INTERVAL;
            let (value, range) = (self[parameter], parameter.range());
            let reach = if deviation < 0.0 { value - low } else { high - value };
            self[parameter] = (value + deviation * reach).clamp(*range.start(), *range.end());
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::Seed;

    #[test]
    fn draws_fall_inside_an_interval_nineteen_times_in_twenty() {
        let model = Model { intervals: [(Parameter::Noise, [0.1, 0.3])].into(), ..CHILD.clone() };
        let mut rng = Seed(1).rng();
        let noises: Vec<f64> = (0..4000).map(|_| model.clone().drawn(&mut rng)[Parameter::Noise]).collect();
        for outside in [|noise: &&f64| **noise < 0.1, |noise: &&f64| **noise > 0.3] {
            assert!((70..130).contains(&noises.iter().filter(outside).count()));
        }
    }
}
