//! What a user asks of a design.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::lab::metric::{Metric, Unit};
use crate::support::stats::Estimate;
use crate::support::text::{Named, named_enum};

/// Each field is the flag of `design` that has its name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goals {
    pub want: Vec<Want>,
    /// The keys of the switches that may change. Empty for all.
    pub allow: Vec<String>,
    pub max_changes: u32,
    /// Whether rules may win that spoil the game.
    pub allow_hollow: bool,
}

impl Goals {
    pub const MOST_CHANGES: u32 = 6;

    pub fn wants(&self, metric: Metric) -> bool {
        self.want.iter().any(|want| want.metric == metric)
    }
}

named_enum! {
    pub enum Relation {
        Below = "<",
        Above = ">",
        /// Within the metric's margin.
        Near = "=",
    }
}

named_enum! {
    /// Whether a goal is met, best first.
    pub enum Meets {
        Yes = "yes",
        Unclear = "unclear",
        No = "no",
    }
}

/// A goal for one metric, such as `draw_rate<0.35`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Want {
    pub metric: Metric,
    pub relation: Relation,
    pub target: f64,
}

impl Want {
    pub fn margin(self) -> f64 {
        self.metric.margin(self.target).max(1e-3)
    }

    /// The values that meet it lie between these.
    pub fn range(self) -> [f64; 2] {
        match self.relation {
            Relation::Below => [f64::NEG_INFINITY, self.target],
            Relation::Above => [self.target, f64::INFINITY],
            Relation::Near => [self.target - self.margin(), self.target + self.margin()],
        }
    }

    /// By how many margins `estimate` misses it, given the benefit of so many standard `errors`. A
    /// negative result is room to spare, and negative `errors` count against the estimate.
    pub fn miss(self, estimate: Estimate, errors: f64) -> f64 {
        let [lowest, highest] = self.range();
        ((lowest - estimate.value).max(estimate.value - highest) - errors * estimate.error) / self.margin()
    }

    /// By the whole interval of `estimate`.
    pub fn verdict(self, Estimate { low, high, .. }: Estimate) -> Meets {
        match self.range() {
            [lowest, highest] if lowest < low && high < highest => Meets::Yes,
            [lowest, highest] if high <= lowest || highest <= low => Meets::No,
            _ => Meets::Unclear,
        }
    }
}

impl FromStr for Want {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let split = |&relation: &Relation| Some((relation, text.split_once(relation.name())?));
        let Some((relation, (name, number))) = Relation::ALL.iter().find_map(split) else {
            return Err("write METRIC<X, METRIC>X or METRIC=X, in quotes: --want \"draw_rate<0.35\"".into());
        };
        // Many metrics begin alike, so the nearest spelling is often not the one that was meant.
        let metric =
            Metric::from_name(name.trim()).ok_or(format!("choose a metric from: {}", Metric::names().join(", ")))?;
        let (number, is_share) = (number.trim_start_matches('=').trim(), metric.unit() == Unit::Share);
        let target = match number.strip_suffix('%').filter(|_| is_share) {
            Some(percent) => percent.trim().parse::<f64>().map(|percent| percent / 100.0),
            None => number.parse(),
        };
        let target = target.ok().filter(|target| target.is_finite()).ok_or(format!("`{number}` is not a number"))?;
        if is_share && !(0.0..=1.0).contains(&target) {
            return Err(format!("{metric} is a share: give it from 0 to 1, such as 0.35, or as 35%"));
        }
        Ok(Self { metric, relation, target })
    }
}

impl fmt::Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.metric, self.relation, self.target)
    }
}

stored_as_text!(Want);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_goal_is_met_only_by_a_whole_interval() {
        let verdict = |want: &str, value| want.parse::<Want>().unwrap().verdict(Estimate::new(value, 0.01, 1000.0));
        let all = [Meets::Yes, Meets::Unclear, Meets::No];
        assert_eq!([0.3, 0.34, 0.4].map(|value| verdict("draw_rate <= 35%", value)), all);
        assert_eq!([0.4, 0.36, 0.3].map(|value| verdict("draw_rate>0.35", value)), all);
        assert_eq!([0.52, 0.46, 0.58].map(|value| verdict("first_score=0.5", value)), all);
    }
}
