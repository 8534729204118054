//! Judges a difference, as one of many that are judged together.

use super::{ALPHA, Estimate, critical_value};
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

#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The interval that holds for the whole family at once, by Bonferroni's correction.
    pub joint: [f64; 2],
    /// If unclear, how many times the games so far would have four chances in five to settle it.
    pub growth: f64,
}

/// A difference is the same if it is surely within `margin`, and otherwise higher or lower if it
/// is surely not zero.
pub fn judge(difference: Estimate, margin: f64, family: usize) -> Judgement {
    /// The normal quantile for a power of 80%.
    const POWER: f64 = 0.8416;
    let alpha = ALPHA / family.max(1) as f64;
    let reach = critical_value(alpha, difference.freedom) * difference.error;
    let (value, joint) = (difference.value, [difference.value - reach, difference.value + reach]);
    let verdict = match joint {
        [low, high] if -margin < low && high < margin => Verdict::Same,
        [low, _] if low > 0.0 => Verdict::Higher,
        [_, high] if high < 0.0 => Verdict::Lower,
        _ => Verdict::Unclear,
    };
    let clearance = value.abs().max(margin - value.abs()).max(1e-9);
    let needed = ((critical_value(alpha, f64::INFINITY) + POWER) * difference.error / clearance).powi(2);
    Judgement { verdict, joint, growth: if verdict == Verdict::Unclear { needed.max(1.5) } else { 1.0 } }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::rng::Seed;
    use crate::support::stats::Sample;

    #[test]
    fn verdicts_follow_the_margin() {
        let verdict = |value, error| judge(Estimate::new(value, error, 1000.0), 0.05, 20).verdict;
        assert_eq!(
            [verdict(0.1, 0.02), verdict(-0.1, 0.02), verdict(0.01, 0.005), verdict(0.05, 0.02)],
            [Verdict::Higher, Verdict::Lower, Verdict::Same, Verdict::Unclear]
        );
    }

    #[test]
    fn a_family_of_null_differences_rarely_raises_an_alarm() {
        let mut rng = Seed(11).rng();
        let mut alarms = || {
            let mut skewed = || {
                let mut sample = Sample::default();
                (0..40).for_each(|_| sample.add((rng.below(30) * rng.below(30)) as f64, 2.0, false));
                sample.average()
            };
            (0..20).any(|_| judge(Estimate::sum([(1.0, skewed()), (-1.0, skewed())]), 0.0, 20).verdict.sign() != 0.0)
        };
        let alarmed = (0..500).filter(|_| alarms()).count();
        assert!((1..=30).contains(&alarmed), "{alarmed} of 500");
    }
}
