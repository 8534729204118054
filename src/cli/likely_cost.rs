//! Says what a comparison is likely to cost, before it starts.

use std::collections::BTreeSet;

use crate::host::folder::TimeLimit;
use crate::host::system::cores;
use crate::lab::experiment::Experiment;
use crate::lab::plan::cost::Costs;
use crate::lab::play::Store;
use crate::lab::study::design::{Match, Purpose};
use crate::lab::study::findings::FIRST_TRAININGS;
use crate::players::named;
use crate::support::services::Services;
use crate::support::text::{counted, listed, rough_time};

/// Nothing for a plain tournament, or if nothing is left to play.
pub fn likely_cost<S: Store>(
    experiment: &Experiment<S>,
    limit: Option<TimeLimit>,
    services: &Services,
) -> Option<String> {
    let plan = experiment.plan();
    let costs = Costs { plan, study: plan.study.as_ref()? };
    let on_this_machine =
        |seconds: f64| format!("{} on {}", rough_time(seconds / cores() as f64), counted(cores() as u64, "core"));
    if let Some(limit) = limit.filter(|limit| limit.is_adaptive) {
        let levels = (0..costs.study.levels.len()).filter(|&level| costs.study.levels[level].is_asked);
        let cells = levels.flat_map(|level| (0..=costs.study.subjects).map(move |variant| (variant, level)));
        let first = cells.flat_map(|(variant, level)| {
            (0..FIRST_TRAININGS).map(move |replicate| Match { variant, level, purpose: Purpose::Whole, replicate })
        });
        let first_answers = match trainings(costs, first, services) {
            (0, _) => String::new(),
            (count, seconds) => {
                format!(" The first answers need {}: about {}.", counted(count, "training"), on_this_machine(seconds))
            }
        };
        let most = humantime::format_duration(limit.deadline);
        return Some(format!("Playing until the questions are settled, for at most {most}.{first_answers}"));
    }
    let matchups = plan.matchups();
    let left: Vec<(Match, u64)> =
        experiment.games_left().into_iter().filter_map(|(index, games)| Some((matchups[index].role?, games))).collect();
    let games: u64 = left.iter().map(|(_, games)| games).sum();
    let playing: f64 = left.iter().map(|&(of, games)| costs.pair(of, None) * games as f64 / 2.0).sum();
    let (count, training) = trainings(costs, left.iter().map(|&(of, _)| of), services);
    let work = [Some(counted(games, "game")), (count > 0).then(|| counted(count, "training"))];
    (games > 0).then(|| {
        format!("{} to go: about {}.", listed(work.into_iter().flatten(), "and"), on_this_machine(playing + training))
    })
}

/// How many trainings these matches need that are not in the cache, and their seconds of one core.
fn trainings(costs: Costs, matches: impl Iterator<Item = Match>, services: &Services) -> (u64, f64) {
    let (mut known, mut count, mut seconds) = (BTreeSet::new(), 0, 0.0);
    for of in matches {
        let [agent, _] = costs.study.agents(of, costs.plan.seed);
        let training = named::training(&agent, &costs.plan.variants[of.variant]);
        if training.is_some_and(|training| known.insert(training.cache_key()) && !training.is_cached(services)) {
            (count, seconds) = (count + 1, seconds + costs.training(of.variant, of.level));
        }
    }
    (count, seconds)
}
