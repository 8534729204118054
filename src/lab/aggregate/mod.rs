//! The one aggregator. It reads each game of a run once, in order, into running sums that every figure follows from.

mod activity;
mod cell;
mod features;
mod outcomes;
pub mod recorded;
mod standings;

pub use activity::{Activity, Impact, Showing, impacts};
pub use cell::{Cell, Cells, CountedOut, Failure, NO_GAMES, as_published, looks, own_standard};
pub use features::replay;
pub use outcomes::Outcomes;
pub use standings::{League, PairingResult, Tally};

use std::collections::{BTreeMap, HashSet};

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::metric::{Metric, Pace};
use super::plan::{Entry, Opponent, Pairing, Plan, Round, Stage};
use super::record::{Record, Store};
use super::spec::{Seats, Task};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::history::Termination;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::text::{Named, counted, grouped, listed};
use activity::{Shadows, SwitchTrial};
use cell::CellSums;
use features::Features;
use outcomes::{Material, OutcomeSums};
use standings::{PairingSums, Series};

/// No chart has room for the games of more rule sets.
const MOST_SHOWN: usize = 64;
const MOST_FIRST_GAMES: usize = 400;

/// What one replay of a game finds. Only self-play has more than its material.
struct Examined {
    material: Material,
    features: Features,
    impacts: Vec<Impact>,
}

type Examiner = Box<dyn Fn(&Record, Opponent) -> Result<Examined> + Send + Sync>;

fn examiner<W: Word>(variant: &Variant, trials: &[SwitchTrial], pace: Pace) -> Examiner {
    let engine = Engine::<W>::new(&variant.rules);
    let others: Vec<Engine<W>> = trials.iter().map(|trial| Engine::new(&trial.rules.rules)).collect();
    Box::new(move |record, opponent| {
        if opponent != Opponent::Itself {
            let features =
                if opponent == Opponent::Adjudicated { Features::of_adjudicated(record) } else { Features::default() };
            return Ok(Examined { material: Material::of(&engine, record)?, features, impacts: Vec::new() });
        }
        let start = record.start(engine.rules())?.cast();
        let (mut material, mut shadows) = (Material::at(&start), Shadows::new(&engine, &others, start));
        let (features, history) = Features::of(&engine, record, pace, |history, legal, mv| {
            material.add(mv);
            shadows.step(history, legal, mv);
        })?;
        Ok(Examined { material, features, impacts: shadows.finish(&history)? })
    })
}

struct VariantSums {
    examiner: Examiner,
    /// The switches that its games are tried with the other way.
    trials: Vec<SwitchTrial>,
    outcomes: OutcomeSums,
    /// The cluster that `outcomes` has open, and whether that holds only copies.
    cluster: (u64, bool),
}

/// The games so far of the round that is being read.
struct OpenRound {
    round: Round,
    series: Series,
    digest: Seed,
    plies: f64,
    games: Vec<Examined>,
}

#[derive(Default)]
pub struct Aggregator {
    /// Whether it leaves out the slow examinations that only a full report shows.
    is_brief: bool,
    last_read: u64,
    variants: Vec<VariantSums>,
    /// In the order of the plan's entries.
    pairings: Vec<PairingSums>,
    /// By stage, variant and player.
    cells: BTreeMap<(Stage, usize, usize), CellSums>,
    open: Option<OpenRound>,
    /// Digests of every game and every round so far.
    seen: HashSet<Seed>,
    /// Self-play of the first variant in the first batch, by which other rules can be tried on the same moves.
    pub first_games: Vec<(Pairing, Record<'static>)>,
}

impl Aggregator {
    pub fn brief() -> Self {
        Self { is_brief: true, ..Self::default() }
    }

