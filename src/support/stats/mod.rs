//! Statistics: numbers in, numbers out. Nothing here returns NaN or infinity.

pub mod elo;
pub mod exchange_rate;
mod figure;
pub mod likelihood;
mod matrix;
#[cfg(test)]
mod published;
pub mod ratings;
mod sample;
pub mod shapley;
pub mod sprt;
pub mod verdict;

pub use figure::{Block, BlockedSample, Figure, Trainings};
pub use sample::{Estimate, Sample};

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

/// The chance that a 95% interval misses.
pub const ALPHA: f64 = 0.05;

/// How many standard errors a two-sided interval needs to miss with probability `alpha`, when the
/// error is itself estimated with `freedom` degrees of freedom.
pub fn critical_value(alpha: f64, freedom: f64) -> f64 {
    /// From here on, Student's distribution is the normal one to four digits.
    const LARGE: f64 = 20_000.0;
    match StudentsT::new(0.0, 1.0, freedom.max(1.0)) {
        Ok(student) if freedom < LARGE => student.inverse_cdf(1.0 - alpha / 2.0),
        _ => Normal::standard().inverse_cdf(1.0 - alpha / 2.0),
    }
}

pub fn normal_cdf(z: f64) -> f64 {
    Normal::standard().cdf(z)
}

pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}
