//! Splits a difference among its causes. A coalition is a bit set of causes, and every result is
//! a weighted sum of the coalitions' values.

use std::collections::BTreeMap;

pub type Coalition = u64;
pub type Weights = BTreeMap<Coalition, f64>;

fn add_step(weights: &mut Weights, from: Coalition, cause: usize, weight: f64) {
    *weights.entry(from | 1 << cause).or_default() += weight;
    *weights.entry(from).or_default() -= weight;
}

/// Each cause's mean effect over every order of adding the causes that passes through valid
/// coalitions only. With all of them valid, this is the Shapley value. `None` if no order does.
pub fn exact(causes: usize, valid: impl Fn(Coalition) -> bool) -> Option<Vec<Weights>> {
    let all = (1usize << causes) - 1;
    let members = |set: usize| (0..causes).filter(move |cause| set >> cause & 1 == 1);
    // The valid orders that lead to each coalition, and, by its complement, on from it.
    let count_orders = |flip: usize| {
        let mut orders = vec![1.0; all + 1];
        for set in 1..=all {
            orders[set] = if valid((set ^ flip) as Coalition) {
                members(set).map(|cause| orders[set ^ 1 << cause]).sum()
            } else {
                0.0
            };
        }
        orders
    };
    let (leading, onward) = (count_orders(0), count_orders(all));
    let weights = |cause: usize| {
        let mut weights = Weights::new();
        for from in (0..=all).filter(|set| set >> cause & 1 == 0) {
            let share = leading[from] * onward[all ^ from ^ 1 << cause] / leading[all];
            if share > 0.0 {
                add_step(&mut weights, from as Coalition, cause, share);
            }
        }
        weights
    };
    (leading[all] > 0.0).then(|| (0..causes).map(weights).collect())
}

/// The mean effect of `cause` over some `orders` of adding the causes.
pub fn along(orders: &[Vec<usize>], cause: usize) -> Weights {
    let mut weights = Weights::new();
    for order in orders {
        let before = order.iter().take_while(|&&other| other != cause).fold(0, |set, other| set | 1 << other);
        add_step(&mut weights, before, cause, 1.0 / orders.len() as f64);
    }
    weights
}

/// How much more two causes do together than apart: their Shapley interaction index, over the
/// coalitions where all four combinations are valid. Empty if there is no such coalition.
pub fn interaction(causes: usize, [a, b]: [usize; 2], valid: impl Fn(Coalition) -> bool) -> Weights {
    let both = 1 << a | 1 << b;
    let factorial = |n: u32| (1..=n).map(f64::from).product::<f64>();
    let share = |set: Coalition| factorial(set.count_ones()) * factorial(causes as u32 - 2 - set.count_ones());
    let others: Vec<Coalition> = (0..1 << causes)
        .filter(|set| set & both == 0 && [0, 1 << a, 1 << b, both].iter().all(|added| valid(set | added)))
        .collect();
    let total: f64 = others.iter().map(|&set| share(set)).sum();
    let mut weights = Weights::new();
    for set in others {
        add_step(&mut weights, set | 1 << b, a, share(set) / total);
        add_step(&mut weights, set, a, -share(set) / total);
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cause 0 adds 10, cause 1 adds 2, together they add 6 more, and cause 2 does nothing.
    fn total(weights: &Weights) -> f64 {
        weights.iter().map(|(set, weight)| weight * [0.0, 10.0, 2.0, 18.0][*set as usize & 3]).sum::<f64>().round()
    }

    #[test]
    fn a_joint_effect_is_shared_equally() {
        assert_eq!(exact(3, |_| true).unwrap().iter().map(total).collect::<Vec<_>>(), [13.0, 5.0, 0.0]);
        assert_eq!([[0, 1], [0, 2]].map(|pair| total(&interaction(3, pair, |_| true))), [6.0, 0.0]);
        assert_eq!(total(&along(&[vec![0, 1, 2], vec![2, 1, 0]], 0)), 13.0);
    }

    #[test]
    fn invalid_coalitions_are_never_needed() {
        let weights = exact(3, |set| set & 3 != 2).unwrap();
        assert_eq!(weights.iter().map(total).collect::<Vec<_>>(), [10.0, 8.0, 0.0]);
        assert!(weights.iter().flat_map(Weights::keys).all(|set| set & 3 != 2));
        assert!(exact(2, |set| set == 0 || set == 3).is_none());
    }
}
