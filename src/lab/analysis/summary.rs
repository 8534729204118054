//! Folds the games of a run, in order, into a summary whose size does not grow with their moves.

use std::collections::HashSet;

use rayon::prelude::*;

use super::material::Material;
use super::outcomes::VariantSummary;
use super::pairing::{PairingSummary, Series, Tally};
use crate::game::board::with_word;
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::history::Termination;
use crate::lab::plan::{Fixtures, Length, Plan, Schedule, Seats, Unit};
use crate::lab::play::Record;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::text::{counted, grouped, listed};

#[derive(Default)]
pub struct Summary {
    /// In the plan's order.
    pub variants: Vec<VariantSummary>,
    /// In the order of the plan's matchups.
    pub pairings: Vec<PairingSummary>,
    /// Games that were open to adjudication. They are in neither of those, since they may not be whole.
    adjudicated: u64,
}

impl Summary {
    pub fn games(&self) -> u64 {
        self.variants.iter().map(|variant| variant.games).sum::<u64>() + self.adjudicated
    }

    /// What a reader should know before trusting the figures.
    pub fn warnings(&self, plan: &Plan) -> Vec<String> {
        let mut warnings: Vec<String> = seating_note(plan).into_iter().collect();
        let of_all = |games: u64| format!("{} of {}", grouped(games), counted(self.games(), "game"));
        let copies: u64 = self.pairings.iter().map(|pairing| pairing.copies).sum();
        // Openings are drawn at random, so a few come up twice in any run.
        if 20 * copies > self.games() {
            let consequence = match plan.opens_from_the_real_start() {
                true => ", so the figures rest on few lines of play.",
                false => {
                    ". Copies are not evidence, so repeated pairs do not narrow the intervals; longer openings give more variety."
                }
            };
            warnings.push(format!("{} repeat an earlier game move for move{consequence}", of_all(copies)));
        }
        let capped: u64 =
            self.variants.iter().filter_map(|variant| variant.terminations.get(&Termination::PlyCap)).sum();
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
            let treatment = match plan.study {
                Some(_) => {
                    "The rest of that agent's games are no fair sample, since long ones are forfeited more often, so they give no figures"
                }
                None => "They count as losses, and as games of the length that they had reached",
            };
            warnings.push(format!(
                "{} were forfeited or given up by an outside agent. {treatment}; games.csv says how each ended.",
                of_all(forfeits)
            ));
        }
        warnings
    }
}

/// Swapping seats averages an uneven start away, which hides how each side of it fares.
fn seating_note(plan: &Plan) -> Option<String> {
    let uneven: Vec<&str> =
        plan.variants.iter().filter(|variant| variant.rules.has_uneven_start()).map(Variant::id).collect();
    (plan.seats == Seats::Swapped && plan.schedule != Schedule::SelfPlay && !uneven.is_empty()).then(|| {
        format!(
            "The start of {} is uneven, and each agent played it from both seats, so a score here is the mean of giving the odds \
             and taking them. To measure the odds, set seats = \"fixed\": the agent listed earlier then has White.",
            listed(uneven, "and")
        )
    })
}

type MaterialReader = Box<dyn Fn(&Record) -> Result<Material> + Send + Sync>;

fn material_reader(variant: &Variant) -> MaterialReader {
    with_word!(variant.rules.geometry(), W => {
        let engine = Engine::<W>::new(&variant.rules);
        Box::new(move |record| Material::of(&engine, record))
    })
}

pub struct Summariser<'a> {
    /// By variant.
    readers: Vec<MaterialReader>,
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
            adjudicated: 0,
        };
        Self {
            readers: plan.variants.iter().map(material_reader).collect(),
            plan,
            fixtures,
            summary,
            unit: None,
            clusters: vec![(0, true); plan.variants.len()],
            seen: HashSet::new(),
        }
    }

    /// Adds the next games. They come in order, with gaps where the run is incomplete.
    pub fn add(&mut self, records: &[Record]) -> Result<()> {
        let material = |record: &Record| self.readers[self.fixtures.variant_of(record.game)](record);
        let materials: Vec<Material> = records.par_iter().map(material).collect::<Result<_>>()?;
        records.iter().zip(&materials).for_each(|(record, material)| self.add_game(record, material));
        Ok(())
    }

    fn add_game(&mut self, record: &Record, material: &Material) {
        let (unit, fixture) = (self.fixtures.unit_of(record.game), self.fixtures.game(self.plan, record.game));
        if fixture.is_adjudicated || record.termination == Termination::Unplayable {
            self.summary.adjudicated += 1;
            return;
        }
        if self.unit.is_some_and(|(open, ..)| open != unit) {
            self.close_unit();
        }
        let pairing = &mut self.summary.pairings[unit.matchup];
        let seating = if pairing.is_self_play() { 0 } else { fixture.first as u64 };
        let digest = record.line_of_play().with(unit.matchup as u64).with(seating);
        pairing.copies += u64::from(!self.seen.insert(digest));
        let half_points = record.winner.half_points(fixture.first);
        pairing.tally.add(half_points);
        let new_series = Series {
            number: unit.round + 1,
            agent_starts: fixture.first == 0,
            tally: Tally::default(),
            finished: false,
        };
        let (_, unit_digest, series) = self.unit.get_or_insert((unit, Seed(0), new_series));
        *unit_digest = unit_digest.with(digest.0);
        series.tally.add(half_points);

        // The pairings of a round draw their openings with the same random numbers, so for a variant the round is the cluster.
        let (variant, cluster) = (&mut self.summary.variants[fixture.variant], &mut self.clusters[fixture.variant]);
        if cluster.0 != unit.round {
            variant.end_cluster(cluster.1);
            *cluster = (unit.round, true);
        }
        variant.add(record, material, self.plan.variants[fixture.variant].rules.win.goal);
    }

    fn close_unit(&mut self) {
        let Some((unit, digest, mut series)) = self.unit.take() else { return };
        let is_copy = !self.seen.insert(digest);
        let pairing = &mut self.summary.pairings[unit.matchup];
        self.clusters[pairing.matchup.variant].1 &= is_copy;
        let (Tally { wins, losses, .. }, games) = (series.tally, series.tally.games());
        pairing.points.add(series.tally.points(), games as f64, is_copy);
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
