//! What the games of a design say about its candidates.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::candidate::Candidate;
use super::contender::{Contender, Flaw, Prospect, alternating, carried_over};
use crate::lab::aggregate::{Aggregator, Cell, Cells, Failure};
use crate::lab::metric::Metric;
use crate::lab::plan::{Pairing, Plan, Stage};
use crate::lab::spec::{Goals, Meets, Player, Want};
use crate::support::stats::Estimate;
use crate::support::text::{Named, named_enum};

/// The index of the player that the rules are for. A cheaper one that screens for it comes second.
pub const CHOSEN: usize = 0;
/// So many finalists play at once. The others wait for those to fail.
pub const MOST_AT_ONCE: usize = 3;
const MOST_DESIGNS: usize = 3;

named_enum! {
    pub enum Phase {
        /// Weeds out the candidates.
        Screen = "screen",
        /// The chosen player tries what a cheaper one liked.
        Decide = "decide",
        /// Fresh games, on which the verdicts rest.
        Confirm = "confirm",
    }
}

#[derive(Clone, Debug)]
pub struct DesignFindings {
    pub goals: Goals,
    /// The cheaper player that weeded the candidates out, if there was one.
    pub screener: Option<Player>,
    /// The unchanged game, as the chosen player plays it.
    pub unchanged: Option<Cell>,
    /// Best first.
    pub designs: Vec<Recommendation>,
    /// Every candidate that played, as it stood before the fresh games, with the last phase that it reached by then.
    pub tried: Vec<(Contender, Phase)>,
    /// Those that would have met the goals but for a flaw.
    pub refused: Vec<(Candidate, Flaw)>,
    /// By id, those that could not be measured.
    pub skipped: BTreeMap<String, Failure>,
    /// Those that changed nothing in the games that they were tried on.
    pub unfelt: Vec<Candidate>,
    pub games: BTreeMap<Phase, u64>,
}

impl DesignFindings {
    pub fn has_forfeits(&self) -> bool {
        self.skipped.values().any(|&failure| failure == Failure::Forfeit)
    }
}

/// What the fresh games say of one finalist.
#[derive(Clone, Debug)]
pub struct Confirmed {
    /// For each goal, the figure with its joint interval.
    pub figures: Vec<(Meets, Option<Estimate>)>,
    pub flaw: Option<Flaw>,
    pub cell: Cell,
}

impl Confirmed {
    pub fn meets(&self) -> Meets {
        self.figures.iter().map(|&(meets, _)| meets).max().unwrap_or(Meets::Unclear)
    }
}

#[derive(Clone, Debug)]
pub struct Recommendation {
    pub candidate: Candidate,
    /// Nothing if it has had no fresh games yet.
    pub confirmed: Option<Confirmed>,
}

impl Recommendation {
    pub fn meets(&self) -> Meets {
        self.confirmed.as_ref().map_or(Meets::Unclear, Confirmed::meets)
    }

    /// For the goal at `index`.
    pub fn figure(&self, index: usize) -> (Meets, Option<Estimate>) {
        self.confirmed.as_ref().map_or((Meets::Unclear, None), |confirmed| confirmed.figures[index])
    }
}

pub struct Evidence<'a> {
    pub plan: &'a Plan,
    pub goals: &'a Goals,
    pub candidates: &'a [Candidate],
    pub statistics: &'a Aggregator,
    /// Those of the races, and those of the fresh games.
    pub cells: Cells,
    pub fresh: Cells,
}

impl<'a> Evidence<'a> {
    pub fn new(plan: &'a Plan, goals: &'a Goals, candidates: &'a [Candidate], statistics: &'a Aggregator) -> Self {
        let always = [Metric::DrawRate, Metric::FirstScore, Metric::Plies, Metric::Skill, Metric::PlyCapRate];
        let metrics: Vec<Metric> = always.into_iter().chain(goals.want.iter().map(|want| want.metric)).collect();
        let [cells, fresh] = [Stage::Main, Stage::Confirm].map(|stage| statistics.cells(plan, stage, &metrics));
        Self { plan, goals, candidates, statistics, cells, fresh }
    }

