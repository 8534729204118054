//! Plans that hold a comparison or a sweep.

use std::collections::{BTreeMap, BTreeSet};

use super::{Length, MAX_VARIANTS, Matchup, Plan, Schedule};
use crate::game::config::Variant;
use crate::lab::study::design::{Level, Match, Purpose, Strides, Study, Turns, mix};
use crate::players::agents::AgentSpec;
use crate::players::named;
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;

/// The matches of the planned rounds, and then those that only batches have.
fn all_turns(study: &Study, variants: usize) -> Vec<Turns> {
    let mut turns = study.turns(variants);
    let mut known: BTreeSet<Match> = turns.iter().map(|turns| turns.of).collect();
    let later = study.batches.iter().filter(|(of, _)| known.insert(*of));
    turns.extend(later.map(|&(of, _)| Turns { of, stride: 0, phase: 0 }));
    turns
}

/// The two agents of each kind of match, which are the same under every rule set.
fn casts(study: &Study, turns: &[Turns], seed: u64) -> BTreeMap<Match, [AgentSpec; 2]> {
    let kinds: BTreeSet<Match> = turns.iter().map(|turns| Match { variant: 0, ..turns.of }).collect();
    kinds.into_iter().map(|of| (of, study.agents(of, seed))).collect()
}

impl Plan {
    /// A plan that compares each of `variants` with the first.
    pub fn comparison(name: String, variants: Vec<Variant>, study: Study, length: Length, seed: u64) -> Self {
        Self { seed, ..Self::new(name, variants, length) }.with_study(study)
    }

    /// Also lists the study's agents, so it follows any change to the study, the variants or the seed.
    pub fn with_study(self, study: Study) -> Self {
        let casts = casts(&study, &all_turns(&study, self.variants.len()), self.seed);
        let mut cast: Vec<(u32, AgentSpec)> =
            casts.into_iter().flat_map(|(of, agents)| agents.map(|agent| (of.replicate, agent))).collect();
        let budget = |agent: &AgentSpec| named::searcher(agent).and_then(|searcher| searcher.limits.nodes);
        cast.sort_by_cached_key(|(replicate, agent)| (*replicate, budget(agent), agent.name.clone()));
        cast.dedup_by(|(_, a), (_, b)| a.name == b.name);
        let agents = cast.into_iter().map(|(_, agent)| agent).collect();
        Self { agents, schedule: Schedule::SelfPlay, study: Some(study), ..self }
    }

    /// The same plan with its study, if it has one, after `change`.
    pub fn amended(mut self, change: impl FnOnce(&mut Study)) -> Self {
        let Some(mut study) = self.study.take() else { return self };
        change(&mut study);
        self.with_study(study)
    }

    /// The same comparison with no games planned, so that its results can choose them all.
    pub fn open_ended(self) -> Self {
        Self { length: Length::Pairs(1), ..self }.amended(|study| {
            study.is_usual_size = false;
            study.levels.iter_mut().for_each(|level| level.strides = Strides::default());
        })
    }

    pub(super) fn matchups_of(&self, study: &Study) -> Vec<Matchup> {
        let turns = all_turns(study, self.variants.len());
        let index: BTreeMap<&str, usize> = self.agents.iter().map(|agent| agent.name.as_str()).zip(0..).collect();
        let casts = casts(study, &turns, self.seed);
        let matchup = |&Turns { of, stride, phase }: &Turns| {
            let agents = casts[&Match { variant: 0, ..of }].each_ref().map(|agent| index[agent.name.as_str()]);
            Matchup { variant: of.variant, agents, stride, phase, role: Some(of) }
        };
        turns.iter().map(matchup).collect()
    }

    /// Refuses a comparison whose players cannot play one of its rule sets.
    pub fn check_players(&self) -> Result<()> {
        for level in self.study.iter().flat_map(|study| &study.levels) {
            for variant in &self.variants {
                let context = || format!("{} cannot play {}", level.name, variant.id);
                level.agent.check(&variant.rules).map_err(|error| error.context(context()))?;
            }
        }
        Ok(())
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
        Ok(self.with_study(study))
    }

    /// Fresh games, by players trained afresh, for the two `leaders` of a sweep at each of some levels. The best of many
    /// noisy figures flatters itself, so only new games can confirm it. Returns the leaders' places in that plan too.
    pub fn confirmation(&self, study: &Study, leaders: &[(usize, [usize; 2])]) -> (Self, Vec<[usize; 2]>) {
        let mut chosen: Vec<usize> = Vec::new();
        let mut place = |variant: usize| {
            chosen.extend((!chosen.contains(&variant)).then_some(variant));
            chosen.iter().position(|&known| known == variant).unwrap_or_default()
        };
        let rivals = leaders.iter().map(|(_, variants)| variants.map(&mut place)).collect();
        let fixtures = self.fixtures();
        let winners_pairs = |&(level, [_, winner]): &(usize, [usize; 2])| {
            let is_winners = |of: &Match| (of.variant, of.level, of.purpose) == (winner, level, Purpose::Whole);
            fixtures.matches().filter(|(of, _)| is_winners(of)).map(|(_, pairs)| pairs).sum()
        };
        let (strides, rounds) = match study.is_adaptive {
            true => (Strides::default(), 1),
            false => (
                study.sweep.as_ref().map_or(Strides::EVEN, |sweep| sweep.strides()),
                leaders.iter().map(winners_pairs).max().unwrap_or(1),
            ),
        };
        let level = |&(level, _): &(usize, [usize; 2])| Level { strides, ..study.levels[level].clone() };
        let fresh = Study {
            levels: leaders.iter().map(level).collect(),
            subjects: chosen.len() - 1,
            training_games: study.training_games,
            replicates: study.replicates,
            pace: study.pace,
            ..Study::default()
        };
        let (name, seed) = (format!("{}: confirmation", self.name), Seed(self.seed).named("confirmation").0 >> 1);
        let variants = chosen.iter().map(|&variant| self.variants[variant].clone()).collect();
        let plan = Self::comparison(name, variants, fresh, Length::Pairs(rounds.max(1)), seed);
        (Self { opening_plies: self.opening_plies, max_plies: self.max_plies, skips_unplayable: true, ..plan }, rivals)
    }
}
