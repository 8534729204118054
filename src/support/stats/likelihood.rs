//! Maximises a penalised likelihood by the method of Berndt, Hall, Hall and Hausman, which needs only each
//! observation's gradient.

use std::collections::BTreeMap;

use super::Estimate;
use super::matrix::{Factored, dot};

const MOST_STEPS: usize = 40;
/// A step that gains less log-likelihood than this is the last.
const NEGLIGIBLE: f64 = 0.005;
const DIFFERENCE: f64 = 1e-5;

/// A normal belief about one unknown, which keeps it finite where the observations say nothing.
#[derive(Clone, Copy)]
pub struct Prior {
    pub mean: f64,
    pub deviation: f64,
}

pub struct Maximum {
    pub point: Vec<f64>,
    /// With the priors' penalty.
    pub log_likelihood: f64,
    priors: Vec<Prior>,
    /// By observation.
    gradients: Vec<Vec<f64>>,
}

/// `each` gives the log-likelihood of every observation at a point.
pub fn maximise(each: &dyn Fn(&[f64]) -> Vec<f64>, priors: &[Prior], start: &[f64]) -> Maximum {
    let penalised = |point: &[f64]| {
        let penalty = priors.iter().zip(point).map(|(prior, x)| ((x - prior.mean) / prior.deviation).powi(2) / 2.0);
        each(point).iter().sum::<f64>() - penalty.sum::<f64>()
    };
    let (point, priors) = (start.to_vec(), priors.to_vec());
    let mut best = Maximum { log_likelihood: penalised(&point), gradients: gradients(each, &point), point, priors };
    for _ in 0..MOST_STEPS {
        let direction = best.information().solve(&best.slope());
        let mut tried = (0..12).map(|halvings| {
            let point: Vec<f64> =
                best.point.iter().zip(&direction).map(|(x, step)| x + step / f64::from(1 << halvings)).collect();
            (penalised(&point), point)
        });
        let Some((higher, point)) = tried.find(|(height, _)| *height > best.log_likelihood) else { break };
        let gain = higher - best.log_likelihood;
        best = Maximum { log_likelihood: higher, gradients: gradients(each, &point), point, priors: best.priors };
        if gain < NEGLIGIBLE {
            break;
        }
    }
    best
}

fn gradients(each: &dyn Fn(&[f64]) -> Vec<f64>, point: &[f64]) -> Vec<Vec<f64>> {
    let here = each(point);
    let mut gradients = vec![Vec::with_capacity(point.len()); here.len()];
    for unknown in 0..point.len() {
        let mut beside = point.to_vec();
        beside[unknown] += DIFFERENCE;
        for ((gradient, there), here) in gradients.iter_mut().zip(each(&beside)).zip(&here) {
            gradient.push((there - here) / DIFFERENCE);
        }
    }
    gradients
}

impl Maximum {
    fn slope(&self) -> Vec<f64> {
        let of_unknown = |(unknown, prior): (usize, &Prior)| {
            let pull = (prior.mean - self.point[unknown]) / prior.deviation.powi(2);
            self.gradients.iter().map(|gradient| gradient[unknown]).sum::<f64>() + pull
        };
        self.priors.iter().enumerate().map(of_unknown).collect()
    }

    fn information(&self) -> Factored {
        let cell = |row: usize, column: usize| {
            let prior = if row == column { self.priors[row].deviation.powi(-2) } else { 0.0 };
            self.gradients.iter().map(|gradient| gradient[row] * gradient[column]).sum::<f64>() + prior
        };
        let unknowns = 0..self.point.len();
        Factored::new(unknowns.clone().map(|row| unknowns.clone().map(|column| cell(row, column)).collect()).collect())
    }

    /// A weighted sum of the unknowns. Its error allows for observations of one of the `clusters` being alike.
    pub fn estimate(&self, weights: &[f64], clusters: &[usize]) -> Estimate {
        let (response, mut pulls) = (self.information().solve(weights), BTreeMap::<usize, f64>::new());
        for (gradient, &cluster) in self.gradients.iter().zip(clusters) {
            *pulls.entry(cluster).or_default() += dot(gradient, &response);
        }
        let of_priors = response.iter().zip(&self.priors).map(|(response, prior)| (response / prior.deviation).powi(2));
        let sandwich: f64 = pulls.values().map(|pull| pull * pull).chain(of_priors).sum();
        Estimate::new(dot(weights, &self.point), sandwich.max(dot(weights, &response)).sqrt(), pulls.len() as f64 - 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::stats::logistic;

    #[test]
    fn it_finds_a_rate_and_widens_the_interval_when_clusters_are_alike() {
        let heads: Vec<bool> = (0..1000).map(|toss| toss < 300).collect();
        let each = |x: &[f64]| heads.iter().map(|&head| logistic(if head { x[0] } else { -x[0] }).ln()).collect();
        let best = maximise(&each, &[Prior { mean: 0.0, deviation: 100.0 }], &[2.0]);
        assert!((logistic(best.point[0]) - 0.3).abs() < 0.002);
        let error = |size: usize| best.estimate(&[1.0], &(0..1000).map(|toss| toss / size).collect::<Vec<_>>()).error;
        let binomial = (1000.0f64 * 0.3 * 0.7).powf(-0.5);
        assert!((error(1) / binomial - 1.0).abs() < 0.02 && (error(25) / binomial - 5.0).abs() < 0.1);
    }
}
