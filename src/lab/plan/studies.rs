//! Plans that hold a comparison or a sweep.

use super::{Length, MAX_VARIANTS, Matchup, Plan, Schedule};
use crate::game::config::Variant;
use crate::lab::study::design::{Match, Study, mix};
use crate::players::agents::AgentSpec;
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;

impl Plan {
    /// A plan that compares each of `variants` with the first.
    pub fn comparison(name: String, variants: Vec<Variant>, levels: &[u64], length: Length) -> Result<Self> {
        let study = Study::new(levels, variants.len() - 1)?;
        Ok(Self { opening_plies: Study::OPENING_PLIES, ..Self::new(name, variants, length) }.with_study(study))
    }

    pub fn with_study(self, study: Study) -> Self {
        let agent = |nodes| AgentSpec::searcher(format!("nodes-{nodes}"), nodes, &study.weights);
        let agents = study.budgets().into_iter().map(agent).collect();
        Self { agents, schedule: Schedule::SelfPlay, study: Some(study), ..self }
    }

    /// Makes a comparison a sweep, whose points are its subjects.
    #[cfg(feature = "cli")]
    pub fn swept(self, sweep: crate::lab::study::design::Sweep) -> Self {
        Self { study: self.study.map(|study| Study { sweep: Some(sweep), ..study }), ..self }
    }

    pub(super) fn matchups_of(&self, study: &Study) -> Vec<Matchup> {
        let budgets = study.budgets();
        let agent = |nodes: u64| budgets.partition_point(|&budget| budget < nodes);
        let matchup = |Match { variant, level, opponent, stride }| Matchup {
            variant,
            agents: [level, opponent].map(agent),
            stride,
        };
        study.matches(self.variants.len()).into_iter().map(matchup).collect()
    }

    /// Adds the mixtures of every subject to a comparison.
    pub fn attributed(mut self) -> Result<Self> {
        let Some(mut study) = self.study.take() else { return Ok(self) };
        study.attributions =
            (1..=study.subjects).map(|subject| mix(&mut self.variants, subject)).collect::<Result<_>>()?;
        if self.variants.len() > MAX_VARIANTS {
            let message =
                format!("attribution would play {} rule sets, and the limit is {MAX_VARIANTS}", self.variants.len());
            return Err(Error::input(message).help("compare fewer variants at a time"));
        }
        Ok(Self { study: Some(study), ..self })
    }

    /// Fresh games between a sweep's `winner` and its `rival`, at the strongest level. The best of
    /// many noisy figures flatters itself, so only new games can confirm it.
    pub fn confirmation(&self, study: &Study, winner: usize, rival: usize) -> Result<Self> {
        let variants = vec![self.variants[rival].clone(), self.variants[winner].clone()];
        let plan = Self::comparison(
            format!("{}: confirmation", self.name),
            variants,
            &study.levels[study.levels.len() - 1..],
            Length::Pairs(self.length.rounds()),
        )?;
        Ok(Self {
            seed: Seed(self.seed).named("confirmation").0 >> 1,
            opening_plies: self.opening_plies,
            max_plies: self.max_plies,
            ..plan
        })
    }
}
