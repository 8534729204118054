//! What a tournament or a comparison has found.

use std::sync::{Mutex, PoisonError};

use super::host;
use crate::lab::budget::Limit;
use crate::lab::metric::Metric;
use crate::lab::plan::Plan;
use crate::lab::record::MemoryStore;
use crate::lab::run::Run;
use crate::lab::schedule::{Details, with_fixed_games};
use crate::lab::spec::Spec;
use crate::lab::statistics::{ComparisonFindings, Subject};
use crate::support::error::Result;
use crate::support::observer::Observer;
use crate::support::services::Services;
use crate::support::stats::{self, verdict};
use crate::support::text::Named;
use crate::{lab, report};

/// The figures of a tournament or a comparison, by the names that its CSV files use.
///
/// ```
/// let file = "variants = ['english']\ngames = 4\nagents = [{ kind = 'greedy' }, { kind = 'random' }]\nmax_plies = 9";
/// let findings = draughtslab::Tournament::from_toml("trial", file).play()?;
/// assert_eq!(findings.standings()[0].games, 4);
/// assert!(findings.warnings()[0].contains("reached the cap"));
/// assert!(findings.files()?.iter().any(|(name, _)| name == "report.html"));
/// # Ok::<(), draughtslab::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Findings {
    found: lab::run::Findings,
    warnings: Vec<String>,
}

/// One agent's result in one variant, as in `standings.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The variant's id.
    pub variant: String,
    /// The agent's name.
    pub agent: String,
    /// The games that it played.
    pub games: u64,
    /// Its points for each game, from 0 to 1.
    pub score: f64,
    /// Its rating against the mean of the pool.
    pub elo: f64,
    /// The low end of the rating's 95% interval.
    pub elo_low: f64,
    /// The high end.
    pub elo_high: f64,
}

/// A figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The low end of its interval.
    pub low: f64,
    /// The high end.
    pub high: f64,
}

/// A variant less the baseline, as in `differences.csv`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The difference, with its own interval.
    pub estimate: Estimate,
    /// The same with the wider interval that holds for all of a comparison's differences at once.
    pub joint: Estimate,
    /// What the joint interval shows.
    pub verdict: Verdict,
}

/// How a variant compares with the baseline in one metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Surely higher.
    Higher,
    /// Surely lower.
    Lower,
    /// Surely within the metric's margin.
    Same,
    /// The games cannot tell.
    Unclear,
}

fn published(stats::Estimate { value, low, high, .. }: stats::Estimate) -> Estimate {
    Estimate { value, low, high }
}

impl Findings {
    /// What to know before trusting the figures, such as forfeits and repeated games.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Each variant's standings, strongest first.
    pub fn standings(&self) -> Vec<Standing> {
        let mut standings = Vec::new();
        for variant in &self.found.variants {
            standings.extend(variant.league.standings.iter().map(|standing| Standing {
                variant: variant.variant.id.clone(),
                agent: standing.agent.clone(),
                games: standing.tally.games(),
                score: standing.score,
                elo: standing.rating.elo,
                elo_low: standing.rating.low,
                elo_high: standing.rating.high,
            }));
        }
        standings
    }

    /// A comparison's figure, such as `("english", "800", "draw_rate")`, if it has that one.
    pub fn metric(&self, variant: &str, level: &str, metric: &str) -> Option<Estimate> {
        self.comparison()?.cells.estimate(variant, level, Metric::from_name(metric)?).map(published)
    }

    /// How that figure differs from the baseline's.
    pub fn difference(&self, variant: &str, level: &str, metric: &str) -> Option<Difference> {
        let found = self.subject(variant)?.difference(level, Metric::from_name(metric)?)?;
        let verdict = match found.judgement.verdict {
            verdict::Verdict::Higher => Verdict::Higher,
            verdict::Verdict::Lower => Verdict::Lower,
            verdict::Verdict::Same => Verdict::Same,
            verdict::Verdict::Unclear => Verdict::Unclear,
        };
        Some(Difference { estimate: published(found.estimate), joint: published(found.judgement.joint), verdict })
    }

    /// One switch's part of that difference, as in `attribution.csv`, if the comparison was attributed.
    pub fn effect(&self, variant: &str, switch: &str, level: &str, metric: &str) -> Option<Estimate> {
        let (subject, metric) = (self.subject(variant)?, Metric::from_name(metric)?);
        let mut effects = subject.split.as_ref()?.effects_behind(subject.difference(level, metric)?);
        effects.find(|effect| effect.cause == switch).map(|effect| published(effect.estimate))
    }

    fn comparison(&self) -> Option<&ComparisonFindings> {
        if let Details::Comparison(comparison) = &self.found.details { Some(comparison) } else { None }
    }

    fn subject(&self, variant: &str) -> Option<&Subject> {
        self.comparison()?.subjects.iter().find(|subject| subject.id() == variant)
    }

    /// The report's tables, charts and page, each by its path in a run's folder. The lists of games are not among them.
    pub fn files(&self) -> Result<Vec<(String, Vec<u8>)>> {
        Ok(report::of(&self.found).files()?.into_iter().map(|file| (file.name, file.content)).collect())
    }
}

/// Keeps the warnings of a run for its findings.
#[derive(Default)]
pub(super) struct Warnings(Mutex<Vec<String>>);

impl Observer for Warnings {
    fn warned(&self, warning: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(warning.to_owned());
    }
}

impl Warnings {
    /// `found`, with every warning from the reading of its files to its figures.
    pub fn attach(self, found: lab::run::Findings) -> Findings {
        let in_play = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let warnings = found.spec.warnings.iter().chain(&in_play).chain(found.warnings()).cloned().collect();
        Findings { found, warnings }
    }
}

pub(super) fn play_in_memory(spec: Spec, limit: Option<Limit>) -> Result<Findings> {
    // Without the cache, nothing is written.
    let (services, warnings) = (Services { cache: None, ..host::services() }, Warnings::default());
    let mut run = Run::new(with_fixed_games(Plan::new(spec, Vec::new())?)?, None, Box::<MemoryStore>::default())?;
    run.play(&host::runner(&services), limit, &warnings, &mut |_| Ok(()))?;
    Ok(warnings.attach(run.findings(&services)?))
}
