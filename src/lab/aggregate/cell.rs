//! A cell is one variant as one player plays it: its running sums, and the figures that follow from them.

use std::collections::BTreeMap;

use super::activity::ActivitySums;
use super::features::Measures;
use super::outcomes::{OutcomeSums, Outcomes};
use super::{Examined, OpenRound};
use crate::game::board::{Position, Wide, Word};
use crate::game::history::Termination;
use crate::game::rules::{Goal, Rules};
use crate::lab::metric::Metric;
use crate::lab::plan::{Opponent, Pairing, Plan, Stage};
use crate::lab::record::Record;
use crate::lab::spec::{Player, Spec};
use crate::players::agents::Origin;
use crate::players::training::Shipped;
use crate::support::stats::verdict::{Looks, Standard};
use crate::support::stats::{ALPHA, Block, BlockedSample, Estimate, Figure, Trainings, elo};

/// A player that wins this many games out of as many has a lead that no rating measures.
const CLEAN_SWEEP: f64 = 20.0;
/// The length of won games, or of drawn ones, is not told from fewer.
const FEWEST_OF_A_KIND: f64 = 10.0;
/// Adjudication is judged on at least this many whole games, and used if it leaves at most that share of the time.
const FEWEST_TO_JUDGE_CALLS: u64 = 100;
const WORTH_ADJUDICATING: f64 = 0.9;
const MOST_ADJUDICATED: f64 = 4.0;
/// The usual correlation between two games of one training: where it adapts an evaluation that was made for the same
/// rules, where it adapts a relative's, and where it starts from nothing. `docs/statistics.md` has the measurements.
const OWN_CORRELATION: f64 = 0.0004;
const ADAPTED_CORRELATION: f64 = 0.002;
const UNAIDED_CORRELATION: f64 = 0.004;

/// Why a figure is missing, where nothing more is known.
pub const NO_GAMES: &str = "none of its games has been played to an end";

/// Why games did not reach their end. Long games fail more often, so those that are left are no fair sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Failure {
    Forfeit,
    Unplayable,
}

impl Failure {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Forfeit => "the agent forfeited some games, and the rest are not a fair sample",
            Self::Unplayable => "its games reach positions with too many captures to list",
        }
    }
}

/// A game that a counting rule drew.
#[derive(Clone, Copy, Debug)]
pub struct CountedOut {
    pub game: u64,
    pub rule: Termination,
    /// Where the count began.
    pub position: Position<Wide>,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub figures: BTreeMap<Metric, Figure>,
    /// The metrics that it has no figure for, each with the reason.
    pub omitted: BTreeMap<Metric, &'static str>,
    pub failure: Option<Failure>,
    /// Self-play to the last move.
    pub whole_games: u64,
    /// Those of them that were won.
    pub won_games: u64,
    pub adjudicated_games: u64,
    /// The games against a weaker form of the player.
    pub skill_games: u64,
    /// The independent trainings that played. 0 for a player that needs none.
    pub trainings: u32,
    /// How many adjudicated games to play for each whole one, where they would save time.
    pub adjudicated_ratio: Option<f64>,
    /// What its whole games look like, where a report shows that.
    pub outcomes: Option<Outcomes>,
    /// Those of them that a counting rule drew, in the same cases.
    pub counted_out: Vec<CountedOut>,
}

impl Cell {
    pub fn games_behind(&self, metric: Metric) -> u64 {
        match metric {
            Metric::Skill => self.skill_games,
            Metric::WonPlies => self.won_games,
            Metric::DrawnPlies => self.whole_games - self.won_games,
            _ if Metric::RESULTS.contains(&metric) => self.whole_games + self.adjudicated_games,
            _ => self.whole_games,
        }
    }

    pub fn estimate(&self, metric: Metric) -> Option<Estimate> {
        self.figures.get(&metric).map(|figure| figure.estimate)
    }

    /// Leaves out the figures that rest on fewer games than these.
    pub fn require_games(&mut self, fewest: u64) {
        let is_thin = |metric: &Metric| self.games_behind(*metric) < fewest;
        for metric in self.figures.keys().copied().filter(is_thin).collect::<Vec<_>>() {
            self.figures.remove(&metric);
            self.omitted.insert(metric, "too few games were played");
        }
        self.outcomes.take_if(|_| self.whole_games < fewest);
    }

    /// The share of games that were stopped at the cap on their length.
    pub fn capped(&self) -> f64 {
        self.estimate(Metric::PlyCapRate).map_or(0.0, |rate| rate.value)
    }
}

/// By the variant's id, then the player's name.
#[derive(Clone, Debug, Default)]
pub struct Cells(pub BTreeMap<String, BTreeMap<String, Cell>>);

