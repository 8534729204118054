//! A comparison as a user asks for it, and the plan that answers it.

use super::design::Study;
use crate::game::config::Variant;
use crate::lab::plan::{Length, Plan};
use crate::players::agents::learned::Weights;
use crate::players::training;
use crate::support::error::{Error, Result};
use crate::support::observer::Observer;
use crate::support::services::Services;
use crate::support::text::listed;

#[derive(Clone, Debug)]
pub struct Comparison {
    pub baseline: Variant,
    pub subjects: Vec<Variant>,
    pub levels: Vec<u64>,
    /// For each variant and level.
    pub games: u64,
    pub seed: u64,
    pub attribute: bool,
    /// The games of self-play from which each rule set learns its evaluation, if it does.
    pub training_games: Option<u64>,
    /// The pieces of the exact endings to compare. 0 for none.
    pub endgames: u32,
}

impl Comparison {
    pub fn new(baseline: Variant, subjects: Vec<Variant>) -> Self {
        let levels = Study::LEVELS.into();
        // About a minute on two cores for one 10×10 variant and its baseline.
        Self { baseline, subjects, levels, games: 500, seed: 1, attribute: false, training_games: None, endgames: 0 }
    }

    /// Designs the games, and trains the players if they need it.
    pub fn plan(&self, services: &Services, observer: &dyn Observer) -> Result<Plan> {
        self.plan_with(|variant, games| training::cached(variant, games, services, observer))
    }

    /// As [`Self::plan`], where `train` gives the weights for a variant and a number of games.
    pub fn plan_with(&self, train: impl Fn(&Variant, u64) -> Result<Weights>) -> Result<Plan> {
        let variants = self.variants()?;
        let name = format!("{} against {}", listed(variants[1..].iter().map(Variant::id), "and"), variants[0].id);
        let plan = Plan {
            seed: self.seed,
            ..Plan::comparison(name, variants, &self.levels, Length::from_games(self.games)?)?
        };
        let mut plan = if self.attribute { plan.attributed()? } else { plan };
        plan.check_size()?;
        let mut study = Study { endgames: self.endgames, ..plan.study.take().unwrap_or_default() };
        if let Some(games) = self.training_games {
            for variant in &plan.variants {
                study.weights.push(train(variant, games)?);
            }
        }
        Ok(plan.with_study(study))
    }

    /// The baseline and then the subjects, each under an id of its own.
    fn variants(&self) -> Result<Vec<Variant>> {
        let mut variants = vec![self.baseline.clone()];
        for mut subject in self.subjects.iter().cloned() {
            if subject.id == self.baseline.id {
                subject.id.push_str(if subject.rules == self.baseline.rules { "-again" } else { "-changed" });
            }
            if variants.iter().any(|other| other.id == subject.id) {
                return Err(Error::input(format!("two variants are named `{}`", subject.id))
                    .help("list each once, or rename a file"));
            }
            variants.push(subject);
        }
        Ok(variants)
    }
}