    /// The player of the first races.
    pub fn screener(&self) -> usize {
        self.plan.spec.players.len() - 1
    }

    pub fn has_screener(&self) -> bool {
        self.screener() != CHOSEN
    }

    fn phase(&self, pairing: Pairing) -> Phase {
        match pairing.stage {
            Stage::Confirm => Phase::Confirm,
            Stage::Main if self.has_screener() && pairing.player == CHOSEN && pairing.variant > 0 => Phase::Decide,
            Stage::Main => Phase::Screen,
        }
    }

    pub fn is_deciding(&self) -> bool {
        self.plan.entries.iter().any(|entry| self.phase(entry.pairing) == Phase::Decide)
    }

    pub fn has_finalists(&self) -> bool {
        self.plan.sizings(Stage::Confirm).next().is_some()
    }

    pub fn most_changes(&self) -> usize {
        self.candidates.iter().map(|candidate| candidate.changes.len()).max().unwrap_or(0)
    }

    /// The unchanged game, as `player` played it.
    pub fn unchanged(&self, player: usize) -> Option<&Cell> {
        self.cells.at(&self.plan.spec, 0, player)
    }

    /// Nothing if `player` has no fair sample of games under it.
    fn contender(&self, candidate: &Candidate, player: usize) -> Option<Contender> {
        let cell = self.cells.at(&self.plan.spec, candidate.index, player).filter(|cell| cell.failure.is_none())?;
        let reading = |&want: &Want| {
            let unchanged = |player| Some(self.unchanged(player)?.estimate(want.metric)?.value);
            let figure = cell.figures.get(&want.metric).map(|figure| {
                // More games in a race do not lessen the luck of a training, so only their own error counts here.
                let estimate = Estimate::new(figure.estimate.value, figure.play_error, cell.whole_games as f64 / 2.0);
                match unchanged(player).zip(unchanged(CHOSEN)).filter(|_| player != CHOSEN) {
                    Some((cheap, chosen)) => carried_over(want.metric, estimate, cheap, chosen),
                    None => estimate,
                }
            });
            (want, figure)
        };
        Some(Contender {
            candidate: candidate.clone(),
            readings: self.goals.want.iter().map(reading).collect(),
            flaw: Flaw::of(self.goals, cell, self.unchanged(player)).filter(|_| !candidate.changes.is_empty()),
            games: cell.whole_games,
        })
    }

    pub fn screened(&self) -> Vec<Contender> {
        self.candidates.iter().filter_map(|candidate| self.contender(candidate, self.screener())).collect()
    }

    /// Those in the race of so many `changes`. The unchanged game runs with the single ones.
    pub fn screened_with(&self, changes: usize) -> Vec<Contender> {
        self.screened().into_iter().filter(|contender| contender.candidate.changes.len().max(1) == changes).collect()
    }

    /// The changes that the chosen player has tried after a cheaper one.
    pub fn shortlisted(&self) -> Vec<Contender> {
        let changed = self.candidates[1..].iter().filter(|_| self.has_screener());
        changed.filter_map(|candidate| self.contender(candidate, CHOSEN)).collect()
    }

    pub fn unchanged_contender(&self) -> Option<Contender> {
        self.contender(&self.candidates[0], CHOSEN)
    }

    /// The best evidence there is before the fresh games: that of the chosen player, once it has played.
    pub fn decided(&self) -> Vec<Contender> {
        match self.shortlisted() {
            shortlisted if shortlisted.is_empty() => self.screened(),
            shortlisted => shortlisted.into_iter().chain(self.unchanged_contender()).collect(),
        }
    }

