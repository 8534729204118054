//! What games and trainings are likely to cost, in seconds of one core. The rates were measured on one machine, and
//! need only be right within a factor of two. They choose how many games fit a budget, and who screens a design.
//! A run stores those choices, so a corrected rate changes no stored result.

use std::collections::{BTreeMap, BTreeSet};

use super::aggregate::Cells;
use super::metric::Metric;
use super::plan::{Opponent, Pairing, Plan, Stage, Targets, Work};
use crate::game::config::Variant;
use crate::game::rules::Goal;
use crate::players::agents::human::{Judgement, MAX_DEPTH};
use crate::players::agents::{AgentSpec, Limits, Strategy};
use crate::players::named;
use crate::players::training::Training;

/// What one second of a forecast takes on the two cores that budgets of work are stated for.
pub const USUAL_RATES: Work = Work { play: 0.5, training: 0.5 };

/// The budget of `design` and `handicap` on those cores, unless their players need more.
pub const USUAL_SEARCH_SECONDS: f64 = 120.0;

const HANDMADE_NODE: f64 = 85e-9;
const LEARNED_NODE: f64 = 150e-9;
/// By the depth that a human player looks, with a trained evaluation.
const HUMAN_PLY: [f64; MAX_DEPTH as usize] = [3e-6, 15e-6, 70e-6, 350e-6, 1800e-6];
const TRAINING_PLY: f64 = 14e-6;
const ADAPTING_PLY: f64 = 8e-6;
/// What the shortest training spends on fitting and testing.
const TRAINING_OVERHEAD: f64 = 0.5;
/// Storing a ply, and replaying it for the report.
const RECORDED_PLY: f64 = 2e-6;
/// Choosing an opening takes about this many nodes, however weak the players are.
const OPENING_NODES: f64 = 3000.0;

/// How many plies a game is likely to have, before any has been played.
pub fn usual_plies(variant: &Variant) -> f64 {
    let per_square = if variant.rules.win.goal == Goal::LastMove { 3.0 } else { 1.8 };
    per_square * variant.rules.geometry().squares().len() as f64
}

/// How much slower than plain rules on a small board these are to search.
fn slowness(variant: &Variant) -> f64 {
    let rules = &variant.rules;
    let board = if rules.geometry().bits() > 64 { 1.8 } else { 1.0 };
    let has_more_moves =
        rules.capture.huffing || rules.crowning.pool || rules.captures_eight_ways() || rules.has_unusual_steps();
    board * if has_more_moves { 1.8 } else { 1.0 }
}

fn ply(agent: &AgentSpec, variant: &Variant) -> f64 {
    let searching = |limits: Limits, node: f64| limits.expected_nodes().min(Limits::MAX_NODES) as f64 * node;
    let seconds = match (&agent.strategy, named::searcher_for(agent, variant)) {
        (_, Some(searcher)) if searcher.weights.is_empty() && searcher.training_games.is_none() => {
            searching(searcher.limits, HANDMADE_NODE)
        }
        (_, Some(searcher)) => searching(searcher.limits, LEARNED_NODE),
        _ if let Some(model) = agent.model() => {
            let of_judgement = if model.judgement == Judgement::Rough { 0.4 } else { 1.0 };
            of_judgement * model.depths().map(|(depth, chance)| chance * HUMAN_PLY[depth as usize - 1]).sum::<f64>()
        }
        (Strategy::Mcts { playouts }, _) => f64::from(*playouts) * 3e-6,
        (Strategy::Outside(outside), _) if outside.limits != Limits::default() => searching(outside.limits, 100e-9),
        (Strategy::Outside(_), _) => 200e-6,
        _ => 2e-6,
    };
    seconds * slowness(variant)
}

/// Two games between `agents`, which have this many plies each if that is known.
pub fn pair(agents: [&AgentSpec; 2], variant: &Variant, plies: Option<f64>) -> f64 {
    let each_side: f64 = agents.iter().map(|agent| ply(agent, variant)).sum();
    let plies = plies.unwrap_or_else(|| usual_plies(variant));
    plies * (each_side + 2.0 * RECORDED_PLY) + 2.0 * OPENING_NODES * HANDMADE_NODE * slowness(variant)
}

/// One training of `agent` for `variant`. Nothing for a player that needs none.
pub fn training(agent: &AgentSpec, variant: &Variant) -> f64 {
    let seconds = |training: Training| {
        let ply = if training.from.is_some() { ADAPTING_PLY } else { TRAINING_PLY };
        TRAINING_OVERHEAD + training.games as f64 * usual_plies(variant) * ply * slowness(variant)
    };
    named::training(agent, variant).map_or(0.0, seconds)
}

/// The prices of a plan's work.
#[derive(Clone, Copy)]
pub struct Costs<'a> {
    pub plan: &'a Plan,
    /// The games so far, which tell how long further ones will be.
    pub cells: &'a Cells,
}

impl Costs<'_> {
    pub fn pair(self, pairing: Pairing) -> f64 {
        let spec = &self.plan.spec;
        let plies = |player| self.cells.at(spec, pairing.variant, player)?.estimate(Metric::Plies);
        // Until a player has games of its own, those of the strongest other are the best guess.
        let plies = plies(pairing.player).or_else(|| spec.by_strength().into_iter().rev().find_map(plies));
        let price = |agents: [AgentSpec; 2]| {
            pair(agents.each_ref(), &spec.variants[pairing.variant], plies.map(|plies| plies.value))
        };
        self.plan.agents_of(pairing).map_or(0.0, price)
    }

    pub fn training(self, variant: usize, player: usize) -> f64 {
        let agents = self.plan.agents_of(Pairing::new(variant, player, Opponent::Itself));
        agents.map_or(0.0, |[agent, _]| training(&agent, &self.plan.spec.variants[variant]))
    }

    /// The work that would bring the plan up to `targets`. It counts the trainings of self-play alone.
    pub fn forecast(self, targets: &Targets) -> Work {
        let lacking = |(&pairing, &rounds): (&Pairing, &u64)| {
            rounds.saturating_sub(self.plan.rounds(pairing)) as f64 * self.pair(pairing)
        };
        let wanted =
            targets.iter().filter(|&(pairing, &rounds)| rounds > 0 && !matches!(pairing.opponent, Opponent::Player(_)));
        let players: BTreeSet<Pairing> =
            wanted.map(|(&pairing, _)| Pairing { opponent: Opponent::Itself, ..pairing }).collect();
        let mut new: BTreeMap<(Stage, usize, u32, u64), f64> = BTreeMap::new();
        for pairing in players.into_iter().filter(|&pairing| self.plan.rounds(pairing) == 0) {
            // Two players share a training that has the same games, as `club` and `master` do when they adapt.
            let Some(games) = self.training_games(pairing) else { continue };
            let mut others = (0..self.plan.spec.players.len()).map(|player| Pairing { player, ..pairing });
            if !others.any(|other| self.plan.rounds(other) > 0 && self.training_games(other) == Some(games)) {
                let Pairing { stage, variant, player, replicate, .. } = pairing;
                new.insert((stage, variant, replicate, games), self.training(variant, player));
            }
        }
        Work { play: targets.iter().map(lacking).sum(), training: new.into_values().sum() }
    }

    fn training_games(self, pairing: Pairing) -> Option<u64> {
        let [agent, _] = self.plan.agents_of(pairing)?;
        Some(named::training(&agent, &self.plan.spec.variants[pairing.variant])?.games)
    }
}
