//! Shares out one chance in twenty among all the verdicts of a comparison, at all its looks.

use crate::lab::study::design::{Metric, Study};
use crate::support::stats::verdict::{Looks, Standard};
use crate::support::stats::{ALPHA, Estimate};
use crate::support::text::Named;

/// The parts for the four questions of the headline levels, for the other main figures, and for the rest.
const QUESTIONS: f64 = 0.6;
const MAIN: f64 = 0.25;
const REST: f64 = 0.15;
/// A comparison of the usual size spends this part on the one look at that size, and the rest on all others.
const USUAL_LOOK: f64 = 0.7;

#[derive(Clone, Copy)]
pub struct Standards<'a> {
    pub study: &'a Study,
    /// Whether these are exactly the games of the usual size.
    pub is_usual_look: bool,
}

fn any_look(study: &Study, level: usize) -> Looks {
    if study.trains(level) { Looks::AnyOverTrainings } else { Looks::AnyOverGames }
}

/// A 95% interval of one figure alone. It too must hold at any look, if the results chose when to stop.
pub fn alone(study: &Study, level: usize) -> Standard {
    Standard { alpha: ALPHA, looks: if study.is_adaptive { any_look(study, level) } else { Looks::One } }
}

/// `estimate` with the interval of [`alone`].
pub fn as_published(study: &Study, level: usize, estimate: Estimate) -> Estimate {
    if study.is_adaptive { alone(study, level).widen(estimate) } else { estimate }
}

impl Standards<'_> {
    /// The standards that will hold once more games have been played.
    pub fn later(self) -> Self {
        Self { is_usual_look: false, ..self }
    }

    /// For one of `family` claims about `level`, which share the whole chance among themselves.
    pub fn among(self, family: f64, level: usize) -> Standard {
        let (part, looks) = match self.is_usual_look {
            true => (USUAL_LOOK, Looks::One),
            false => (if self.study.is_usual_size { 1.0 - USUAL_LOOK } else { 1.0 }, any_look(self.study, level)),
        };
        Standard { alpha: ALPHA * part / family.max(1.0), looks }
    }

    /// For a difference in `metric`. A figure that only restates another shares its verdict and its
    /// chance: minutes restate plies, and draws restate won games unless some `are_capped`.
    pub fn of(self, level: usize, metric: Metric, are_capped: bool) -> Standard {
        let metric = match metric {
            Metric::Minutes => Metric::Plies,
            Metric::DrawRate if !are_capped => Metric::DecisiveRate,
            other => other,
        };
        let levels = self.study.levels.len();
        let questions = Metric::QUESTIONS.len() * (0..levels).filter(|&level| self.study.is_headline(level)).count();
        let (part, claims) = match metric {
            _ if Metric::QUESTIONS.contains(&metric) && self.study.is_headline(level) => (QUESTIONS, questions),
            _ if metric.is_main() => (MAIN, levels * Metric::MAIN.len() - questions),
            _ => (REST, levels * (Metric::ALL.len() - Metric::MAIN.len())),
        };
        self.among((claims * self.study.subjects) as f64 / part, level)
    }
}
