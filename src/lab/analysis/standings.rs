//! The league table of one variant.

use super::pairing::{PairingSummary, Tally};
use crate::lab::plan::Plan;
use crate::support::stats::ratings::{self, Encounter, Rating};

#[derive(Clone, Debug)]
pub struct Standing {
    pub agent: String,
    /// In self-play both seats count.
    pub tally: Tally,
    pub score: f64,
    pub rating: Rating,
}

#[derive(Clone, Debug)]
pub struct League {
    /// The agents that have played, strongest first.
    pub standings: Vec<Standing>,
    /// Whether some gap between ratings is only a lower bound.
    pub swept: bool,
}

/// `pairings` are those of the variant that have games.
pub fn league(plan: &Plan, pairings: &[&PairingSummary]) -> League {
    let mut agents: Vec<usize> = pairings.iter().flat_map(|pairing| pairing.matchup.agents).collect();
    agents.sort_unstable();
    agents.dedup();
    let (mut tallies, mut encounters) = (vec![Tally::default(); agents.len()], Vec::new());
    for pairing in pairings {
        let players = pairing.matchup.agents.map(|agent| agents.partition_point(|&other| other < agent));
        tallies[players[0]] += pairing.tally;
        tallies[players[1]] += pairing.tally.reversed();
        if !pairing.is_self_play() {
            encounters.push(Encounter { players, points: pairing.points });
        }
    }
    let fit = (!encounters.is_empty()).then(|| ratings::fit(agents.len(), &encounters));
    let standing = |(place, tally): (usize, Tally)| Standing {
        agent: plan.agents[agents[place]].name.clone(),
        tally,
        score: tally.points() / tally.games() as f64,
        rating: fit.as_ref().map_or_else(Rating::default, |fit| fit.players[place]),
    };
    let mut standings: Vec<Standing> = tallies.into_iter().enumerate().map(standing).collect();
    standings.sort_by(|a, b| b.rating.elo.total_cmp(&a.rating.elo));
    League { standings, swept: fit.is_some_and(|fit| fit.swept) }
}
