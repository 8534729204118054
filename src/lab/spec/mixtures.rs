//! The rule sets between a baseline and a subject, whose games split their difference among the switches.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::game::config::Variant;
use crate::game::rules::{SWITCH_COUNT, SWITCHES, Switch, Switches, play_alike};
use crate::support::error::{Error, Result};
use crate::support::rng::Seed;
use crate::support::stats::shapley::{self, Coalition};

/// Up to this many causes, every mixture is played.
const MAX_EXACT: usize = 6;
/// With more, the mixtures along this many random orders are.
const SAMPLED_ORDERS: usize = 12;

// A stored coalition is a TOML integer, which has no use of its top bit.
const _: () = assert!(SWITCH_COUNT < Coalition::BITS as usize, "a coalition must have a bit for each switch");

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attribution {
    /// The switches that can matter. Those that only make sense together form one cause.
    pub causes: Vec<Vec<String>>,
    /// Each coalition of causes that is played, and its variant's index in the plan.
    pub coalitions: Vec<(Coalition, usize)>,
    /// The sampled orders of adding the causes. Empty if every order counts.
    pub orders: Vec<Vec<usize>>,
}

impl Attribution {
    pub fn variant_of(&self, coalition: Coalition) -> Option<usize> {
        self.coalitions.iter().find(|&&(played, _)| played == coalition).map(|&(_, variant)| variant)
    }

    /// Whether it fits a run with so many `variants`.
    pub(super) fn is_consistent(&self, variants: usize) -> bool {
        self.causes.len() <= if self.orders.is_empty() { MAX_EXACT } else { SWITCH_COUNT }
            && self.coalitions.iter().all(|&(_, variant)| variant < variants)
            && self.orders.iter().flatten().all(|&cause| cause < self.causes.len())
    }
}

fn causes(from: &Switches, to: &Switches) -> Vec<Vec<&'static Switch>> {
    let matters = |switch: &&Switch| switch.is_set_apart([from, to]) && switch.inert_across([from, to]).is_none();
    // The squares of a FEN mean something else on another board.
    let set_position = from.board.start.is_some() || to.board.start.is_some();
    let (board, others): (Vec<_>, Vec<_>) =
        SWITCHES.iter().filter(matters).partition(|switch| set_position && switch.role().is_setup());
    [board].into_iter().filter(|board| !board.is_empty()).chain(others.into_iter().map(|switch| vec![switch])).collect()
}

/// Appends the mixtures of the baseline and `subject` to `variants`.
pub fn mix(variants: &mut Vec<Variant>, subject: usize) -> Result<Attribution> {
    // There `board.rows` is unset if it only follows the size, so that it goes on doing so.
    let resolved = |variant: usize| variants[variant].rules.resolved().clone();
    let (from, to, id) = (resolved(0), resolved(subject), variants[subject].id.clone());
    let causes = causes(&from, &to);
    let (count, all) = (causes.len(), (1 << causes.len()) - 1);
    let mixture = |coalition: Coalition| {
        let mut switches = from.clone();
        let taken: Vec<&Switch> =
            (0..count).filter(|cause| coalition >> cause & 1 == 1).flat_map(|cause| causes[cause].clone()).collect();
        taken.iter().for_each(|switch| (switch.copy)(&mut switches, &to));
        let keys: Vec<&str> = taken.iter().map(|switch| switch.key).collect();
        Variant::from_switches(&format!("{id}~{}", keys.join("+")), switches).ok()
    };
    let valid = |coalition: Coalition| coalition == all || mixture(coalition).is_some();
    let seed = Seed(variants[subject].rules.fingerprint);
    let orders = if count > MAX_EXACT { sample_orders(count, valid, seed) } else { Vec::new() };
    let weights = match count {
        ..=MAX_EXACT => shapley::exact(count, valid),
        _ => (!orders.is_empty()).then(|| (0..count).map(|cause| shapley::along(&orders, cause)).collect()),
    };
    let weights = weights.ok_or_else(|| {
        let message = format!("no order of changing one switch at a time leads to {id} through valid rules");
        Error::input(message).help("compare it against a closer variant, or without attribution")
    })?;
    let mut coalitions = Vec::new();
    for coalition in weights.iter().flat_map(|weights| weights.keys().copied()).collect::<BTreeSet<Coalition>>() {
        let variant = match mixture(coalition).filter(|_| coalition != 0 && coalition != all) {
            // Rule sets that play alike share their games.
            Some(mixture) => {
                variants.iter().position(|other| play_alike(&other.rules, &mixture.rules)).unwrap_or_else(|| {
                    variants.push(mixture);
                    variants.len() - 1
                })
            }
            None if coalition == 0 => 0,
            None => subject,
        };
        coalitions.push((coalition, variant));
    }
    let causes = causes.iter().map(|cause| cause.iter().map(|switch| switch.key.to_owned()).collect()).collect();
    Ok(Attribution { causes, coalitions, orders })
}

/// Orders drawn evenly from those that pass through valid coalitions only.
fn sample_orders(causes: usize, valid: impl Fn(Coalition) -> bool, seed: Seed) -> Vec<Vec<usize>> {
    let mut rng = seed.rng();
    let shuffled = |_| {
        let mut order: Vec<usize> = (0..causes).collect();
        rng.shuffle(&mut order);
        order
    };
    let passes = |order: &Vec<usize>| {
        order.iter().try_fold(0, |set, cause| Some(set | 1 << cause).filter(|&set| valid(set))).is_some()
    };
    (0..100 * SAMPLED_ORDERS).map(shuffled).filter(passes).take(SAMPLED_ORDERS).collect()
}
