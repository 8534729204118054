//! The sequential probability ratio test, in the generalised form that Fishtest and fastchess use:
//! each hypothesis is the likeliest distribution of results that has its Elo difference.

use super::elo::ELO_PER_LOGIT;
use super::logistic;
use super::matrix::dot;
use crate::support::text::named_enum;

named_enum! {
    /// The scale of the Elo bounds.
    pub enum Model {
        Normalized = "normalized",
        Logistic = "logistic",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Sprt {
    /// The Elo difference under H0, and under H1.
    pub elo: [f64; 2],
    pub alpha: f64,
    pub beta: f64,
    pub model: Model,
}

impl Sprt {
    /// H0 is accepted at or below the first bound, and H1 at or above the second.
    pub fn bounds(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    /// Which hypothesis, 0 or 1, a log-likelihood ratio accepts.
    pub fn verdict(&self, llr: f64) -> Option<usize> {
        let [lower, upper] = self.bounds();
        (llr <= lower || llr >= upper).then_some(usize::from(llr >= upper))
    }

    /// The log-likelihood ratio of `counts`: single games or pairs, by the half points scored.
    pub fn llr(&self, counts: &[f64]) -> f64 {
        // An outcome that has not been seen must stay possible, or no distribution could fit.
        let counts: Vec<f64> = counts.iter().map(|count| count.max(1e-3)).collect();
        let (total, top) = (counts.iter().sum::<f64>(), (counts.len() - 1) as f64);
        let seen: Vec<f64> = counts.iter().map(|count| count / total).collect();
        let scores: Vec<f64> = (0..counts.len()).map(|half_points| half_points as f64 / top).collect();
        let [null, alternative] = self.elo.map(|elo| match self.model {
            Model::Logistic => {
                likeliest(&seen, scores.iter().map(|score| score - logistic(elo / ELO_PER_LOGIT)).collect())
            }
            Model::Normalized => {
                likeliest_with_t_value(&seen, &scores, elo / (2.0 * ELO_PER_LOGIT) * (top / 2.0).sqrt())
            }
        });
        counts
            .iter()
            .zip(null.iter().zip(alternative))
            .map(|(count, (null, alternative))| count * (alternative / null).ln())
            .sum()
    }
}

/// The distribution under which `seen` is likeliest, among those that give `values` a mean of 0.
fn likeliest(seen: &[f64], values: Vec<f64>) -> Vec<f64> {
    let tilted = |tilt: f64| seen.iter().zip(&values).map(move |(share, value)| share / (1.0 + tilt * value));
    let (mut low, mut high) =
        (-1.0 / values.iter().copied().fold(1e-9, f64::max), -1.0 / values.iter().copied().fold(-1e-9, f64::min));
    for _ in 0..60 {
        let tilt = low.midpoint(high);
        let mean: f64 = tilted(tilt).zip(&values).map(|(share, value)| share * value).sum();
        *(if mean > 0.0 { &mut low } else { &mut high }) = tilt;
    }
    tilted(low.midpoint(high)).map(|share| share.clamp(1e-300, 1.0)).collect()
}

/// As [`likeliest`], for a mean score that lies `t` standard deviations above a half. The
/// constraint is not linear, so it is linearised about the last answer until that settles.
fn likeliest_with_t_value(seen: &[f64], scores: &[f64], t: f64) -> Vec<f64> {
    (0..10).fold(vec![1.0 / seen.len() as f64; seen.len()], |shares, _| {
        let mean = dot(&shares, scores);
        let squares: Vec<f64> = scores.iter().map(|score| (score - mean).powi(2)).collect();
        let deviation = dot(&shares, &squares).sqrt().max(1e-9);
        let value = |(score, square): (&f64, f64)| score - 0.5 - t * (deviation + square / deviation) / 2.0;
        likeliest(seen, scores.iter().zip(squares).map(value).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::stats::published;
    use crate::support::text::Named;

    #[test]
    fn ratios_match_those_of_fastchess() {
        let rows: Vec<_> = published::rows().into_iter().filter(|row| row.quantity == "llr").collect();
        assert_eq!(rows.len(), 10);
        for row in rows {
            let model = Model::from_name(&row.cells["model"]).unwrap();
            let sprt = Sprt {
                elo: [row.number("elo0"), row.number("elo1")],
                alpha: row.number("alpha"),
                beta: row.number("beta"),
                model,
            };
            row.check(sprt.llr(&row.counts));
        }
    }
}
