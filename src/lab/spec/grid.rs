//! The grid of switch values that a sweep plays, and what it ranks them by.

use serde::{Deserialize, Serialize};

use crate::game::config::Variant;
use crate::game::rules::Switch;
use crate::lab::metric::Metric;
use crate::support::error::{Error, Result};
use crate::support::text::named_enum;

const MAX_POINTS: usize = 1000;

named_enum! {
    /// Which end of a metric wins a sweep.
    pub enum Best {
        Lowest = "lowest",
        Highest = "highest",
        /// Nearest to a half.
        Even = "even",
    }
}

impl Best {
    pub fn usual_for(metric: Metric) -> Self {
        match metric {
            Metric::FirstScore => Self::Even,
            Metric::Skill | Metric::Branching | Metric::KingValue | Metric::LeadChanges | Metric::ComebackRate => {
                Self::Highest
            }
            Metric::DecisiveRate | Metric::FinishRate | Metric::OpeningVariety => Self::Highest,
            _ => Self::Lowest,
        }
    }

    /// 1 where more than `value` would be worse, and otherwise -1.
    pub fn slope(self, value: f64) -> f64 {
        if self == Self::Highest || (self == Self::Even && value < 0.5) { -1.0 } else { 1.0 }
    }

    /// How bad `value` is.
    pub fn cost(self, value: f64) -> f64 {
        match self {
            Self::Lowest => value,
            Self::Highest => -value,
            Self::Even => (value - 0.5).abs(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// Each key, and its values as they were typed.
    pub axes: Vec<(String, Vec<String>)>,
    /// For each subject, its place along every axis.
    pub points: Vec<Vec<usize>>,
    pub metric: Metric,
    pub best: Best,
}

impl Grid {
    /// A grid, still without points, over axes written as `KEY=A,B`.
    pub fn new(axes: &[String], metric: Metric, best: Best) -> Result<Self> {
        let mut grid = Self { axes: Vec::new(), points: Vec::new(), metric, best };
        for axis in axes {
            let refuse = |fault: &str| {
                Error::input(format!("--vary {axis}: {fault}")).help("write it as --vary board.size=6,8,10")
            };
            let (key, values) = axis.split_once('=').ok_or_else(|| refuse("it has no values"))?;
            let (key, values) = (Switch::find(key.trim())?.key, split_values(values));
            if grid.axes.iter().any(|(other, _)| other == key)
                || (1..values.len()).any(|index| values[..index].contains(&values[index]))
            {
                return Err(refuse("a key or a value is given twice"));
            }
            grid.axes.push((key.to_owned(), values));
        }
        Ok(grid)
    }

    /// The `KEY=VALUE` overrides of a point.
    pub fn overrides(&self, point: &[usize]) -> Vec<String> {
        self.axes.iter().zip(point).map(|((key, values), &place)| format!("{key}={}", values[place])).collect()
    }

    /// What the points are ranked by. Fewer draws are no gain if the games never end instead.
    pub fn criterion(&self) -> (Metric, Best) {
        match (self.metric, self.best) {
            (Metric::DrawRate, Best::Lowest) => (Metric::DecisiveRate, Best::Highest),
            asked => asked,
        }
    }

    /// Whether it fits a run with so many `variants`.
    pub(super) fn is_consistent(&self, variants: usize) -> bool {
        let is_on_grid = |point: &Vec<usize>| {
            point.len() == self.axes.len() && point.iter().zip(&self.axes).all(|(&at, (_, values))| at < values.len())
        };
        !self.axes.is_empty() && variants > 1 && self.points.len() + 1 == variants && self.points.iter().all(is_on_grid)
    }

    fn size(&self) -> usize {
        self.axes.iter().fold(1, |size: usize, (_, values)| size.saturating_mul(values.len()))
    }

    /// Every point of the grid, valid or not.
    fn all_points(&self) -> Vec<Vec<usize>> {
        let extended = |points: Vec<Vec<usize>>, (_, values): &(String, Vec<String>)| {
            points
                .iter()
                .flat_map(|point| (0..values.len()).map(move |place| [&point[..], &[place]].concat()))
                .collect()
        };
        if self.size() > MAX_POINTS { Vec::new() } else { self.axes.iter().fold(vec![Vec::new()], extended) }
    }

    /// Each point that is not played, and why. `other` has the rules of any point.
    pub fn invalid_points(&self, other: &Variant) -> Vec<(String, String)> {
        let refusal = |point: Vec<usize>| {
            let overrides = self.overrides(&point);
            let rules = other.switches_with(&overrides).and_then(|switches| Variant::from_switches("", switches));
            (overrides.join(" "), rules.err().map_or("it was not valid".into(), |error| error.message().to_owned()))
        };
        self.all_points().into_iter().filter(|point| !self.points.contains(point)).map(refusal).collect()
    }

    /// Fills in the valid points of the grid around `base`, and returns their rules.
    pub fn lay_out(&mut self, base: &Variant) -> Result<Vec<Variant>> {
        if self.size() > MAX_POINTS {
            return Err(Error::input(format!("this grid has more than {MAX_POINTS} points"))
                .help("vary fewer switches or values"));
        }
        let mut variants = Vec::new();
        for point in self.all_points() {
            let overrides = self.overrides(&point);
            if let Ok(variant) = Variant::from_switches(&overrides.join(" "), base.switches_with(&overrides)?) {
                variants.push(variant.with_assumptions_of(base));
                self.points.push(point);
            }
        }
        match self.invalid_points(base).first().filter(|_| variants.is_empty()) {
            Some((point, reason)) => Err(Error::input(format!("no point of the grid is valid; in {point}, {reason}"))
                .help("choose other values")),
            None => Ok(variants),
        }
    }
}

/// Splits at the commas that are outside brackets and quotes.
fn split_values(text: &str) -> Vec<String> {
    let (mut depth, mut quoted) = (0, false);
    let separates = |c: char| {
        quoted ^= matches!(c, '"' | '\'');
        depth += i32::from(matches!(c, '[' | '{')) - i32::from(matches!(c, ']' | '}'));
        c == ',' && depth == 0 && !quoted
    };
    text.split(separates).map(|value| value.trim().to_owned()).collect()
}