    /// Reads the games after those that it has read. A game that was missing then is not waited for.
    pub fn read(&mut self, plan: &Plan, store: &dyn Store, cancel: &Cancel) -> Result<()> {
        self.pairings.resize_with(plan.entries.len(), PairingSums::default);
        for (index, variant) in plan.spec.variants.iter().enumerate().skip(self.variants.len()) {
            let trials = if self.is_brief { Vec::new() } else { activity::trials(&plan.spec, index) };
            let examiner = with_word!(variant.rules.geometry(), W => examiner::<W>(variant, &trials, plan.spec.pace));
            self.variants.push(VariantSums { examiner, trials, outcomes: OutcomeSums::default(), cluster: (0, true) });
        }
        store.read_after(self.last_read, &mut |records| {
            cancel.check()?;
            let examine = |record: &Record| {
                let pairing = plan.pairing_of(record.game);
                (self.variants[pairing.variant].examiner)(record, pairing.opponent)
            };
            let examined: Vec<Examined> = records.par_iter().map(examine).collect::<Result<_>>()?;
            records.iter().zip(examined).for_each(|(record, game)| self.add(plan, record, game));
            Ok(())
        })?;
        self.close_round(plan);
        self.variants.iter_mut().for_each(|variant| variant.outcomes.end_cluster(variant.cluster.1));
        Ok(())
    }

    fn add(&mut self, plan: &Plan, record: &Record, game: Examined) {
        let (round, fixture) = (plan.round_of(record.game), plan.fixture(record.game));
        let (pairing, half_points) = (fixture.pairing, record.winner.half_points(fixture.first));
        self.last_read = record.game;
        if self.open.as_ref().is_some_and(|open| open.round != round) {
            self.close_round(plan);
        }
        self.pairings[round.entry].games += 1;
        let is_shown = self.is_shown(plan, pairing);
        let goal = plan.spec.variants[pairing.variant].rules.win.goal;
        if !matches!(pairing.opponent, Opponent::Player(_)) {
            let cell = self.cells.entry((pairing.stage, pairing.variant, pairing.player)).or_default();
            cell.add_game(pairing.opponent, record, &game, is_shown.then_some(goal));
        }
        if record.termination == Termination::Unplayable {
            return;
        }
        let seating = if fixture.agents[0] == fixture.agents[1] { 0 } else { fixture.first as u64 };
        let digest = record.line_of_play().with(round.entry as u64).with(seating);
        // A game that was open to adjudication may not be whole, and so is in no tally.
        if pairing.opponent != Opponent::Adjudicated {
            self.pairings[round.entry].tally.add(half_points);
            self.pairings[round.entry].copies += u64::from(!self.seen.insert(digest));
        }
        if pairing.opponent != Opponent::Adjudicated && plan.is_listed(pairing) {
            let VariantSums { outcomes, cluster, .. } = &mut self.variants[pairing.variant];
            if cluster.0 != round.cluster {
                outcomes.end_cluster(cluster.1);
                *cluster = (round.cluster, true);
            }
            outcomes.add(record, &game.material, goal);
        }
        let is_first = (round.batch, pairing.variant, pairing.opponent) == (0, 0, Opponent::Itself);
        if is_first && self.first_games.len() < MOST_FIRST_GAMES {
            self.first_games.push((pairing, record.to_static()));
        }
        let series = Series { number: round.turn + 1, agent_starts: fixture.first == 0, ..Series::default() };
        let open = self.open.get_or_insert(OpenRound { round, series, digest: Seed(0), plies: 0.0, games: Vec::new() });
        open.series.tally.add(half_points);
        open.digest = open.digest.with(digest.0);
        open.plies += f64::from(record.plies);
        open.games.push(game);
    }

    /// Whether a report has charts and examples of the games of `pairing`.
    fn is_shown(&self, plan: &Plan, pairing: Pairing) -> bool {
        let spec = &plan.spec;
        !self.is_brief
            && spec.is_comparison()
            && (pairing.stage, pairing.opponent) == (Stage::Main, Opponent::Itself)
            && pairing.variant <= spec.subjects().min(MOST_SHOWN)
            && spec.is_headline(&spec.players[pairing.player])
    }