impl Cells {
    pub fn get(&self, variant: &str, level: &str) -> Option<&Cell> {
        self.0.get(variant)?.get(level)
    }

    /// The same by the indices of the two.
    pub fn at(&self, spec: &Spec, variant: usize, player: usize) -> Option<&Cell> {
        self.get(&spec.variants[variant].id, &spec.players[player].name)
    }

    pub fn estimate(&self, variant: &str, level: &str, metric: Metric) -> Option<Estimate> {
        self.get(variant, level)?.estimate(metric)
    }

    pub fn all(&self) -> impl Iterator<Item = &Cell> {
        self.0.values().flat_map(BTreeMap::values)
    }

    /// A weighted sum over variants, if they all have the figure.
    pub fn sum<'a>(
        &self,
        terms: impl IntoIterator<Item = (&'a str, f64)>,
        level: &str,
        metric: Metric,
    ) -> Option<Figure> {
        let mut weights: BTreeMap<&str, f64> = BTreeMap::new();
        terms.into_iter().for_each(|(variant, weight)| *weights.entry(variant).or_default() += weight);
        let term = |(variant, weight)| Some((weight, self.get(variant, level)?.figures.get(&metric)?));
        let terms: Vec<(f64, &Figure)> = weights.into_iter().map(term).collect::<Option<_>>()?;
        (!terms.is_empty()).then(|| Figure::sum(&terms).independent())
    }
}

/// What an interval must hold over, if the results may choose when to stop.
pub fn looks(player: &Player) -> Looks {
    if player.trains() { Looks::AnyOverTrainings } else { Looks::AnyOverGames }
}

/// The standard for a 95% interval of one figure alone.
pub fn own_standard(is_adaptive: bool, player: &Player) -> Standard {
    Standard { alpha: ALPHA, looks: if is_adaptive { looks(player) } else { Looks::One } }
}

/// `estimate` with the interval of [`own_standard`].
pub fn as_published(is_adaptive: bool, player: &Player, estimate: Estimate) -> Estimate {
    if is_adaptive { own_standard(true, player).widen(estimate) } else { estimate }
}

#[derive(Default)]
pub struct CellSums {
    whole: Measures,
    /// The same games, had they been adjudicated.
    called: Measures,
    adjudicated: Measures,
    /// The points against the weaker player.
    skill: BlockedSample,
    /// By opponent and replicate.
    games: BTreeMap<(Opponent, u32), u64>,
    self_play_failure: Option<Failure>,
    skill_failure: Option<Failure>,
    /// For each of the variant's trials.
    pub activity: Vec<ActivitySums>,
    shown: Option<(OutcomeSums, Vec<CountedOut>)>,
}

impl CellSums {
    /// `shown` has the goal of the game, if a report shows games of this kind.
    pub(super) fn add_game(&mut self, opponent: Opponent, record: &Record, game: &Examined, shown: Option<Goal>) {
        let failure = match record.termination {
            Termination::Unplayable => Some(Failure::Unplayable),
            other => other.is_forfeit().then_some(Failure::Forfeit),
        };
        let known = if opponent == Opponent::Weaker { &mut self.skill_failure } else { &mut self.self_play_failure };
        *known = failure.max(*known);
        if self.activity.len() < game.impacts.len() {
            self.activity.resize_with(game.impacts.len(), ActivitySums::default);
        }
        self.activity.iter_mut().zip(&game.impacts).for_each(|(sums, impact)| sums.consider(impact, record));
        if let Some(goal) = shown {
            let (outcomes, counted_out) = self.shown.get_or_insert_default();
            outcomes.add(record, &game.material, goal);
            let count = |position| CountedOut { game: record.game, rule: record.termination, position };
            counted_out.extend(game.features.counted_out.map(count));
        }
    }

    pub(super) fn add_round(&mut self, pairing: Pairing, round: &OpenRound, is_copy: bool) {
        let (Pairing { opponent, replicate, .. }, games) = (pairing, &round.games);
        *self.games.entry((opponent, replicate)).or_default() += games.len() as u64;
        let block = Block::new(replicate, u16::from(opponent == Opponent::Adjudicated), round.round.turn);
        let called = games.iter().flat_map(|game| &game.features.called);
        match opponent {
            Opponent::Player(_) => {}
            Opponent::Weaker => self.skill.add(block, round.series.tally.points(), games.len() as f64, is_copy),
            Opponent::Adjudicated => self.adjudicated.add_cluster(block, called, is_copy),
            Opponent::Itself => {
                self.whole.add_cluster(block, games.iter().flat_map(|game| &game.features.ratios), is_copy);
                self.called.add_cluster(block, called, is_copy);
                if !is_copy {
                    let balances = games.iter().flat_map(|game| game.features.balances.iter().copied());
                    self.whole.add_balances(block, balances.collect());
                }
                self.shown.iter_mut().for_each(|(outcomes, _)| outcomes.end_cluster(is_copy));
                for (trial, sums) in self.activity.iter_mut().enumerate() {
                    sums.add(&games.iter().map(|game| game.impacts[trial]).collect::<Vec<_>>(), round.plies, is_copy);
                }
            }
        }
    }

