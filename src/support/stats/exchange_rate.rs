//! How many units of one advantage another is worth, by logistic regression of results on both.

use super::matrix::{Factored, dot};
use super::{Estimate, logistic};

/// No rate is taken to lie beyond this, either way.
pub const LIMIT: f64 = 10.0;
/// With fewer clusters that show the second advantage, the error cannot be estimated.
const MIN_CLUSTERS: usize = 30;
/// Keeps the fit finite when the better-placed side always won.
const RIDGE: f64 = 0.01;

/// The two advantages at some moment, and the score that followed.
pub type Observation = ([i8; 2], f32);

/// The worth of the second advantage in units of the first, and how far each cluster moved it. The
/// error is cluster-robust. Nothing, where the data cannot fix the rate.
pub fn fit(clusters: &[Vec<Observation>]) -> Option<(Estimate, Vec<f64>)> {
    let informative = clusters.iter().filter(|cluster| cluster.iter().any(|([_, second], _)| *second != 0)).count();
    if informative < MIN_CLUSTERS {
        return None;
    }
    let mut slopes = vec![0.0; 2];
    for _ in 0..50 {
        let (surplus, curvature) = derivatives(clusters.iter().flatten(), &slopes);
        let pulled: Vec<f64> = surplus.iter().zip(&slopes).map(|(surplus, slope)| surplus - RIDGE * slope).collect();
        let step = curvature.solve(&pulled);
        slopes.iter_mut().zip(&step).for_each(|(slope, step)| *slope += step.clamp(-1.0, 1.0));
        if dot(&step, &step) < 1e-16 {
            break;
        }
    }
    let curvature = derivatives(clusters.iter().flatten(), &slopes).1;
    let surpluses: Vec<[f64; 2]> = clusters.iter().map(|cluster| derivatives(cluster.iter(), &slopes).0).collect();
    let influence = |gradient: [f64; 2]| {
        let response = curvature.solve(&gradient);
        surpluses.iter().map(move |surplus| dot(surplus, &response))
    };
    let variance =
        |gradient| influence(gradient).map(|pull| pull * pull).sum::<f64>() * (1.0 + 3.0 / informative as f64);
    let rate = if slopes[0].abs() > 1e-9 { slopes[1] / slopes[0] } else { 0.0 };
    // As in Fieller's theorem, a ratio loses all precision as its denominator nears zero.
    let doubt = 4.0 * variance([1.0, 0.0]) / slopes[0].powi(2).max(1e-18);
    if doubt > 0.5 || rate == 0.0 || rate.abs() > LIMIT {
        return None;
    }
    let gradient = [-rate / slopes[0], 1.0 / slopes[0]];
    let error = variance(gradient).sqrt() / (1.0 - doubt);
    Some((Estimate::new(rate, error, informative as f64 - 2.0), influence(gradient).collect()))
}

fn derivatives<'a>(observations: impl Iterator<Item = &'a Observation>, slopes: &[f64]) -> ([f64; 2], Factored) {
    let (mut surplus, mut curvature) = ([0.0; 2], vec![vec![RIDGE, 0.0], vec![0.0, RIDGE]]);
    for &(advantages, score) in observations {
        let x = advantages.map(f64::from);
        let expected = logistic(dot(&x, slopes));
        for row in 0..2 {
            surplus[row] += (f64::from(score) - expected) * x[row];
            (0..2).for_each(|column| curvature[row][column] += expected * (1.0 - expected) * x[row] * x[column]);
        }
    }
    (surplus, Factored::new(curvature))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::Seed;

    #[test]
    fn intervals_cover_a_planted_rate_though_observations_repeat() {
        let mut rng = Seed(5).rng();
        let mut covers = || {
            let mut cluster = || {
                let advantages = [rng.below(7) as i8 - 3, rng.below(3) as i8 - 1];
                let won = rng.chance(logistic(0.7 * (f64::from(advantages[0]) + 2.5 * f64::from(advantages[1]))));
                vec![(advantages, f32::from(u8::from(won))); 4]
            };
            let rate = fit(&(0..300).map(|_| cluster()).collect::<Vec<_>>()).unwrap().0;
            (rate.low..=rate.high).contains(&2.5)
        };
        let covered = (0..400).filter(|_| covers()).count();
        assert!((372..=394).contains(&covered), "{covered} of 400");
    }
}
