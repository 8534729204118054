//! The one aggregator. It reads each game of a run once, in order, into running sums that every figure follows from.

mod activity;
mod cell;
mod effort;
mod features;
mod live;
mod outcomes;
pub mod rated;
pub mod recorded;
mod scoreboard;
mod standings;
mod timeline;

pub use activity::{Activity, Impact, Showing, impacts, trials};
pub use cell::{Cell, Cells, CountedOut, Failure, NO_GAMES, as_published, looks, own_standard};
pub use effort::Effort;
pub use features::replay;
pub use live::LiveStandings;
pub use outcomes::Outcomes;
pub use scoreboard::{Pool, RatingHistory, Scoreboard};
pub use standings::{Gauntlet, League, PairingResult, Standing, Tally};
pub use timeline::Timeline;

use std::collections::{BTreeMap, HashSet};

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::metric::{Metric, Pace};
use super::plan::{Entry, Opponent, Pairing, Plan, Round, Stage};
use super::record::{Record, Store};
use super::spec::{Player, Seats};
use crate::game::board::{Word, with_word};
use crate::game::config::Variant;
use crate::game::engine::Engine;
use crate::game::history::Termination;
use crate::game::rules::Rules;
use crate::players::agents::human::Judgement;
use crate::players::training::Shipped;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::rng::Seed;
use crate::support::text::{Named, counted, fixed, grouped, listed, shortened};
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
    // Many variants differ from a baseline in the same way, and each way is followed only once.
    let tried = || trials.iter().map(|trial| &*trial.rules.rules);
    let distinct = tried().unique_by(|rules| rules.fingerprint).collect_vec();
    let place = |rules: &Rules| distinct.iter().position(|other| other.fingerprint == rules.fingerprint);
    let places = tried().filter_map(place).collect_vec();
    let others: Vec<Engine<W>> = distinct.into_iter().map(Engine::new).collect();
    Box::new(move |record, opponent| {
        let start = record.start(engine.rules())?;
        let material = Material::of(&start, &record.moves);
        if opponent != Opponent::Itself {
            let features =
                if opponent == Opponent::Adjudicated { Features::of_adjudicated(record) } else { Features::default() };
            return Ok(Examined { material, features, impacts: Vec::new() });
        }
        let mut shadows = Shadows::new(&engine, &others, start.cast());
        let (features, history) =
            Features::of(&engine, record, pace, |history, legal, mv| shadows.step(history, legal, mv))?;
        let impacts = shadows.finish(&history)?;
        Ok(Examined { material, features, impacts: places.iter().map(|&place| impacts[place]).collect() })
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
    /// By the index of each agent in the plan.
    efforts: Vec<Effort>,
    /// A tournament's results across its variants, now and at earlier times.
    scoreboard: Scoreboard,
    earlier_scoreboards: Timeline<Scoreboard, 64>,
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
        self.efforts.resize_with(plan.agents.len(), Effort::default);
        for (index, variant) in plan.spec.variants.iter().enumerate().skip(self.variants.len()) {
            let trials = if self.is_brief { Vec::new() } else { trials(&plan.spec, index) };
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
        for (seat, agent) in fixture.seats().into_iter().enumerate() {
            let has_lost = record.winner.half_points(seat) == 0;
            let gave_up = record.termination == Termination::Resigned && plan.agents[agent].is_outside();
            self.efforts[agent].forfeits += u64::from(has_lost && (record.termination.is_forfeit() || gave_up));
            if !record.reports.is_empty() {
                self.efforts[agent].add_game(record.search_infos().skip(seat).step_by(2), plan.agents[agent].limits());
            }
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
            && !spec.is_atlas()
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
        if let Some(players) = pairing.players().filter(|_| plan.spec.has_ratings()) {
            self.scoreboard.add(players, open.series.tally, is_copy);
            self.earlier_scoreboards.advance(|| self.scoreboard.clone());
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

    /// Whether it has read a pair of games for every round that the plan gives `player` in `stage`.
    pub fn is_complete(&self, plan: &Plan, stage: Stage, player: usize) -> bool {
        let is_own = |pairing: Pairing| (pairing.stage, pairing.player) == (stage, player);
        let rounds = plan.entries.iter().filter(|entry| is_own(entry.pairing)).map(|entry| entry.rounds);
        self.games(plan, is_own) == 2 * rounds.sum::<u64>()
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
            let mut pairings = by_variant.remove(&index).unwrap_or_default();
            // A tournament that has grown is listed as one that began so.
            if plan.spec.tournament().is_some() {
                pairings.sort_by_key(|(entry, _)| entry.pairing);
            }
            VariantResult {
                variant: variant.clone(),
                outcomes: sums.outcomes.outcomes(),
                league: standings::league(plan, &pairings),
                gauntlets: standings::gauntlets(plan, &pairings),
                pairings: pairings.iter().map(|(entry, sums)| sums.result(plan, entry)).collect(),
            }
        };
        izip!(0.., &plan.spec.variants, &self.variants).map(result).collect()
    }

    /// The ratings of a tournament from the games of all its variants, if it has several.
    pub fn overall(&self, plan: &Plan) -> Option<Pool> {
        let spec = &plan.spec;
        (spec.variants.len() > 1 && self.scoreboard.games > 0)
            .then(|| self.scoreboard.pool(&spec.player_names(), spec.anchor()))
    }

    /// How the ratings of a tournament changed as its games came in.
    pub fn rating_histories(&self, plan: &Plan) -> Vec<RatingHistory> {
        // The first few games swing so widely that a chart would show nothing else.
        let shown = self.scoreboard.games / 20..self.scoreboard.games;
        let earlier = self.earlier_scoreboards.samples.iter().filter(|earlier| shown.contains(&earlier.games));
        let stages: Vec<&Scoreboard> = earlier.chain([&self.scoreboard]).collect();
        scoreboard::histories(&stages, &plan.spec.player_names(), plan.spec.anchor())
    }

    /// That of the agent with this name, if it has played.
    pub fn effort(&self, plan: &Plan, name: &str) -> Option<&Effort> {
        self.efforts.get(plan.agents.iter().position(|agent| agent.name == name)?)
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

    /// The same, less the figures from too few games and the ways of ending that no game had.
    pub fn observed_cells(&self, plan: &Plan, stage: Stage, metrics: &[Metric]) -> Cells {
        let mut cells = self.cells(plan, stage, metrics);
        // The mixtures of an attribution show only in effects, each of which rests on many of them.
        for variant in &plan.spec.variants[..=plan.spec.subjects()] {
            let own = cells.0.get_mut(&variant.id).into_iter().flat_map(BTreeMap::values_mut);
            own.for_each(|cell| cell.require_games(plan.spec.fewest_games));
        }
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
                let cell = self.cells.get(&(Stage::Main, index, player));
                let cell =
                    cell.filter(|cell| cell.is_fair_sample() && cell.games(Opponent::Itself) >= plan.spec.fewest_games);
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
        let is_tournament = spec.tournament().is_some();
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
                false => ", since these players have few lines of play to choose from.",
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
        if let forfeits @ 1.. = self.efforts.iter().map(|effort| effort.forfeits).sum() {
            let treatment = match is_tournament {
                true => "They count as losses, and as games of the length that they had reached",
                false => {
                    "The rest of that agent's games are not a fair sample, since long ones are forfeited more often, so they give no figures"
                }
            };
            cautions.push(format!(
                "{} were forfeited or given up by an outside agent. {treatment}; games.csv says how each ended.",
                of_all(forfeits)
            ));
        }
        // A comparison has these in its summary.
        if spec.is_search() {
            cautions.extend(spec.players.iter().filter_map(Player::note));
        }
        let borrows =
            |player: &&Player| player.agent.model().is_some_and(|model| model.judgement == Judgement::Borrowed);
        let unaided = spec.variants.iter().filter(|variant| !Shipped::exists_for(&variant.rules)).collect_vec();
        if let Some(player) =
            spec.players.iter().find(borrows).filter(|_| (1..spec.variants.len()).contains(&unaided.len()))
        {
            cautions.push(format!(
                "No common game is like {}, so {} judges positions there more roughly than under the other rules, and is a weaker player.",
                shortened(&listed(unaided.iter().map(|variant| &variant.id), "or"), 200),
                player.name
            ));
        }
        for (agent, effort) in plan.agents.iter().zip(&self.efforts).filter(|(_, effort)| effort.is_idle()) {
            cautions.push(format!(
                "{} hardly used its time: only {}% of it. If it holds back time for each move, or does not read its limit, \
                 these results understate its strength.",
                agent.name,
                fixed(100.0 * effort.share_of_time().unwrap_or_default(), 1)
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
    pub gauntlets: Vec<Gauntlet>,
    /// Those that have games.
    pub pairings: Vec<PairingResult>,
}