    /// Whether every game of self-play reached its end.
    pub fn is_fair_sample(&self) -> bool {
        self.self_play_failure.is_none()
    }

    /// The games of each training that has any against `opponent`.
    fn games_by_training(&self, opponent: Opponent) -> impl Iterator<Item = u64> {
        self.games.range((opponent, 0)..=(opponent, u32::MAX)).map(|(_, &games)| games)
    }

    pub fn games(&self, opponent: Opponent) -> u64 {
        self.games_by_training(opponent).sum()
    }

    /// The cell at `place`, with a figure or a reason for each of `metrics`.
    pub fn cell(&self, plan: &Plan, place: (Stage, usize, usize), metrics: &[Metric]) -> Cell {
        let (spec, (stage, variant, player)) = (&plan.spec, place);
        let (player, rules, is_adaptive) =
            (&spec.players[player], &spec.variants[variant].rules, plan.is_adaptive(stage, player));
        let mut cell = Cell {
            failure: self.self_play_failure.max(self.skill_failure),
            whole_games: self.games(Opponent::Itself),
            won_games: self.whole.weight(Metric::WonPlies) as u64,
            adjudicated_games: self.games(Opponent::Adjudicated),
            skill_games: self.games(Opponent::Weaker),
            trainings: if player.trains() { self.games_by_training(Opponent::Itself).count() as u32 } else { 0 },
            adjudicated_ratio: self.adjudicated_ratio(),
            ..Cell::default()
        };
        let correlation = usual_correlation(plan, player, rules);
        for &metric in metrics {
            match why_meaningless(metric, player, rules).map_or_else(|| self.figure(metric, spec, player), Err) {
                Ok(figure) => {
                    let (mut figure, [lowest, highest]) =
                        (self.with_its_spread(figure, metric, spec, player, correlation), spec.range(metric, variant));
                    figure.estimate = as_published(is_adaptive, player, figure.estimate).within(lowest, highest);
                    cell.figures.insert(metric, figure);
                }
                Err(reason) => drop(cell.omitted.insert(metric, reason)),
            }
        }
        if let Some((sums, counted_out)) = self.shown.as_ref().filter(|_| self.is_fair_sample()) {
            cell.outcomes = Some(match cell.estimate(Metric::DecisiveRate).zip(cell.estimate(Metric::FirstScore)) {
                Some((won, score)) if cell.adjudicated_games > 0 => sums.outcomes().reweighted(won.value, score.value),
                _ => sums.outcomes(),
            });
            cell.counted_out.clone_from(counted_out);
        }
        cell
    }

