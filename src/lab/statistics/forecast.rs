//! What it would probably take to settle an open question, if the difference is what it seems.

use crate::support::stats::verdict::Standard;
use crate::support::stats::{Figure, Trainings};

/// The normal quantile for four chances in five.
const POWER: f64 = 0.8416;
/// Forecasts go up in steps of this factor, and no further than that one.
const STEP: f64 = 1.1;
const FURTHEST: f64 = 1e7;

/// The work behind a difference so far, for both of its rule sets.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// For each. 0 for a player that needs none.
    pub trainings: u32,
    pub games: u64,
    /// The seconds of one core for all those games.
    pub play_seconds: f64,
    /// The same for one more training of each.
    pub training_seconds: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Need {
    /// How many times the games so far.
    pub growth: f64,
    pub more_trainings: u32,
    /// Over both rule sets.
    pub more_games: u64,
    /// Of one core.
    pub seconds: f64,
}

fn growths(least: f64) -> impl Iterator<Item = f64> {
    std::iter::successors(Some(least), |growth| Some(growth * STEP)).take_while(|&growth| growth <= FURTHEST)
}

/// The cheapest mix of games and trainings with four chances in five that an interval by `standard` clears a limit,
/// which lies `clearance` from the estimate.
pub fn need(difference: &Figure, clearance: f64, standard: Standard, effort: Effort) -> Need {
    let (estimate, play_variance) = (difference.estimate, difference.play_error.powi(2));
    let settles = |variance: f64, freedom: f64| (standard.reach(freedom) + POWER) * variance.sqrt() <= clearance;
    let priced = |growth: f64, more_trainings: u32| Need {
        growth,
        more_trainings,
        more_games: ((growth - 1.0) * effort.games as f64).ceil() as u64,
        seconds: (growth - 1.0) * effort.play_seconds + f64::from(more_trainings) * effort.training_seconds,
    };
    if effort.trainings == 0 {
        let growth = growths(STEP).find(|growth| settles(estimate.error.powi(2) / growth, estimate.freedom * growth));
        return priced(growth.unwrap_or(FURTHEST), 0);
    }
    let now = f64::from(effort.trainings);
    let training_variance = (estimate.error.powi(2) - play_variance).max(1e-18);
    let with_trainings = |trainings: f64| {
        let (of_training, training_freedom) =
            (training_variance * now / trainings, 2.0 * (trainings - 1.0 + Trainings::PRIOR_FREEDOM));
        let is_enough = |&growth: &f64| {
            let variance = of_training + play_variance / growth;
            let freedom = training_freedom * (variance / of_training).powi(2);
            settles(variance, freedom.min(growth * effort.games as f64 / 2.0))
        };
        let growth = growths(STEP.max(trainings / now)).find(is_enough)?;
        Some(priced(growth, (trainings - now) as u32))
    };
    let counts = std::iter::successors(Some(now), |count| Some((count * 1.2).ceil())).take_while(|&count| count < 1e4);
    counts.filter_map(with_trainings).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap_or(priced(1e4, 10_000))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::stats::Estimate;
    use crate::support::stats::verdict::{Looks, Verdict, judge};

    #[test]
    fn the_forecast_settles_the_question_and_half_of_it_may_not() {
        let standard = Standard { alpha: 0.005, looks: Looks::AnyOverGames };
        let effort = Effort { trainings: 0, games: 1000, play_seconds: 10.0, training_seconds: 0.0 };
        let growth = need(&Figure::new(Estimate::new(0.03, 0.03, 500.0), []), 0.03, standard, effort).growth;
        let verdict =
            |growth: f64| judge(Estimate::new(0.03, 0.03 / growth.sqrt(), 500.0 * growth), 0.05, standard).verdict;
        assert_eq!([verdict(growth), verdict(growth / 2.0)], [Verdict::Higher, Verdict::Unclear]);
    }

    #[test]
    fn a_spread_between_trainings_calls_for_trainings() {
        let standard = Standard { alpha: 0.005, looks: Looks::AnyOverTrainings };
        let effort = Effort { trainings: 10, games: 1000, play_seconds: 10.0, training_seconds: 30.0 };
        let more = |play_error| {
            let mut difference = Figure::new(Estimate::new(0.0, 0.02, 18.0), []);
            difference.play_error = play_error;
            need(&difference, 0.05, standard, effort).more_trainings
        };
        assert!(more(0.02) <= 2 && more(0.002) >= 20, "{} and {}", more(0.02), more(0.002));
    }
}