    /// The games of a round are one observation, since they may share an opening.
    fn close_round(&mut self, plan: &Plan) {
        let Some(open) = self.open.take() else { return };
        let (pairing, is_copy) = (plan.entries[open.round.entry].pairing, !self.seen.insert(open.digest));
        if pairing.opponent != Opponent::Adjudicated {
            self.pairings[open.round.entry].add_round(open.series, plan.spec.best_of, is_copy);
            self.variants[pairing.variant].cluster.1 &= is_copy;
        }
        if let Some(cell) = self.cells.get_mut(&(pairing.stage, pairing.variant, pairing.player)) {
            // A book comes round again. Games that draw their own openings are evidence even when they are alike.
            cell.add_round(pairing, &open, is_copy && !plan.spec.books.is_empty());
        }
    }

    /// How many games it has read of the pairings that pass.
    pub fn games(&self, plan: &Plan, passes: impl Fn(Pairing) -> bool) -> u64 {
        self.sums(plan).filter(|(entry, _)| passes(entry.pairing)).map(|(_, sums)| sums.games).sum()
    }

    /// Whether it has read a pair of games for every round that the plan gives `stage`.
    pub fn is_complete(&self, plan: &Plan, stage: Stage) -> bool {
        let rounds = plan.entries.iter().filter(|entry| entry.pairing.stage == stage).map(|entry| entry.rounds);
        self.games(plan, |pairing| pairing.stage == stage) == 2 * rounds.sum::<u64>()
    }

    fn sums<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = (&'a Entry, &'a PairingSums)> {
        plan.entries.iter().zip(&self.pairings)
    }

    /// The results of the first agent of `pairing`, if it has played.
    pub fn result(&self, plan: &Plan, pairing: Pairing) -> Option<PairingResult> {
        let entry = plan.entry_of(pairing)?;
        let sums = self.pairings.get(entry).filter(|sums| sums.tally.games() > 0)?;
        Some(sums.result(plan, &plan.entries[entry]))
    }

    /// How many of the listed games ended in a way that passes.
    pub fn ended(&self, passes: fn(Termination) -> bool) -> u64 {
        let counts = self.variants.iter().flat_map(|variant| &variant.outcomes.terminations);
        counts.filter(|&(&how, _)| passes(how)).map(|(_, games)| games).sum()
    }

    /// The tallies and ratings of each variant, in the order of the plan.
    pub fn variant_results(&self, plan: &Plan) -> Vec<VariantResult> {
        let played = self.sums(plan).filter(|(entry, sums)| plan.is_listed(entry.pairing) && sums.tally.games() > 0);
        let mut by_variant = played.into_group_map_by(|(entry, _)| entry.pairing.variant);
        let result = |(index, variant, sums): (usize, &Variant, &VariantSums)| {
            let pairings = by_variant.remove(&index).unwrap_or_default();
            VariantResult {
                variant: variant.clone(),
                outcomes: sums.outcomes.outcomes(),
                league: standings::league(plan, &pairings),
                pairings: pairings.iter().map(|(entry, sums)| sums.result(plan, entry)).collect(),
            }
        };
        izip!(0.., &plan.spec.variants, &self.variants).map(result).collect()
    }

    /// The figures of each player's games against itself in `stage`, with one or a reason for each of `metrics`.
    pub fn cells(&self, plan: &Plan, stage: Stage, metrics: &[Metric]) -> Cells {
        let of_stage = self.cells.par_iter().filter(|((own, ..), _)| *own == stage);
        let found: Vec<_> = of_stage.map(|(&place, sums)| (place, sums.cell(plan, place, metrics))).collect();
        let mut cells = Cells::default();
        for ((_, variant, player), cell) in found {
            let (variant, player) = (&plan.spec.variants[variant].id, &plan.spec.players[player].name);
            cells.0.entry(variant.clone()).or_default().insert(player.clone(), cell);
        }
        cells
    }

