//! The results of one matchup.

use crate::lab::plan::{Matchup, Plan};
use crate::support::stats::elo::{self, Performance};
use crate::support::stats::{Estimate, Sample};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Tally {
    pub fn add(&mut self, half_points: u64) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// As the opponent sees it.
    pub fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    /// The half points of a series with these games: 2 if it is won.
    pub fn verdict(self) -> u64 {
        u64::from(self.wins >= self.losses) + u64::from(self.wins > self.losses)
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        *self =
            Self { wins: self.wins + other.wins, draws: self.draws + other.draws, losses: self.losses + other.losses };
    }
}

/// One `best_of` series.
#[derive(Clone, Copy, Debug)]
pub struct Series {
    /// From 1, within its matchup.
    pub number: u64,
    /// Whether the lot picked the matchup's first agent to start.
    pub agent_starts: bool,
    pub tally: Tally,
    pub finished: bool,
}

/// Running sums, all for the matchup's first agent.
#[derive(Clone, Debug)]
pub struct PairingSummary {
    pub matchup: Matchup,
    pub tally: Tally,
    /// Points, clustered by pair or series.
    pub points: Sample,
    /// Games that repeat an earlier one of this matchup, seats included.
    pub copies: u64,
    pub series: Vec<Series>,
}

/// All figures are for `agent`.
#[derive(Clone, Debug)]
pub struct Pairing {
    pub agent: String,
    pub opponent: String,
    pub tally: Tally,
    pub score: Estimate,
    pub elo: Estimate,
    pub performance: Performance,
    pub copies: u64,
    pub series: Vec<Series>,
    /// The finished series.
    pub series_tally: Tally,
    /// The share of those that `agent` won.
    pub series_won: Estimate,
}

impl PairingSummary {
    pub fn new(matchup: Matchup) -> Self {
        Self { matchup, tally: Tally::default(), points: Sample::default(), copies: 0, series: Vec::new() }
    }

    pub fn is_self_play(&self) -> bool {
        self.matchup.agents[0] == self.matchup.agents[1]
    }

    pub fn findings(&self, plan: &Plan) -> Pairing {
        let [agent, opponent] = self.matchup.agents.map(|agent| plan.agents[agent].name.clone());
        let (mut series_tally, mut won) = (Tally::default(), Sample::default());
        for verdict in self.series.iter().filter(|series| series.finished).map(|series| series.tally.verdict()) {
            series_tally.add(verdict);
            won.add((verdict / 2) as f64, 1.0, false);
        }
        Pairing {
            agent,
            opponent,
            tally: self.tally,
            score: self.points.share(),
            elo: elo::estimate(&self.points),
            performance: Performance::of(&self.points),
            copies: self.copies,
            series: self.series.clone(),
            series_tally,
            series_won: won.share(),
        }
    }
}
