//! Tournaments in which the pairings are known from the start.

use itertools::iproduct;

use super::Scheduler;
use crate::lab::plan::{Opponent, Pairing, Plan};

/// Each agent plays every other.
pub struct RoundRobin;

/// Each challenger plays every agent that is not one.
pub struct Gauntlet;

/// Each agent plays itself.
pub struct SelfPlay;

impl Scheduler for RoundRobin {
    fn fixed(&self, plan: &Plan) -> Vec<(Pairing, u64)> {
        let players = plan.spec.players.len();
        in_every_variant(plan, (0..players).flat_map(|a| (a + 1..players).map(move |b| [a, b])))
    }
}

impl Scheduler for Gauntlet {
    fn fixed(&self, plan: &Plan) -> Vec<(Pairing, u64)> {
        let challengers = plan.spec.challengers();
        let pairs = iproduct!(0..challengers, challengers..plan.spec.players.len());
        in_every_variant(plan, pairs.map(<[usize; 2]>::from))
    }
}

impl Scheduler for SelfPlay {
    fn fixed(&self, plan: &Plan) -> Vec<(Pairing, u64)> {
        in_every_variant(plan, (0..plan.spec.players.len()).map(|player| [player, player]))
    }
}

/// Gives each pair of players the rounds that the tournament asks for, in every variant.
pub fn in_every_variant(plan: &Plan, players: impl Iterator<Item = [usize; 2]> + Clone) -> Vec<(Pairing, u64)> {
    let rounds = plan.spec.size.rounds().unwrap_or(0);
    let in_variant =
        |variant| players.clone().map(move |[a, b]| (Pairing::new(variant, a, Opponent::Player(b)), rounds));
    (0..plan.spec.variants.len()).flat_map(in_variant).collect()
}