    /// The same, less the ways of ending that no game had.
    pub fn observed_cells(&self, plan: &Plan, stage: Stage, metrics: &[Metric]) -> Cells {
        let mut cells = self.cells(plan, stage, metrics);
        for metric in Metric::ALL.iter().filter(|metric| metric.is_cause()) {
            if cells.all().filter_map(|cell| cell.estimate(*metric)).all(|rate| rate.value == 0.0) {
                cells.0.values_mut().flatten().for_each(|(_, cell)| drop(cell.figures.remove(metric)));
            }
        }
        cells
    }

    /// How often each switch that differs came into play.
    pub fn activity(&self, plan: &Plan) -> Vec<Activity> {
        let mut activity = Vec::new();
        for (index, (variant, sums)) in plan.spec.variants.iter().zip(&self.variants).enumerate() {
            for player in plan.spec.by_strength() {
                let cell = self.cells.get(&(Stage::Main, index, player)).filter(|cell| cell.is_fair_sample());
                let tried = cell.into_iter().flat_map(|cell| &cell.activity).zip(&sums.trials);
                let level = &plan.spec.players[player].name;
                activity.extend(tried.filter_map(|(sums, trial)| sums.activity(&variant.id, trial, level)));
            }
        }
        activity
    }

    /// What a reader should know before trusting the figures.
    pub fn cautions(&self, plan: &Plan) -> Vec<String> {
        let (spec, games) = (&plan.spec, self.games(plan, |pairing| plan.is_listed(pairing)));
        let of_all = |some: u64| format!("{} of {}", grouped(some), counted(games, "game"));
        let is_tournament = matches!(spec.task, Task::Tournament { .. });
        let mut cautions = Vec::new();
        let uneven: Vec<&str> =
            spec.variants.iter().filter(|variant| variant.rules.has_uneven_start()).map(Variant::id).collect();
        if spec.seats == Seats::Swapped && spec.has_ratings() && !uneven.is_empty() {
            cautions.push(format!(
                "The start of {} is uneven, and each agent played it from both seats, so a score here is the mean of giving the odds \
                 and taking them. To measure the odds, set seats = \"fixed\": the agent listed earlier then has White.",
                listed(uneven, "and")
            ));
        }
        let copies: u64 =
            self.sums(plan).filter(|(entry, _)| plan.is_listed(entry.pairing)).map(|(_, sums)| sums.copies).sum();
        // Openings are drawn at random, so a few come up twice in any run.
        if 20 * copies > games {
            let consequence = match is_tournament || !spec.books.is_empty() {
                true => {
                    ". Copies are not evidence, so repeated pairs do not narrow the intervals; longer openings give more variety."
                }
                false => ", so the figures rest on few lines of play.",
            };
            cautions.push(format!("{} repeat an earlier game move for move{consequence}", of_all(copies)));
        }
        if let capped @ 1.. = self.ended(|how| how == Termination::PlyCap) {
            cautions.push(format!(
                "{} reached the cap of {} plies. They score as draws, but are counted apart from the draws that a rule made.",
                of_all(capped),
                grouped(spec.max_plies.into())
            ));
        }
        if let forfeits @ 1.. = self.ended(|how| how.is_forfeit() || how == Termination::Resigned) {
            let treatment = match is_tournament {
                true => "They count as losses, and as games of the length that they had reached",
                false => {
                    "The rest of that agent's games are no fair sample, since long ones are forfeited more often, so they give no figures"
                }
            };
            cautions.push(format!(
                "{} were forfeited or given up by an outside agent. {treatment}; games.csv says how each ended.",
                of_all(forfeits)
            ));
        }
        cautions
    }
}

#[derive(Clone, Debug)]
pub struct VariantResult {
    pub variant: Variant,
    pub outcomes: Outcomes,
    pub league: League,
    /// Those that have games.
    pub pairings: Vec<PairingResult>,
}
