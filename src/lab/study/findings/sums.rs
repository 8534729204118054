//! The running sums of one rule set at one level, and the figures that follow from them.

use std::collections::BTreeMap;

use super::cells::{Cell, Failure, NO_GAMES};
use super::standards::as_published;
use crate::game::board::{Wide, Word};
use crate::game::history::Termination;
use crate::game::rules::{Goal, Rules};
use crate::lab::analysis::{Features, Measures};
use crate::lab::study::design::{Match, Method, Metric, Purpose, Study};
use crate::support::stats::{Block, BlockedSample, Figure, elo};

/// A player that wins this many games out of as many has a lead that no rating measures.
const CLEAN_SWEEP: f64 = 20.0;
/// The length of won games, or of drawn ones, is not told from fewer.
const FEWEST_OF_A_KIND: f64 = 10.0;
/// Adjudication is judged on at least this many whole games, and used if it leaves that share of the time.
const WORTH_ADJUDICATING: (u64, f64) = (100, 0.9);
const MOST_ADJUDICATED: f64 = 4.0;

#[derive(Default)]
pub struct Sums {
    whole: Measures,
    /// The same games, had they been adjudicated.
    called: Measures,
    adjudicated: Measures,
    /// The points against the weaker player.
    skill: BlockedSample,
    /// By purpose and replicate.
    games: BTreeMap<(Purpose, u32), u64>,
    self_play_failure: Option<Failure>,
    skill_failure: Option<Failure>,
}

/// The games of one pair, or the one that it has so far.
pub struct Pair<'a> {
    pub of: Match,
    pub turn: u64,
    pub games: Vec<&'a Features>,
    /// Those of the match's first agent.
    pub points: f64,
    pub is_copy: bool,
}

impl Sums {
    pub fn add(&mut self, Pair { of, turn, games, points, is_copy }: Pair) {
        *self.games.entry((of.purpose, of.replicate)).or_default() += games.len() as u64;
        let block = Block::new(of.replicate, u16::from(of.purpose == Purpose::Adjudicated), turn);
        let called = games.iter().flat_map(|game| &game.called);
        match of.purpose {
            Purpose::Skill => self.skill.add(block, points, games.len() as f64, is_copy),
            Purpose::Adjudicated => self.adjudicated.add_cluster(block, called, is_copy),
            Purpose::Whole => {
                self.whole.add_cluster(block, games.iter().flat_map(|game| &game.ratios), is_copy);
                self.called.add_cluster(block, called, is_copy);
                if !is_copy {
                    self.whole
                        .add_balances(block, games.iter().flat_map(|game| game.balances.iter().copied()).collect());
                }
            }
        }
    }

    pub fn add_unfinished(&mut self, purpose: Purpose, termination: Termination) {
        let failure = if termination.is_forfeit() { Failure::Forfeit } else { Failure::Unplayable };
        let known = if purpose == Purpose::Skill { &mut self.skill_failure } else { &mut self.self_play_failure };
        *known = Some(failure).max(*known);
    }

    /// Whether every game of self-play reached its end.
    pub fn is_fair_sample(&self) -> bool {
        self.self_play_failure.is_none()
    }

    /// The games of each training that has any for `purpose`.
    fn games_by_training(&self, purpose: Purpose) -> impl Iterator<Item = u64> {
        self.games.range((purpose, 0)..=(purpose, u32::MAX)).map(|(_, &games)| games)
    }

    fn games(&self, purpose: Purpose) -> u64 {
        self.games_by_training(purpose).sum()
    }

    /// The cell of `level` under `rules`, with a figure or a reason for each of `metrics`.
    pub fn cell(&self, study: &Study, level: usize, rules: &Rules, metrics: &[Metric]) -> Cell {
        let mut cell = Cell {
            failure: self.self_play_failure.max(self.skill_failure),
            whole_games: self.games(Purpose::Whole),
            won_games: self.whole.weight(Metric::WonPlies) as u64,
            adjudicated_games: self.games(Purpose::Adjudicated),
            skill_games: self.games(Purpose::Skill),
            trainings: if study.trains(level) { self.games_by_training(Purpose::Whole).count() as u32 } else { 0 },
            adjudicated_ratio: self.adjudicated_ratio(),
            ..Cell::default()
        };
        for &metric in metrics {
            match senseless(metric, study, level, rules).map_or_else(|| self.figure(metric, study, level), Err) {
                Ok(figure) => drop(cell.figures.insert(metric, self.finished(figure, metric, study, level))),
                Err(reason) => drop(cell.omitted.insert(metric, reason)),
            }
        }
        cell
    }

    fn figure(&self, metric: Metric, study: &Study, level: usize) -> Result<Figure, &'static str> {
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
                let doublings = (study.skill_ratio(level) as f64).log2();
                Ok(self.skill.figure(rating, rating.error / points.share().error).scaled(1.0 / doublings))
            }
            _ if self.games(Purpose::Whole) == 0 => Err(NO_GAMES),
            Metric::WonPlies if self.whole.weight(metric) < FEWEST_OF_A_KIND => Err("fewer than ten games were won"),
            Metric::DrawnPlies if self.whole.weight(metric) < FEWEST_OF_A_KIND => {
                Err("fewer than ten games were drawn")
            }
            Metric::Minutes => Ok(self.figure(Metric::Plies, study, level)?.scaled(study.pace.seconds_a_ply / 60.0)),
            _ => self.whole.figure(metric).map(|figure| self.with_adjudicated(figure, metric)).ok_or(match metric {
                Metric::KingValue => "the games are too few or too one-sided to fix it",
                Metric::FirstKingPly | Metric::EndgamePlies => "no game had a king",
                Metric::OpeningVariety => "the games had no opening",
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
        let [whole, adjudicated] = [Purpose::Whole, Purpose::Adjudicated].map(|purpose| self.games(purpose) as f64);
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
        (self.games(Purpose::Whole) >= WORTH_ADJUDICATING.0 && time < WORTH_ADJUDICATING.1).then_some(ratio)
    }

    fn finished(&self, figure: Figure, metric: Metric, study: &Study, level: usize) -> Figure {
        let mut figure = if study.trains(level) {
            // Kish's effective number, since a run that is cut short leaves some with fewer games.
            let purpose = if metric == Metric::Skill { Purpose::Skill } else { Purpose::Whole };
            let squares: f64 = self.games_by_training(purpose).map(|games| (games as f64).powi(2)).sum();
            figure.over_trainings((self.games(purpose) as f64).powi(2) / squares)
        } else if study.method == Method::EvenOpenings {
            figure.independent()
        } else {
            figure
        };
        let [lowest, highest] = metric.range();
        figure.estimate = as_published(study, level, figure.estimate).within(lowest, highest);
        figure
    }
}

/// Why `metric` means nothing here, whatever the games.
fn senseless(metric: Metric, study: &Study, level: usize, rules: &Rules) -> Option<&'static str> {
    match metric {
        Metric::KingValue | Metric::EndgamePlies if rules.win.goal == Goal::FirstKing => {
            Some("the first king ends the game")
        }
        Metric::FirstKingPly | Metric::EndgamePlies if rules.start::<Wide>().kings.any() => {
            Some("the game starts with kings")
        }
        Metric::Skill if !study.measures_skill(level) => {
            Some("this player has no budget to cut, and so no weaker form to play")
        }
        Metric::OpeningVariety if study.method == Method::EvenOpenings => {
            Some("this run's openings were chosen to be even")
        }
        _ => None,
    }
}
