//! Tournaments that are played in rounds of matches, where the results so far give the next round. Each variant has
//! a tournament of its own.

use super::{Budget, Details, Scheduler, Step, TournamentFindings};
use crate::lab::aggregate::{Aggregator, Tally};
use crate::lab::plan::{Opponent, Pairing, Plan};
use crate::support::error::Result;
use crate::support::services::Services;
use crate::support::text::named_enum;

named_enum! {
    /// What gave a match its result.
    pub enum Decision {
        Games = "games",
        Bye = "bye",
        /// Further games, after a tie.
        Tiebreak = "tiebreak",
        /// Still tied, so the agent that is listed earlier goes on.
        Seed = "seed",
    }
}

/// Players are indices into the specification, and so also their seeds from 0.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    /// From 1.
    pub round: u32,
    /// The higher seed, whose side the figures take.
    pub player: usize,
    /// `None` for a bye.
    pub opponent: Option<usize>,
    /// Its games, or with `best_of` its series.
    pub tally: Tally,
    /// The half points for the match, once it is over.
    pub verdict: Option<u64>,
    pub decision: Decision,
}

impl Match {
    pub(super) fn bye(round: u32, player: usize) -> Self {
        Self { round, player, opponent: None, tally: Tally::default(), verdict: Some(2), decision: Decision::Bye }
    }

    /// The match of `pairing`, which is over once all its planned games have been played.
    pub(super) fn of(plan: &Plan, statistics: &Aggregator, round: u32, pairing: Pairing) -> Self {
        let (result, has_series) = (statistics.result(plan, pairing), plan.spec.best_of.is_some());
        let tally =
            result.map(|result| if has_series { result.series_tally } else { result.tally }).unwrap_or_default();
        let planned = plan.rounds(pairing) * if has_series { 1 } else { 2 };
        let verdict = (planned > 0 && tally.games() == planned).then(|| tally.verdict());
        let opponent = pairing.players().map(|[_, opponent]| opponent);
        Self { round, player: pairing.player, opponent, tally, verdict, decision: Decision::Games }
    }

    pub fn winner(&self) -> Option<usize> {
        [self.opponent, None, Some(self.player)][self.verdict? as usize]
    }
}

pub(super) fn pairing(variant: usize, [a, b]: [usize; 2]) -> Pairing {
    Pairing::new(variant, a.min(b), Opponent::Player(a.max(b)))
}

/// A line of the table of a Swiss tournament. A match is worth one point.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placing {
    pub player: usize,
    pub points: f64,
    /// The sum of its opponents' points.
    pub buchholz: f64,
    /// The same with each opponent's points weighted by the result against it.
    pub sonneborn_berger: f64,
    /// Its share of the points in its games.
    pub score: f64,
    pub byes: u32,
}

/// How the tournament of one variant has gone so far.
#[derive(Clone, Debug, Default)]
pub struct Course {
    pub variant: String,
    /// Round by round. Those of a knockout are in the order of its bracket.
    pub matches: Vec<Match>,
    /// Only a Swiss tournament has one. The leader is first.
    pub table: Vec<Placing>,
    pub is_over: bool,
}

impl Course {
    pub fn rounds(&self) -> u32 {
        self.matches.last().map_or(0, |last| last.round)
    }
}

/// The course of one variant, and the rounds of games that its pairings should have next.
pub type Survey = fn(&Plan, &Aggregator, usize) -> (Course, Vec<(Pairing, u64)>);

pub struct InRounds(pub Survey);

impl Scheduler for InRounds {
    fn next(&mut self, plan: &mut Plan, statistics: &Aggregator, _: Budget) -> Result<Option<Step>> {
        let targets = (0..plan.spec.variants.len()).flat_map(|variant| self.0(plan, statistics, variant).1).collect();
        Ok(Some(Step { targets, ..Step::default() }))
    }

    fn details(&mut self, plan: &Plan, statistics: &Aggregator, _: &Services) -> Result<Details> {
        let courses = (0..plan.spec.variants.len()).map(|variant| self.0(plan, statistics, variant).0).collect();
        Ok(Details::Tournament(TournamentFindings { courses, ..TournamentFindings::new(plan, statistics) }.into()))
    }
}
