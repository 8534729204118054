//! The results of one matchup.

use crate::lab::tournament::Matchup;
use crate::support::stats::Sample;

/// All figures are for the matchup's first agent.
#[derive(Clone, Debug)]
pub struct PairingSummary {
    pub matchup: Matchup,
    /// Games by the half points scored: losses, draws, wins.
    pub results: [u64; 3],
    /// Points, clustered by pair or series.
    pub points: Sample,
    /// Games that repeat an earlier one of this matchup, seats included.
    pub copies: u64,
    pub series: Vec<Series>,
}

/// One `best_of` series.
#[derive(Clone, Copy, Debug)]
pub struct Series {
    /// From 1, within its matchup.
    pub number: u64,
    /// Which of the matchup's agents the lot picked to start.
    pub starter: usize,
    /// Losses, draws, wins.
    pub results: [u64; 3],
    pub finished: bool,
}

impl Series {
    /// Which of the matchup's agents is ahead, if either is.
    pub fn leader(&self) -> Option<usize> {
        let [losses, _, wins] = self.results;
        (wins != losses).then_some(usize::from(losses > wins))
    }
}

impl PairingSummary {
    pub fn new(matchup: Matchup) -> Self {
        Self { matchup, results: [0; 3], points: Sample::default(), copies: 0, series: Vec::new() }
    }

    pub fn games(&self) -> u64 {
        self.results.iter().sum()
    }

    pub fn is_self_play(&self) -> bool {
        self.matchup.agents[0] == self.matchup.agents[1]
    }

    /// The share of finished series that the first agent won.
    pub fn series_won(&self) -> Sample {
        let mut won = Sample::default();
        for series in self.series.iter().filter(|series| series.finished) {
            won.add(f64::from(u8::from(series.leader() == Some(0))), 1.0, false);
        }
        won
    }
}
