//! Folds the games of a run, in order, into a summary whose size does not grow with their moves.

use std::collections::HashSet;

use super::{PairingSummary, Series, VariantSummary};
use crate::game::board::Wide;
use crate::game::history::Termination;
use crate::game::notation::fen;
use crate::lab::tournament::{Fixtures, Length, Plan, Record, Unit};
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::text::{counted, grouped};

#[derive(Default)]
pub struct Summary {
    /// In the plan's order.
    pub variants: Vec<VariantSummary>,
    /// In the order of the plan's matchups.
    pub pairings: Vec<PairingSummary>,
}

impl Summary {
    pub fn games(&self) -> u64 {
        self.variants.iter().map(|variant| variant.games).sum()
    }

    /// What a reader should know before trusting the figures.
    pub fn warnings(&self, plan: &Plan) -> Vec<String> {
        let mut warnings = Vec::new();
        let of_all = |games: u64| format!("{} of {}", grouped(games), counted(self.games(), "game"));
        let copies: u64 = self.pairings.iter().map(|pairing| pairing.copies).sum();
        if copies > 0 {
            warnings.push(format!(
                "{} repeat an earlier game move for move. Copies are not evidence, so repeated pairs do not narrow the intervals; \
                 longer openings give more variety.",
                of_all(copies)
            ));
        }
        let capped: u64 = self.variants.iter().map(|variant| variant.ended_by(Termination::PlyCap)).sum();
        if capped > 0 {
            warnings.push(format!(
                "{} reached the cap of {} plies. They score as draws, but are counted apart from the draws that a rule made.",
                of_all(capped),
                grouped(plan.max_plies.into())
            ));
        }
        let forfeits = self
            .variants
            .iter()
            .flat_map(|variant| &variant.terminations)
            .filter(|(how, _)| how.is_forfeit() || **how == Termination::Resigned);
        let forfeits: u64 = forfeits.map(|(_, games)| games).sum();
        if forfeits > 0 {
            warnings.push(format!("{} were forfeited or given up by an outside agent. They count as losses; games.csv says how each ended.", of_all(forfeits)));
        }
        warnings
    }
}

pub struct Summariser<'a> {
    plan: &'a Plan,
    fixtures: Fixtures,
    summary: Summary,
    /// The unit being read, a digest of its games, and its results so far.
    unit: Option<(Unit, Seed, Series)>,
    /// For each variant, the round of its open cluster, and whether that holds only copies.
    clusters: Vec<(u64, bool)>,
    /// Digests of every game and every unit so far.
    seen: HashSet<Seed>,
}

impl<'a> Summariser<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let fixtures = plan.fixtures();
        let summary = Summary {
            variants: vec![VariantSummary::default(); plan.variants.len()],
            pairings: fixtures.matchups.iter().copied().map(PairingSummary::new).collect(),
        };
        Self {
            plan,
            fixtures,
            summary,
            unit: None,
            clusters: vec![(0, true); plan.variants.len()],
            seen: HashSet::new(),
        }
    }

    /// Adds the next game. Games come in order, with gaps where the run is incomplete.
    pub fn add(&mut self, record: &Record) -> Result<()> {
        let (unit, fixture) = (self.fixtures.unit_of(record.game), self.fixtures.game(self.plan, record.game));
        if self.unit.is_some_and(|(open, ..)| open != unit) {
            self.close_unit();
        }
        let pairing = &mut self.summary.pairings[unit.matchup];
        let seating = if pairing.is_self_play() { 0 } else { fixture.first as u64 };
        let digest = record.line_of_play().with(unit.matchup as u64).with(seating);
        pairing.copies += u64::from(!self.seen.insert(digest));
        let half_points = record.winner.half_points(fixture.first) as usize;
        pairing.results[half_points] += 1;
        let new_series = Series { number: unit.round + 1, starter: fixture.first, results: [0; 3], finished: false };
        let (_, unit_digest, series) = self.unit.get_or_insert((unit, Seed(0), new_series));
        *unit_digest = unit_digest.with(digest.0);
        series.results[half_points] += 1;

        // Every pairing plays the same opening in a round, so for a variant the round is the cluster.
        let (variant, cluster) = (&mut self.summary.variants[fixture.variant], &mut self.clusters[fixture.variant]);
        if cluster.0 != unit.round {
            variant.end_cluster(cluster.1);
            *cluster = (unit.round, true);
        }
        let rules = &self.plan.variants[fixture.variant].rules;
        let start = record.fen.as_ref().map_or(Ok(rules.start::<Wide>()), |text| fen::parse(rules, text))?;
        variant.add(record, &start, rules.win.goal);
        Ok(())
    }

    fn close_unit(&mut self) {
        let Some((unit, digest, mut series)) = self.unit.take() else { return };
        let is_copy = !self.seen.insert(digest);
        let pairing = &mut self.summary.pairings[unit.matchup];
        self.clusters[pairing.matchup.variant].1 &= is_copy;
        let [losses, draws, wins] = series.results;
        let games = losses + draws + wins;
        pairing.points.add(wins as f64 + draws as f64 / 2.0, games as f64, is_copy);
        if let Length::Series { best_of, .. } = self.plan.length {
            series.finished = games == best_of || wins.abs_diff(losses) > best_of - games;
            pairing.series.push(series);
        }
    }

    pub fn finish(mut self) -> Summary {
        self.close_unit();
        for (variant, (_, is_copy)) in self.summary.variants.iter_mut().zip(self.clusters) {
            variant.end_cluster(is_copy);
        }
        self.summary
    }
}