    /// Up to `most` of those that may meet the goals, best first, or else the two nearest.
    pub fn finalists(&self, most: usize) -> Vec<Contender> {
        let decided = self.decided();
        // A combination has had more games than its parts, and would otherwise win for that alone.
        let is_padded = |contender: &Contender| decided.iter().any(|other| contender.is_padded_form_of(other));
        let (padded, lean): (Vec<Contender>, Vec<Contender>) = decided.iter().cloned().partition(is_padded);
        let in_order = |some| alternating(some, [Contender::by_merit, Contender::by_promise]);
        let ranked: Vec<&Contender> = in_order(&lean).chain(in_order(&padded)).collect();
        let (mut queue, count) = match ranked.first() {
            Some(best) if best.prospect() == Prospect::Clear && best.candidate.changes.is_empty() => (ranked, 1),
            Some(best) if best.prospect() >= Prospect::Out => {
                (decided.iter().sorted_by(|a, b| a.by_merit(b)).collect(), 2)
            }
            _ => (ranked.into_iter().filter(|contender| contender.prospect() < Prospect::Out).collect(), most),
        };
        queue.retain(|contender| contender.flaw.is_none());
        queue.truncate(count.min(most));
        // The smallest is settled first, unless training leaves time for only one, which should then be the surest.
        if !self.plan.spec.players[CHOSEN].trains() {
            queue.chunks_mut(MOST_AT_ONCE).for_each(|together| together.sort_by(|a, b| a.by_size(b)));
        }
        queue.into_iter().cloned().collect()
    }

    /// By id, the candidates whose games did not all reach their end, whoever played them.
    fn skipped(&self) -> BTreeMap<String, Failure> {
        let failure = |candidate: &Candidate| {
            let id = &self.plan.spec.variants[candidate.index].id;
            let mut cells = [&self.cells, &self.fresh].into_iter().filter_map(|cells| cells.0.get(id)).flatten();
            Some((candidate.id().to_owned(), cells.find_map(|(_, cell)| cell.failure)?))
        };
        self.candidates.iter().filter_map(failure).collect()
    }

    /// `confirmed` has the finalists with fresh games, best first. Until there are such, the best so far stand in.
    pub fn findings(&self, mut confirmed: Vec<Recommendation>) -> DesignFindings {
        if confirmed.is_empty() {
            let unconfirmed = |contender: Contender| Recommendation { candidate: contender.candidate, confirmed: None };
            confirmed = self.finalists(MOST_DESIGNS).into_iter().map(unconfirmed).collect();
        }
        let mut tried: Vec<_> = self.screened().into_iter().map(|contender| (contender, Phase::Screen)).collect();
        let unchanged = self.unchanged_contender().filter(|_| self.has_screener());
        for contender in self.shortlisted().into_iter().chain(unchanged) {
            tried.retain(|(earlier, _)| earlier.candidate.index != contender.candidate.index);
            tried.push((contender, Phase::Decide));
        }
        tried.sort_by(|(a, a_phase), (b, b_phase)| b_phase.cmp(a_phase).then(a.by_merit(b)));
        let would_win = tried.iter().map(|(contender, _)| contender).filter(|contender| contender.miss(0.0) <= 0.0);
        let mut refused: Vec<_> =
            would_win.filter_map(|contender| Some((contender.candidate.clone(), contender.flaw?))).collect();
        let (mut designs, skipped) = (Vec::new(), self.skipped());
        tried.retain(|(contender, _)| !skipped.contains_key(contender.candidate.id()));
        for design in confirmed.into_iter().filter(|design| !skipped.contains_key(design.candidate.id())) {
            match design.confirmed.as_ref().and_then(|confirmed| confirmed.flaw) {
                Some(flaw) if !design.candidate.changes.is_empty() => refused.insert(0, (design.candidate, flaw)),
                _ => designs.push(design),
            }
        }
        if designs.first().is_some_and(|best| best.meets() != Meets::No) {
            designs.retain(|design| design.meets() != Meets::No);
        }
        designs.truncate(MOST_DESIGNS);
        let games = |&phase: &Phase| (phase, self.statistics.games(self.plan, |pairing| self.phase(pairing) == phase));
        DesignFindings {
            goals: self.goals.clone(),
            screener: self.plan.spec.players.get(CHOSEN + 1).cloned(),
            unchanged: self.unchanged(CHOSEN).cloned(),
            designs,
            tried,
            refused,
            skipped,
            unfelt: self.candidates.iter().filter(|candidate| candidate.is_unfelt()).cloned().collect(),
            games: Phase::ALL.iter().map(games).collect(),
        }
    }
}
