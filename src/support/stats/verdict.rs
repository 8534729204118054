//! Tests whether a difference is significant, allowing for multiple comparisons and interim analyses.

use super::{Estimate, critical_value};
use crate::support::text::named_enum;

named_enum! {
    pub enum Verdict {
        Higher = "higher",
        Lower = "lower",
        Same = "same",
        Unclear = "unclear",
    }
}

impl Verdict {
    /// 1 for higher, -1 for lower, and otherwise 0.
    pub fn sign(self) -> f64 {
        match self {
            Self::Higher => 1.0,
            Self::Lower => -1.0,
            Self::Same | Self::Unclear => 0.0,
        }
    }
}

/// How often the data may be looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Looks {
    /// Once, at a size that was fixed beforehand.
    One,
    /// At any time, where the observations are many and small, as games are.
    AnyOverGames,
    /// At any time, where a few trainings give part of the error, and so fewer degrees of freedom.
    AnyOverTrainings,
}

/// The confidence level that an interval must have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standard {
    /// The chance that it misses the true value at any of the interim analyses.
    pub alpha: f64,
    pub looks: Looks,
}

impl Standard {
    /// Stands for an interval that is still unbounded.
    const UNBOUNDED: f64 = 1000.0;

    /// How many standard errors an interval reaches, when the error has `freedom` degrees of freedom.
    ///
    /// For any number of looks this is the Gaussian-mixture confidence sequence of Wang and Ramdas (2023). It
    /// holds whatever the mixture's variance is, which sets only the size at which it is tightest.
    pub fn reach(self, freedom: f64) -> f64 {
        let mixture_variance = match self.looks {
            Looks::One => return critical_value(self.alpha, freedom).min(Self::UNBOUNDED),
            Looks::AnyOverGames => 0.1,
            Looks::AnyOverTrainings => 0.5,
        };
        let freedom = freedom.max(1.0);
        let gain = 1.0 + mixture_variance * (freedom + 2.0);
        let threshold = (gain / self.alpha.powi(2)).powf(1.0 / (freedom + 1.0));
        if threshold >= gain {
            return Self::UNBOUNDED;
        }
        let reach = (freedom * (threshold - 1.0) / (1.0 - threshold / gain)).sqrt();
        // Near its pole this magnifies the last bit of `powf`, which differs between platforms.
        ((reach * 1e4).ceil() / 1e4).min(Self::UNBOUNDED)
    }

    /// `estimate` with the interval of this standard.
    pub fn widen(self, estimate: Estimate) -> Estimate {
        let reach = self.reach(estimate.freedom) * estimate.error;
        Estimate { low: estimate.value - reach, high: estimate.value + reach, ..estimate }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The difference with the interval that the verdict rests on.
    pub joint: Estimate,
    /// Whether there are enough observations for that interval to say anything.
    pub is_bounded: bool,
}

/// A difference is the same if it is surely within `margin`, and otherwise higher or lower if it
/// is surely not zero.
pub fn judge(difference: Estimate, margin: f64, standard: Standard) -> Judgement {
    let joint = standard.widen(difference);
    let verdict = match [joint.low, joint.high] {
        [low, high] if -margin < low && high < margin => Verdict::Same,
        [low, _] if low > 0.0 => Verdict::Higher,
        [_, high] if high < 0.0 => Verdict::Lower,
        _ => Verdict::Unclear,
    };
    Judgement { verdict, joint, is_bounded: standard.reach(difference.freedom) < Standard::UNBOUNDED }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::{Rng, Seed};
    use crate::support::stats::{ALPHA, Sample};

    #[test]
    fn verdicts_follow_the_margin() {
        let standard = Standard { alpha: ALPHA / 20.0, looks: Looks::One };
        let verdict = |value, error| judge(Estimate::new(value, error, 1000.0), 0.05, standard).verdict;
        assert_eq!(
            [verdict(0.1, 0.02), verdict(-0.1, 0.02), verdict(0.01, 0.005), verdict(0.05, 0.02)],
            [Verdict::Higher, Verdict::Lower, Verdict::Same, Verdict::Unclear]
        );
    }

    fn add_skewed(samples: &mut [Sample; 2], rng: &mut Rng) {
        samples.iter_mut().for_each(|sample| sample.add((rng.below(30) * rng.below(30)) as f64, 2.0, false));
    }

    fn alarms(samples: &[Sample; 2], standard: Standard) -> bool {
        let difference = Estimate::sum([(1.0, samples[0].average()), (-1.0, samples[1].average())]);
        judge(difference, 0.0, standard).verdict.sign() != 0.0
    }

    #[test]
    fn a_family_of_null_differences_rarely_raises_an_alarm() {
        let mut rng = Seed(11).rng();
        let mut one = || {
            let mut samples = [Sample::default(); 2];
            (0..40).for_each(|_| add_skewed(&mut samples, &mut rng));
            alarms(&samples, Standard { alpha: ALPHA / 20.0, looks: Looks::One })
        };
        let alarmed = (0..500).filter(|_| (0..20).any(|_| one())).count();
        assert!((1..=30).contains(&alarmed), "{alarmed} of 500");
    }

    #[test]
    fn looking_again_and_again_raises_no_more_alarms() {
        let alarmed = |looks| {
            let mut rng = Seed(12).rng();
            let mut peeks = || {
                let mut samples = [Sample::default(); 2];
                (1..=400u32).any(|size| {
                    add_skewed(&mut samples, &mut rng);
                    (size < 40 || size % 12 == 0) && alarms(&samples, Standard { alpha: ALPHA, looks })
                })
            };
            (0..300).filter(|_| peeks()).count()
        };
        let [one, games, trainings] = [Looks::One, Looks::AnyOverGames, Looks::AnyOverTrainings].map(alarmed);
        assert!(one > 45 && games <= 15 && trainings <= 15, "{one}, {games} and {trainings} of 300");
    }
}
