//! A head-to-head score as Elo, normalised Elo and likelihood of superiority.

use std::f64::consts::LN_10;

use super::{ALPHA, Estimate, Sample, critical_value, logistic, normal_cdf};

/// Elo points in one unit of log-odds.
pub const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// The Elo difference that gives `score` over `games`. A clean sweep counts as if one more game
/// had been drawn, which keeps it finite.
pub fn from_score(score: f64, games: f64) -> f64 {
    let edge = 0.5 / (games.max(1.0) + 1.0);
    let score = score.clamp(edge, 1.0 - edge);
    ELO_PER_LOGIT * (score / (1.0 - score)).ln()
}

/// The score that a lead of `elo` gives.
pub fn to_score(elo: f64) -> f64 {
    logistic(elo / ELO_PER_LOGIT)
}

/// The Elo difference behind a sample of points, with the interval of [`Sample::share`].
pub fn estimate(points: &Sample) -> Estimate {
    let (share, games) = (points.share(), points.weight());
    // An end of the interval at 0 or 1 is unbounded. It is shown well past any score in reach.
    let [low, high] = [share.low, share.high].map(|end| from_score(end, 20.0 * games.max(50.0)));
    let error = (high - low) / (2.0 * critical_value(ALPHA, share.freedom));
    Estimate { value: from_score(share.value, games), low, high, error, freedom: share.freedom }
}

/// The figures that fastchess prints for a match, for users who compare the two tools.
#[derive(Clone, Copy, Debug)]
pub struct Performance {
    pub elo_error: f64,
    pub normalised_elo: f64,
    pub normalised_error: f64,
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
}

impl Performance {
    pub fn of(points: &Sample) -> Self {
        let (score, clusters) = (points.mean(), points.evidence());
        // A few identical results do not show that the variance is zero.
        let variance = points.variance().max(0.5 / (clusters + 1.0));
        let error = (variance / clusters).sqrt();
        let reach = critical_value(ALPHA, f64::INFINITY) * error;
        let normalised = 2.0 * ELO_PER_LOGIT / (points.cluster_size() * variance).sqrt();
        let elo = |score| from_score(score, points.weight());
        Self {
            elo_error: (elo(score + reach) - elo(score - reach)) / 2.0,
            normalised_elo: (score - 0.5) * normalised,
            normalised_error: reach * normalised,
            los: normal_cdf((score - 0.5) / error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::stats::published;

    #[test]
    fn figures_match_those_of_fastchess() {
        let rows: Vec<_> = published::rows().into_iter().filter(|row| row.quantity != "llr").collect();
        assert_eq!(rows.len(), 31);
        for row in rows {
            let games = (row.counts.len() / 2) as f64;
            let mut points = Sample::default();
            (0..).zip(&row.counts).for_each(|(halves, &times)| points.add_times(f64::from(halves) / 2.0, games, times));
            let performance = Performance::of(&points);
            row.check(match row.quantity.as_str() {
                "score" => points.mean(),
                "elo" => estimate(&points).value,
                "elo_err" => performance.elo_error,
                "nelo" => performance.normalised_elo,
                "nelo_err" => performance.normalised_error,
                _ => 100.0 * performance.los,
            });
        }
    }
}
