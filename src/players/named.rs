//! Makes an agent ready for a variant. `club` and `master` train for it on first use.

use super::agents::{AgentSpec, Limits, Rank, Searcher, Strategy};
use super::training;
use crate::game::config::Variant;
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;

#[derive(Clone, Copy)]
pub struct Schooling {
    training_games: u64,
    nodes: u64,
}

impl Schooling {
    pub const CLUB: Self = Self { training_games: 6000, nodes: 1000 };
    pub const MASTER: Self = Self { training_games: 50_000, nodes: 48_000 };

    pub fn searcher(self, variant: &Variant, services: &Services, observer: &dyn Observer) -> Result<Searcher> {
        let weights = vec![training::cached(variant, self.training_games, services, observer)?];
        Ok(Searcher { limits: Limits::nodes(self.nodes), weights, varies_budget: true, ..Searcher::default() })
    }
}

/// `agent` as it plays `variant`.
pub fn prepared(
    agent: &AgentSpec,
    variant: &Variant,
    services: &Services,
    observer: &dyn Observer,
) -> Result<AgentSpec> {
    let schooling = match &agent.strategy {
        Strategy::Named(Rank::Club) => Schooling::CLUB,
        Strategy::Named(Rank::Master) => Schooling::MASTER,
        strategy => {
            if let Strategy::AlphaBeta(searcher) = strategy
                && let Some(note) = searcher.transfer_note(&variant.rules)
            {
                observer.warned(&format!("{} plays {} with {note}", agent.name, variant.id));
            }
            return Ok(agent.clone());
        }
    };
    Ok(AgentSpec { strategy: Strategy::AlphaBeta(schooling.searcher(variant, services, observer)?), ..agent.clone() })
}
