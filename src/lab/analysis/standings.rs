//! The league table of one variant.

use super::Summary;
use crate::support::stats::ratings::{self, Encounter, Rating};

#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// An index into the plan.
    pub agent: usize,
    /// Losses, draws, wins. In self-play both seats count.
    pub results: [u64; 3],
    pub rating: Rating,
}

impl Standing {
    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    pub fn score(&self) -> f64 {
        (self.results[2] as f64 + self.results[1] as f64 / 2.0) / self.games().max(1) as f64
    }
}

#[derive(Clone, Debug)]
pub struct League {
    /// The agents that have played, strongest first.
    pub standings: Vec<Standing>,
    /// Whether some gap between ratings is only a lower bound.
    pub swept: bool,
}

pub fn league(summary: &Summary, variant: usize) -> League {
    let pairings: Vec<_> =
        summary.pairings.iter().filter(|pairing| pairing.matchup.variant == variant && pairing.games() > 0).collect();
    let mut agents: Vec<usize> = pairings.iter().flat_map(|pairing| pairing.matchup.agents).collect();
    agents.sort_unstable();
    agents.dedup();
    let mut standings: Vec<Standing> =
        agents.iter().map(|&agent| Standing { agent, results: [0; 3], rating: Rating::default() }).collect();
    let mut encounters = Vec::new();
    for pairing in pairings {
        let players = pairing.matchup.agents.map(|agent| agents.partition_point(|&other| other < agent));
        for (result, games) in pairing.results.into_iter().enumerate() {
            standings[players[0]].results[result] += games;
            standings[players[1]].results[2 - result] += games;
        }
        if !pairing.is_self_play() {
            encounters.push(Encounter { players, points: pairing.points });
        }
    }
    if encounters.is_empty() {
        return League { standings, swept: false };
    }
    let ratings = ratings::fit(agents.len(), &encounters);
    standings.iter_mut().zip(ratings.players).for_each(|(standing, rating)| standing.rating = rating);
    standings.sort_by(|a, b| b.rating.elo.total_cmp(&a.rating.elo));
    League { standings, swept: ratings.swept }
}