    fn figure(&self, metric: Metric, spec: &Spec, player: &Player) -> Result<Figure, &'static str> {
        if let Some(failure) = if metric == Metric::Skill { self.skill_failure } else { self.self_play_failure } {
            return Err(failure.reason());
        }
        let points = &self.skill.sample;
        match metric {
            Metric::Skill if points.is_empty() => Err(NO_GAMES),
            Metric::Skill if points.weight() >= CLEAN_SWEEP && [0.0, 1.0].contains(&points.mean()) => {
                Err("one of the two players won every game, which no rating measures")
            }
            Metric::Skill => {
                let rating = elo::estimate(points);
                let doublings = (player.skill_ratio as f64).log2();
                Ok(self.skill.figure(rating, rating.error / points.share().error).scaled(1.0 / doublings))
            }
            _ if self.games(Opponent::Itself) == 0 => Err(NO_GAMES),
            Metric::WonPlies if self.whole.weight(metric) < FEWEST_OF_A_KIND => Err("fewer than ten games were won"),
            Metric::DrawnPlies if self.whole.weight(metric) < FEWEST_OF_A_KIND => {
                Err("fewer than ten games were drawn")
            }
            Metric::Minutes => Ok(self.figure(Metric::Plies, spec, player)?.scaled(spec.pace.seconds_a_ply / 60.0)),
            _ => self.whole.figure(metric).map(|figure| self.with_adjudicated(figure, metric)).ok_or(match metric {
                Metric::KingValue => "the games are too few or too one-sided to measure it",
                Metric::FirstKingPly | Metric::EndgamePlies => "no game had a king",
                Metric::OpeningVariety => "the players drew no openings",
                _ => "every game ended within its opening",
            }),
        }
    }

    /// The regression estimator of double sampling. The whole games show how results follow from the
    /// adjudicator's calls, so wrong calls cost precision and add no bias.
    fn with_adjudicated(&self, figure: Figure, metric: Metric) -> Figure {
        let call = if metric == Metric::DrawRate { Metric::DecisiveRate } else { metric };
        let further = Metric::RESULTS.contains(&metric).then(|| self.adjudicated.figure(call)).flatten();
        let Some((further, called)) = further.and_then(|further| Some((further, self.called.figure(call)?))) else {
            return figure;
        };
        let [whole, adjudicated] =
            [Opponent::Itself, Opponent::Adjudicated].map(|opponent| self.games(opponent) as f64);
        let weight = figure.regression_on(&called).0 * adjudicated / (whole + adjudicated);
        let mut corrected = Figure::sum(&[(1.0, &figure), (-weight, &called), (weight, &further)]);
        corrected.estimate.value = corrected.estimate.value.clamp(0.0, 1.0);
        corrected
    }

    /// The best split of double sampling, from how well the calls foretell results and how much they save.
    fn adjudicated_ratio(&self) -> Option<f64> {
        let both = |metric| self.whole.figure(metric).zip(self.called.figure(metric));
        let ((result, call), (length, called_length)) = (both(Metric::DecisiveRate)?, both(Metric::Plies)?);
        let (explained, cost) = (result.regression_on(&call).1, called_length.estimate.value / length.estimate.value);
        let best = (explained * (1.0 - cost) / ((1.0 - explained).max(1e-9) * cost)).sqrt() - 1.0;
        let ratio = Some(best).filter(|&best| best > 0.0)?.min(MOST_ADJUDICATED);
        let time = (1.0 + ratio * cost) * (1.0 - explained + explained / (1.0 + ratio));
        (self.games(Opponent::Itself) >= FEWEST_TO_JUDGE_CALLS && time < WORTH_ADJUDICATING).then_some(ratio)
    }

    /// `figure` with what its error must allow for: the spread between trainings, or the repeats of a book.
    fn with_its_spread(
        &self,
        figure: Figure,
        metric: Metric,
        spec: &Spec,
        player: &Player,
        correlation: Option<f64>,
    ) -> Figure {
        let Some(correlation) = correlation else {
            return if spec.books.is_empty() { figure } else { figure.independent() };
        };
        // Kish's effective number of trainings, since a run that is cut short leaves some with fewer games.
        let opponent = if metric == Metric::Skill { Opponent::Weaker } else { Opponent::Itself };
        let squares: f64 = self.games_by_training(opponent).map(|games| (games as f64).powi(2)).sum();
        let count = (self.games(opponent) as f64).powi(2) / squares;
        let adjudicated = if Metric::RESULTS.contains(&metric) { self.games(Opponent::Adjudicated) } else { 0 };
        let games_each = (self.games(opponent) + adjudicated) as f64 / count;
        figure.over_trainings(Trainings { count, games_each, correlation, are_imputations: player.is_fitted() })
    }
}

/// Nothing for a player that needs no training.
fn usual_correlation(plan: &Plan, player: &Player, rules: &Rules) -> Option<f64> {
    let is_aided = plan.origin != Origin::Nothing && (player.rank().is_some() || player.agent.model().is_some());
    player.trains().then(|| match Shipped::nearest(rules).filter(|_| is_aided) {
        Some(shipped) if shipped.is_for(rules) => OWN_CORRELATION,
        Some(_) => ADAPTED_CORRELATION,
        None => UNAIDED_CORRELATION,
    })
}

/// Why `metric` means nothing here, whatever the games.
fn why_meaningless(metric: Metric, player: &Player, rules: &Rules) -> Option<&'static str> {
    match metric {
        Metric::KingValue | Metric::EndgamePlies if rules.win.goal == Goal::FirstKing => {
            Some("the first king ends the game")
        }
        Metric::FirstKingPly | Metric::EndgamePlies if rules.start::<Wide>().kings.any() => {
            Some("the game starts with kings")
        }
        Metric::Skill if player.weaker().is_none() => {
            Some("this player has no version that thinks less, against which to measure skill")
        }
        // It would move blindly, and so lose nearly every game whatever the rules do for skill.
        Metric::Skill if rules.capture.huffing && player.is_starved_by_huffs() => {
            Some("with huffing, a version of this player that thinks less cannot look at every move")
        }
        _ => None,
    }
}
